"""--deep on every bit pattern, on large tensors and on external data."""

import hashlib
import math
import os
import random
import re
import struct

import pytest

from harness import onnx, parse_model

TYPES = onnx.TensorProto


def model_with(*tensors):
    model = parse_model("g (float[1] x) => (float[1] y) { y = Relu(x) }")
    model.graph.initializer.extend(tensors)
    return model


def external(name, count, data_type=TYPES.FLOAT, **entries):
    tensor = TYPES(name=name.encode(), data_type=data_type, dims=[count], data_location=TYPES.EXTERNAL)
    for key, value in entries.items():
        tensor.external_data.add(key=key.encode(), value=str(value).encode())
    return tensor


@pytest.fixture
def deep(write_model, onnxcheck):
    def run(*tensors):
        return onnxcheck("--deep", "--ignore=lint", "--format=json", write_model(model_with(*tensors)))

    return run


def count_and_first(diagnostic):
    return tuple(map(int, re.search(r"holds (\d+) .* index (\d+)$", diagnostic["message"]).groups()))


def decodes_to_nan(code):
    return lambda value: math.isnan(struct.unpack(code, value.rjust(struct.calcsize(code), b"\0"))[0])


@pytest.mark.parametrize(
    ("name", "width", "is_bad"),
    [
        ("FLOAT16", 2, decodes_to_nan("<e")),
        ("BFLOAT16", 2, decodes_to_nan("<f")),
        ("FLOAT8E5M2", 1, decodes_to_nan("<e")),
        ("FLOAT8E4M3FN", 1, lambda value: value in (b"\x7f", b"\xff")),
        ("FLOAT8E4M3FNUZ", 1, lambda value: value == b"\x80"),
        ("FLOAT8E5M2FNUZ", 1, lambda value: value == b"\x80"),
        ("FLOAT8E8M0", 1, lambda value: value == b"\xff"),
        ("BOOL", 1, lambda value: value > b"\x01"),
    ],
)
def test_every_bit_pattern_of_the_narrow_types(deep, name, width, is_bad):
    values = [bits.to_bytes(width, "little") for bits in range(256**width)]
    good, bad = [value for value in values if not is_bad(value)], [value for value in values if is_bad(value)]
    tensors = [
        TYPES(name=label, data_type=getattr(TYPES, name), dims=[len(items)], raw_data=b"".join(items))
        for label, items in ((b"good", good), (b"all", good + bad))
    ]
    (found,) = deep(*tensors).diagnostics
    assert found["rule"] == ("invalid-boolean" if name == "BOOL" else "nan-in-weights")
    assert count_and_first(found) == (len(bad), len(good))


@pytest.mark.parametrize(
    ("name", "code", "parts"), [("FLOAT", "f", 1), ("DOUBLE", "d", 1), ("COMPLEX64", "f", 2), ("COMPLEX128", "d", 2)]
)
def test_the_wide_types(deep, name, code, parts):
    width = struct.calcsize(code)
    infinities = struct.pack(f"<2{code}", math.inf, -math.inf)
    smallest_nan = bytes([1]) + infinities[1:width]
    data = infinities * 50_001 + bytes(width) + smallest_nan + random.Random(1).randbytes(20_000 * width)
    nans = [index for index, (value,) in enumerate(struct.iter_unpack(f"<{code}", data)) if math.isnan(value)]
    tensor = TYPES(name=b"w", data_type=getattr(TYPES, name), dims=[len(data) // width // parts], raw_data=data)
    (found,) = deep(tensor).diagnostics
    assert count_and_first(found) == (len(nans), nans[0] // parts)


def test_a_long_typed_field(deep):
    tensor = TYPES(name=b"w", data_type=TYPES.FLOAT, dims=[100_001], float_data=[1.0] * 100_000 + [math.nan])
    assert [count_and_first(found) for found in deep(tensor).diagnostics] == [(1, 100_000)]


def test_one_pass_scans_and_hashes_gaps_overlaps_and_tied_weights(deep, tmp_path):
    data = bytearray(600_003)
    data[400_000:400_004] = struct.pack("<f", math.nan)
    (tmp_path / "w.bin").write_bytes(data)
    spans = {"late": (300_000, 50_000), "early": (12, 1_000), "overlap": (200_000, 50_001), "tied": (300_000, 50_000)}
    tensors = [
        external(
            name, count, location="w.bin", offset=offset, length=4 * count, checksum=hashlib.sha1(data).hexdigest()
        )
        for name, (offset, count) in spans.items()
    ]
    assert [count_and_first(found) for found in deep(*tensors).diagnostics] == [(1, 25_000), (1, 50_000), (1, 25_000)]

    data[-1] = 1
    (tmp_path / "w.bin").write_bytes(data)
    assert deep(*tensors).rules.count("checksum-mismatch") == 1


def test_sha1_at_each_length_around_its_blocks(deep, tmp_path):
    tensors = []
    for size in range(1, 131):
        data = random.Random(size).randbytes(size)
        (tmp_path / f"{size}.bin").write_bytes(data)
        checksum = hashlib.sha1(data).hexdigest()
        tensors.append(external(f"w{size}", size, TYPES.UINT8, location=f"{size}.bin", checksum=checksum))
    assert deep(*tensors).rules == []


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any file")
def test_unreadable_weights_are_no_pass(deep, tmp_path):
    (tmp_path / "w.bin").write_bytes(bytes(8))
    (tmp_path / "w.bin").chmod(0)
    result = deep(external("w", 2, location="w.bin"))
    assert result.returncode == 2
    assert "w.bin" in result.stdout + result.stderr


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


@pytest.mark.fails("near-size-limit")
def test_a_file_close_to_2_gib(write_model, onnxcheck):
    """The weights are a hole in the file, and only --deep would read them."""
    size = 2_000_000_000
    tensor = TYPES(name=b"w", data_type=TYPES.UINT8, dims=[size]).SerializeToString() + b"\x4a" + varint(size)
    graph = b"\x2a" + varint(len(tensor) + size) + tensor
    path = write_model(model_with().SerializeToString() + b"\x3a" + varint(len(graph) + size) + graph)
    os.truncate(path, path.stat().st_size + size)
    (found,) = onnxcheck("--format=json", "--ignore=unused-initializer", path).diagnostics
    assert found["rule"] == "near-size-limit"
    assert "93%" in found["message"]


def test_a_tensor_without_elements_has_nothing_to_report(deep):
    result = deep(*(TYPES(name=b"w%d" % code, data_type=code, dims=[0]) for code in (TYPES.FLOAT, TYPES.BOOL)))
    assert (result.returncode, result.rules) == (0, [])
