"""A node in the making, and the vocabulary that recipes are written in."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from onnx import TensorProto

Item = TypeVar("Item")
# Where a type parameter allows these, it mostly gets the first, so that a runtime has a kernel.
USUAL_ELEMENTS = ("float", "int64", "uint8", "int32", "bool", "string")


@dataclass
class Tensor:
    shape: list[int]
    values: list[Any] | None = None  # None if any will do
    element: str = ""  # empty to take it from the schema
    container: str = "{}"  # the operand's type around the tensor's: "seq({})"


@dataclass
class Text:
    """An attribute's value in the syntax of the cases: a graph or a type."""

    text: str


def data(*shape: int, element: str = "", container: str = "{}") -> Tensor:
    return Tensor(list(shape), None, element, container)


def known(values: Any, element: str = "") -> Tensor:
    """An operand whose values matter. It is usually a constant."""
    array = np.array(values)
    return Tensor(list(array.shape), array.ravel().tolist(), element)


def element_number(element: str) -> int:
    return int(TensorProto.DataType.Value(element.upper()))


def type_text(element: str, shape: Sequence[object]) -> str:
    return f"{element}[{','.join(map(str, shape))}]"


class Draft:
    """Operands and attributes that this version of the operator lacks are dropped, so one recipe serves all."""

    def __init__(self, schema: Any, opset: int, generator: random.Random) -> None:
        self.schema = schema
        self.name: str = schema.name
        self.version: int = schema.since_version
        self.opset = opset
        self.random = generator
        self.operands: list[Tensor | None] = []
        self.attributes: dict[str, Any] = {}
        self.outputs = [True] * self.number(max(schema.min_output, 1), max(len(schema.outputs), schema.min_output))
        self.types: dict[str, str] = {}
        self.slip: str | None = None  # what was put wrong on purpose

    def number(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def numbers(self, count: int, low: int, high: int) -> list[int]:
        return [self.number(low, high) for _ in range(count)]

    def floats(self, count: int) -> list[float]:
        return [number / 4 for number in self.numbers(count, 1, 8)]

    def chance(self, share: float = 0.5) -> bool:
        return self.random.random() < share

    def pick(self, *items: Item) -> Item:
        return self.random.choice(items)

    def maybe(self, item: Item) -> Item | None:
        return item if self.chance() else None

    def shape(self, least_rank: int = 0, most_rank: int = 4) -> list[int]:
        return self.numbers(self.number(least_rank, most_rank), 1, 5)

    def broadcastable(self, shape: Sequence[int]) -> list[int]:
        return [1 if self.chance(0.25) else size for size in shape[self.pick(0, self.number(0, len(shape))) :]]

    def indices(self, shape: Sequence[int], size: int) -> Tensor:
        low = -size if self.opset >= 11 and self.chance(0.3) else 0
        return Tensor(list(shape), self.numbers(math.prod(shape), low, size - 1))

    def spelt(self, axis: int, rank: int) -> int:
        """The axis, at times counted from the end."""
        return axis - rank if self.chance(0.3 if self.opset >= 11 else 0.05) and axis < rank else axis

    def axes(self, rank: int) -> list[int]:
        return self.random.sample(range(rank), self.number(min(rank, 1), rank))

    def all_spelt(self, axes: Sequence[int], rank: int) -> list[int]:
        return [self.spelt(axis, rank) for axis in axes]

    def axis(self, rank: int) -> int:
        """Picks an axis and sets the attribute of that name."""
        axis = self.number(0, rank - 1)
        self.option("axis", self.spelt(axis, rank))
        return axis

    def has(self, attribute: str) -> bool:
        return attribute in self.schema.attributes

    def set(self, **attributes: Any) -> None:
        self.attributes.update({name: value for name, value in attributes.items() if self.has(name)})
        self.attributes = {name: value for name, value in self.attributes.items() if value is not None}

    def may_set(self, **attributes: Any) -> None:
        self.set(**{name: value for name, value in attributes.items() if self.chance()})

    def option(self, name: str, *values: Item) -> Item:
        """Sets the attribute to one of the values, of which the first is what it is if the operator lacks it."""
        if not self.has(name):
            return values[0]
        value = self.pick(*values)
        default = self.schema.attributes[name].default_value
        is_default = default.type != 0 and value == (default.i if isinstance(value, int) else default.s.decode())
        if not is_default or self.chance():
            self.set(**{name: value})
        return value

    def flags(self, *names: str) -> None:
        self.may_set(**{name: self.number(0, 1) for name in names})

    def allowed(self, parameter: str) -> list[str]:
        """The element types of a type parameter, or of a type that is spelt out."""
        constraints = {each.type_param_str: each.allowed_type_strs for each in self.schema.type_constraints}
        return sorted({text.rstrip(")").split("(")[-1] for text in constraints.get(parameter, [parameter])})

    def element(self, parameter: str) -> str:
        if parameter not in self.types:
            allowed = self.allowed(parameter)
            usual = [element for element in USUAL_ELEMENTS if element in allowed]
            self.types[parameter] = usual[0] if usual and self.chance(0.75) else self.pick(*allowed)
        return self.types[parameter]

    def output_type(self, attribute: str) -> None:
        self.set(**{attribute: element_number(self.element(self.schema.outputs[0].type_str))})

    def take(self, *operands: Tensor | None) -> None:
        self.operands = list(operands[: self.schema.max_input])
        while self.operands and self.operands[-1] is None:
            self.operands.pop()
        for index, operand in enumerate(self.operands):
            if operand and not operand.element:
                operand.element = self.element(self.schema.inputs[min(index, len(self.schema.inputs) - 1)].type_str)

    def give(self, output_count: int) -> None:
        self.outputs = [True] * output_count


Recipe = Callable[[Draft], None]
RECIPES: dict[str, Recipe] = {}


def recipe(operators: str) -> Callable[[Recipe], Recipe]:
    """Marks a function that fills a draft with a valid node of any of these operators."""

    def register(function: Recipe) -> Recipe:
        RECIPES.update(dict.fromkeys(operators.split(), function))
        return function

    return register
