"""The structural check on very large models: each fault is still one diagnostic, and nothing recurses that deep."""

import pytest

from harness import parse_model

COUNT = 20_000
OPTIONS = ("--format=json", "--no-infer", "--ignore=lint")


def chain(first_input):
    model = parse_model(f"g (float[1] x) => (float[1] v{COUNT - 1}) {{}}")
    for i in range(COUNT):
        model.graph.node.add(op_type=b"Relu", input=[b"v%d" % (i - 1) if i else first_input], output=[b"v%d" % i])
    return model


def function_chain(length, last):
    model = parse_model('<opset_import: ["": 22, "local": 1]> g (float[1] x) => (float[1] y) { y = local.F0(x) }')
    for i in range(length):
        function = model.functions.add(
            name=b"F%d" % i, domain=b"local", input=[b"a"], output=[b"b"], opset_import=model.opset_import
        )
        callee = {"op_type": b"F%d" % (i + 1), "domain": b"local"} if i + 1 < length else last
        function.node.add(input=[b"a"], output=[b"b"], **callee)
    return model


def test_a_reversed_graph_is_one_fault(write_model, onnxcheck):
    model = chain(b"x")
    model.graph.node.reverse()
    [diagnostic] = onnxcheck(*OPTIONS, write_model(model)).diagnostics
    assert diagnostic["rule"] == "unsorted-nodes"
    assert f"{COUNT - 1} such reads" in diagnostic["message"]


def test_a_long_cycle_is_one_short_message(write_model, onnxcheck):
    [diagnostic] = onnxcheck(*OPTIONS, write_model(chain(b"v%d" % (COUNT - 1)))).diagnostics
    assert diagnostic["rule"] == "cyclic-graph"
    assert len(diagnostic["message"]) < 300


def test_suggestions_stop_when_their_budget_is_spent(write_model, onnxcheck):
    model = chain(b"x")
    for node in model.graph.node:
        node.input[0] += b"_"
    result = onnxcheck(*OPTIONS, f"--max-diagnostics={COUNT}", write_model(model))
    assert result.rules == ["undefined-name"] * COUNT
    assert result.diagnostics[11]["help"] == "did you mean 'v10'?"
    assert result.diagnostics[-1]["help"].startswith("add the node")


@pytest.mark.fails("too-many-functions")
@pytest.mark.parametrize(("length", "words"), [(101, "100 deep"), (COUNT, "more than 10000")])
def test_more_functions_than_the_reference_takes(write_model, onnxcheck, length, words):
    [diagnostic] = onnxcheck(*OPTIONS, write_model(function_chain(length, {"op_type": b"Relu"}))).diagnostics
    assert (diagnostic["rule"], diagnostic["severity"]) == ("too-many-functions", "warning")
    assert words in diagnostic["message"]


def test_calls_may_nest_as_deep_as_the_reference_allows(write_model, onnxcheck):
    assert onnxcheck(*OPTIONS, write_model(function_chain(100, {"op_type": b"Relu"}))).rules == []


def test_a_long_recursion_is_one_fault(write_model, onnxcheck):
    model = function_chain(COUNT, {"op_type": b"F0", "domain": b"local"})
    assert onnxcheck(*OPTIONS, write_model(model)).rules == ["recursive-function", "too-many-functions"]
