"""Where subjects come from: graphs that are grown at random, and the operator cases with their sizes made dynamic."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random

from onnx import ValueInfoProto

from differential_testing import harness
from differential_testing.peers import without_sources
from differential_testing.worker import Worker

from .moves import MOVES, Draft
from .subject import Point, Subject, trace

INPUTS: list[dict[str, list[str | int]]] = [
    {"x": ["n", 2, "h", "w"]},
    {"x": ["n", 4, "h"], "y": ["n", 4, "w"]},
    {"x": ["n", 2, "h"]},
    {"x": ["h", "w"], "y": [1, "n"]},
]
MOST_ELEMENTS = 20000


def graph_subject(inputs: str, lines: list[str], outputs: list[str], functions: list[str], traced: Point) -> Subject:
    header = '<ir_version: 10, opset_import: ["": 21, "local": 1]>'
    body = "".join(f"  {line}\n" for line in lines)
    text = f"{header}\ng ({inputs}) => ({', '.join(f'float[...] {name}' for name in outputs)}) {{\n{body}}}\n"
    text += "".join(f"{function}\n" for function in functions)
    return Subject(text, harness.parse_model(text), traced)


def grow(random: Random, worker: Worker, length: int) -> Subject | None:
    """Keeps each move with which the graph still runs at the traced sizes, as an export does."""
    declared = random.choice(INPUTS)
    sizes = {"n": random.randint(1, 3), "h": random.choice([8, 12, 16, 24]), "w": random.choice([8, 12, 15, 16])}
    traced = {name: size for name, size in sizes.items() if any(name in dims for dims in declared.values())}
    inputs = ", ".join(f"float[{','.join(map(str, dims))}] {name}" for name, dims in declared.items())
    shapes = {name: [traced[dim] if isinstance(dim, str) else dim for dim in dims] for name, dims in declared.items()}
    subject = None
    lines: list[str] = []
    outputs: list[str] = []
    functions: list[str] = []
    for attempt in range(4 * length):
        name = f"t{attempt}"
        draft = Draft(random, shapes, name)
        last = f"{name} = {random.choice(MOVES)(draft)}"
        tried = graph_subject(
            inputs, [*lines, *draft.lines, last], [*outputs, name], functions + draft.functions, traced
        )
        outcome = worker.call(trace, tried)
        if outcome and 1 <= len(outcome[name]) <= 5 and 0 < math.prod(outcome[name]) < MOST_ELEMENTS:
            subject, shapes[name] = tried, outcome[name]
            lines += [*draft.lines, last]
            outputs.append(name)
            functions += draft.functions
        if len(outputs) == length:
            break
    return subject


def loosened(text: str, random: Random) -> Subject | None:
    """Sizes that are equal share a symbol, but for a few."""
    model = without_sources(harness.build_model(text))
    idle = model.graph.output.pop().name
    del model.graph.input[[each.name for each in model.graph.input].index(idle)]
    model.graph.output.extend(ValueInfoProto(name=name) for node in model.graph.node for name in node.output if name)
    if not all(each.type.tensor_type.HasField("shape") for each in model.graph.input):
        return None
    traced: Point = {}
    for each in model.graph.input:
        for axis, dim in enumerate(each.type.tensor_type.shape.dim):
            size = dim.dim_value if dim.HasField("dim_value") else 2
            if size > 0:
                dim.dim_param = f"n{size}" if random.random() < 0.7 else f"{each.name}{axis}"
                traced[dim.dim_param] = size
    shown = ", ".join(
        f"{each.name}[{','.join(d.dim_param or '0' for d in each.type.tensor_type.shape.dim)}]"
        for each in model.graph.input
    )
    return Subject(f"{text}\n# with {shown}\n", model, traced) if traced else None


def from_cases(path: Path, random: Random) -> Iterator[Subject]:
    for opset_line, line in harness.operator_lines(path.read_text(encoding="utf-8")):
        if subject := loosened(f"{opset_line}\n{line}", random):
            yield subject
