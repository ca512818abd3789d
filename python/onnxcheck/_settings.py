"""Spells keywords as the command line's options. The library judges them."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias, TypedDict

    Path: TypeAlias = str | os.PathLike[str]
    Names: TypeAlias = str | Collection[str]
    Size: TypeAlias = int | range | str

    class Settings(TypedDict, total=False):
        save: Path | None
        in_place: bool
        unsafe: bool
        no_infer: bool
        deep: bool
        input_shape: Mapping[str, Sequence[Size | None]] | None
        dim: Mapping[str, Size] | None
        input_value: Mapping[str, int | Sequence[int]] | None
        target: Path | Collection[Path] | None
        schemas: Path | Collection[Path] | None
        data_folder: Path | None
        interface: Path | None
        budget: Mapping[str, int | str] | None
        ignore: Names | None
        warn: Names | None
        error: Names | None
        notes: bool
        strict: bool
        no_strict: bool
        baseline: Path | None
        write_baseline: Path | None
        format: str | None
        output: Path | None
        max_diagnostics: int | None
        color: str | None
        quiet: bool
        config: Path | None
        no_config: bool
        jobs: int | None


def as_builtin(value: object) -> object:
    """NumPy's arrays and numbers become Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def spelling(value: object) -> str:
    value = as_builtin(value)
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (int, float)):
        return str(value).lower()
    if isinstance(value, range):
        if value.step != 1:
            raise ValueError(f"{value} has a step, which a range of sizes cannot have")
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, Sequence):
        return ",".join("?" if item is None else spelling(item) for item in value)
    raise TypeError(f"a setting cannot be {type(value).__name__}")


def options_of(settings: Mapping[str, object]) -> Iterator[tuple[str, str | None]]:
    for keyword, given in settings.items():
        name, value = keyword.replace("_", "-"), as_builtin(given)
        if value is True:
            yield name, None
        elif isinstance(value, Mapping):
            yield from ((name, f"{key}={spelling(item)}") for key, item in value.items())
        elif isinstance(value, Collection) and not isinstance(value, (str, bytes)):
            yield from ((name, spelling(item)) for item in value)
        elif value is not None and value is not False:
            yield name, spelling(value)
