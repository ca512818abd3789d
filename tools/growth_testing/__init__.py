"""The shapes of input that tools/growth measures."""

from . import command_shapes, shapes
from .registry import SHAPES, Shape

__all__ = ["SHAPES", "Shape", "command_shapes", "shapes"]
