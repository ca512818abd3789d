"""Protobuf written by hand, for encodings that no protobuf library would write."""

import struct

VARINT, FIXED64, LENGTH, GROUP, END_GROUP, FIXED32 = range(6)
FLOAT, INT64, STRING, DOUBLE = 1, 7, 8, 11
UNKNOWN = 99  # a field number that no ONNX message has


def varint(value, size=1):
    """At least `size` bytes."""
    value = value % 2**64 if value < 0 else value
    septets = [value >> shift & 0x7F for shift in range(0, max(value.bit_length(), 7 * size), 7)]
    return bytes([*(septet | 0x80 for septet in septets[:-1]), septets[-1]])


def tag(number, wire_type, size=1):
    return varint(number << 3 | wire_type, size)


def integer(number, value):
    return tag(number, VARINT) + varint(value)


def real(number, value):
    return tag(number, FIXED32) + struct.pack("<f", value)


def field(number, *parts):
    """A string, a packed list or a message."""
    content = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    return tag(number, LENGTH) + varint(len(content)) + content


def group(number, *parts):
    return tag(number, GROUP) + b"".join(parts) + tag(number, END_GROUP)


def shape(*sizes):
    return field(2, *(field(1, integer(1, size)) for size in sizes))


def tensor_type(*parts):
    return field(1, *parts)


FLOAT_PAIR = tensor_type(integer(1, FLOAT), shape(2))


def declaration(name, *types):
    return field(1, name) + b"".join(field(2, type_) for type_ in types or [FLOAT_PAIR])


def node(op_type, inputs, output, *more):
    return field(1, *(field(1, name) for name in inputs), field(2, output), field(4, op_type), *more)


def attribute(name, *parts):
    return field(5, field(1, name), *parts)


RELU = node("Relu", ["x"], "y")
X = declaration("x")


def graph(*body, x=X):
    """ModelProto.graph, from float[2] x to float[2] y."""
    return field(7, *body or [RELU], field(2, "g"), field(11, x), field(12, declaration("y")))


def model(*parts):
    return integer(1, 10) + b"".join(parts or [graph()]) + field(8, integer(2, 18))


def with_weight(*parts):
    """A model that adds float[2] w, whose dims and payload are `parts`."""
    return model(graph(node("Add", ["x", "w"], "y"), field(5, integer(2, FLOAT), field(8, "w"), *parts)))
