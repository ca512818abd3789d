"""Puts one thing wrong in a valid node. The result may still be valid: the peers decide."""

from collections.abc import Callable
from typing import Any

from .draft import Draft, Tensor, Text, data

ELEMENTS = ("float", "double", "float16", "int32", "int64", "uint8", "int8", "bool", "string")


def other_item(d: Draft, item: Any) -> Any:
    if isinstance(item, str):
        return d.pick("other", "", item.swapcase(), item[:-1], item + item[-1:])
    return type(item)(d.pick(item + 1, item - 1, -item - 1, 0, -1, d.number(-6, 6), d.number(5, 9)))


def other_list(d: Draft, items: list[Any]) -> list[Any]:
    if not items:
        return [1]
    index = d.number(0, len(items) - 1)
    changed = [*items[:index], other_item(d, items[index]), *items[index + 1 :]]
    repeated = [*items[:index], items[index - 1], *items[index + 1 :]]
    return d.pick(changed, changed, changed, changed, repeated, items[:-1], [*items, items[-1]], [])


def tensors(d: Draft) -> list[Tensor]:
    return [value for value in (*d.operands, *d.attributes.values()) if isinstance(value, Tensor)]


def change_size(d: Draft, tensor: Tensor) -> bool:
    if not tensor.shape:
        return False
    axis = d.number(0, len(tensor.shape) - 1)
    size = tensor.shape[axis]
    tensor.shape = [*tensor.shape[:axis], d.pick(size + 1, size + 1, abs(size - 1), 1, 0), *tensor.shape[axis + 1 :]]
    return True


def change_rank(d: Draft, tensor: Tensor) -> bool:
    shape = tensor.shape
    tensor.shape = d.pick([1, *shape], [*shape, 1], [*shape, 2], shape[1:], shape[:-1], [])
    return tensor.shape != shape


def change_element(d: Draft, tensor: Tensor) -> bool:
    tensor.element = d.pick(*(element for element in ELEMENTS if element != tensor.element))
    return True


def change_values(d: Draft, tensor: Tensor) -> bool:
    if not tensor.values:
        return False
    tensor.values = other_list(d, tensor.values)
    if len(tensor.shape) == 1:
        tensor.shape = [len(tensor.values)]
    return True


def of_a_tensor(change: Callable[[Draft, Tensor], bool]) -> Callable[[Draft], bool]:
    return lambda d: bool(tensors(d)) and change(d, d.pick(*tensors(d)))


def change_attribute(d: Draft) -> bool:
    names = [name for name, value in d.attributes.items() if not isinstance(value, Tensor | Text)]
    if names:
        name = d.pick(*names)
        value = d.attributes[name]
        d.attributes[name] = other_list(d, value) if isinstance(value, list) else other_item(d, value)
    return bool(names)


def drop_attribute(d: Draft) -> bool:
    return bool(d.attributes) and d.attributes.pop(d.pick(*d.attributes)) is not None


def add_attribute(d: Draft) -> bool:
    values = {
        "INT": d.number(-2, 4),
        "INTS": d.numbers(d.number(1, 4), -1, 3),
        "FLOAT": d.pick(-1.0, 0.0, 2.0),
        "FLOATS": d.floats(d.number(1, 3)),
        "STRING": "other",
        "STRINGS": ["a", "b"],
    }
    kinds = {name: attribute.type.name for name, attribute in sorted(d.schema.attributes.items())}
    names = [name for name, kind in kinds.items() if kind in values and name not in d.attributes]
    if names:
        name = d.pick(*names)
        d.attributes[name] = values[kinds[name]]
    return bool(names)


def change_presence(d: Draft) -> bool:
    """Leaves out an optional operand, or gives one that was left out."""
    optional = [index for index, formal in enumerate(d.schema.inputs) if formal.option.name == "Optional"]
    if d.name == "Loop":
        optional.remove(0)  # without its trip count it never ends
    if optional:
        index = d.pick(*optional)
        operands = d.operands + [None] * (index + 1 - len(d.operands))
        operands[index] = None if operands[index] else data(*d.shape(0, 2))
        d.take(*operands)
    return bool(optional)


def change_outputs(d: Draft) -> bool:
    if d.schema.max_output == d.schema.min_output:
        return False
    d.outputs = d.pick([*d.outputs, True], d.outputs[:-1] or [True], [False, *d.outputs[1:], True])
    return True


# With how often each is tried.
SLIPS = {
    "a size": (of_a_tensor(change_size), 5),
    "a rank": (of_a_tensor(change_rank), 4),
    "an element type": (of_a_tensor(change_element), 1),
    "an operand's values": (of_a_tensor(change_values), 6),
    "an attribute's value": (change_attribute, 6),
    "an attribute dropped": (drop_attribute, 2),
    "an attribute added": (add_attribute, 2),
    "an optional operand": (change_presence, 2),
    "the outputs": (change_outputs, 1),
}


def make_slip(d: Draft) -> None:
    for name in d.random.choices(list(SLIPS), [weight for _, weight in SLIPS.values()], k=20):
        if d.slip is None and SLIPS[name][0](d):
            d.slip = name
