"""Stands in for onnx.checker.

A part of a model is checked inside the least model that can hold it, so the paths of its findings start there.
"""

from __future__ import annotations

import functools
import os
import sys
from types import SimpleNamespace

from . import Diagnostic, Error, Report, _library, _operand, check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from . import Message, Model

__all__ = [
    "DEFAULT_CONTEXT",
    "LEXICAL_SCOPE_CONTEXT",
    "MAXIMUM_PROTOBUF",
    "C",
    "ValidationError",
    "check_attribute",
    "check_function",
    "check_graph",
    "check_model",
    "check_node",
    "check_sparse_tensor",
    "check_tensor",
    "check_value_info",
]

MAXIMUM_PROTOBUF = 2**31

# Field numbers and attribute types of onnx.proto.
_MODEL_IR_VERSION, _MODEL_GRAPH, _MODEL_IMPORT, _MODEL_FUNCTION = 1, 7, 8, 25
_IMPORT_DOMAIN, _IMPORT_VERSION = 1, 2
_GRAPH_NODE, _GRAPH_NAME, _GRAPH_INPUT = 1, 2, 11
_NODE_OUTPUT, _NODE_OP_TYPE, _NODE_ATTRIBUTE, _NODE_DOMAIN = 2, 4, 5, 7
_ATTRIBUTE_NAME, _ATTRIBUTE_TENSOR, _ATTRIBUTE_TYPE, _ATTRIBUTE_SPARSE_TENSOR = 1, 5, 20, 22
_TENSOR, _SPARSE_TENSOR = 4, 11
_VALUE_NAME = 1

_HOLDER_DOMAIN = "onnxcheck.holder"


