"""Prints the schemas of this Python's ONNX Runtime, then why it refuses each model that it reads, a line of JSON each.

schema_snapshot.py starts it. It imports nothing of ours, since the newest runtime may have no onnx beside it.
"""

import json
import sys
from typing import Any

import onnxruntime
from onnxruntime.capi import _pybind_state as runtime_state


def side_of(operands: list[Any], fewest: int, most: int) -> dict[str, Any]:
    return {
        "operands": [[operand.name, operand.typeStr, operand.option.name.lower()] for operand in operands],
        "is_heterogeneous": any(each.option.name == "Variadic" and not each.isHomogeneous for each in operands),
        "fewest": fewest,
        "most": most,
    }


def record_of(source: Any) -> dict[str, Any]:
    return {
        "domain": source.domain,
        "name": source.name,
        "since": source.since_version,
        "deprecated": source.deprecated,
        "inputs": side_of(source.inputs, source.min_input, source.max_input),
        "outputs": side_of(source.outputs, source.min_output, source.max_output),
        "types": {each.type_param_str: sorted(set(each.allowed_type_strs)) for each in source.type_constraints},
        "attributes": {
            name: [each.type.name, each.required, each._default_value.hex()]
            for name, each in sorted(source.attributes.items())
        },
    }


def refusal(model: bytes) -> str:
    try:
        onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors share no narrower base
        return str(error)
    return ""


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    schemas = [record_of(source) for source in runtime_state.get_all_operator_schema()]
    print(json.dumps({"release": onnxruntime.__version__, "schemas": schemas}), flush=True)
    for line in sys.stdin:
        print(json.dumps(refusal(bytes.fromhex(line))), flush=True)


if __name__ == "__main__":
    main()
