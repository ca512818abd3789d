"""Spells a draft as a one-line case, and chooses how much of each operand the model gives away.

The line is the only description of the model, so what is printed is exactly what was tried.
"""

import itertools
import math
from typing import Any

import numpy as np
from onnx import helper

from . import harness
from .draft import Draft, Tensor, Text, element_number, known, type_text

# The operators that compute operands have their present form from here on.
OPSET_OF_PRODUCERS = 13
SEQUENCE_LENGTH = 2


def fitted(value: Any, element: str) -> Any:
    """The nearest thing to the value that the element type holds."""
    if element == "string":
        return str(value)
    number = 1 if isinstance(value, str) else value
    if element in ("float", "double", "float16", "bfloat16", "complex64", "complex128"):
        return float(number) if math.isnan(number) else float(max(-6e4, min(number, 6e4)))
    bits = int("".join(filter(str.isdigit, element.split("e")[0])) or 1)
    low = -(2 ** (bits - 1)) if element.startswith("int") else 0
    return max(low, min(0 if math.isnan(number) else int(number), low + 2**bits - 1))


def values_of(tensor: Tensor) -> list[Any]:
    values = [fitted(value, tensor.element) for value in tensor.values or ["abc" if tensor.element == "string" else 1]]
    return list(itertools.islice(itertools.cycle(values), math.prod(tensor.shape)))


def feed(tensor: Tensor) -> Any:
    dtype = helper.tensor_dtype_to_np_dtype(element_number(tensor.element))
    array = np.array(values_of(tensor), dtype=dtype).reshape(tensor.shape)
    if tensor.container.startswith("map"):
        value = "1" if tensor.element == "string" else fitted(1, tensor.element)
        return dict.fromkeys(("c0", "c1") if "string" in tensor.container else (0, 1), value)
    return [array] * SEQUENCE_LENGTH if "seq" in tensor.container else array


def literal(value: Any) -> str:
    if isinstance(value, Text):
        return value.text
    if isinstance(value, list):
        return f"[{','.join(map(literal, value))}]"
    if not isinstance(value, Tensor):
        return f'"{value}"' if isinstance(value, str) else repr(value)
    items = [literal(item) for item in values_of(value)]
    if value.element.startswith("complex"):
        items = [f"{item},0" for item in items]
    elif len(items) > 4 and len(set(items)) == 1:
        items = [f"{items[0]}..."]
    return f"{type_text(value.element, value.shape)}{{{','.join(items)}}}"


