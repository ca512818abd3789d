"""What onnx's checker, ONNX Runtime and onnx's evaluator make of a model."""

import contextlib
import functools
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import ModelProto, TensorProto, TypeProto, numpy_helper
from onnx.reference import ReferenceEvaluator

from . import harness
from .trials import Trial
from .worker import Worker

Shape = list[int | str | None]
ELEMENT_NAMES = {number: name.lower() for name, number in TensorProto.DataType.items() if number}
# A refusal that is about the runtime, and says nothing about the node.
NO_KERNEL = re.compile(
    "NOT_IMPLEMENTED|is under development|No Op registered|not a registered|not currently registered"
    "|InsertedPrecisionFreeCast|Batchwise recurrent|Dilation not supported|Only 4-D or 5-D"
)
# The peer that refuses a model which the full check passes.
INFERENCE_ALONE = "onnx.shape_inference"
# ONNX Runtime cannot pass these to or from NumPy.
EXOTIC = re.compile(r"bfloat16|float[48]|int[24]\b|complex")


@dataclass
class Answer:
    peer: str
    refusal: str | None = None
    types: dict[str, str] = field(default_factory=dict)
    shapes: dict[str, list[Shape]] = field(default_factory=dict)  # a sequence has one for each item
    inferred: dict[str, TypeProto] = field(default_factory=dict)  # what the full check itself works out

    @property
    def lacks_kernel(self) -> bool:
        return bool(self.refusal and NO_KERNEL.search(self.refusal))


@dataclass
class Opinions:
    checker: Answer | None  # None if it crashed
    runs: list[Answer]  # the runtime's, and the evaluator's if that failed

    @property
    def run(self) -> Answer | None:
        """The run that counts. The evaluator takes nearly anything, so it only stands in for a missing kernel."""
        counted = self.runs[-1:] if self.runs and self.runs[0].lacks_kernel else self.runs[:1]
        return next((run for run in counted if run.refusal is None), None)


def refused(peer: str, error: Exception) -> Answer:
    text = re.sub(r"\S*/\S+:\d+ .*?\) (?:const )?(?:\[with .*?\] )?", "", " ".join(str(error).split()))
    return Answer(peer, f"{type(error).__name__}: {text}"[:400])


def without_sources(model: ModelProto) -> ModelProto:
    """Makes inputs of the operands that the harness hides behind an unknown operator."""
    lifted = ModelProto()
    lifted.CopyFrom(model)
    for name in ("node", "value_info"):
        lifted.graph.ClearField(name)
    lifted.graph.node.extend(node for node in model.graph.node if node.op_type != harness.SOURCE_OPERATOR)
    hidden = {name for node in model.graph.node if node.op_type == harness.SOURCE_OPERATOR for name in node.output}
    for value in model.graph.value_info:
        (lifted.graph.input if value.name in hidden else lifted.graph.value_info).append(value)
    return lifted


def describe(type_: TypeProto) -> tuple[str, Shape | None]:
    kind = type_.WhichOneof("value")
    if kind in ("sequence_type", "optional_type"):
        inner, shape = describe(getattr(type_, kind).elem_type)
        return f"{'seq' if kind == 'sequence_type' else 'optional'}({inner})", shape
    if kind == "map_type":
        key = ELEMENT_NAMES.get(type_.map_type.key_type, "?")
        return f"map({key},{describe(type_.map_type.value_type)[0]})", None
    tensor = type_.tensor_type
    dims: Shape = [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in tensor.shape.dim]
    return f"tensor({ELEMENT_NAMES.get(tensor.elem_type, '?')})", dims if tensor.HasField("shape") else None


def check_fully(trial: Trial) -> None:
    if not trial.data:
        onnx.checker.check_model(trial.model, full_check=True)
        return
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as folder:
        Path(folder, harness.DATA_FILE).write_bytes(trial.data)
        Path(folder, "model.onnx").write_bytes(trial.model.SerializeToString())
        onnx.checker.check_model(Path(folder, "model.onnx"), full_check=True)


