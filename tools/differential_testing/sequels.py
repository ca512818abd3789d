"""Makes more models of one that the checker has passed: its outputs get declarations, or nodes that read them.

A wrongly inferred shape does no harm until something meets it, and neither does a wrong idea of what onnx infers.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from onnx import ModelProto, TypeProto, helper, numpy_helper

from . import harness
from .peers import Opinions, Shape, describe
from .trials import Trial

# Add broadcasts, and Concat takes every type, from here on.
OPSET_OF_CONSUMERS = 7
MOST_ELEMENTS = 10**5
Shapes = dict[str, Shape]


def copy_of(trial: Trial, sequel: str) -> Trial:
    model = ModelProto()
    model.CopyFrom(trial.model)
    return replace(trial, model=model, feeds=dict(trial.feeds), sequel=sequel)


def declared(trial: Trial, types: dict[str, TypeProto], shapes: Shapes, how: str) -> Trial:
    result = copy_of(trial, f"declared {how}: {shapes}")
    for name, type_ in types.items():
        if name in shapes:
            type_ = helper.make_tensor_type_proto(type_.tensor_type.elem_type, shapes[name])
        result.model.graph.value_info.append(helper.make_value_info(name, type_))
    return result


def consumed(trial: Trial, types: dict[str, TypeProto], shapes: Shapes, how: str) -> Trial:
    """Each output meets an input of the given shape."""
    result = copy_of(trial, f"read by nodes that need it {how}: {shapes}")
    graph = result.model.graph
    for name, shape in shapes.items():
        sizes = [size for size in shape if isinstance(size, int) and size >= 0]
        if len(sizes) < len(shape) or np.prod(sizes, dtype=float) > MOST_ELEMENTS:
            continue
        element, other = types[name].tensor_type.elem_type, f"beside_{name}"
        dtype = helper.tensor_dtype_to_np_dtype(element)
        graph.input.append(helper.make_tensor_value_info(other, element, sizes))
        result.feeds[other] = np.full(sizes, "a" if dtype.kind == "O" else 1, dtype)
        if dtype == np.float32:
            graph.node.append(helper.make_node("Add", [name, other], [f"sum_{name}"]))
        if dtype.kind in "biufO" and dtype.isbuiltin == 1:
            for axis in sorted({0, len(sizes) - 1}) if sizes else ():
                graph.node.append(helper.make_node("Concat", [name, other], [f"joined_{axis}_{name}"], axis=axis))
    return result


def stored_outside(trial: Trial, generator: random.Random) -> Iterator[Trial]:
    """One constant goes to external data, as an initializer or in a Constant."""
    operands = trial.model.graph.node[-1].input
    tensors = trial.model.graph.initializer
    choices = [i for i, tensor in enumerate(tensors) if tensor.name in operands and not tensor.string_data]
    if not choices:
        return
    index, is_node = generator.choice(choices), generator.random() < 0.5 and trial.model.opset_import[0].version >= 9
    result = copy_of(trial, f"{tensors[index].name} is {'a Constant ' * is_node}in external data")
    graph = result.model.graph
    tensor = graph.initializer[index]
    tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor), tensor.name))
    result.data = tensor.raw_data
    tensor.ClearField("raw_data")
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value=harness.DATA_FILE)
    if is_node:
        graph.node.insert(0, helper.make_node("Constant", [], [tensor.name], value=tensor))
        del graph.initializer[index]
    if result.data:
        yield replace(result, is_sound=True)


def wrong_where_open(inferred: Shape | None, real: Shape) -> Shape:
    """A shape that is as wrong as it can be without onnx seeing it."""
    if inferred is None or len(inferred) != len(real):
        return [*real, 2] if inferred is None else inferred
    return [a if isinstance(a, int) else int(b or 0) + 1 for a, b in zip(inferred, real, strict=True)]


def wrong_once(shapes: Shapes, generator: random.Random) -> Shapes:
    name = generator.choice(sorted(shapes))
    shape = shapes[name]
    axis = generator.choice([i for i, size in enumerate(shape) if isinstance(size, int)] or [len(shape)])
    return {
        name: [
            *shape[:axis],
            sum(size for size in shape[axis : axis + 1] if isinstance(size, int)) + 1,
            *shape[axis + 1 :],
        ]
    }


def sequels(trial: Trial, opinions: Opinions) -> Iterator[Trial]:
    checker, run, nodes = opinions.checker, opinions.run, trial.model.graph.node
    # After an unknown operator the checker rejects nothing.
    if not checker or checker.refusal or any(node.op_type == harness.SOURCE_OPERATOR for node in nodes):
        return
    generator = random.Random(trial.line)
    types = {name: type_ for name, type_ in checker.inferred.items() if name in nodes[-1].output}
    tensors = [name for name, type_ in types.items() if type_.tensor_type.elem_type]
    inferred = {name: shape for name in tensors if (shape := describe(types[name])[1]) is not None}
    if types:
        yield declared(trial, types, inferred, "as onnx infers it")
    if inferred:
        yield declared(trial, types, wrong_once(inferred, generator), "against what onnx infers")
    if not run or run is not opinions.runs[0]:
        return
    yield from stored_outside(trial, generator)
    real = {name: run.shapes[name][0] for name in tensors if run.shapes.get(name)}
    unseen = {name: wrong_where_open(inferred.get(name), shape) for name, shape in real.items()}
    if real == inferred or not real:
        return
    yield replace(declared(trial, types, real, "as it runs"), is_sound=True)
    if unseen != inferred:
        yield declared(trial, types, unseen, "wrongly where onnx infers nothing")
    if trial.model.opset_import[0].version >= OPSET_OF_CONSUMERS:
        yield replace(consumed(trial, types, real, "as it runs"), is_sound=True)
        yield consumed(trial, types, unseen, "as onnx infers it, and else wrong")
