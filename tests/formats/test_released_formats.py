"""What users stored still opens, whole. Each folder is from the release of its version: never edit one."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

FOLDERS = sorted(Path(__file__).parent.glob("version-*"))
# Warnings of a release that are notes now, under the same identity: a value_info that is repeated word for word.
NOW_NOTES = {"dcce7e31b65f7eca"}


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def project(request, tmp_path, write_model):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    (tmp_path / "config.json").rename(tmp_path / ".onnxcheck.json")
    for name, text in re.findall(r"^=== (.*)\n((?:[^=].*\n)*)", (tmp_path / "models.txt").read_text(), re.MULTILINE):
        write_model(text, f"{name}.onnx")
    return tmp_path


def stored_findings(path):
    findings = json.loads(path.read_text())["findings"]
    return Counter((entry["path"], entry["rule"], entry["identity"], entry["severity"]) for entry in findings)


def test_the_baseline_hides_all_that_it_lists(project, onnxcheck):
    listed = stored_findings(project / "baseline.json")
    result = onnxcheck(".")
    report = json.loads((project / "report.json").read_text())
    assert result.stderr == ""
    assert report["summary"]["baselined"] == listed.total() > 100


def test_the_settings_give_the_findings_that_they_gave(project, onnxcheck):
    assert onnxcheck("--write-baseline=now.json", ".").returncode == 0
    expected = Counter(
        (path, rule, identity, "note" if identity in NOW_NOTES else severity)
        for path, rule, identity, severity in stored_findings(project / "baseline.json").elements()
    )
    assert expected - stored_findings(project / "now.json") == Counter()
