"""ONNX records as bytes. It needs no package, and is quick enough for a million of them."""

import struct
from collections.abc import Iterable, Sequence

FLOAT, INT64, BOOL = 1, 7, 9
Dims = Sequence[int | str]


def varint(value: int) -> bytes:
    value %= 2**64
    septets = bytearray()
    while value > 0x7F:
        septets.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*septets, value])


def integer(number: int, value: int) -> bytes:
    return varint(number << 3) + varint(value)


def field(number: int, content: str | bytes) -> bytes:
    data = content.encode() if isinstance(content, str) else content
    return varint(number << 3 | 2) + varint(len(data)) + data


def fields(number: int, contents: Iterable[str | bytes]) -> bytes:
    return b"".join(field(number, content) for content in contents)


def pair(key: str, value: str) -> bytes:
    return field(1, key) + field(2, value)


def value(name: str, dims: Dims | None = ("n",), element: int = FLOAT) -> bytes:
    sizes = (integer(1, size) if isinstance(size, int) else field(2, size) for size in dims or ())
    shape = b"" if dims is None else field(2, fields(1, sizes))
    return field(1, name) + field(2, field(1, integer(1, element) + shape))


def tensor(name: str, dims: Sequence[int] = (1,), element: int = FLOAT, payload: bytes = field(9, bytes(4))) -> bytes:
    return b"".join(integer(1, size) for size in dims) + integer(2, element) + field(8, name) + payload


def integers(name: str, values: Sequence[int]) -> bytes:
    return tensor(name, [len(values)], INT64, field(9, struct.pack(f"<{len(values)}q", *values)))


def external(**entries: str) -> bytes:
    return fields(13, (pair(key, text) for key, text in entries.items())) + integer(14, 1)


def attribute(name: str, content: int | str | bytes | list[int] | list[str]) -> bytes:
    """Bytes are a graph."""
    if isinstance(content, int):
        kind, encoded = 2, integer(3, content)
    elif isinstance(content, str):
        kind, encoded = 3, field(4, content)
    elif isinstance(content, bytes):
        kind, encoded = 5, field(6, content)
    else:
        kind = 7 if isinstance(content[0], int) else 8
        encoded = b"".join(integer(8, item) if isinstance(item, int) else field(9, item) for item in content)
    return field(1, name) + integer(20, kind) + encoded


def node(operator: str, inputs: Iterable[str], outputs: str | Iterable[str], attributes: Iterable[bytes] = ()) -> bytes:
    domain, _, name = operator.rpartition(".")
    operands = fields(1, inputs) + fields(2, [outputs] if isinstance(outputs, str) else outputs)
    return operands + field(4, name) + field(7, domain) + fields(5, attributes)


def graph(
    nodes: Iterable[bytes],
    inputs: Iterable[bytes] = (value("v0"),),
    outputs: Iterable[bytes] = (value("v0"),),
    initializers: Iterable[bytes] = (),
) -> bytes:
    return fields(1, nodes) + field(2, "g") + fields(5, initializers) + fields(11, inputs) + fields(12, outputs)


def opset(domain: str, version: int = 1) -> bytes:
    return field(1, domain) + integer(2, version)


OPSETS = (opset("", 21), opset("ai.onnx.ml", 3), opset("local"))


def function(name: str, nodes: Iterable[bytes], inputs: Iterable[str] = "a", outputs: Iterable[str] = "b") -> bytes:
    signature = field(1, name) + field(10, "local") + fields(4, inputs) + fields(5, outputs)
    return signature + fields(7, nodes) + fields(9, OPSETS)


def model(main: bytes, functions: Iterable[bytes] = ()) -> bytes:
    return integer(1, 11) + field(7, main) + fields(8, OPSETS) + fields(25, functions)
