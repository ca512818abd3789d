"""The table of operators of an ONNX Runtime that lists its kernels, or whose neighbouring releases do."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import onnx
from onnx import helper
from runtime import RELEASES, Runtime
from target_support import Combination, Kernels, Support, is_standard
from target_trials import Schema, Trials, group, newest_schemas, short

Box = tuple[frozenset[str], ...]  # every combination of a type from each set
Json = dict[str, Any]


@dataclass
class Form:
    types: dict[str, frozenset[str]]
    details: Json
    since: int
    until: int


def boxes_of(combinations: set[Combination]) -> list[Box]:
    """Few boxes that hold just these combinations."""
    boxes: list[Box] = [tuple(frozenset([name]) for name in each) for each in sorted(combinations)]
    for axis in reversed(range(len(boxes[0]) if boxes else 0)):
        merged: dict[tuple[Box, Box], set[str]] = defaultdict(set)
        for box in boxes:
            merged[box[:axis], box[axis + 1 :]] |= box[axis]
        boxes = [(*before, frozenset(names), *after) for (before, after), names in merged.items()]
    return boxes


def newest_parameters(schema: Schema, newest: Schema) -> dict[str, str]:
    """Profiles use the newest release's names for type parameters, as onnxcheck's schemas do."""
    names: dict[str, str] = {}
    for side in ("inputs", "outputs"):
        for old, new in zip(schema[side], newest[side], strict=False):
            if old["type"] in schema["types"] and new["type"] in newest["types"]:
                names.setdefault(old["type"], new["type"])
    return names


def required_attributes(schema: Schema) -> set[str]:
    return {name for name, (_, is_required) in schema["attributes"].items() if is_required}


def details_of(support: Support, newest: Schema) -> Json:
    schema = support.schema
    details: Json = {}
    if not is_standard(schema):
        for side in ("inputs", "outputs"):
            if all(operand["option"] != "variadic" for operand in schema[side]):
                details[side] = len(schema[side])
        if support.checks_attributes():
            details["attributes"] = sorted(schema["attributes"])
        if required := required_attributes(schema) - required_attributes(newest):
            details["requires"] = sorted(required)
    refused = support.refused_values()
    return {**details, "refuses": refused} if refused else details


def add_forms(forms: list[Form], support: Support, newest: Schema) -> None:
    """Goes down the opsets, and lets a form reach further down wherever it means the same there."""
    loading = support.by_opset()
    details = details_of(support, newest) if any(loading.values()) else {}
    names = newest_parameters(support.schema, newest)
    allowed = {name: frozenset(types) for name, types in newest["types"].items()}
    for opset in reversed(support.opsets):
        for box in boxes_of(loading[opset]):
            types = allowed | {names[old]: box[i] for i, old in enumerate(support.parameters) if old in names}
            limited = {name: types[name] & allowed[name] for name in allowed if not types[name] >= allowed[name]}
            if not all(limited.values()):
                continue
            for form in forms:
                meaning = {name: form.types.get(name, every) & every for name, every in allowed.items()}
                if form.since == opset + 1 and form.details == details and meaning == allowed | limited:
                    form.since = opset
                    break
            else:
                forms.append(Form(limited, details, opset, opset))


def form_json(form: Form, first: int, ceiling: int) -> Json:
    types = {name: sorted(map(short, names)) for name, names in sorted(form.types.items())}
    members = {"since": form.since > first and form.since, "until": form.until < ceiling and form.until, "types": types}
    return {key: value for key, value in members.items() if value} | form.details


def operator_json(
    trials: Trials, versions: list[Schema], lists: list[Kernels | None], newest: list[Schema], ceiling: int
) -> Any:
    forms: list[Form] = []
    until = ceiling
    for schema in sorted(versions, key=lambda each: -each["since"]):
        opsets, until = range(schema["since"], until + 1), min(until, schema["since"] - 1)
        if opsets:
            support = Support(trials, schema, lists, opsets)
            add_forms(forms, support, next((each for each in newest if each["since"] == schema["since"]), schema))
    # Below its first version, the structural check refuses a standard operator for every target.
    first = min(each["since"] for each in versions) if all(map(is_standard, versions)) else 1
    listed = [form_json(form, first, ceiling) for form in sorted(forms, key=lambda form: (form.since, form.until))]
    return (listed[0] or True) if len(listed) == 1 else listed


def neighbouring_registries(runtime: Runtime) -> list[Json | None]:
    """Its own, or else those of the CPU releases before and after it. Another build may lack any kernel."""
    if own := runtime.registry():
        return [own]
    releases = [Runtime(name, "trials") for name in RELEASES]
    position = next(i for i, each in enumerate(releases) if each.release == runtime.release)
    sides = reversed(releases[:position]), releases[position + 1 :]
    registries = [next((each.registry() for each in side if each.entry.has_registry), None) for side in sides]
    for each in releases:
        each.close()
    return registries


def probed_schema(trials: Trials, schema: Schema) -> Schema | None:
    """What the runtime has of a vendor's schema from a later release."""

    def refusal(inputs: int, outputs: int, attributes: Json) -> str:
        names = ["x"] * inputs, [f"y{i}" for i in range(outputs)]
        graph = trials.idle_graph()
        graph.node.append(helper.make_node(schema["name"], *names, domain=schema["domain"], **attributes))
        return trials.graph_refusal(graph, {"": trials.opset, schema["domain"]: schema["since"]})

    if re.search("is not a registered function|No Op registered", refusal(1, 1, {})):
        return None
    probed = dict(schema)
    if most := re.search(r"input size 99 not in range \[min=\d+, max=(\d+)", refusal(99, 1, {})):
        probed["inputs"] = schema["inputs"][: int(most[1])]
    if most := re.search(r"output size 99 not in range \[min=\d+, max=(\d+)", refusal(len(probed["inputs"]), 99, {})):
        probed["outputs"] = schema["outputs"][: int(most[1])]
    counts = len(probed["inputs"]), len(probed["outputs"])
    probed["attributes"] = {
        name: form
        for name, form in schema["attributes"].items()
        if f"Unrecognized attribute: {name} " not in refusal(*counts, {name: 1})
    }
    used = {operand["type"] for side in ("inputs", "outputs") for operand in probed[side]}
    return probed | {"types": {name: types for name, types in schema["types"].items() if name in used}}


