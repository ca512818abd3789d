"""Locations of external data, which must not lead out of the model's folder."""

import struct

import pytest
from platform_support import FOREIGN, IS_WINDOWS, not_windows, typed

from harness import parse_model

OUTSIDE, MISSING, NOT_REGULAR = "external-file-outside-folder", "external-file-missing", "external-file-not-regular"


def with_data_at(location, offset=0):
    model = parse_model('g (float[2] x) => (float[2] y) <float[2] w = ["location": ""]> { y = Add(x, w) }')
    entries = model.graph.initializer[0].external_data
    entries[0].value = location.encode()
    entries.add(key=b"offset", value=b"%d" % offset)
    return model


@pytest.fixture
def check(write_model, onnxcheck, tmp_path):
    """Checks a model that has a w.bin above it, beside it and below it."""
    (tmp_path / "m/sub").mkdir(parents=True)
    for folder in (".", "m", "m/sub"):
        (tmp_path / folder / "w.bin").write_bytes(bytes(8))

    def run(location):
        write_model(with_data_at(location), "m/m.onnx")
        return onnxcheck("--format=json", typed("m/m.onnx"))

    return run


@pytest.mark.parametrize(
    ("location", "on_windows", "elsewhere"),
    [
        ("w.bin", None, None),
        ("sub/w.bin", None, None),
        (r"sub\w.bin", None, MISSING),
        (r".\w.bin", None, MISSING),
        ("../w.bin", OUTSIDE, OUTSIDE),
        (r"..\w.bin", OUTSIDE, MISSING),
        (r"sub\..\..\w.bin", OUTSIDE, MISSING),
        (r"sub/..\../w.bin", OUTSIDE, MISSING),
        (r"\w.bin", OUTSIDE, OUTSIDE),
        (r"C:\w.bin", OUTSIDE, OUTSIDE),
        ("C:/w.bin", OUTSIDE, OUTSIDE),
        ("Z:w.bin", OUTSIDE, MISSING),
        (r"\\server\share\w.bin", OUTSIDE, OUTSIDE),
        (r"\\?\C:\w.bin", OUTSIDE, OUTSIDE),
        (r"\\.\NUL", OUTSIDE, OUTSIDE),
        ("w.bin:stream", NOT_REGULAR, MISSING),
        ("w.bin::$DATA", NOT_REGULAR, MISSING),
        ("NUL", NOT_REGULAR, MISSING),
        ("sub/con.bin", NOT_REGULAR, MISSING),
        ("COM1", NOT_REGULAR, MISSING),
        ("lpt² .bin", NOT_REGULAR, MISSING),
        ("CONIN$", NOT_REGULAR, MISSING),
        ("console.bin", MISSING, MISSING),
        ("w.bin.", MISSING, MISSING),
        (".. /w.bin", MISSING, MISSING),
        ("*.bin", MISSING, MISSING),
        ("sub", NOT_REGULAR, NOT_REGULAR),
    ],
)
def test_a_location(location, on_windows, elsewhere, check):
    rule = on_windows if IS_WINDOWS else elsewhere
    result = check(location)
    assert (result.rules, result.returncode) == (([rule], 1) if rule else ([], 0))


def test_an_absolute_location_of_a_file_that_is_there(check, tmp_path):
    assert check(typed(tmp_path / "w.bin")).rules == [OUTSIDE]


def test_a_unicode_location(check, tmp_path):
    (tmp_path / "m" / FOREIGN).write_bytes(bytes(8))
    assert check(FOREIGN).rules == []


def test_a_hard_link_is_seen(check, tmp_path):
    (tmp_path / "m/linked.bin").hardlink_to(tmp_path / "w.bin")
    assert check("linked.bin").rules == ["external-file-linked"]


@not_windows  # Wine hides the host's links from programs.
def test_a_link_that_leaves_the_folder(check, tmp_path):
    (tmp_path / "m/linked.bin").symlink_to("../w.bin")
    assert check("linked.bin").rules == [OUTSIDE]


def test_data_beyond_4_gib_is_read(write_model, onnxcheck, tmp_path):
    offset = 5 << 30
    write_model(with_data_at("w.bin", offset))
    with (tmp_path / "w.bin").open("wb") as sparse:
        sparse.seek(offset)
        sparse.write(struct.pack("<2f", 1, float("nan")))
    [diagnostic] = onnxcheck("--format=json", "--deep", "model.onnx").diagnostics
    assert "NaN" in diagnostic["message"]


def test_fix_takes_the_data_along(check, onnxcheck, tmp_path):
    check(typed("sub/w.bin"))
    (tmp_path / FOREIGN).mkdir()
    assert onnxcheck("fix", "m/m.onnx", "--save", typed(tmp_path / FOREIGN / "m.onnx")).returncode == 0
    assert (tmp_path / FOREIGN / "sub/w.bin").read_bytes() == bytes(8)


@pytest.mark.parametrize("location", ["../w.bin", "{folder}/w.bin"])
def test_fix_never_replaces_the_data(location, check, onnxcheck, tmp_path):
    check(typed(location.format(folder=tmp_path)))
    result = onnxcheck("fix", "m/m.onnx", "--save=w.bin")
    assert "is the model's external data" in result.stderr
    assert (tmp_path / "w.bin").read_bytes() == bytes(8)