def ask_checker(trial: Trial) -> Answer:
    lifted = without_sources(trial.model)
    try:
        check_fully(trial)
    except Exception as error:
        return refused("onnx.checker", error)
    try:
        # After an unknown operator the full check hides what its inference finds.
        inferred = onnx.shape_inference.infer_shapes(lifted, check_type=True, strict_mode=True)
    except Exception as error:
        return refused(INFERENCE_ALONE, error)
    answer = Answer("onnx.checker", inferred={value.name: value.type for value in inferred.graph.value_info})
    with contextlib.suppress(Exception):
        inferred = onnx.shape_inference.infer_shapes(lifted, strict_mode=True, data_prop=True)
    for value in inferred.graph.value_info:
        answer.types[value.name], shape = describe(value.type)
        answer.shapes[value.name] = [] if shape is None else [shape]
    return answer


def runnable(trial: Trial) -> tuple[ModelProto, dict[str, Any]]:
    """The model with every node's outputs as its own, and its feeds."""
    model = without_sources(trial.model)
    feeds = trial.feeds | {model.graph.output.pop().name: np.ones(1, np.float32)}
    for node in model.graph.node:
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in node.output if name)
    return model, feeds


def shapes_of(value: Any) -> list[Shape]:
    if isinstance(value, list):
        return [shape for item in value for shape in shapes_of(item)]
    if isinstance(value, onnxruntime.OrtValue):
        return [value.shape()] if value.is_tensor() else []
    return [list(value.shape)] if hasattr(value, "shape") else []


def open_session(model: ModelProto) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False
    )


def ask_runtime(trial: Trial) -> Answer:
    model, feeds = runnable(trial)
    try:
        for name, value in list(feeds.items()):
            if isinstance(value, np.ndarray) and EXOTIC.search(value.dtype.name):
                model.graph.initializer.append(numpy_helper.from_array(feeds.pop(name), name))
        session = open_session(model)
        types = {output.name: output.type for output in session.get_outputs()}
        if any(map(EXOTIC.search, types.values())):
            wrapped = {name: onnxruntime.OrtValue.ortvalue_from_numpy(value) for name, value in feeds.items()}
            results = session.run_with_ort_values(list(types), wrapped)
        else:
            results = session.run(list(types), feeds)
        return Answer("ONNX Runtime", None, types, dict(zip(types, map(shapes_of, results), strict=True)))
    except Exception as error:
        return refused("ONNX Runtime", error)


def ask_evaluator(trial: Trial) -> Answer:
    model, feeds = runnable(trial)
    try:
        evaluator = ReferenceEvaluator(model)
        results = evaluator.run(None, feeds)
        return Answer("the evaluator", shapes=dict(zip(evaluator.output_names, map(shapes_of, results), strict=True)))
    except Exception as error:
        return refused("the evaluator", error)


@functools.cache
def warm_up() -> None:
    """Loads each peer's tables once, for every worker to inherit."""
    model = harness.build_model("Relu(float[1])")
    trial = Trial("Relu", "", "", model, {"a": np.ones(1, np.float32)}, None, True)
    for answer in (ask_checker(trial), ask_runtime(trial), ask_evaluator(trial)):
        if answer.refusal:
            raise RuntimeError(f"{answer.peer} does not work: {answer.refusal}")


def consult(worker: Worker, trial: Trial) -> Opinions:
    warm_up()
    opinions = Opinions(worker.call(ask_checker, trial), [])
    if not trial.is_in_branch and not trial.data and opinions.checker and opinions.checker.refusal is None:
        for peer, ask in (("ONNX Runtime", ask_runtime), ("the evaluator", ask_evaluator)):
            opinions.runs.append(worker.call(ask, trial) or Answer(peer, "crashed or hung"))
            if opinions.runs[-1].refusal is None:
                break
    return opinions
