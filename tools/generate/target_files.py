"""Reading and writing the built-in profiles. Each release of ONNX Runtime says only how it differs from the last."""

import json
from pathlib import Path
from typing import Any

PROFILES = Path(__file__).resolve().parents[2] / "src" / "runtime" / "profiles"
Json = dict[str, Any]
Table = dict[tuple[str, str], Any]  # by domain and operator


def nested(table: Table) -> Json:
    domains: Json = {}
    for (domain, name), entry in sorted(table.items()):
        domains.setdefault(domain or "ai.onnx", {})[name] = entry
    return domains


def flat(domains: Json) -> Table:
    return {
        (domain.removeprefix("ai.onnx") and domain, name): entry
        for domain, names in domains.items()
        for name, entry in names.items()
    }


def read_profile(name: str) -> Json:
    """With all that it inherits, and its two tables flat."""
    own = json.loads((PROFILES / f"{name}.json").read_text())
    base = read_profile(own["extends"]) if "extends" in own else {"operators": {}, "limits": {}, "faults": {}}
    operators = flat(own["operators"])
    limits = {key: entry for key, entry in base["limits"].items() if key not in operators} | flat(own.get("limits", {}))
    merged = {
        "faults": base["faults"] | own.get("faults", {}),
        "operators": {key: entry for key, entry in (base["operators"] | operators).items() if entry is not False},
        "limits": {key: entry for key, entry in limits.items() if entry},
    }
    return {key: value for key, value in (base | own | merged).items() if key not in ("version", "extends")}


def changes(old: dict[Any, Any], new: dict[Any, Any], removed: Any) -> dict[Any, Any]:
    return {key: new.get(key, removed) for key in sorted({*old, *new}) if old.get(key) != new.get(key)}


def extension(base: Json, profile: Json) -> Json:
    """What the profile must say, given that it extends the base."""
    own = {key: value for key, value in profile.items() if key == "verified" or base.get(key) != value}
    if "faults" in own:
        own["faults"] = changes(base["faults"], profile["faults"], "unsure")
    operators = changes(base["operators"], profile["operators"], False)
    # An operator's new entry drops the limits that it had.
    inherited = {key: entry for key, entry in base["limits"].items() if key not in operators}
    return {"extends": base["name"], **own, "operators": operators, "limits": changes(inherited, profile["limits"], [])}


def render(value: Any, indent: str = "") -> str:
    """A line for each operator, or for each of its forms if it has several."""
    inner = indent + " "
    if isinstance(value, dict) and value and len(indent) < 3:
        members = (f"{inner}{json.dumps(key)}: {render(member, inner)}" for key, member in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + render(form, inner) for form in value) + "]"
    return json.dumps(value, separators=(",", ":"))


def profile_text(profile: Json, base: Json | None) -> str:
    own = extension(base, profile) if base else profile
    head = {key: value for key, value in own.items() if key not in ("operators", "limits")}
    return render({"version": 1, **head, "operators": nested(own["operators"]), "limits": nested(own["limits"])}) + "\n"
