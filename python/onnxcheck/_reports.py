"""The JSON reports, with their keys as attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Object = dict[str, Any]
else:
    Object = dict


class Record(Object):
    """A JSON object. A key that its class declares is None where the JSON leaves it out."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in getattr(type(self), "__annotations__", ()):
            return self.get(name)
        raise AttributeError(f"no {name!r} among {', '.join(self)}")


class Location(Record):
    path: str
    node: str | None
    op: str | None
    offset: int | None


class Diagnostic(Record):
    rule: str
    severity: str
    message: str
    help: str | None
    location: Location
    occurrences: list[Record] | None
    related: list[Record] | None
    source: Record | None
    fix: Record | None


class Report:
    """What a command has found. It is true if it is `ok`, and has the keys of its model's JSON as attributes."""

    def __init__(self, ok: bool, text: str, json: Record, model: Any = None) -> None:
        self.ok = ok
        self.json = json
        self.model = model
        self.diagnostics = [
            Diagnostic(each, location=Location(each["location"]))
            for file in json.get("files", ())
            for each in file.get("diagnostics", ())
        ]
        self._text = text

    def __getattr__(self, name: str) -> Any:
        json = vars(self).get("json", {})  # pickle asks before there is any
        files = json.get("files", ())
        for record in (*files, json) if len(files) == 1 else (json,):
            if name in record:
                return record[name]
        raise AttributeError(f"the report has no {name!r}")

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self._text.rstrip("\n")
