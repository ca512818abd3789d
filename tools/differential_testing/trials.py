"""Makes the models to try."""

import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from onnx import ModelProto, TensorProto, TypeProto, defs, helper

from . import harness, recipes
from .draft import RECIPES, Draft, Tensor
from .slips import make_slip
from .spelling import Speller, feed

__all__ = ["Trial", "all_schemas", "generate", "in_branch", "read_trials", "recipes"]

# What ONNX Runtime 1.26 loads. Other domains need the default one beside them.
RUNTIME_OPSETS = range(7, 27)
COMPANION_OPSET = 22
SLIP_SHARE = 0.55


@dataclass
class Trial:
    operator: str
    opset_line: str
    line: str
    model: ModelProto
    feeds: dict[str, Any]
    slip: str | None  # None if the node is meant to be valid
    is_all_known: bool  # no size or value that matters is left to run time
    is_in_branch: bool = False
    sequel: str = ""  # what was added to the model of the line
    is_sound: bool = False  # the line's model runs, and what was added agrees with that run
    data: bytes = b""  # the external data, in harness.DATA_FILE


def all_schemas() -> list[tuple[defs.OpSchema, range]]:
    """Each schema, with the opsets in which it is current."""
    schemas = sorted(defs.get_all_schemas_with_history(), key=lambda s: (s.domain, s.name, s.since_version))
    newest = {domain: versions[1] for domain, versions in defs.C.schema_version_map().items()}
    found = []
    for schema, following in zip(schemas, [*schemas[1:], schemas[0]], strict=True):
        is_replaced = (following.domain, following.name) == (schema.domain, schema.name)
        end = following.since_version if is_replaced else newest[schema.domain] + 1
        found.append((schema, range(schema.since_version, end)))
    return found


def generate(schema: defs.OpSchema, opsets: range, seed: int, round_: int) -> Trial:
    """A trial depends on its arguments alone, so it is the same whichever operators are picked."""
    generator = random.Random(f"{seed} {schema.name} {schema.since_version} {round_}")
    version = generator.choice([opset for opset in opsets if opset in RUNTIME_OPSETS] or opsets)
    draft = Draft(schema, COMPANION_OPSET if schema.domain else version, generator)
    RECIPES[schema.name](draft)
    if round_ and draft.chance(SLIP_SHARE):
        make_slip(draft)
    speller = Speller(draft)
    line = speller.node()
    opset_line = f"opset {draft.opset}" + (f", {schema.domain} {version}" if schema.domain else "")
    model = harness.build_model(f"{opset_line}\n{line}")
    return Trial(schema.name, opset_line, line, model, speller.feeds, draft.slip, speller.is_all_known)


def symbol_size(symbol: str) -> int:
    digits = re.search(r"\d+$", symbol)
    return int(digits[0]) if digits else 4


def guessed_operand(type_: TypeProto) -> Tensor:
    container = "{}"
    while (kind := type_.WhichOneof("value")) in ("sequence_type", "optional_type"):
        container = container.format("seq({})" if kind == "sequence_type" else "optional({})")
        type_ = getattr(type_, kind).elem_type
    dims = type_.tensor_type.shape.dim
    shape = [dim.dim_value if dim.HasField("dim_value") else symbol_size(dim.dim_param) for dim in dims]
    element = TensorProto.DataType.Name(type_.tensor_type.elem_type or TensorProto.FLOAT).lower()
    return Tensor(shape, None, element, container)


def read_trials(text: str) -> Iterator[Trial]:
    """The one-line cases of a file, fed with ones. Those with too many elements to feed are passed over."""
    for opset_line, line in harness.operator_lines(text):
        model = harness.build_model(f"{opset_line}\n{line}")
        operands = {each.name: guessed_operand(each.type) for each in (*model.graph.input, *model.graph.value_info)}
        if all(min(each.shape, default=0) >= 0 and math.prod(each.shape) < 10**6 for each in operands.values()):
            feeds = {name: feed(operand) for name, operand in operands.items()}
            yield Trial(model.graph.node[-1].op_type, opset_line, line, model, feeds, "perhaps anything", False)


def in_branch(trial: Trial) -> Trial:
    """Moves the nodes into a branch that may never run."""
    model = ModelProto()
    model.CopyFrom(trial.model)
    graph, passed = model.graph, model.graph.output[0]
    branches = {}
    for name in ("then_branch", "else_branch"):
        result = helper.make_value_info(f"{name}_result", passed.type)
        nodes = [node for node in graph.node if node.op_type != harness.SOURCE_OPERATOR and name == "then_branch"]
        nodes.append(helper.make_node("Identity", [passed.name], [result.name]))
        branches[name] = helper.make_graph(nodes, name, [], [result])
    if trial.sequel:
        branches["then_branch"].value_info.extend(graph.value_info)
        graph.ClearField("value_info")
    sources = [node for node in trial.model.graph.node if node.op_type == harness.SOURCE_OPERATOR]
    graph.ClearField("node")
    graph.node.extend([*sources, helper.make_node("If", ["condition"], ["chosen"], **branches)])
    graph.input.append(helper.make_tensor_value_info("condition", TensorProto.BOOL, []))
    return replace(trial, model=model, is_in_branch=True)
