"""What the tool borrows from the test harness: reading cases, and running onnxcheck on many at once."""

import importlib
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from onnx import ModelProto

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
_batch, _cases, _compare, _operator_case, _program = (
    importlib.import_module(f"harness.{name}") for name in ("batch", "cases", "compare", "operator_case", "program")
)
SOURCE_OPERATOR: str = _operator_case.SOURCE_OPERATOR
BINARY: Path = _program.BINARY
DATA_FILE = "data.bin"


def operand_name(index: int) -> str:
    return str(_operator_case.letters(index))


def type_text(value: dict[str, Any]) -> str:
    return str(_compare.type_text(value))


def build_model(text: str) -> ModelProto:
    """The model of an `opset` line and an operator case."""
    (case,) = _cases.read_cases(text)
    if case.problem:
        raise ValueError(f"{case.problem}\n{text}")
    model: ModelProto = ModelProto.FromString(case.model.SerializeToString())
    return model


def parse_model(text: str) -> ModelProto:
    model: ModelProto = ModelProto.FromString(importlib.import_module("harness").parse_model(text).SerializeToString())
    return model


def check(models: Sequence[ModelProto], data: Sequence[bytes] = ()) -> list[dict[str, Any]]:
    """onnxcheck's report on each model, which may have external data. Where there is none, `failure` says why."""
    cases = [_cases.Case("", index, (), model=model) for index, model in enumerate(models)]
    for case, content in zip(cases, data, strict=False):
        case.files = {DATA_FILE: partial(Path.write_bytes, data=content)} if content else {}
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as folder:
        outcomes = _batch.run_cases(cases, Path(folder))
    return [
        outcomes[index].report or {"failure": outcomes[index].failure or outcomes[index].stderr}
        for index in range(len(cases))
    ]


def operator_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each operator case of a file, on one line and without its expectations, after its `opset` line."""
    opset_line = "opset 22"
    for _, block in _cases.blocks(text):
        line = " ".join(re.sub(r'("(?:[^"\\]|\\.)*")|#.*', r"\1", block).split())
        if line.startswith("opset "):
            opset_line = line
        elif not line.startswith(("===", "options")):
            yield opset_line, re.split(r" ! | passes ", line)[0]
