"""The loader decodes what repeats only once. That must not show."""

import itertools

import pytest
from wire_bytes import INT64, attribute, field, graph, integer, model

from harness import parse_model

HEADER = '<opset_import: ["": 18, "local": 1]>\n'
SLOPE = attribute("slope", integer(3, 1), integer(20, 2))
SHORT_TENSOR = field(5, integer(1, 3), integer(2, INT64), field(9, bytes(8)))


@pytest.fixture
def check(write_model, onnxcheck):
    return lambda content: onnxcheck("--format=json", "--ignore=lint", write_model(content))


def raw_node(*fields):
    return field(1, *fields)


def offsets_of(part, content):
    return [offset for offset in range(len(content)) if content.startswith(part, offset)]


def test_each_copy_of_a_constant_has_its_own_place(write_model, onnxcheck):
    constants = "  ".join(f"{name} = Constant<value=float[1]{{raw: nan}}>()" for name in ("a", "longer", "b"))
    functions = "".join(f'<domain: "local"> {name} () => (b) {{ {constants} }}\n' for name in "FG")
    parsed = parse_model(f"{HEADER}g () => (float[1] b) {{ {constants} }}\n{functions}")
    content, tensor = parsed.SerializeToString(), parsed.graph.node[0].attribute[0].t.SerializeToString()
    result = onnxcheck("--format=json", "--deep", write_model(content))
    places = [each["location"] for each in result.diagnostics if each["location"]["path"].endswith(".t")]
    assert len({place["path"] for place in places}) == 9
    assert [place["offset"] for place in places] == offsets_of(field(5, tensor), content)


def test_each_copy_of_a_constant_is_judged_by_its_own_readers(check):
    value = attribute("value", SHORT_TENSOR, integer(20, 4))
    constants = [raw_node(field(2, name), field(4, "Constant"), value) for name in ("unused", "used")]
    result = check(
        model(graph(*constants, raw_node(field(1, "x"), field(1, "used"), field(2, "y"), field(4, "Gather"))))
    )
    found = [(each["severity"], each["location"]["path"]) for each in result.diagnostics if "tensor" in each["rule"]]
    assert found == [("warning", "graph.node[0].attribute[0].t"), ("error", "graph.node[1].attribute[0].t")]


def test_an_operand_after_the_operator_counts_in_every_node(check):
    nodes = [raw_node(field(1, a), field(2, b), field(4, "Add"), field(1, "x")) for a, b in ("xa", "ab", "by")]
    assert check(model(graph(*nodes))).rules == []


def test_a_name_after_the_operator_wins_in_every_node(check):
    nodes = [raw_node(field(1, a), field(2, b), field(3, b), field(4, "Relu"), field(3, "a")) for a, b in ("xa", "ay")]
    assert check(model(graph(*nodes))).rules == ["duplicate-node-name"]


def test_inputs_keep_their_order_whether_or_not_their_names_are_known(write_model, onnxcheck):
    sizes = range(1, 13)
    inputs = ", ".join(f"float[{size}] x{size}" for size in sizes)
    first = "  ".join(f"v{size} = Relu(x{size})" for size in sizes if size != 5)
    operands = ", ".join(f"v{size}" if size != 5 else "x5" for size in sizes)
    text = f"""{HEADER}g ({inputs}) => (float[78] y, float[78] z) {{ {first}
        y = Concat<axis=0>({operands})  z = Concat<axis=0>({operands}, missing, v1) }}"""
    [diagnostic] = onnxcheck("--format=json", write_model(text)).diagnostics
    assert diagnostic["location"]["path"] == "graph.node[12].input[12]"


@pytest.mark.parametrize("long_names", ["first", "last"])
def test_every_node_is_loaded_however_far_the_estimate_of_their_number_is_off(check, long_names):
    names = [f"v{i}" + "_" * (1000 if (i < 100) == (long_names == "first") else 0) for i in range(3000)]
    nodes = [raw_node(field(1, a), field(2, b), field(4, "Relu")) for a, b in itertools.pairwise(["x", *names])]
    faulty = raw_node(field(1, names[-1]), field(2, "y"), field(4, "Relu"), SLOPE)
    [diagnostic] = check(model(graph(*nodes, faulty))).diagnostics
    assert diagnostic["location"]["path"] == "graph.node[3000].attribute[0]"


def test_entries_with_one_key_keep_their_own_values(write_model, onnxcheck):
    values = ["nothing to see in this value", "/home/user/project/model.py", "", "/tmp/x"]
    entries = [field(9, field(1, "note"), field(2, value) if value else b"") for value in values]
    nodes = [
        raw_node(field(1, a), field(2, b), field(4, "Relu"), e) for a, b, e in zip("xabc", "abcy", entries, strict=True)
    ]
    [diagnostic] = onnxcheck("--format=json", "--warn=leaky-metadata", write_model(model(graph(*nodes)))).diagnostics
    places = [each["path"] for each in diagnostic["occurrences"]]
    assert places == ["graph.node[1].metadata_props[0]", "graph.node[3].metadata_props[0]"]


def test_a_functions_node_without_operands_is_not_the_end_of_another(check):
    text = f"""{HEADER}g (float[2] x) => (float[2] y) {{ t = Relu(x)  y = local.F(t) }}
        <domain: "local"> F (a) => (b) {{ b = Relu(a) }}"""
    content = parse_model(text)
    content.functions[0].node.add(op_type=b"Relu")
    assert sorted(check(content).rules) == ["wrong-input-count", "wrong-output-count"]


@pytest.mark.parametrize("suffix", ["", ":0", "_output_0", "\0", "_" * 255, "_" * 256, "_" * 600])
@pytest.mark.parametrize("name", ["act", "a" * 127, "a" * 128, "a" * 300])
def test_a_node_keeps_its_name_whatever_its_output_is_called(check, name, suffix):
    faulty = raw_node(field(1, "x"), field(2, name + suffix), field(3, name), field(4, "Relu"), SLOPE)
    [diagnostic] = check(model(graph(faulty, raw_node(field(1, "x"), field(2, "y"), field(4, "Relu"))))).diagnostics
    assert diagnostic["location"]["node"] == name


def test_messages_name_the_node_and_not_its_output(write_model, onnxcheck):
    text = f"""{HEADER}g (float[2] x, float[3] z) => (float[2] x) {{ [call] call_output_0 = local.F(x, z) }}
        <domain: "local"> F (a, b) => (c) {{ c = Add(a, b) }}"""
    result = onnxcheck("--format=json", "--warn=unused-node", write_model(text))
    assert sorted(result.rules) == ["shape-mismatch", "unused-node"]
    for diagnostic in result.diagnostics:
        assert "'call'" in diagnostic["message"]


def test_operators_are_told_apart_however_many_names_lie_between_them(check):
    """Relu and Add get ids at every distance, among them the size of the table of recent operators."""
    for count in range(245, 260):
        relus = "  ".join(f"v{i + 1} = Relu(v{i})" for i in range(count))
        assert check(f"g (float[2] v0) => (float[2] y) {{ {relus}  y = Add(v0, v{count}) }}").rules == []
