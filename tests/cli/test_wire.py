"""The wire is read as C++ protobuf reads it, since that is what runtimes parse with."""

import math
import os
import struct
import threading

import pytest
from wire_bytes import (
    DOUBLE,
    END_GROUP,
    FIXED64,
    FLOAT,
    FLOAT_PAIR,
    GROUP,
    INT64,
    LENGTH,
    RELU,
    STRING,
    UNKNOWN,
    VARINT,
    attribute,
    declaration,
    field,
    graph,
    group,
    integer,
    model,
    node,
    real,
    shape,
    tag,
    tensor_type,
    varint,
    with_weight,
)

DIMS = integer(1, 2)
RAW = field(9, bytes(8))
SEQUENCE = field(4, field(1, FLOAT_PAIR))
BROKEN = tag(1, 7)


def nested_groups(depth):
    return tag(UNKNOWN, GROUP) * depth + tag(UNKNOWN, END_GROUP) * depth


def nested_types(depth):
    """A value_info entry whose innermost message is `depth` levels below the model."""
    content = b""
    for level in range(depth, 3, -1):
        content = field(1 if level % 2 else 4, content)
    return field(13, declaration("deep", content))


def typed(*types):
    return model(graph(x=declaration("x", *types)))


def leaky_relu(*parts):
    return model(graph(node("LeakyRelu", ["x"], "y", attribute("alpha", real(2, 0.5), *parts))))


def on_devices(configuration):
    return model(graph(node("Relu", ["x"], "y", field(10, configuration))))


VALID = {
    "plain": model(),
    "unknown fields": model(graph(), integer(UNKNOWN, 1), field(2**29 - 1, "?"), tag(UNKNOWN, FIXED64) + bytes(8)),
    "group": model(graph(RELU, group(UNKNOWN, integer(1, 1), group(2)))),
    "group on a known field": model(graph(), group(7, integer(1, 1))),
    "100 groups": model(graph(), nested_groups(100)),
    "wrong wire types": model(graph(RELU, integer(1, 5), real(2, 1.0)), field(1, "?"), integer(7, 1), integer(2, 1)),
    "last scalar wins": integer(1, 0) + model(),
    "tag of 5 bytes": model(graph(node("Relu", [], "y", tag(1, LENGTH, 5) + b"\1x"))),
    "tag past 32 bits": model(graph(node("Relu", [], "y", varint(1 << 32 | 1 << 3 | LENGTH) + b"\1x"))),
    "length of 5 bytes": model(graph(node("Relu", [], "y", tag(1, LENGTH) + varint(1, 5) + b"x"))),
    "varint past 64 bits": with_weight(tag(1, VARINT) + varint(1 << 69 | 2), RAW),
    "packed dims": with_weight(field(1, varint(2)), field(1), RAW),
    "floats packed and not": with_weight(DIMS, real(4, 1.0), field(4, struct.pack("<f", 2.0))),
    "last raw_data wins": with_weight(DIMS, field(9, bytes(5000)), RAW),
    "unknown data location": with_weight(DIMS, RAW, integer(14, 7)),
    "unknown enum after a known one": leaky_relu(integer(20, 1), integer(20, 99), integer(20, -1)),
    "enum past 32 bits": leaky_relu(integer(20, 1 << 32 | 1)),
    "split graph": model(field(7, node("Relu", ["x"], "t")), graph(node("Relu", ["t"], "y")), field(7)),
    "graph in 50,000 parts": model(graph(), field(7, field(2, "g")) * 50_000),
    "split type": typed(tensor_type(integer(1, FLOAT)), tensor_type(shape(2)), b""),
    "oneof member twice": typed(tensor_type(shape(2)) + tensor_type(integer(1, FLOAT))),
    "oneof cleared by another member": typed(tensor_type(integer(1, INT64), shape(7)) + SEQUENCE + FLOAT_PAIR),
    "dimension's oneof": typed(tensor_type(integer(1, FLOAT), field(2, field(1, field(2, "n"), integer(1, 2))))),
    "names that differ after a NUL": model(
        graph(node("Relu", ["x"], "a\0b"), node("Relu", ["a\0b"], "a\0c"), node("Relu", ["a\0c"], "y"))
    ),
    "name longer than any buffer": model(graph(node("Relu", ["x"], "t" * 200_000), node("Relu", ["t" * 200_000], "y"))),
}

