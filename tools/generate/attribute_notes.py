"""Looks attributes up in attributes.toml, the hand-kept table of their descriptions and values."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from schema_facts import Attribute, Constants, Schema

TABLE = Path(__file__).with_name("attributes.toml")


@dataclass(frozen=True)
class Values:
    listed: Constants  # by the specification
    allowed: Constants  # the listed ones, then others that run; empty if any does


def keys_for(operator: str, since: int, attribute: str) -> list[str]:
    """The keys of a table that apply to the attribute, the most specific first."""
    versioned = (f"{operator}-{version}.{attribute}" for version in range(since, 0, -1))
    return [*versioned, f"{operator}.{attribute}", attribute]


class AttributeNotes:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, Any]] = tomllib.loads(TABLE.read_text())
        self.unused = {(table, key) for table, entries in self.tables.items() for key in entries}
        self.complaints: set[str] = set()

    def find(self, table: str, schema: Schema, attribute: Attribute) -> Any:
        for key in keys_for(schema.name, schema.since, attribute.name):
            if key in self.tables[table]:
                self.unused.discard((table, key))
                return self.tables[table][key]
        return None

    def description(self, schema: Schema, attribute: Attribute) -> str:
        text = None if schema.origin == "STANDARD" else self.find("vendor_descriptions", schema, attribute)
        text = text or self.find("descriptions", schema, attribute)
        if not text:
            self.complaints.add(f"{schema.name}.{attribute.name} has no description")
        return text or ""

    def values(self, schema: Schema, attribute: Attribute) -> Values | None:
        # A vendor's operators gain values without a new version, so no list would stay true.
        entry = self.find("values", schema, attribute) if schema.origin == "STANDARD" else None
        if not entry:
            return None
        listed, tolerated = tuple(entry["listed"]), entry.get("tolerated", [])
        allowed = () if tolerated is True else (*listed, *tolerated)
        place = f"{schema.name}-{schema.since}.{attribute.name}"
        kind = {"INT": int, "INTS": int, "STRING": str, "STRINGS": str}.get(attribute.type)
        if any(type(value) is not kind for value in listed + allowed):
            self.complaints.add(f"{place} has type {attribute.type}, which its values do not fit")
        if not set(attribute.default or ()) <= set(listed + allowed):
            self.complaints.add(f"{place} has a default that is not among its values")
        return Values(listed, allowed)

    def finish(self) -> None:
        """Exits if the table lacked anything, or has anything to spare."""
        complaints = self.complaints | {f"nothing uses {key} in [{table}]" for table, key in self.unused}
        if complaints:
            raise SystemExit("\n".join(f"tools/generate/{TABLE.name}: {complaint}" for complaint in sorted(complaints)))
