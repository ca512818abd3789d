"""What the tests of each way to install share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEALTHY = ROOT / "testdata" / "healthy.onnx"
BROKEN = ROOT / "testdata" / "broken.onnx"
PAGE = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
MANUAL = {
    "share/bash-completion/completions/onnxcheck.bash",
    "share/fish/vendor_completions.d/onnxcheck.fish",
    "share/man/man1/onnxcheck.1",
    "share/onnxcheck/onnxcheck.schema.json",
    "share/zsh/site-functions/_onnxcheck",
}
NOTICES = {
    "LICENSE": ["Apache License"],
    "NOTICE": ["ONNX Project Contributors", "Microsoft Corporation"],
    "THIRD-PARTY-NOTICES": ["Jansson", "protobuf-c authors", "GNU LESSER GENERAL PUBLIC", "GCC RUNTIME LIBRARY"],
}
DOCUMENTS = {f"share/doc/onnxcheck/{name}" for name in NOTICES}


def run(*command, status=0, env=None, **options):
    """Returns both streams. `env` adds to the environment."""
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    process = subprocess.run(
        command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )
    assert process.returncode == status, process.stdout
    return process.stdout


def commit_all(folder):
    run("git", "init", "-q", cwd=folder)
    run("git", "add", "-A", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "-qm", "Test", cwd=folder)


def files_below(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def example(language, word):
    """The one block of docs/install.md in this language that has this word."""
    blocks = [block.split("\n", 1) for block in PAGE.split("```")[1::2]]
    (found,) = (text for name, text in blocks if name == language and word in text)
    return found


def assert_checks_models(program, folder, **options):
    for model in (HEALTHY, BROKEN):
        shutil.copy(model, folder)
    assert "no problems" in run(program, "healthy.onnx", cwd=folder, **options)
    report = json.loads(run(program, "--format=json", "-j2", ".", status=1, cwd=folder, **options))
    assert [bool(file["diagnostics"]) for file in report["files"]] == [True, False]


def assert_static(program):
    segments = run("readelf", "--program-headers", program).split()
    assert "LOAD" in segments
    assert not {"INTERP", "DYNAMIC"} & set(segments)


def assert_notices(folder):
    for name, phrases in NOTICES.items():
        text = (folder / name).read_text(encoding="utf-8")
        assert [phrase for phrase in phrases if phrase not in text] == []
