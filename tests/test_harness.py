"""The harness builds what a case says, and fails a case that does not hold."""

import pytest
from google.protobuf import text_format

from harness import batch, compare, onnx, parse_model
from harness.cases import read_cases

RULES = {
    "bad": {"group": "inference", "severity": "error"},
    "odd": {"group": "inference", "severity": "warning"},
    "untidy": {"group": "lint", "severity": "warning"},
}


def one_line(message):
    return text_format.MessageToString(message, as_one_line=True, use_short_repeated_primitives=True)


def only_case(text):
    (case,) = read_cases(text)
    assert case.problem is None
    return case


@pytest.mark.parametrize(
    ("text", "number", "fields"),
    [
        ("k=-1", 2, "i: -1"),
        ("k=FLOAT16", 2, "i: 10"),
        ("k: float = 2", 1, "f: 2.0"),
        (r'k="a\x00\xff#"', 3, r's: "a\000\377#"'),
        ("k=[1, 2.5]", 6, "floats: [1.0, 2.5]"),
        ("k: strings = []", 8, ""),
        ("k: ints = @outer", 7, 'ref_attr_name: "outer"'),
        ("k=int64[3]{7, 0...}", 4, "t { dims: [3] data_type: 7 int64_data: [7, 0, 0] }"),
        ("k=float16[]{raw: 1}", 4, r't { data_type: 10 raw_data: "\000<" }'),
        ("k=int4[3]{1,-1,2}", 4, "t { dims: [3] data_type: 22 int32_data: [241, 2] }"),
        ("k=seq(float[...])", 13, "tp { sequence_type { elem_type { tensor_type { elem_type: 1 } } } }"),
        ("k=?[min(a, b),?]", 13, 'tp { tensor_type { shape { dim { dim_param: "min(a, b)" } dim { } } } }'),
        ("k=body () => (z) {}", 5, 'g { name: "body" output { name: "z" } }'),
    ],
)
def test_attributes(text, number, fields):
    expected = text_format.Parse(fields, onnx.AttributeProto(name=b"k", type=number))
    assert parse_model(f"g () => () {{ y = Op<{text}>() }}").graph.node[0].attribute[0] == expected


def test_functions_and_edits():
    model = parse_model("""
        <opset_import: ["": 18, "local": 1]>
        g (float[2] x = {1,2}) => (y) <float[2] t, s = sparse(float[1]{1}, int64[1]{0}, [4])> {
          [call] y, _ = local.F:fast(x, "")
        }
        <domain: "local"> F <bias, factor = 1.0> (p) => (q) { q = Relu(p) }
        merge graph.node[1]: op_type: "Added"
        clear opset_import[1]
        clear graph.name
    """)
    graph, function = model.graph, model.functions[0]
    assert [one_line(node) for node in graph.node] == [
        'input: "x" input: "" output: "y" output: "" name: "call" op_type: "F" domain: "local" overload: "fast"',
        'op_type: "Added"',
    ]
    names = graph.initializer[0].name, graph.value_info[0].name, graph.sparse_initializer[0].values.name
    assert names == (b"x", b"t", b"s")
    assert (len(model.opset_import), len(function.opset_import), graph.HasField("name")) == (1, 2, False)
    assert (list(function.attribute), function.attribute_proto[0].f) == ([b"bias"], 1.0)


def test_side_files(write_model):
    folder = write_model("""
        file a/w.bin: tensor int16[2]{1,-1}
        file b: link a/w.bin
        file c.json: text
          {"k": "#"}
        file model.onnx: hex 00 ff
    """).parent
    contents = [(folder / name).read_bytes() for name in ("b", "c.json", "model.onnx")]
    assert contents == [b"\1\0\xff\xff", b'{"k": "#"}\n', b"\0\xff"]


def test_operands_of_an_operator_case():
    graph = only_case("Op(float[n] x, _, int64[1]{3},\n  float[...], Neg(x)) -> *, _, float[2]").model.graph
    assert [node.op_type for node in graph.node] == [b"HarnessSource", b"Neg", b"Op"]
    assert list(graph.node[2].input) == [b"x", b"", b"a", b"b", b"c"]
    assert list(graph.node[2].output) == [b"out", b"", b"out_c"]


@pytest.mark.parametrize(
    "text", ["Op(float[2]", "Op() -> float", "Op() ! bad extra", "opset x", "=== t\nclear nothing"]
)
def test_a_miswritten_case_fails(text):
    assert read_cases(text)[0].problem


@pytest.mark.parametrize(
    ("expectation", "found", "holds"),
    [
        ("", [], True),
        ("", ["warning odd"], False),
        ("", ["warning untidy"], True),
        ("passes untidy", ["warning untidy"], False),
        ("passes misspelt", [], False),
        ("! bad", [], False),
        ("! bad", ["warning bad"], False),
        ("! warning bad", ["warning bad"], True),
        ("! bad", ["error bad", "error bad"], False),
        ("! bad @graph", ["error bad"], False),
        ('! bad "3"', ["error bad 32"], False),
        ('! bad ! bad "3"', ["error bad 3", "error bad 4"], True),
        ("-> seq(float[(h+1)//2,?,3])", [], True),
        ("-> seq(float[*,*,3])", [], True),
        ("-> seq(float[*,3])", [], False),
        ("-> seq(float[?,?,3])", [], False),
        ("-> ?", [], False),
    ],
)
def test_comparison(expectation, found, holds):
    value = {"graph": "graph", "name": "out", "type": "seq(tensor(float))", "shape": ["(h + 1)//2", None, 3]}
    diagnostics = [{"severity": text.split()[0], "rule": text.split()[1], "message": text} for text in found]
    outcome = batch.Outcome({"diagnostics": diagnostics, "values": [value]})
    assert (compare.differences(only_case(f"Op() {expectation}"), outcome, RULES) == []) == holds
