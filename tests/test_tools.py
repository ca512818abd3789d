"""The scripts that set the project up and keep it in order."""

import os
import shutil
import subprocess
import sys

import pytest

from harness import ROOT


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("ir/a.c", "base/text.h", ""),
        ("wire/a.c", "wire/decode.h", ""),
        ("report/a.c", "onnxcheck.h", ""),
        ("cli/a.c", "windows.h", "only port/ may call the operating system"),
        ("cli/a.c", "port/system.h", "only port/ may call the operating system"),
        ("base/a.h", "ir/type.h", "base/ may not use ir/"),
        ("check/a.c", "lint/a.h", "check/ may not use lint/"),
        ("report/a.c", "api/result.h", "report/ may not use api/"),
        ("ops/a.c", "protobuf-c/protobuf-c.h", "only wire/"),
        ("ops/a.c", "wire/decode.h", "only wire/"),
        ("ops/a.c", "../cli/a.h", "below src/"),
        ("ops/a.c", "onnxcheck.h", "public header"),
        ("new/a.c", "stdio.h", "in no layer"),
    ],
)
def test_layers(tmp_path, file, header, complaint):
    for name, included in (("wire/decode.h", "onnx.pb-c.h"), (file, header)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f'#include "{included}"\n')
    result = subprocess.run([sys.executable, ROOT / "tools/check-layers", tmp_path], capture_output=True, text=True)
    assert result.returncode == bool(complaint)
    assert complaint in result.stderr


def test_a_type_name_has_one_meaning(tmp_path):
    (tmp_path / "ir").mkdir()
    (tmp_path / "ir/a.h").write_text("typedef ARRAY(int) Walk;\n")
    (tmp_path / "ir/b.c").write_text("typedef struct {\n  int steps;\n} Walk;\n")
    result = subprocess.run([sys.executable, ROOT / "tools/check-layers", tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert "the type name Walk is taken" in result.stderr


def run_on_bare_system(folder, script, **commands):
    """Runs a script with only the basic utilities and these stand-ins on PATH."""
    for utility in ("awk", "dirname", "echo", "env", "grep", "sort", "tr", "xargs"):
        (folder / utility).symlink_to(shutil.which(utility))
    for name, body in commands.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    environment = os.environ | {"PATH": str(folder), "PYTHON": "python3"}
    return subprocess.run([ROOT / "tools" / script], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("script", "manager", "package"),
    [("run", "dnf", "jansson-devel"), ("test", "apk", "py3-pytest"), ("run", "unknown", "libjansson-dev")],
)
def test_other_systems_get_the_packages_named(tmp_path, script, manager, package):
    result = run_on_bare_system(tmp_path, script, ninja="", **{manager: "echo ran"})
    assert (result.returncode, result.stdout) == (2, "")
    assert package in result.stderr.split()
    assert "ninja" not in result.stderr


def test_debian_gets_what_is_missing_installed_before_the_build(tmp_path):
    stand_ins = {"apt-get": 'echo apt-get "$@"', "dpkg-query": "", "id": "echo 0", "meson": "exit 1"}
    result = run_on_bare_system(tmp_path, "run", **stand_ins)
    (installed,) = (line.split() for line in result.stderr.splitlines() if line.startswith("apt-get install"))
    assert {"gcc", "libc6-dev", "libprotobuf-c-dev"} <= set(installed)
    assert not {"meson", "python3-pytest"} & set(installed)
    assert (result.returncode, result.stdout) == (2, "")
    assert "This command failed" in result.stderr