def schemas_of(trials: Trials, registries: list[Json | None]) -> list[Schema]:
    last = registries[-1]
    schemas: list[Schema] = (
        last["schemas"] if last else [each for versions in newest_schemas().values() for each in versions]
    )
    if len(registries) == 1:
        return schemas
    probed = (schema if is_standard(schema) else probed_schema(trials, schema) for schema in schemas)
    return [schema for schema in probed if schema]


def listed_tables(trials: Trials) -> tuple[dict[str, int], dict[tuple[str, str], Any]]:
    """The newest opset of each domain, and each operator's entry."""
    registries = neighbouring_registries(trials.runtime)
    schemas = schemas_of(trials, registries)
    kernels = [group(registry["kernels"]) if registry else None for registry in registries]
    domains = {schema["domain"] for schema in schemas} | {"ai.onnx.training", "ai.onnx.preview.training"}
    ceilings = {domain: ceiling for domain in sorted(domains) if (ceiling := trials.opset_ceiling(domain))}
    operators = {}
    for key, versions in sorted(group(schemas).items()):
        ceiling = ceilings.get(key[0], max(each["since"] for each in versions))
        # What a later opset changes is not known, so the newest forms stay open.
        ceiling = ceiling if key[0] else min(ceiling, onnx.defs.onnx_opset_version())
        lists = [None if each is None else each[key] for each in kernels]
        if any(each["since"] <= ceiling for each in versions):
            # Constant becomes an initializer, and so needs no kernel.
            operators[key] = key[1] == "Constant" or operator_json(
                trials, versions, lists, newest_schemas()[key], ceiling
            )
    return ceilings, operators