CORRUPT = {
    "wire type 6": (model(graph(), tag(UNKNOWN, 6)), "wire type"),
    "field 0": (model(graph(), field(0, "a")), "number 0"),
    "zero tag before the graph": (model(b"\0", graph()), "at byte 2: a zero"),
    "zero tag inside": (model(graph(RELU, b"\0")), "in graph: a zero"),
    "end-group inside": (model(graph(RELU, tag(UNKNOWN, END_GROUP))), "end-group"),
    "open group": (model() + tag(UNKNOWN, GROUP), "no matching end"),
    "mismatched group": (model(graph(), tag(UNKNOWN, GROUP), tag(98, END_GROUP)), "no matching end"),
    "tag of 6 bytes": (model(graph(), tag(5, VARINT, 6), b"\1"), "more bytes"),
    "length of 6 bytes": (model(graph(), tag(6, LENGTH), varint(0, 6)), "more bytes"),
    "varint of 11 bytes": (model(graph(), tag(5, VARINT), varint(1, 11)), "more bytes"),
    "length of 2 GiB": (model(graph(), tag(6, LENGTH), varint(2**31)), "2 GiB"),
    "field past its record": (model(graph(field(1, tag(1, LENGTH), b"\x09x"))), "graph.node[0].input"),
    "ragged floats": (with_weight(DIMS, field(4, bytes(7))), "graph.initializer[0].float_data"),
    "ragged dims": (with_weight(field(1, b"\x82"), RAW), "middle of a number"),
    "long varint in a long list": (with_weight(field(7, bytes(70_001), varint(1, 11), bytes(99))), "more bytes"),
    "long varint at the end of a list": (with_weight(field(7, varint(1, 11))), "more bytes"),
    "long varint among unpacked items": (
        with_weight(integer(7, 1) * 300, tag(7, VARINT), varint(1, 11), integer(7, 1) * 300),
        "more bytes",
    ),
    "in a value that the type ignores": (leaky_relu(integer(20, 1), field(6, BROKEN)), "attribute[0].g"),
    "in a segment": (with_weight(DIMS, RAW, field(3, BROKEN)), "segment"),
    "in a sparse tensor": (model(graph(RELU, field(15, BROKEN))), "graph.sparse_initializer[0]"),
    "in a sparse tensor's type": (typed(field(8, BROKEN)), "sparse_tensor_type"),
    "in training": (model(graph(), field(20, BROKEN)), "training_info[0]"),
    "in a node's devices": (on_devices(BROKEN), "node[0].device_configurations[0]"),
    "in a sharding": (on_devices(field(2, BROKEN)), "sharding_spec[0]"),
    "in a sharded dimension": (on_devices(field(2, field(4, BROKEN))), "sharded_dim[0]"),
    "in a oneof member that lost": (typed(field(4, BROKEN) + FLOAT_PAIR), "sequence_type"),
    "in a part that was cleared": (typed(tensor_type(BROKEN) + SEQUENCE + FLOAT_PAIR), "tensor_type"),
    "message split inside a field": (model(graph(), field(7, tag(2, LENGTH)), field(7, b"\1g")), "runs past"),
}


@pytest.fixture
def check(write_model, onnxcheck):
    return lambda content: onnxcheck("--format=json", write_model(content))


@pytest.mark.passes("corrupt-file", "truncated-file", "trailing-bytes", "file-too-large")
@pytest.mark.parametrize("name", VALID)
def test_an_unusual_encoding_of_a_valid_model_is_clean(check, name):
    result = check(VALID[name])
    assert (result.returncode, result.rules) == (0, [])


@pytest.mark.fails("corrupt-file")
@pytest.mark.parametrize("name", CORRUPT)
def test_what_protobuf_refuses_is_corrupt(check, name):
    content, words = CORRUPT[name]
    result = check(content)
    assert (result.returncode, result.rules) == (1, ["corrupt-file"])
    assert words in result.diagnostics[0]["message"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(model(graph(node("Relu", ["x\0y"], "y"))), id="a NUL is part of a name"),
        pytest.param(model(graph(node("Relu\0", ["x"], "y"))), id="a NUL is part of an operator"),
        pytest.param(leaky_relu(integer(20, 99)), id="an unknown attribute type is none"),
        pytest.param(with_weight(DIMS, RAW, integer(14, 1), integer(14, 7)), id="an unknown location keeps the known"),
        pytest.param(with_weight(DIMS, RAW, field(9)), id="empty bytes replace earlier ones"),
        pytest.param(model(graph(), field(7, field(2))), id="an empty name replaces an earlier one"),
        pytest.param(typed(FLOAT_PAIR, FLOAT_PAIR), id="merged shapes add up"),
        pytest.param(model() + model(), id="two models merge into one"),
    ],
)
def test_an_encoding_that_changes_the_meaning_reaches_the_rules(check, content):
    result = check(content)
    assert result.returncode == 1
    assert not {"corrupt-file", "not-a-model"} & set(result.rules)


@pytest.mark.passes("nesting-too-deep")
def test_100_levels_are_read(check):
    assert "nesting-too-deep" not in check(model(graph(RELU, nested_types(100)))).rules


@pytest.mark.fails("nesting-too-deep")
@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([graph(RELU, nested_types(101))], id="101 messages"),
        pytest.param([graph(RELU, nested_types(5000))], id="5000 messages"),
        pytest.param([graph(), nested_groups(101)], id="101 groups"),
        pytest.param([graph(RELU, nested_groups(100))], id="100 groups in a message"),
    ],
)
def test_more_levels_are_refused(check, parts):
    assert check(model(*parts)).rules == ["nesting-too-deep"]


