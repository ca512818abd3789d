"""The installed library, as a user builds against it. tests/unit/api.c tests the calls themselves."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from harness import ROOT

PAGE = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
MODEL = """
<opset_import: ["": 21, "com.example": 1]>
g (float[batch,12] x) => (float[batch,?] y) { half = com.example.Shrink(x)  y = com.example.Shrink<factor=4>(half) }
"""


def output_of(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


class Installation:
    def __init__(self, build, root):
        output_of("meson", "install", "-C", build, "--no-rebuild", "--destdir", root)
        options = json.loads(output_of("meson", "introspect", "--buildoptions", build))
        self.options = {option["name"]: option["value"] for option in options}
        (package,) = root.rglob("onnxcheck.pc")
        self.libraries = package.parent.parent
        self.environment = os.environ | {
            "PKG_CONFIG_PATH": os.pathsep.join(filter(None, [str(package.parent), os.environ.get("PKG_CONFIG_PATH")])),
            "PKG_CONFIG_SYSROOT_DIR": str(root),
            "LD_LIBRARY_PATH": str(self.libraries),
        }
        self.is_instrumented = self.options["b_sanitize"] != "none" or self.options["b_coverage"]

    def flags(self, *options):
        flags = shlex.split(output_of("pkg-config", *options, "--cflags", "--libs", "onnxcheck", env=self.environment))
        return flags + [f"-fsanitize={self.options['b_sanitize']}"] * (self.options["b_sanitize"] != "none")


@pytest.fixture(scope="module")
def installed(binary, tmp_path_factory):
    if sys.platform != "linux" or not (binary.parent / "build.ninja").exists():
        pytest.skip("needs a build folder on Linux")
    return Installation(binary.parent, tmp_path_factory.mktemp("root"))


@pytest.mark.fails("custom-operator-fault")
@pytest.mark.passes("custom-operator-fault")
@pytest.mark.parametrize(
    ("compiler", "is_static"),
    [("cc -std=c99", False), ("cc -std=c99", True), ("c++ -std=c++11 -x c++", False)],
)
def test_the_documented_example(installed, write_model, tmp_path, compiler, is_static):
    if is_static and installed.options["b_coverage"]:
        pytest.skip("the archive would need the coverage run-time")
    (tmp_path / "gate.c").write_text(block("c"))
    flags = installed.flags("--static") if is_static else installed.flags()
    flags = ["-l:libonnxcheck.a" if is_static and flag == "-lonnxcheck" else flag for flag in flags]
    output_of(
        *compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Werror", "gate.c", "-o", "gate", *flags, cwd=tmp_path
    )
    command, expected = block("console").removeprefix("$ ").split("\n", 1)

    def run(model):
        write_model(model)
        process = subprocess.run(
            command.split(), cwd=tmp_path, env=installed.environment, capture_output=True, text=True
        )
        return process.returncode, process.stdout, process.stderr

    assert run(MODEL) == (1, expected, "")
    assert run(MODEL.replace("factor=4", "factor=3")) == (0, "half is float[batch,6]\n", "")


@pytest.mark.parametrize(("library", "scope"), [("libonnxcheck.so", "--dynamic"), ("libonnxcheck.a", "--extern-only")])
def test_the_api_and_nothing_else_is_exported(installed, library, scope):
    if installed.is_instrumented or installed.options["b_lto"]:
        pytest.skip("instruments and link-time optimisation add symbols")
    header = (ROOT / "include" / "onnxcheck.h").read_text(encoding="utf-8")
    declared = set(re.findall(r"^ONNXCHECK_API [^(]*?(\w+)\(", header, re.MULTILINE))
    symbols = output_of("nm", scope, "--defined-only", installed.libraries / library)
    assert set(re.findall(r"^\w+ \w (\S+)$", symbols, re.MULTILINE)) == declared
