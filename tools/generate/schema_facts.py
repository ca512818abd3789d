"""Asks the installed onnx and onnxruntime for their operator schemas, and probes for what they do not expose."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import onnx
import onnxruntime
from onnx import helper
from onnxruntime.capi import _pybind_state as runtime_state

UNBOUNDED = 2**31 - 1

Constants = tuple[int, ...] | tuple[float, ...] | tuple[str, ...]
# Says what a checker has against a node at an opset; "" if nothing.
Judge = Callable[[onnx.NodeProto, int], str]


@dataclass(frozen=True)
class Operand:
    name: str
    type: int  # in the schema's types
    option: str
    is_heterogeneous: bool


@dataclass(frozen=True)
class Operands:
    items: tuple[Operand, ...]
    fewest: int
    most: int
    allowed_counts: tuple[int, ...]  # empty if every count from fewest to most is allowed


@dataclass(frozen=True)
class TypeParameter:
    name: str | None
    allowed: frozenset[str]


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str
    is_required: bool
    default: Constants | None


@dataclass(frozen=True)
class Schema:
    domain: str
    name: str
    since: int
    origin: str
    inputs: Operands
    outputs: Operands
    types: tuple[TypeParameter, ...]
    attributes: tuple[Attribute, ...]
    is_deprecated: bool
    takes_any_attribute: bool
    has_function_body: bool
    lacks_inference: bool


@dataclass(frozen=True)
class Domain:
    name: str
    newest: int
    origin: str


def judge_by_onnx(node: onnx.NodeProto, opset: int) -> str:
    context = onnx.checker.C.CheckerContext()
    context.ir_version = onnx.IR_VERSION
    context.opset_imports = {node.domain: opset}
    try:
        onnx.checker.check_node(node, context)
    except onnx.checker.ValidationError as error:
        return str(error)
    return ""


def judge_by_runtime(node: onnx.NodeProto, opset: int) -> str:
    # No operator takes this type, so loading stops before any shape rule sees the meaningless node.
    unfit = helper.make_sequence_type_proto(helper.make_sequence_type_proto(helper.make_tensor_type_proto(1, None)))
    inputs = [helper.make_value_info(name, unfit) for name in node.input]
    outputs = [helper.make_value_info(name, unfit) for name in node.output]
    imports = [helper.make_opsetid(domain, version) for domain, version in ({"": 17} | {node.domain: opset}).items()]
    model = helper.make_model(helper.make_graph([node], "probe", inputs, outputs), opset_imports=imports, ir_version=8)
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors share no narrower base
        return str(error)
    return ""


def verdict(judge: Judge, source: Any, input_count: int, output_count: int, **attributes: Any) -> str:
    inputs = [f"x{i}" for i in range(input_count)]
    outputs = [f"y{i}" for i in range(output_count)]
    return judge(
        helper.make_node(source.name, inputs, outputs, domain=source.domain, **attributes), source.since_version
    )


def probe_counts(fewest: int, most: int, verdict_on: Callable[[int], str]) -> tuple[int, ...]:
    if most == UNBOUNDED or most - fewest < 2:
        return ()
    counts = range(fewest, most + 1)
    allowed = tuple(count for count in counts if "not in allowed" not in verdict_on(count))
    return allowed if len(allowed) < len(counts) else ()


def probe_any_attribute(judge: Judge, source: Any) -> bool:
    if source.deprecated:
        return False
    complaint = verdict(judge, source, source.min_input, max(source.min_output, 1), no_such_attribute=1)
    return "Unrecognized attribute" not in complaint


def default_of(source: Any) -> Constants | None:
    proto = onnx.AttributeProto.FromString(source._default_value)
    if not proto.type:
        return None
    value = helper.get_attribute_value(proto)
    members = value if isinstance(value, list) else [value]
    return tuple(member.decode() if isinstance(member, bytes) else member for member in members)


def operands_of(sources: list[Any], types: list[TypeParameter]) -> tuple[Operand, ...]:
    """Adds to `types` an unnamed parameter for each type that an operand names directly."""
    operands = []
    for source in sources:
        from_onnx = hasattr(source, "type_str")
        type_name = source.type_str if from_onnx else source.typeStr
        is_homogeneous = source.is_homogeneous if from_onnx else source.isHomogeneous
        parameter = next((t for t in types if t.name == type_name), TypeParameter(None, frozenset(source.types)))
        if parameter not in types:
            types.append(parameter)
        option = source.option.name.upper()
        operands.append(
            Operand(source.name, types.index(parameter), option, option == "VARIADIC" and not is_homogeneous)
        )
    return tuple(operands)


def schema_of(source: Any, origin: str, judge: Judge) -> Schema:
    types = [TypeParameter(c.type_param_str, frozenset(c.allowed_type_strs)) for c in source.type_constraints]
    inputs = operands_of(source.inputs, types)
    outputs = operands_of(source.outputs, types)
    input_counts = probe_counts(
        source.min_input, source.max_input, lambda count: verdict(judge, source, count, max(source.min_output, 1))
    )
    output_counts = probe_counts(
        source.min_output, source.max_output, lambda count: verdict(judge, source, source.min_input, count)
    )
    return Schema(
        domain=source.domain,
        name=source.name,
        since=source.since_version,
        origin=origin,
        inputs=Operands(inputs, source.min_input, source.max_input, input_counts),
        outputs=Operands(outputs, source.min_output, source.max_output, output_counts),
        types=tuple(types),
        attributes=tuple(
            Attribute(name, attribute.type.name, attribute.required, default_of(attribute))
            for name, attribute in sorted(source.attributes.items())
        ),
        is_deprecated=source.deprecated,
        takes_any_attribute=probe_any_attribute(judge, source),
        lacks_inference=origin == "STANDARD"
        and not (source.has_type_and_shape_inference_function or source.has_function),
        has_function_body=origin == "STANDARD" and (source.has_function or source.has_context_dependent_function),
    )


def all_schemas() -> list[Schema]:
    """Sorted by domain, name and version."""
    onnxruntime.set_default_logger_severity(4)
    schemas = [schema_of(source, "STANDARD", judge_by_onnx) for source in onnx.defs.get_all_schemas_with_history()]
    standard_domains = onnx.defs.C.schema_version_map()
    first_standard: dict[tuple[str, str], int] = {}
    for schema in sorted(schemas, key=lambda schema: schema.since):
        first_standard.setdefault((schema.domain, schema.name), schema.since)
    for source in runtime_state.get_all_operator_schema():
        if source.since_version < first_standard.get((source.domain, source.name), UNBOUNDED):
            origin = "RUNTIME_ONLY" if source.domain in standard_domains else "VENDOR"
            schemas.append(schema_of(source, origin, judge_by_runtime))
    return sorted(schemas, key=lambda schema: (schema.domain, schema.name, schema.since))


def all_domains(schemas: list[Schema]) -> list[Domain]:
    """Sorted by name."""
    standard = {name: newest for name, (_, newest) in onnx.defs.C.schema_version_map().items()}
    domains = [Domain(name, newest, "STANDARD") for name, newest in standard.items()]
    for name in {schema.domain for schema in schemas} - standard.keys():
        # A vendor domain with versions mirrors the default domain, and shares its opset numbers.
        is_mirror = any(schema.since > 1 for schema in schemas if schema.domain == name)
        domains.append(Domain(name, standard[""] if is_mirror else 1, "VENDOR"))
    return sorted(domains, key=lambda domain: domain.name)


def experimental_operators(schemas: list[Schema]) -> list[str]:
    """Those that onnx.checker lets pass although ONNX has no schema for them."""
    candidates = {schema.name for schema in schemas if schema.origin == "RUNTIME_ONLY"} | {"ATen", "ConstantFill"}
    return sorted(name for name in candidates if not judge_by_onnx(helper.make_node(name, ["x"], ["y"]), 1))
