"""Answers questions about the ONNX Runtime that this Python has, a line of JSON each. runtime.py starts it.

It runs under each runtime's own Python, so it keeps to Python 3.9 and imports nothing of ours.
"""

from __future__ import annotations

import json
import os
import re
import resource
import signal
import sys
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as native

PROVIDER = "CPUExecutionProvider"
MOST_SECONDS = 20
MOST_BYTES = 4 << 30
DTYPES = {"tensor(float)": "float32", "tensor(int32)": "int32", "tensor(int64)": "int64"}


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


def registry() -> dict[str, Any]:
    return {
        "version": onnxruntime.__version__,
        "schemas": [describe_schema(schema) for schema in native.get_all_operator_schema()],
        "kernels": [describe_kernel(kernel) for kernel in native.get_all_opkernel_def() if kernel.provider == PROVIDER],
    }


def refusal(model: str | bytes, shapes: dict[str, list[int]] | None = None) -> str:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model, options, providers=[PROVIDER], enable_fallback=False)
        if shapes:
            session.run(
                None, {each.name: np.zeros(shapes[each.name], DTYPES[each.type]) for each in session.get_inputs()}
            )
    except Exception as error:  # each status has a class of its own, with no common base
        return str(error) or type(error).__name__
    return ""


def answer(question: dict[str, Any]) -> object:
    if "path" in question:
        return refusal(question["path"])
    if "hex" in question:
        return refusal(bytes.fromhex(question["hex"]), question.get("shapes"))
    return registry()


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the runtime prints too
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    onnxruntime.set_default_logger_severity(4)
    for line in sys.stdin:
        signal.alarm(MOST_SECONDS)
        print(json.dumps(answer(json.loads(line))), file=answers, flush=True)
        signal.alarm(0)


if __name__ == "__main__":
    main()
