"""Element types, and how a tensor stores their values."""

import struct
from typing import NamedTuple


class Element(NamedTuple):
    number: int
    field: str
    layout: str  # for struct; of the byte that holds them, for elements of fewer bits
    per_byte: int = 1


ELEMENTS = {
    "float": Element(1, "float_data", "f"),
    "uint8": Element(2, "int32_data", "B"),
    "int8": Element(3, "int32_data", "b"),
    "uint16": Element(4, "int32_data", "H"),
    "int16": Element(5, "int32_data", "h"),
    "int32": Element(6, "int32_data", "i"),
    "int64": Element(7, "int64_data", "q"),
    "string": Element(8, "string_data", ""),
    "bool": Element(9, "int32_data", "B"),
    "float16": Element(10, "int32_data", "H"),
    "double": Element(11, "double_data", "d"),
    "uint32": Element(12, "uint64_data", "I"),
    "uint64": Element(13, "uint64_data", "Q"),
    "complex64": Element(14, "float_data", "f"),
    "complex128": Element(15, "double_data", "d"),
    "bfloat16": Element(16, "int32_data", "H"),
    "float8e4m3fn": Element(17, "int32_data", "B"),
    "float8e4m3fnuz": Element(18, "int32_data", "B"),
    "float8e5m2": Element(19, "int32_data", "B"),
    "float8e5m2fnuz": Element(20, "int32_data", "B"),
    "uint4": Element(21, "int32_data", "B", 2),
    "int4": Element(22, "int32_data", "B", 2),
    "float4e2m1": Element(23, "int32_data", "B", 2),
    "float8e8m0": Element(24, "int32_data", "B"),
    "uint2": Element(25, "int32_data", "B", 4),
    "int2": Element(26, "int32_data", "B", 4),
}
NUMBERED = {element.number: element for element in ELEMENTS.values()}


def stored(element, values):
    """The items of the element's typed field."""
    if element is ELEMENTS["float16"]:
        return [struct.unpack("<H", struct.pack("<e", value))[0] for value in values]
    if element is ELEMENTS["bfloat16"]:
        return [struct.unpack("<I", struct.pack("<f", value))[0] >> 16 for value in values]
    if element.per_byte > 1:
        bits = 8 // element.per_byte
        groups = (values[i : i + element.per_byte] for i in range(0, len(values), element.per_byte))
        return [sum((value % (1 << bits)) << (bits * i) for i, value in enumerate(group)) for group in groups]
    return values


def raw_bytes(element, items):
    return struct.pack(f"<{len(items)}{element.layout}", *items)
