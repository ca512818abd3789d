"""The package that was built beside the program under test."""

import sys

import pytest

from harness import program

FOLDER = program.BINARY.parent / "python"
if program.IS_SANITIZED or not (FOLDER / "onnxcheck" / "__init__.py").exists():
    pytest.skip("needs a build with -Dunit_tests=enabled and no sanitizer", allow_module_level=True)
sys.path.insert(0, str(FOLDER))

import onnxcheck as package  # noqa: E402
from onnxcheck import checker  # noqa: E402

__all__ = ["FOLDER", "checker", "package"]
