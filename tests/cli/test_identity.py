"""What baselines know a finding by."""

import hashlib
import json
import re

import pytest


@pytest.fixture
def identities(write_model, onnxcheck, tmp_path):
    def run(*nodes, inputs="", extra=""):
        header = '<opset_import: ["": 21, "vendor": 1]>'
        write_model(f"{header} g (float[2,3] x, bool[] c{inputs}) => (float[2,3] x) {extra} {{ {'  '.join(nodes)} }}")
        onnxcheck("--ignore=lint", "--warn=unused-initializer", "--write-baseline=baseline.json", "model.onnx")
        text = json.dumps(json.loads((tmp_path / "baseline.json").read_text(encoding="utf-8")))
        return sorted(re.findall(r'"identity": "([0-9a-f]{16})"', text))

    return run


def test_identities_never_change(identities):
    """Users keep them in baselines. This one is the SHA-1 of the rule, operator, node, field and attribute."""
    words = ["unknown-attribute", "Relu", "act", "attribute", "slope"]
    expected = hashlib.sha1("".join(f"{word}\0" for word in words).encode()).hexdigest()[:16]
    assert identities("[act] y = Relu<slope=1>(x)") == [expected]
    assert identities("[act] act_output_0 = Relu<slope=1>(x)") == [expected]


def test_adding_and_moving_nodes_changes_none(identities):
    faults = [
        "[named] a = MatMul(x, x)",
        "b = Relu<slope=1>(x)",
        "d = Abs(absent)",
        "e = Neg(absent)",
        "f = vendor.Op(x)",
        "g = vendor.Op(x)",
        "h = If<then_branch = t () => (p) { p = MatMul(x, x) }, else_branch = u () => (q) { q = MatMul(x, x) }>(c)",
    ]
    before = identities(*faults)
    assert len(set(before)) == 6
    assert identities("new = vendor.Op(x)", *reversed(faults), inputs=", float[1] more") == before


@pytest.mark.parametrize("pattern", ["MatMul_{}", "node_MatMul_{}", "node_linear_{}", "n{}"])
def test_a_numbered_node_goes_by_its_output(identities, pattern):
    def named(number, output):
        return identities(f"[{pattern.format(number)}] {output} = MatMul(x, x)")

    assert named(3, "y") == named(14, "y") != named(3, "z")


def test_a_named_node_goes_by_its_name(identities):
    assert identities("[fc1] t_12 = MatMul(x, x)") == identities("[fc1] t_40 = MatMul(x, x)")
    assert identities("[fc1] t_12 = MatMul(x, x)") != identities("[fc2] t_12 = MatMul(x, x)")


def test_the_thing_at_fault_counts_and_its_position_does_not(identities):
    (slope,) = identities("y = Relu<slope=1>(x)")
    assert slope in identities("y = Relu<gain=1, slope=1>(x)")
    assert slope not in identities("y = Relu<gain=1>(x)")


def test_each_occurrence_of_a_lint_has_its_own(identities):
    (one,) = identities(extra="<float[1] a = {1}>")
    both = identities(extra="<float[1] b = {1}, float[1] a = {1}>")
    assert len(set(both)) == 2
    assert one in both


def test_findings_that_look_alike_are_told_apart(identities):
    found = identities(*["[same] _ = Relu<slope=1>(x)"] * 3)
    assert len(set(found)) == len(found) >= 3


def test_a_fault_of_a_whole_graph_goes_by_that_graph(identities):
    def branches(then_nodes, else_nodes):
        then_branch, else_branch = f"t () => (p) {{ {then_nodes} }}", f"u () => (q) {{ {else_nodes} }}"
        return identities(f"h = If<then_branch = {then_branch}, else_branch = {else_branch}>(c)")

    (in_then,) = branches("p = Abs(a) a = Neg(x)", "q = Abs(x)")
    assert branches("p = Abs(b) b = Neg(d) d = Neg(x)", "q = Abs(x)") == [in_then]
    (in_else,) = branches("p = Abs(x)", "q = Abs(a) a = Neg(x)")
    assert in_else != in_then
