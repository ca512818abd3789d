"""Which platform the program is for, and the models that these tests share."""

import pytest

from harness import program

IS_WINDOWS = program.BINARY.suffix == ".exe"
only_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows does this")
not_windows = pytest.mark.skipif(IS_WINDOWS, reason="Windows does otherwise")

GOOD = "g (float[n,4] x) => (float[n,4] y) { h = Neg(x) y = Relu(h) }"
UNSORTED = "g (float[n,4] x) => (float[n,4] y) { y = Relu(h) h = Neg(x) }"
# No one code page has all of these, and the last takes two units of UTF-16.
FOREIGN = "é模型ж🙂"


def typed(path):
    """A relative or absolute path as the platform's users write it. Wine's drive Z: is the root."""
    text = str(path)
    return ("Z:" * text.startswith("/") + text).replace("/", "\\") if IS_WINDOWS else text


def shown(path):
    """An absolute path as reports have it."""
    return "Z:" * IS_WINDOWS + str(path)


def paths_in(result):
    return [file["path"] for file in result.json["files"]]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
