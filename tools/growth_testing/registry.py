"""What a shape is, and the table of them."""

from collections.abc import Callable
from typing import NamedTuple

Maker = Callable[[int], bytes]


class Shape(NamedTuple):
    make: Maker
    command: str
    options: tuple[str, ...]  # they stand before the model's path
    files: dict[str, Maker]
    says: str | None  # what its report must have, such as a rule's name; with None, it must pass


SHAPES: dict[str, Shape] = {}


def shape(*options: str, command: str = "check", says: str | None = None, **files: Maker) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        SHAPES[make.__name__.replace("_", "-")] = Shape(make, command, options, files, says)
        return make

    return register