@pytest.mark.fails("trailing-bytes")
@pytest.mark.parametrize("rest", [bytes(512), b"\0\xff", tag(5, END_GROUP) + b"junk"], ids=["padding", "zero", "end"])
def test_a_terminator_ends_the_model_with_a_warning(check, rest):
    result = check(model() + rest)
    assert (result.returncode, result.rules) == (0, ["trailing-bytes"])
    assert f"ends at byte {len(model())}, but the file has {len(rest)} more" in result.diagnostics[0]["message"]


@pytest.mark.fails("truncated-file")
def test_a_truncated_file_says_where_it_ends_and_what_is_missing(check):
    whole = integer(1, 10) + graph(RELU, field(5, field(8, "v")), field(5, field(8, "w"), field(9, bytes(4000))))
    result = check(whole[:1000])
    assert result.rules == ["truncated-file"]
    message = result.diagnostics[0]["message"]
    assert f"after 1000 bytes, in graph.initializer[1].raw_data, and at least {len(whole) - 1000} more" in message


def test_a_truncated_file_need_not_start_with_the_ir_version(check):
    assert check(graph()[:-5]).rules == ["truncated-file"]


def test_no_prefix_of_a_model_passes_or_is_called_corrupt(write_model, onnxcheck):
    whole = with_weight(DIMS, RAW)
    paths = [write_model(whole[:size], f"{size:03}.onnx") for size in range(1, len(whole))]
    files = onnxcheck("--format=json", *paths).json["files"]
    rules = [{diagnostic["rule"] for diagnostic in file["diagnostics"]} for file in files]
    assert all(rules)
    assert sum(found != {"truncated-file"} for found in rules) == 2  # cut after ir_version, and after the graph


def write_sparsely(path, size):
    """A valid model that a doc string of zeros fills up to `size` bytes."""
    head = model() + tag(6, LENGTH)
    path.write_bytes(head + varint(size - len(head) - 5, 5))
    os.truncate(path, size)
    return path


@pytest.mark.fails("file-too-large")
def test_2_gib_is_too_large(tmp_path, onnxcheck):
    result = onnxcheck("--format=json", write_sparsely(tmp_path / "m.onnx", 2**31))
    assert result.rules == ["file-too-large"]
    assert "external data" in result.diagnostics[0]["help"]


def test_a_little_less_is_fine(tmp_path, onnxcheck):
    assert onnxcheck(write_sparsely(tmp_path / "m.onnx", 2**31 - 100)).returncode == 0


def test_a_long_list_of_unpacked_doubles_is_read(write_model, onnxcheck):
    items = [tag(10, FIXED64) + struct.pack("<d", value) for value in [1.0] * 99 + [math.nan]]
    weight = field(5, integer(1, 100), integer(2, DOUBLE), field(8, "w"), *items)
    result = onnxcheck("--format=json", "--deep", "--ignore=lint", write_model(model(graph(RELU, weight))))
    [diagnostic] = result.diagnostics
    assert "NaN" in diagnostic["message"] and diagnostic["message"].endswith("index 99")


def test_a_long_location_of_external_data_is_read_whole(write_model, check):
    location = "/".join(["folder" * 20] * 3) + "/w.bin"
    write_model(bytes(8), location)
    result = check(with_weight(DIMS, integer(14, 1), field(13, field(1, "location"), field(2, location))))
    assert (result.returncode, result.rules) == (0, [])


def with_a_bad_string(padding):
    """The fault is in a list that is long enough to be read back after loading."""
    strings = field(5, integer(1, 100), integer(2, STRING), field(8, "s"), field(6, "fine") * 99, field(6, b"\xff"))
    return model(graph(RELU, strings), field(UNKNOWN, bytes(padding)))


@pytest.mark.parametrize("padding", [0, 3 << 20])
def test_a_pipe_is_checked_like_a_file(check, onnxcheck, tmp_path, padding):
    expected = check(with_a_bad_string(padding)).diagnostics
    (tmp_path / "spool").mkdir()
    result = onnxcheck("--format=json", "-", input=with_a_bad_string(padding), env={"TMPDIR": str(tmp_path / "spool")})
    assert result.diagnostics == expected != []
    assert not list((tmp_path / "spool").iterdir())


def test_a_named_pipe_is_read(onnxcheck, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[model()], daemon=True).start()
    assert onnxcheck("pipe").returncode == 0


def test_a_long_pipe_needs_a_temporary_folder(onnxcheck, tmp_path):
    result = onnxcheck("-", input=with_a_bad_string(3 << 20), env={"TMPDIR": str(tmp_path / "absent")})
    assert result.returncode == 2
    assert "TMPDIR" in result.stdout + result.stderr


def test_a_device_is_refused(onnxcheck):
    result = onnxcheck("/dev/null")
    assert result.returncode == 2
    assert "device" in result.stdout + result.stderr
