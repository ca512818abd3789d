"""Writes src/runtime/profiles/onnxruntime-*.json from the releases in tools/pins. See docs/targets.md."""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runtime import RELEASES, Runtime
from target_behaviour import behaviour
from target_support import Combination, Support, is_standard
from target_trials import Schema, Trials

PROFILES = Path(__file__).parents[2] / "src" / "runtime" / "profiles"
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


def our_parameters(schema: Schema, ours: Schema) -> dict[str, str]:
    """Profiles use the newest release's names for type parameters, as onnxcheck's schemas do."""
    names: dict[str, str] = {}
    for side in ("inputs", "outputs"):
        for old, new in zip(schema[side], ours[side], strict=False):
            if old["type"] in schema["types"] and new["type"] in ours["types"]:
                names.setdefault(old["type"], new["type"])
    return names


def required_attributes(schema: Schema) -> set[str]:
    return {name for name, (_, is_required) in schema["attributes"].items() if is_required}


def details_of(support: Support, ours: Schema) -> Json:
    schema = support.schema
    details: Json = {}
    if not is_standard(schema):
        for side in ("inputs", "outputs"):
            if all(operand["option"] != "variadic" for operand in schema[side]):
                details[side] = len(schema[side])
        if support.checks_attributes():
            details["attributes"] = sorted(schema["attributes"])
        if required := required_attributes(schema) - required_attributes(ours):
            details["requires"] = sorted(required)
    refused = support.refused_values()
    return {**details, "refuses": refused} if refused else details


def add_forms(forms: list[Form], support: Support, ours: Schema) -> None:
    """Goes down the opsets, and lets a form reach further down wherever it means the same there."""
    loading = support.by_opset()
    details = details_of(support, ours) if any(loading.values()) else {}
    names = our_parameters(support.schema, ours)
    allowed = {name: frozenset(types) for name, types in ours["types"].items()}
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
    def short(name: str) -> str:
        return name[len("tensor(") : -1] if name.startswith("tensor(") else name

    types = {name: sorted(map(short, names)) for name, names in sorted(form.types.items())}
    members = {"since": form.since > first and form.since, "until": form.until < ceiling and form.until, "types": types}
    return {key: value for key, value in members.items() if value} | form.details


def group(entries: list[Json]) -> dict[tuple[str, str], list[Json]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry["domain"], entry["name"]].append(entry)
    return groups


def operator_json(trials: Trials, versions: list[Schema], kernels: list[Json], ours: list[Schema], ceiling: int) -> Any:
    forms: list[Form] = []
    until = ceiling
    for schema in sorted(versions, key=lambda each: -each["since"]):
        opsets, until = range(schema["since"], until + 1), min(until, schema["since"] - 1)
        if opsets:
            support = Support(trials, schema, kernels, opsets)
            add_forms(forms, support, next((each for each in ours if each["since"] == schema["since"]), schema))
            for refusal in sorted(support.unclear)[:1]:
                print(f"  {schema['name']}-{schema['since']} has the benefit of the doubt: {refusal[:200]}")
    # Below its first version, the structural check refuses a standard operator for every target.
    first = min(each["since"] for each in versions) if all(map(is_standard, versions)) else 1
    listed = [form_json(form, first, ceiling) for form in sorted(forms, key=lambda form: (form.since, form.until))]
    return (listed[0] or True) if len(listed) == 1 else listed


def profile_of(runtime: Runtime, newest: Json) -> Json:
    registry, trials = runtime.registry(), Trials(runtime)
    kernels, ours = group(registry["kernels"]), group(newest["schemas"])
    domains = {schema["domain"] for schema in registry["schemas"]} | {"ai.onnx.training", "ai.onnx.preview.training"}
    ceilings = {domain: ceiling for domain in sorted(domains) if (ceiling := trials.opset_ceiling(domain))}
    operators: dict[str, Json] = defaultdict(dict)
    for (domain, name), versions in sorted(group(registry["schemas"]).items()):
        ceiling = ceilings.get(domain, max(each["since"] for each in versions))
        # Constant becomes an initializer, and so needs no kernel.
        entry = name == "Constant" or operator_json(
            trials, versions, kernels[domain, name], ours[domain, name], ceiling
        )
        operators[domain or "ai.onnx"][name] = entry
    return {
        "name": runtime.name,
        "description": f"ONNX Runtime {runtime.release}, CPU, x86-64",
        "release": runtime.release,
        "verified": True,
        "ir": trials.ir,
        "opsets": {domain or "ai.onnx": ceiling for domain, ceiling in ceilings.items()},
        **behaviour(trials),
        "operators": operators,
    }


def changes(old: Json, new: Json, removed: Any) -> Json:
    return {key: new.get(key, removed) for key in sorted({*old, *new}) if old.get(key) != new.get(key)}


def extension(base: Json, profile: Json) -> Json:
    """What the profile must say, given that it extends the base."""
    own = {key: value for key, value in profile.items() if key == "verified" or base.get(key) != value}
    if "faults" in own:
        own["faults"] = changes(base["faults"], profile["faults"], "unsure")
    old, new = base["operators"], profile["operators"]
    by_domain = {domain: changes(old.get(domain, {}), new.get(domain, {}), False) for domain in sorted({*old, *new})}
    return {"extends": base["name"], **own, "operators": {key: value for key, value in by_domain.items() if value}}


def render(value: Any, indent: str = "") -> str:
    """A line for each operator, or for each of its forms if it has several."""
    inner = indent + " "
    if isinstance(value, dict) and value and len(indent) < 3:
        members = (f"{inner}{json.dumps(key)}: {render(member, inner)}" for key, member in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + render(form, inner) for form in value) + "]"
    return json.dumps(value, separators=(",", ":"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a profile would change, and write nothing")
    arguments = parser.parse_args()
    runtimes = [Runtime(release, "trials") for release in RELEASES]
    newest = runtimes[-1].registry()
    base = None
    for runtime in runtimes:
        print(runtime.name, flush=True)
        profile = profile_of(runtime, newest)
        runtime.close()
        text = render({"version": 1, **(extension(base, profile) if base else profile)}) + "\n"
        path = PROFILES / f"{runtime.name}.json"
        if not arguments.check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{path} is out of date; run tools/update-targets")
        base = profile


if __name__ == "__main__":
    main()
