"""`onnxcheck info`."""

import pytest

from harness import parse_model

MODEL = """
<ir_version: 10, opset_import: ["": 21, "local": 1], producer_name: "maker", producer_version: "1.2">
g (float[n,4,?] x, seq(int64[...]) ids, bool[] c) => (float[n,4,?] y)
  <float[4,1] a = ["location": "w.bin", "length": "16"], float[4,1] b = ["location": "w.bin", "offset": "16"],
   int4[3] q = {raw: 1, 2, 3}, string[2] words = {"ab", "cde"}, s = sparse(float[2]{1,2}, int64[2]{0,3}, [100])>
{
  t = Add(x, a)
  u = local.Twice(t)
  y = If<then_branch = yes () => (p) { p = Add(u, b) },
         else_branch = no () => (r) { k = Constant<value=float[]{1}>()  r = Add(u, k) }>(c)
}
<domain: "local"> Twice (i) => (o) { o = Add(i, i) }
file w.bin: zeros 32
"""


@pytest.fixture
def info(write_model, onnxcheck):
    def run(model):
        (entry,) = onnxcheck("info", "--format=json", write_model(model)).json["files"]
        return entry.get("info", entry)

    return run


def test_the_header_and_the_interface(info):
    found = info(MODEL)
    assert found["producer"] == {"name": "maker", "version": "1.2"}
    assert found["ir_version"] == 10
    assert found["opsets"] == [{"domain": "", "version": 21}, {"domain": "local", "version": 1}]
    assert found["inputs"] == [
        {"name": "x", "type": "tensor(float)", "shape": ["n", 4, None]},
        {"name": "ids", "type": "seq(tensor(int64))", "shape": None},
        {"name": "c", "type": "tensor(bool)", "shape": []},
    ]
    assert [output["name"] for output in found["outputs"]] == ["y"]


def test_nodes_are_counted_in_subgraphs_and_functions(info):
    found = info(MODEL)
    assert (found["nodes"], found["functions"]) == (7, 1)
    assert [tuple(operator.values()) for operator in found["operators"]] == [
        ("", "Add", 4),
        ("", "Constant", 1),
        ("", "If", 1),
        ("local", "Twice", 1),
    ]


def test_every_stored_tensor_is_counted(info):
    found = info(MODEL)
    assert found["parameters"] == 4 + 4 + 3 + 2 + 2 + 1
    assert found["bytes_by_type"] == {"float": 44, "int64": 16, "string": 5, "int4": 2}
    assert found["external_files"] == [{"location": "w.bin", "tensors": 2, "bytes": 32}]


def test_a_tensor_without_strings_has_no_bytes(info):
    found = info('g (float[1] x) => (float[1] x) <string[0] none = {}, string[1] one = {"abc"}> {}')
    assert (found["parameters"], found["bytes_by_type"]) == (1, {"string": 3})


def test_the_weights_that_ir_3_lists_are_no_inputs(info):
    found = info(
        '<ir_version: 3, opset_import: ["": 8]> g (float[1] x, float[1] w = {1}) => (float[1] y) { y = Mul(x, w) }'
    )
    assert [port["name"] for port in found["inputs"]] == ["x"]


def test_names_of_any_bytes(info):
    found = info(r'g (float[1] "\xff\x00", float[1] "é\n") => (float[1] y) { y = Add("\xff\x00", "é\n") }')
    assert [port["name"] for port in found["inputs"]] == [r"\xff\x00", "é\n"]


def test_sizes_that_overflow_are_capped(info):
    model = parse_model("g (float[1] x) => (float[1] y) { y = Relu(x) }")
    for name in (b"a", b"b"):
        model.graph.initializer.add(name=name, data_type=1, dims=[2**62])
    found = info(model)
    assert (found["parameters"], found["bytes_by_type"]) == (2**63 - 1, {"float": 2**63 - 1})


def test_json_has_no_character_that_a_terminal_acts_on(write_model, onnxcheck):
    name = r'"a\x7f\xc2\x9b\xe2\x80\xae"'
    result = onnxcheck("info", "--format=json", write_model(f"g (float[1] {name}) => (float[1] {name}) {{}}"))
    assert result.stdout_bytes.isascii() and b"\x7f" not in result.stdout_bytes
    assert result.json["files"][0]["inputs"][0]["name"] == "a\x7f\x9b\u202e"
