"""seeds.py FOLDER: writes the first inputs of the fuzz targets, from the test suite and the docs."""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from size_models import RARE_SIZES

from harness import ROOT, cases, parse_model, program

LARGEST = 16 << 10
# What these write is worth mutating: unusual encodings, other formats, settings.
WRITERS = ["wire", "not_a_model", "schema_files", "config", "baseline", "target*"]


def case_models():
    for path in sorted((ROOT / "tests").rglob("*.cases")):
        for case in cases.read_cases(path.read_text(encoding="utf-8")):
            if not case.problem:
                yield case.model.SerializeToString()
    yield from (path.read_bytes() for path in (ROOT / "testdata").glob("*.onnx"))


def rare_models():
    """A model's length picks its settings, so each comes in several."""
    for model in map(parse_model, RARE_SIZES.values()):
        for length in range(36):
            model.doc_string = b" " * length
            yield model.SerializeToString()


def written_by_tests(names):
    """Pairs of whether a file is JSON, and its content."""
    with tempfile.TemporaryDirectory() as folder:
        tests = [path for name in names for path in (ROOT / "tests" / "cli").glob(f"test_{name}.py")]
        subprocess.run(
            [sys.executable, "-m", "pytest", f"--basetemp={folder}", *tests], capture_output=True, check=False
        )
        for path in Path(folder).rglob("*"):
            if not path.is_symlink() and path.is_file() and path.stat().st_size <= LARGEST:
                yield path.suffix == ".json", path.read_bytes()


def json_examples():
    for page in (ROOT / "docs").glob("*.md"):
        for block in re.findall(r"```json\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
            yield from (block.encode(encoding) for encoding in ("utf-8", "utf-16"))
    for operator in program.run("schema", "--format=json").json["operators"][::5]:
        yield json.dumps({"version": 1, "operators": [operator | {"domain": "com.example"}]}).encode()


def profile_pieces():
    """The built-in profiles are too large, so each piece has a few of one's operators."""
    for path in sorted((ROOT / "src" / "runtime" / "profiles").glob("*.json")):
        profile = json.loads(path.read_text(encoding="utf-8"))
        for first in range(0, 40, 3):
            few = {
                table: {
                    domain: dict(list(every.items())[first::40]) for domain, every in profile.get(table, {}).items()
                }
                for table in ("operators", "limits")
            }
            yield json.dumps(profile | few, separators=(",", ":")).encode()


def write(folder, seeds):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        if len(seed) <= LARGEST:
            (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def main(folder):
    models, written = [*case_models(), *rare_models()], list(written_by_tests(WRITERS))
    analysed = written_by_tests(["source_lines", "sizes", "costs", "diff"])
    write(folder / "check", models + [content for is_json, content in analysed if content and not is_json])
    write(folder / "fix", models + [content for _, content in written_by_tests(["fixes"]) if content])
    write(folder / "loader", models + [content for is_json, content in written if not is_json])
    write(folder / "json", [*json_examples(), *profile_pieces(), *(content for is_json, content in written if is_json)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