class Speller:
    """Its methods must be called in the order in which their text stands, as that order names the operands."""

    def __init__(self, draft: Draft) -> None:
        self.d = draft
        self.feeds: dict[str, Any] = {}
        self.name_count = 0
        self.symbol_share = draft.pick(0, 0, 0.3, 0.8)
        self.unknown_share = draft.pick(0, 0, 0, 0.2)
        self.computed_share = draft.pick(0, 0, 0, 0.7) if draft.opset >= OPSET_OF_PRODUCERS else 0
        self.is_all_known = True  # the model alone then decides whether it runs

    def next_name(self) -> str:
        self.name_count += 1
        return harness.operand_name(self.name_count - 1)

    def call(self, operator: str, *operands: str) -> str:
        self.next_name()
        return f"{operator}({', '.join(operands)})"

    def constant(self, tensor: Tensor) -> str:
        self.next_name()
        return literal(tensor)

    def integers(self, values: Any) -> str:
        return self.constant(known(values, "int64"))

    def dimension(self, size: int) -> str:
        """A symbol's name ends in its size at run time, which is never 0."""
        if self.d.chance(self.unknown_share):
            return "?"
        return f"{self.d.pick('n', 'n', 'n', 'm')}{size}" if size and self.d.chance(self.symbol_share) else str(size)

    def input(self, tensor: Tensor) -> str:
        self.feeds[self.next_name()] = feed(tensor)
        is_map = tensor.container.startswith("map")
        dims = ["..."] if self.d.chance(self.unknown_share) else [self.dimension(size) for size in tensor.shape]
        self.is_all_known &= all(map(str.isdigit, dims)) and tensor.values is None and tensor.container == "{}"
        return tensor.container.format(type_text(tensor.element, [] if is_map else dims))

    def produced(self, tensor: Tensor) -> str:
        """An operand with the tensor's shape, made by another node so that its sizes are expressions."""
        d, shape = self.d, tensor.shape
        axis = d.number(0, len(shape) - 1)

        def resized(size: int) -> str:
            return self.input(Tensor([*shape[:axis], size, *shape[axis + 1 :]], None, tensor.element))

        part = d.number(0, shape[axis])
        match d.number(0, 3):
            case 0:
                return self.call(f"Concat<axis={axis}>", resized(part), resized(shape[axis] - part))
            case 1:
                whole = resized(2 * shape[axis])
                return self.call("Slice", whole, *(self.integers([each]) for each in (0, 2**63 - 1, axis, 2)))
            case 2:
                return self.call("Expand", self.input(Tensor([], None, tensor.element)), self.computed(shape))
        return self.call("Transpose", self.input(Tensor(shape[::-1], None, tensor.element)))

    def computed(self, values: list[int], depth: int = 2) -> str:
        """The integers as a one-dimensional tensor, by the kind of arithmetic that exporters write."""
        d = self.d
        if depth == 0 or not values:
            is_shape = all(0 <= value < 12 for value in values) and math.prod(values) < 10**5
            return self.call("Shape", self.input(Tensor(values, None, "float"))) if is_shape else self.integers(values)

        def again(items: list[int]) -> str:
            return self.computed(items, d.number(0, depth - 1))

        step, cut, count = d.number(1, 3), d.number(0, len(values)), len(values)
        forms = [
            lambda: self.call("Concat<axis=0>", again(values[:cut]), again(values[cut:])),
            lambda: self.call("Add", again([value - step for value in values]), self.integers(step)),
            lambda: self.call("Sub", again([value + step for value in values]), again([step])),
            lambda: self.call("Mul", again([abs(v) for v in values]), self.integers(np.sign(values))),
            lambda: self.call("Div", again([v * 2 + int(np.sign(v)) for v in values]), self.integers(2)),
            lambda: self.call("Neg", again([-value for value in values])),
            lambda: self.call("Max", again(values), again([min(values)])),
            lambda: self.call("Min", again(values), again([max(values)])),
            lambda: self.call("Gather", again(values[::-1]), self.integers([-1 - i for i in range(count)])),
            lambda: self.call("Slice", again([step, *values]), self.integers([1]), self.integers([count + step])),
            lambda: self.call("Cast<to=INT64>", self.call(f"Cast<to={d.pick('INT32', 'FLOAT')}>", again(values))),
            lambda: self.call("Squeeze", self.call("Unsqueeze", again(values), self.integers([0])), self.integers([0])),
            lambda: self.call(
                "Where", self.call("Equal", again(values), self.integers(-99)), self.integers(1), again(values)
            ),
        ]
        return d.pick(*forms)()

    def operand(self, tensor: Tensor | None) -> str:
        if tensor is None:
            return "_"
        if tensor.container != "{}":
            return self.input(tensor)
        if self.d.chance(self.computed_share):
            if tensor.values is None and tensor.shape and tensor.element in ("float", "int64"):
                return self.produced(tensor)
            values = values_of(tensor)
            if tensor.element == "int64" and len(tensor.shape) <= 1 and all(abs(value) < 1000 for value in values):
                if tensor.shape:
                    return self.computed(values)
                return self.call("Gather", self.computed(values), self.integers(0))
        return self.constant(tensor) if self.d.chance(0.05 if tensor.values is None else 0.85) else self.input(tensor)

    def attribute(self, name: str, value: Any) -> str:
        if value == []:
            return f"{name}: {self.d.schema.attributes[name].type.name.lower()} = []"
        kind = self.d.schema.attributes[name].type.name
        if isinstance(value, list) and kind in ("FLOATS", "STRINGS"):
            value = [fitted(item, kind.lower()[:-1]) for item in value]
        return f"{name}={literal(value)}"

    def node(self) -> str:
        d = self.d
        attributes = ", ".join(itertools.starmap(self.attribute, d.attributes.items()))
        operator = f"{d.schema.domain}.{d.name}".lstrip(".") + (f"<{attributes}>" if attributes else "")
        outputs = ["*" if is_given else "_" for is_given in d.outputs]
        while len(outputs) > 1 and outputs[-1] == "_":
            outputs.pop()
        return f"{operator}({', '.join(map(self.operand, d.operands))}) -> {', '.join(outputs)}"
