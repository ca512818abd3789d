"""Baselines."""

import json
import os
import subprocess

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults

from harness import program


def entries(path):
    return [(entry["path"], entry["rule"]) for entry in json.loads(path.read_text())["findings"]]


def test_only_new_findings_are_reported(write_model, onnxcheck):
    write_model(BROKEN)
    assert onnxcheck("--write-baseline=b.json", "model.onnx").returncode == 0
    result = onnxcheck("--baseline=b.json", "--strict", "model.onnx", "model.onnx")
    assert (result.returncode, result.stdout) == (0, "no new problems in 2 files; 2 findings in the baseline\n")

    write_model(BROKEN.replace("hidden = Relu(x)", "first = Add(x, gone) hidden = Relu(first)"))
    result = onnxcheck("--baseline=b.json", "--format=json", "model.onnx")
    assert ["'gone'" in diagnostic["message"] for diagnostic in result.diagnostics] == [True]
    assert result.json["summary"] == {"files": 1, "errors": 1, "warnings": 0, "baselined": 1}


def test_an_accepted_lint_hides_no_new_occurrence(write_model, onnxcheck):
    def messages(unused, *options, name="model.onnx"):
        inputs = "".join(f", float[1] {letter}" for letter in unused)
        write_model(f"g (float[1] x{inputs}) => (float[1] y) {{ y = Relu(x) }}", name)
        return [found["message"] for found in onnxcheck("--format=json", *options, name).diagnostics]

    assert messages("ab", "--write-baseline=b.json") == []
    assert messages("b", "--baseline=b.json") == []
    assert messages("cba", "--baseline=b.json") == ["input 'c' is never used"]
    assert messages("ab", "--baseline=b.json", name="new.onnx") == ["2 inputs are never used: 'a' and 'b'"]


def test_an_accepted_warning_hides_no_error(write_model, onnxcheck, tmp_path):
    model = write_model(WARNED)
    onnxcheck("--write-baseline=b.json", model)
    result = onnxcheck("--baseline=b.json", "--error=unused-input", model)
    assert result.returncode == 1
    assert "error[unused-input]" in result.stdout
    assert "no longer" not in result.stdout

    baseline = json.loads((tmp_path / "b.json").read_text())
    assert baseline["findings"][0].pop("severity") == "warning"
    write_model(json.dumps(baseline).encode(), "any.json")
    assert onnxcheck("--baseline=any.json", "--error=unused-input", model).returncode == 0

    assert onnxcheck("--write-baseline=b.json", "--error=unused-input", model).returncode == 0
    assert onnxcheck("--baseline=b.json", "--error=unused-input", model).returncode == 0
    assert onnxcheck("--baseline=b.json", "--strict", model).returncode == 0


def test_a_finding_belongs_to_one_model(write_model, onnxcheck):
    onnxcheck("--write-baseline=b.json", write_model(BROKEN, "a.onnx"))
    assert onnxcheck("--baseline=b.json", write_model(BROKEN, "b.onnx")).returncode == 1


def test_paths_are_relative_to_the_baseline(write_model, onnxcheck, tmp_path):
    write_model(BROKEN, "old/models/m.onnx")
    (tmp_path / "old/ci").mkdir()
    onnxcheck("--write-baseline=old/ci/b.json", "old")
    assert entries(tmp_path / "old/ci/b.json") == [("../models/m.onnx", "undefined-name")]
    new = (tmp_path / "old").rename(tmp_path / "new")
    assert onnxcheck("--baseline=../ci/b.json", "./m.onnx", cwd=new / "models").returncode == 0
    write_model(b'{"baseline": "ci/b.json"}', "new/.onnxcheck.json")
    assert onnxcheck(new, cwd="/").returncode == 0


def test_odd_file_names(write_model, onnxcheck):
    write_model(BROKEN, os.fsdecode(b'"\n\xff.onnx'))
    onnxcheck("--write-baseline=b.json", ".")
    assert onnxcheck("--baseline=b.json", ".").returncode == 0


def test_the_file_has_a_line_for_each_finding_in_a_fixed_order(write_model, onnxcheck, tmp_path):
    for name in ("a.onnx", "b.onnx"):
        write_model(with_faults(40), name)
    onnxcheck("--write-baseline=1.json", "a.onnx", "b.onnx")
    onnxcheck("--write-baseline=2.json", "--max-diagnostics=1", "b.onnx", "a.onnx", "b.onnx")
    text = (tmp_path / "1.json").read_text()
    assert text == (tmp_path / "2.json").read_text()
    assert sum("identity" in line for line in text.splitlines()) == 80


