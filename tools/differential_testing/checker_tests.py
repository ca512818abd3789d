"""Runs onnx's checker tests against onnxcheck.checker. Only the deliberate differences may fail, and they must."""

import importlib
import sys
import unittest

# By test, the rule that we raise where onnx.checker passes. docs/python.md gives the reasons.
DIFFERENCES = {
    "test_check_graph_optional_input": "unknown-operator",
    "test_check_node_input_marked_optional": "unknown-operator",
    "test_check_removed_experimental_op": "unknown-operator",
    "test_nested_graph": "unknown-operator",
    "test_nested_graph_without_subgraph_input_shape": "unknown-operator",
    "test_check_tensor_packed_subbyte_int32_data": "tensor-size-mismatch",
}


def main() -> int:
    tests = importlib.import_module("onnx.test.checker_test")
    vars(tests)["checker"] = importlib.import_module("onnxcheck.checker")
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromModule(tests).run(result)
    failures = {test.id().rpartition(".")[2]: trace for test, trace in result.errors + result.failures}
    surprises = [f"{name} passes, but is listed as a difference" for name in DIFFERENCES.keys() - failures.keys()]
    surprises += [trace for name, trace in failures.items() if f"error[{DIFFERENCES.get(name)}]" not in trace]
    print(*surprises, f"{result.testsRun - len(failures)} of {result.testsRun} pass", sep="\n")
    return 1 if surprises or not result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main())
