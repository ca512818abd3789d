"""The models that an ONNX Runtime's optimiser breaks. optimiser_bugs.toml describes them, and each release is asked."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx.parser
from onnx import ModelProto
from runtime import LEVELS, Answer
from target_trials import Trials, zeros_for

BUGS: list[dict[str, Any]] = tomllib.loads(Path(__file__).with_name("optimiser_bugs.toml").read_text())["bug"]
SYMBOL_SIZE = 3


def answer_to(trials: Trials, model: ModelProto, level: str) -> Answer:
    shapes = {
        each.name: [dim.dim_value or SYMBOL_SIZE for dim in each.type.tensor_type.shape.dim]
        for each in model.graph.input
    }
    return trials.runtime.ask(
        model.SerializeToString(), [zeros_for(each, shapes[each.name]) for each in model.graph.input], level
    )


def optimiser_limits(trials: Trials) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
    """A release has a bug if its model fails by default, and works at a lower level."""
    for bug in BUGS:
        model = onnx.parser.parse_model(bug["model"])
        stage = answer_to(trials, model, "all").stage
        level = next((level for level in reversed(LEVELS) if not answer_to(trials, model, level).stage), None)
        if stage and level:
            for operator in bug["operators"].split():
                words: dict[str, Any] = {key: bug[key] for key in ("what", "help") if key in bug}
                yield ("", operator), {"when": " ".join(bug["when"].split()), "fails": stage, "level": level, **words}
