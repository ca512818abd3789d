"""Checks ONNX models.

Each function is the command of its name. A model is a path, bytes or a ModelProto, and the keywords are the command's
options, as in `check(model, target="onnxruntime-1.26", dim={"batch": 8})`.
"""

from __future__ import annotations

import os
import warnings

from . import _library
from ._reports import Diagnostic, Location, Record, Report
from ._settings import options_of

TYPE_CHECKING = False  # typing would take longer to import than all the rest
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Protocol, TypeAlias

    from typing_extensions import Unpack

    from ._settings import Settings

    class Message(Protocol):
        def SerializeToString(self) -> bytes: ...

    Model: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Message

__all__ = [
    "Diagnostic",
    "Error",
    "Location",
    "Record",
    "Report",
    "check",
    "diff",
    "fix",
    "info",
    "shapes",
    "sizes",
    "targets",
]

_PASSED, _FAULTS = 0, 1


class Error(Exception):
    """The command could not be done: a setting is wrong, or a file cannot be read or written."""


def check(model: Model, **settings: Unpack[Settings]) -> Report:
    """Finds the model's faults, which are the report's `diagnostics`."""
    return _run("check", {"<model>": model}, settings)


def shapes(model: Model, **settings: Unpack[Settings]) -> Report:
    """Checks, and gives each value's type and shape in `values`."""
    return _run("shapes", {"<model>": model}, settings)


def sizes(model: Model, **settings: Unpack[Settings]) -> Report:
    """Checks, and gives the input sizes that the model accepts in `sizes`."""
    return _run("sizes", {"<model>": model}, settings)


def info(model: Model, **settings: Unpack[Settings]) -> Report:
    """Describes the model: `inputs`, `outputs`, `opsets`, `parameters`, `cost` and more."""
    return _run("info", {"<model>": model}, settings)


def targets(model: Model, **settings: Unpack[Settings]) -> Report:
    """Says in `targets` which runtimes load and run the model."""
    return _run("targets", {"<model>": model}, settings)


def diff(old: Model, new: Model, **settings: Unpack[Settings]) -> Report:
    """Lists the `changes`. The report is `ok` unless callers break or a budget fails."""
    return _run("diff", {"<old>": old, "<new>": new}, settings)


def fix(model: Model, **settings: Unpack[Settings]) -> Report:
    """Lists the `fixes`, and writes the result under `save` or `in_place`.

    A model in memory is never changed. Without `save`, the report's `model` is the result, in the same form.
    """
    return _run("fix", {"<model>": model}, settings)


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return str(_library.load().onnxcheck_version().decode())


def _operand(name: str, model: Model) -> tuple[str, bytes | None]:
    if isinstance(model, (str, os.PathLike)):
        return os.fsdecode(model), None
    if isinstance(model, (bytes, bytearray, memoryview)):
        return name, bytes(model)
    if not hasattr(model, "SerializeToString"):
        raise TypeError(f"a model is a path, bytes or a ModelProto, not {type(model).__name__}")
    return name, model.SerializeToString()


def _run(command: str, models: Mapping[str, Model], settings: Mapping[str, object]) -> Report:
    import json  # here, so that importing the package is quick

    operands = [_operand(name, model) for name, model in models.items()]
    reply = _library.run(command, list(options_of(settings)), operands)
    if reply.status not in (_PASSED, _FAULTS):
        raise Error(reply.complaints.decode().rstrip("\n"))
    for complaint in reply.complaints.decode().splitlines():
        warnings.warn(complaint, stacklevel=3)
    fixed = None
    if command == "fix" and operands[0][1] is not None and not settings.get("save"):
        data = reply.fixed_model or (operands[0][1] if reply.status == _PASSED else None)
        fixed = getattr(models["<model>"], "FromString", bytes)(data) if data else None
    return Report(reply.status == _PASSED, reply.report.decode(), json.loads(reply.json, object_hook=Record), fixed)
