"""The worker for an ONNX Runtime that has a Python package. Its argument is the provider."""

from __future__ import annotations

import re
import sys
from base64 import b64decode
from functools import lru_cache
from typing import Any

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as native

from workers.serving import CannotCarry, Question, Worker, printed, serve

CPU = "CPUExecutionProvider"
VERBOSE, FATAL = 0, 4
LEVELS = {
    "disabled": onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL,
    "basic": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC,
    "extended": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED,
    "all": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL,
}


def spelled(type_name: str) -> str:
    """Kernels write map(int64,tensor(float)) where schemas write map(int64, float)."""
    return re.sub(r"map\((\w+), ?(?:tensor\((\w+)\)|(\w+))\)", r"map(\1, \2\3)", type_name)


def describe_operand(operand: Any) -> dict[str, Any]:
    return {"name": operand.name, "type": operand.typeStr, "option": operand.option.name.lower()}


def describe_schema(schema: Any) -> dict[str, Any]:
    return {
        "domain": schema.domain,
        "name": schema.name,
        "since": schema.since_version,
        "deprecated": schema.deprecated,
        "inputs": [describe_operand(operand) for operand in schema.inputs],
        "outputs": [describe_operand(operand) for operand in schema.outputs],
        "types": {each.type_param_str: [*map(spelled, each.allowed_type_strs)] for each in schema.type_constraints},
        "attributes": {name: [each.type.name, each.required] for name, each in schema.attributes.items()},
    }


def describe_kernel(kernel: Any) -> dict[str, Any]:
    return {
        "domain": kernel.domain,
        "name": kernel.op_name,
        "versions": kernel.version_range,
        "types": {name: [*map(spelled, types)] for name, types in kernel.type_constraints.items()},
    }


def new_session(model: str | bytes, level: str, provider: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = LEVELS[level]
    options.log_severity_level = FATAL if provider == CPU else VERBOSE
    session = onnxruntime.InferenceSession(model, options, providers=[provider], enable_fallback=False)
    session.disable_fallback()
    if provider not in session.get_providers():
        sys.exit(f"{provider} did not start")
    return session


@lru_cache(maxsize=256)
def values_from(feeder: str) -> dict[str, Any]:
    try:
        session = new_session(b64decode(feeder), "disabled", CPU)
        names = [output.name for output in session.get_outputs()]
        values = session.run_with_ort_values(names, {})
    except Exception as error:  # each status has a class of its own, with no common base
        raise CannotCarry from error
    return {name: values[index] for index, name in enumerate(names)}


class OnnxRuntime(Worker):
    def __init__(self) -> None:
        self.provider = sys.argv[1]
        self.session: Any = None
        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(FATAL)

    def registry(self) -> dict[str, Any]:
        kernels = native.get_all_opkernel_def()
        return {
            "version": onnxruntime.__version__,
            "schemas": [describe_schema(schema) for schema in native.get_all_operator_schema()],
            "kernels": [describe_kernel(kernel) for kernel in kernels if kernel.provider == self.provider],
        }

    def load(self, model: str | bytes, level: str) -> None:
        self.session = new_session(model, level, self.provider)

    def placement(self) -> list[str]:
        # get_provider_graph_assignment_info() misses the float16 nodes that the CPU takes by casting them to float.
        return [line for line in printed().splitlines() if "VerifyEachNodeIsAssignedToAnEp]" in line]

    def run(self, question: Question) -> None:
        self.session.run_with_ort_values(None, values_from(question["feeder"]) if question["feeder"] else {})

    def unload(self) -> None:
        self.session = None


if __name__ == "__main__":
    serve(OnnxRuntime)
