"""Asks the installed onnx for its schemas, probes for what they do not expose, and adds those of ONNX Runtime."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import onnx
from onnx import helper
from schema_vendor import Record, vendor_records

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


def probe_arity(judge: Judge, source: Any) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The allowed counts of inputs and of outputs."""
    inputs = probe_counts(
        source.min_input, source.max_input, lambda count: verdict(judge, source, count, max(source.min_output, 1))
    )
    outputs = probe_counts(
        source.min_output, source.max_output, lambda count: verdict(judge, source, source.min_input, count)
    )
    return inputs, outputs


def probe_any_attribute(judge: Judge, source: Any) -> bool:
    if source.deprecated:
        return False
    complaint = verdict(judge, source, source.min_input, max(source.min_output, 1), no_such_attribute=1)
    return "Unrecognized attribute" not in complaint


def default_of(encoded: bytes) -> Constants | None:
    proto = onnx.AttributeProto.FromString(encoded)
    if not proto.type:
        return None
    value = helper.get_attribute_value(proto)
    members = value if isinstance(value, list) else [value]
    return tuple(member.decode() if isinstance(member, bytes) else member for member in members)


def type_position(types: list[TypeParameter], type_name: str) -> int:
    """Adds to `types` an unnamed parameter for a type that an operand names directly."""
    parameter = next((t for t in types if t.name == type_name), TypeParameter(None, frozenset([type_name])))
    if parameter not in types:
        types.append(parameter)
    return types.index(parameter)


def standard_operands(sources: list[Any], types: list[TypeParameter]) -> tuple[Operand, ...]:
    operands = []
    for source in sources:
        option = source.option.name.upper()
        is_heterogeneous = option == "VARIADIC" and not source.is_homogeneous
        operands.append(Operand(source.name, type_position(types, source.type_str), option, is_heterogeneous))
    return tuple(operands)


def standard_schema(source: Any) -> Schema:
    types = [TypeParameter(c.type_param_str, frozenset(c.allowed_type_strs)) for c in source.type_constraints]
    inputs = standard_operands(source.inputs, types)
    outputs = standard_operands(source.outputs, types)
    input_counts, output_counts = probe_arity(judge_by_onnx, source)
    return Schema(
        domain=source.domain,
        name=source.name,
        since=source.since_version,
        origin="STANDARD",
        inputs=Operands(inputs, source.min_input, source.max_input, input_counts),
        outputs=Operands(outputs, source.min_output, source.max_output, output_counts),
        types=tuple(types),
        attributes=tuple(
            Attribute(name, attribute.type.name, attribute.required, default_of(attribute._default_value))
            for name, attribute in sorted(source.attributes.items())
        ),
        is_deprecated=source.deprecated,
        takes_any_attribute=probe_any_attribute(judge_by_onnx, source),
        lacks_inference=not (source.has_type_and_shape_inference_function or source.has_function),
        has_function_body=source.has_function or source.has_context_dependent_function,
    )


def vendor_operands(side: Record, types: list[TypeParameter]) -> Operands:
    operands = tuple(
        Operand(name, type_position(types, kind), option.upper(), option == "variadic" and side["is_heterogeneous"])
        for name, kind, option in side["operands"]
    )
    return Operands(operands, side["fewest"], side["most"], tuple(side["allowed_counts"]))


def vendor_schema(record: Record) -> Schema:
    types = [TypeParameter(name, frozenset(allowed)) for name, allowed in record["types"].items()]
    inputs, outputs = vendor_operands(record["inputs"], types), vendor_operands(record["outputs"], types)
    return Schema(
        domain=record["domain"],
        name=record["name"],
        since=record["since"],
        origin="RUNTIME_ONLY" if record["domain"] in onnx.defs.C.schema_version_map() else "VENDOR",
        inputs=inputs,
        outputs=outputs,
        types=tuple(types),
        attributes=tuple(
            Attribute(name, kind, is_required, None if default is None else tuple(default))
            for name, (kind, is_required, default) in sorted(record["attributes"].items())
        ),
        is_deprecated=record["deprecated"],
        takes_any_attribute=record["takes_any_attribute"],
        lacks_inference=False,
        has_function_body=False,
    )


def first_standard_versions() -> dict[tuple[str, str], int]:
    newest_first = sorted(onnx.defs.get_all_schemas_with_history(), key=lambda source: -source.since_version)
    return {(source.domain, source.name): source.since_version for source in newest_first}


def before_standard(records: list[Record]) -> list[Record]:
    """Those of a runtime's schemas that ONNX does not have at their opset."""
    first = first_standard_versions()
    return [each for each in records if each["since"] < first.get((each["domain"], each["name"]), UNBOUNDED)]


def all_schemas() -> list[Schema]:
    """Sorted by domain, name and version."""
    schemas = [standard_schema(source) for source in onnx.defs.get_all_schemas_with_history()]
    schemas += map(vendor_schema, before_standard(vendor_records()))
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