def test_writing_again_keeps_other_models_that_exist(write_model, onnxcheck, tmp_path):
    for name in ("kept.onnx", "mended.onnx", "deleted.onnx"):
        write_model(BROKEN, name)
    onnxcheck("--write-baseline=b.json", ".")
    write_model(CLEAN, "mended.onnx")
    (tmp_path / "deleted.onnx").unlink()
    assert "1 finding in the baseline no longer occurs" in onnxcheck("--baseline=b.json", ".").stdout
    assert onnxcheck("--baseline=b.json", "--write-baseline=b.json", "mended.onnx").returncode == 0
    assert entries(tmp_path / "b.json") == [("kept.onnx", "undefined-name")]


@pytest.mark.parametrize("name", [b"\xff/\xfe.onnx", b"a\nb\\n\xff.onnx", "\u202e.onnx".encode()])
def test_writing_again_keeps_a_model_with_an_odd_name(write_model, onnxcheck, tmp_path, name):
    odd, other = write_model(BROKEN, os.fsdecode(name)), write_model(CLEAN)
    onnxcheck("--write-baseline=b.json", odd)
    onnxcheck("--write-baseline=b.json", other)
    assert onnxcheck("--baseline=b.json", odd).returncode == 0
    odd.unlink()
    onnxcheck("--write-baseline=b.json", other)
    assert entries(tmp_path / "b.json") == []


def test_runs_that_write_one_baseline_at_once_keep_each_others_entries(write_model, binary, tmp_path):
    """Each run waits for its standard input, so all have started before any ends."""
    names = [write_model(BROKEN, f"{i}.onnx").name for i in range(8)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [binary, "-j1", "--format=json", "--write-baseline=b.json"]
    runs = [subprocess.Popen([*command, name, "-"], cwd=tmp_path, **pipes) for name in names]
    piped = write_model(CLEAN).read_bytes()
    for run in runs:
        run.stdout.readline()
        run.stdin.write(piped)
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0] * 8
    assert entries(tmp_path / "b.json") == [(name, "undefined-name") for name in names]


@pytest.mark.parametrize(
    ("old", "is_replaced"),
    [
        ('{"version": 2, "findings": []}', False),
        ('{"version": 1, "operators": []}', False),
        ('{"version": 1,\n<<<<<<< HEAD\n', True),
        ("{}", True),
        ("", True),
    ],
)
def test_only_a_baseline_that_is_damaged_is_written_anew(write_model, onnxcheck, old, is_replaced):
    path = write_model(old.encode(), "b.json")
    result = onnxcheck("--write-baseline=b.json", write_model(BROKEN))
    assert (result.returncode, path.read_text() != old) == (0 if is_replaced else 2, is_replaced)


@pytest.mark.skipif(program.IS_SANITIZED, reason="it writes hundreds of MB")
def test_a_baseline_is_written_only_if_it_can_be_read(write_model, onnxcheck, tmp_path):
    name = os.fsdecode(b"/".join([b"\xff" * 250] * 12))  # 15 KB in each entry
    write_model(with_faults(5000), name)
    assert onnxcheck("--write-baseline=b.json", name).returncode == 0
    size = (tmp_path / "b.json").stat().st_size
    assert (size > 64 << 20, onnxcheck("--baseline=b.json", name).returncode) == (True, 0)
    write_model(with_faults(20000), name)
    result = onnxcheck("--write-baseline=b.json", name)
    assert (result.returncode, "256 MiB" in result.stderr, (tmp_path / "b.json").stat().st_size) == (2, True, size)
    (tmp_path / "b.json").unlink()


def test_an_incomplete_run_writes_no_baseline(write_model, onnxcheck):
    old = write_model(b"old", "b.json")
    result = onnxcheck("--write-baseline=b.json", write_model(BROKEN), "missing.onnx")
    assert (result.returncode, old.read_text()) == (2, "old")
    assert "baseline was not written" in result.stderr


def test_a_baseline_on_standard_output_is_alone_there(write_model, onnxcheck):
    assert onnxcheck("--write-baseline=-", write_model(BROKEN)).json["findings"][0]["path"] == "model.onnx"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "No such file"),
        ('{"version": 2, "findings": []}', "version"),
        ('{"version": 1}', "findings"),
        ('{"version": 1, "findings": [1]}', "b.json:1:29"),
        ('{"version": 1, "findings": [{"path": "a", "rule": "b"}]}', "identity"),
        ('{"version": 1, "findings": [{"path": "a", "rule": "b", "identity": "c", "severity": "off"}]}', '"warning"'),
        ('{"version": 1, "findings": [{"path": "a", "rule": "b", "identity": "c", "severity": 2}]}', "a string"),
    ],
)
def test_a_bad_baseline_stops_the_run(write_model, onnxcheck, content, words):
    if content:
        write_model(content.encode(), "b.json")
    result = onnxcheck("--baseline=b.json", write_model(CLEAN))
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