class ValidationError(Exception):
    """The model has errors. Its `report` and `diagnostics` have every finding."""

    def __init__(self, message: str = "", report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report
        self.diagnostics: list[Diagnostic] = [] if report is None else report.diagnostics

    def __reduce__(self) -> tuple[Any, ...]:
        return _error, (str(self), self.report)


class CheckerContext:
    """The versions that a part is checked under. onnx's own context serves as well."""

    def __init__(self, ir_version: int = -1, opset_imports: dict[str, int] | None = None) -> None:
        self.ir_version = ir_version
        self.opset_imports = opset_imports or {}


class LexicalScopeContext:
    """It is empty, as onnx's is when Python makes it."""


C = SimpleNamespace(CheckerContext=CheckerContext, LexicalScopeContext=LexicalScopeContext)
DEFAULT_CONTEXT = CheckerContext(
    _library.load().onnxcheck_binding_newest_ir(), {"": _library.load().onnxcheck_binding_newest_opset()}
)
LEXICAL_SCOPE_CONTEXT = LexicalScopeContext()


def check_model(
    model: Model,
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
) -> None:
    """Raises ValidationError if the model has an error. `full_check` infers types and shapes too."""
    path, data = _operand("", model)
    if os.path.isdir(path):
        raise _error(f"{path!r} is a folder, not a model", None)
    if data is not None and len(data) > MAXIMUM_PROTOBUF:
        raise ValueError("a model in memory cannot pass 2 GiB; save it with external data, and give its path")

    _demand(
        model if data is None else data,
        no_infer=not full_check,
        ignore=["function-opset-mismatch"] if skip_opset_compatibility_check else [],
        error=["unchecked-operator"] if check_custom_domain else [],
    )


def check_graph(graph: Message, ctx: Any = DEFAULT_CONTEXT, lexical_scope_ctx: Any = LEXICAL_SCOPE_CONTEXT) -> None:
    _check_part(_field(_MODEL_GRAPH, _serialized(graph, "Graph")), ctx)


def check_function(function: Any, ctx: Any = None, lexical_scope_ctx: Any = LEXICAL_SCOPE_CONTEXT) -> None:
    """Without a context, the function's own imports hold."""
    fields = _graph() + _field(_MODEL_FUNCTION, _serialized(function, "Function"))
    own = {each.domain: each.version for each in function.opset_import}
    _check_part(fields, ctx or CheckerContext(DEFAULT_CONTEXT.ir_version, own))


def check_node(node: Any, ctx: Any = DEFAULT_CONTEXT, lexical_scope_ctx: Any = LEXICAL_SCOPE_CONTEXT) -> None:
    fields = [_field(_GRAPH_NODE, _serialized(node, "Node"))]
    fields += [_field(_GRAPH_INPUT, _field(_VALUE_NAME, name)) for name in dict.fromkeys(node.input) if name]
    _check_part(_graph(*fields), ctx, ignored=["missing-type"])


def check_value_info(value_info: Message, ctx: Any = DEFAULT_CONTEXT) -> None:
    _check_part(_graph(_field(_GRAPH_INPUT, _serialized(value_info, "ValueInfo"))), ctx)


def check_attribute(attr: Message, ctx: Any = DEFAULT_CONTEXT, lexical_scope_ctx: Any = LEXICAL_SCOPE_CONTEXT) -> None:
    _check_attribute(_serialized(attr, "Attribute"), ctx)


def check_tensor(tensor: Message, ctx: Any = DEFAULT_CONTEXT) -> None:
    _check_attribute(_attribute(_TENSOR, _ATTRIBUTE_TENSOR, _serialized(tensor, "Tensor")), ctx)


def check_sparse_tensor(sparse: Message, ctx: Any = DEFAULT_CONTEXT) -> None:
    _check_attribute(_attribute(_SPARSE_TENSOR, _ATTRIBUTE_SPARSE_TENSOR, _serialized(sparse, "SparseTensor")), ctx)


def _serialized(part: Message, kind: str) -> bytes:
    if type(part).__name__ != f"{kind}Proto":
        raise TypeError(f"expected a {kind}Proto, not {type(part).__name__}")
    return part.SerializeToString()


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _graph(*fields: bytes) -> bytes:
    return _field(_MODEL_GRAPH, b"".join([_field(_GRAPH_NAME, "holder"), *fields]))


def _import(domain: str, version: int) -> bytes:
    return _field(_MODEL_IMPORT, _field(_IMPORT_DOMAIN, domain) + _field(_IMPORT_VERSION, version))


def _attribute(kind: int, number: int, value: bytes) -> bytes:
    return _field(_ATTRIBUTE_NAME, "value") + _field(_ATTRIBUTE_TYPE, kind) + _field(number, value)


def _check_attribute(attribute: bytes, context: Any) -> None:
    node = _field(_NODE_OUTPUT, _HOLDER_DOMAIN) + _field(_NODE_OP_TYPE, "Holder") + _field(_NODE_DOMAIN, _HOLDER_DOMAIN)
    graph = _graph(_field(_GRAPH_NODE, node + _field(_NODE_ATTRIBUTE, attribute)))
    _check_part(graph + _import(_HOLDER_DOMAIN, 1), context, ignored=["unchecked-operator"])


def _check_part(fields: bytes, context: Any, ignored: Iterable[str] = ()) -> None:
    imports = b"".join(_import(domain, version) for domain, version in context.opset_imports.items())
    model = _field(_MODEL_IR_VERSION, context.ir_version) + imports + fields
    _demand(model, no_infer=True, ignore=["lint", "graph-without-outputs", *ignored])


def _demand(model: Model, **settings: Any) -> None:
    try:
        report = check(model, no_config=True, **settings)
    except Error as cause:
        raise _error(str(cause), None) from None
    if not report.ok:
        raise _error(str(report), report)


def _error(message: str, report: Report | None) -> ValidationError:
    # Whoever catches onnx's exceptions has imported onnx, so there is no need to import it here.
    onnx = sys.modules.get("onnx")
    theirs = (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) if onnx else ()
    return _error_class(theirs)(message, report)


@functools.lru_cache(maxsize=None)
def _error_class(theirs: tuple[type, ...]) -> type[ValidationError]:
    return type("ValidationError", (ValidationError, *theirs), {"__module__": __name__})
