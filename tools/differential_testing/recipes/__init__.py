"""How to make a valid node of each operator. Importing a family registers its recipes."""

from . import arithmetic, containers, layers, layout, ml, windows

__all__ = ["arithmetic", "containers", "layers", "layout", "ml", "windows"]
