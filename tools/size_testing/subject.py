"""A model with dynamic sizes, and its runs in ONNX Runtime."""

from dataclasses import dataclass
from random import Random

import numpy as np
from onnx import ModelProto, helper, shape_inference

from differential_testing.peers import open_session

Point = dict[str, int]
Shapes = dict[str, list[int]]


@dataclass
class Subject:
    text: str
    model: ModelProto
    traced: Point  # at which it runs

    def input_shapes(self, point: Point) -> Shapes:
        return {
            each.name: [
                point[dim.dim_param] if dim.dim_param else dim.dim_value for dim in each.type.tensor_type.shape.dim
            ]
            for each in self.model.graph.input
        }

    def sweep(self, symbol: str, last: int) -> list[Point]:
        return [self.traced | {symbol: size} for size in range(1, last + 1)]

    def random_point(self, random: Random) -> Point:
        return {
            name: random.choice([1, size, size, 2 * size, random.randint(1, 40)]) for name, size in self.traced.items()
        }


def run(subject: Subject, points: list[Point]) -> list[Shapes | str]:
    """At each point, the shapes of the outputs, or why the run failed."""
    try:
        session = open_session(subject.model)
    except Exception as error:
        return [str(error)] * len(points)
    graph = subject.model.graph
    types = {each.name: helper.tensor_dtype_to_np_dtype(each.type.tensor_type.elem_type) for each in graph.input}
    outcomes: list[Shapes | str] = []
    for point in points:
        try:
            feeds = {name: np.zeros(shape, types[name]) for name, shape in subject.input_shapes(point).items()}
            results = zip(graph.output, session.run(None, feeds), strict=True)
            outcomes.append({each.name: list(value.shape) for each, value in results if isinstance(value, np.ndarray)})
        except Exception as error:
            outcomes.append(" ".join(str(error).split())[-240:])
    return outcomes


def trace(subject: Subject) -> Shapes | None:
    """The shapes at the traced sizes, unless the run fails or onnx rejects the model."""
    try:
        shape_inference.infer_shapes(subject.model, check_type=True, strict_mode=True)
    except Exception:
        return None
    (outcome,) = run(subject, [subject.traced])
    return None if isinstance(outcome, str) else outcome
