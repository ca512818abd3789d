"""The schemas that the newest ONNX Runtime adds to ONNX's. It reads committed files, and imports no runtime."""

import json
import tomllib
from pathlib import Path
from typing import Any

SNAPSHOT = Path(__file__).with_name("schema_vendor.gen.json")
ADDITIONS = Path(__file__).with_name("schema_additions.toml")
DOMAIN = "com.microsoft"
SIDES = ("inputs", "outputs")

Record = dict[str, Any]  # as schema_snapshot.py writes it


def release_numbers(release: str) -> list[int]:
    return [int(number) for number in release.split(".")]


def vendor_release() -> str:
    releases: list[str] = [json.loads(SNAPSHOT.read_text())["release"], tomllib.loads(ADDITIONS.read_text())["release"]]
    return max(releases, key=release_numbers)


def empty_record(name: str) -> Record:
    sides = {side: {"operands": [], "is_heterogeneous": False, "allowed_counts": []} for side in SIDES}
    identity = {"domain": DOMAIN, "name": name, "since": 1, "deprecated": False}
    return {**identity, **sides, "types": {}, "attributes": {}, "takes_any_attribute": False}


def extend_side(side: Record, added: list[str], now_optional: list[str]) -> None:
    for text in added:
        name, type_name = text.split(": ")
        side["operands"].append([name.removesuffix("?"), type_name, "optional" if name.endswith("?") else "single"])
    for operand in side["operands"]:
        if operand[0] in now_optional:
            operand[2] = "optional"
    side["fewest"] = max((i + 1 for i, (*_, option) in enumerate(side["operands"]) if option == "single"), default=0)
    side["most"] = len(side["operands"])


def extend(record: Record, addition: Record) -> None:
    for side in SIDES:
        added, now_optional = addition.get(side, []), addition.get(f"optional_{side}", [])
        if added or now_optional:
            extend_side(record[side], added, now_optional)
    for name, elements in addition.get("types", {}).items():
        record["types"][name] = sorted({*record["types"].get(name, []), *(f"tensor({each})" for each in elements)})
    for name, kind in addition.get("attributes", {}).items():
        record["attributes"][name] = [kind.removesuffix("!"), kind.endswith("!"), None]


def vendor_records() -> list[Record]:
    """Sorted by domain, name and version."""
    snapshot, additions = json.loads(SNAPSHOT.read_text()), tomllib.loads(ADDITIONS.read_text())
    records = {(record["domain"], record["name"], record["since"]): record for record in snapshot["schemas"]}
    if release_numbers(additions["release"]) > release_numbers(snapshot["release"]):
        for name, addition in additions["operators"].items():
            extend(records.setdefault((DOMAIN, name, 1), empty_record(name)), addition)
    return [records[key] for key in sorted(records)]


def described(record: Record) -> dict[str, Any]:
    sides = {
        side: [{"name": name, "type": kind, "option": option} for name, kind, option in record[side]["operands"]]
        for side in SIDES
    }
    return {
        **{key: record[key] for key in ("domain", "name", "since", "deprecated")},
        **sides,
        "types": record["types"],
        "attributes": {name: [kind, is_required] for name, (kind, is_required, _) in record["attributes"].items()},
    }


def vendor_schemas() -> list[dict[str, Any]]:
    """As workers/onnxruntime_python.py describes them. Those that it adds to the default domain are among them."""
    return [described(record) for record in vendor_records()]
