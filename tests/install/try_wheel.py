"""try_wheel.py WHEEL: installs it in ./site, and uses the package on the models in this folder.

tools/test-packages runs this in each platform's Python, which has no pytest.
"""

import concurrent.futures
import contextlib
import ensurepip
import importlib
import platform
import runpy
import sys
import sysconfig
from pathlib import Path
from types import ModuleType


def run_module(name: str, *arguments: str) -> object:
    """Returns the exit status. An emulator need not be able to start another process."""
    sys.argv = [name, *arguments]
    try:
        runpy.run_module(name, run_name="__main__", alter_sys=True)
    except SystemExit as end:
        return end.code
    return 0


def install(wheel: str) -> ModuleType:
    """pip refuses a wheel whose tag does not fit."""
    # Debian keeps the wheel of pip apart.
    bundled = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or Path(ensurepip.__file__).with_name("_bundled"))
    sys.path.insert(0, str(next(bundled.glob("pip-*.whl"))))
    options = ["--isolated", "--quiet", "--no-index", "--no-compile", "--disable-pip-version-check"]
    assert run_module("pip", "install", *options, "--root-user-action=ignore", "--target=site", wheel) == 0
    sys.path.insert(0, str(Path("site").resolve()))
    return importlib.import_module("onnxcheck")


def use(onnxcheck: ModuleType) -> None:
    healthy, broken = Path("healthy.onnx").read_bytes(), Path("broken.onnx").read_bytes()
    foreign = Path("é模型🙂.onnx")
    foreign.write_bytes(broken)
    assert onnxcheck.check(healthy).ok
    report = onnxcheck.check(foreign)
    assert report.diagnostics[0].rule == "shape-mismatch"
    assert foreign.name in str(report)
    assert onnxcheck.shapes(healthy).values
    assert onnxcheck.sizes(healthy).sizes
    assert onnxcheck.info(healthy).operators
    assert onnxcheck.targets(healthy).targets
    assert onnxcheck.diff(healthy, broken).changes
    assert onnxcheck.check(onnxcheck.fix(healthy).model).ok
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        assert [found.ok for found in threads.map(onnxcheck.check, [healthy, broken] * 8)] == [True, False] * 8
    assert not hasattr(importlib.import_module("onnxcheck._library").load(), "arena_free"), "internals are exported"

    checker = importlib.import_module("onnxcheck.checker")
    checker.check_model(healthy, full_check=True)
    with contextlib.suppress(checker.ValidationError):
        checker.check_model(broken, full_check=True)
        raise AssertionError("the checker passed a broken model")

    assert run_module("onnxcheck", str(foreign), "--output=report.txt") == 1
    assert foreign.name in Path("report.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    use(install(sys.argv[1]))
    print(f"The wheel works in Python {platform.python_version()} on {sysconfig.get_platform()}.")
