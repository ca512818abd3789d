"""The text of shapes, info, schema, rules and explain."""

import json

from cli_models import BROKEN, CLEAN


def words_by_line(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_shapes(write_model, onnxcheck):
    write_model(CLEAN)
    assert onnxcheck("shapes", "-q", "model.onnx").stdout == "model.onnx: graph\n  x  float[n,3]\n  y  float[n,3]\n\n"


def test_shapes_tells_numbers_from_symbols_and_unknowns(write_model, onnxcheck):
    path = write_model('g (float[2,n,?,"a b"] x, float[4] s) => (int64[1,?] y) { y = NonZero(s) }')
    values = onnxcheck("shapes", "--format=json", path).json["files"][0]["values"]
    assert [value["shape"] for value in values] == [[2, "n", "x_dim2", "a b"], [4], [1, None]]


def test_info(write_model, onnxcheck):
    write_model("""<producer_name: "maker", producer_version: "2.1">
g (float[n,600] x) => (float[n,500] y) <float[600,500] w = ["location": "w.bin"]> { t = MatMul(x, w) y = Relu(t) }
file w.bin: zeros 1200000
""")
    assert words_by_line(onnxcheck("info", "model.onnx")) == [
        "model.onnx",
        "Producer maker 2.1",
        "IR version 13",
        "Opsets ai.onnx 22",
        "Inputs x float[n,600]",
        "Outputs y float[n,500]",
        "Nodes 2",
        "Operators MatMul 1",
        "Relu 1",
        "Parameters 300,000",
        "Weights float 1.1 MiB",
        "External w.bin 1.1 MiB in 1 tensor",
        "MACs 300k at n=1",
        "300000*n",
        "Costliest MatMul 100%",
        "Peak memory 4.3 KiB at n=1",
        "4400*n",
    ]


def test_info_shows_functions_domains_and_unknown_ranks(write_model, onnxcheck):
    path = write_model("""<opset_import: ["": 22, "local": 1]>
g (float[...] x) => (float[] y) { y = local.Flip(x) }
<domain: "local"> Flip (a) => (b) { b = Neg(a) }
""")
    lines = words_by_line(onnxcheck("info", path))
    assert {"Inputs x float", "Outputs y float[]", "Functions 1"} <= set(lines)
    assert any(line.endswith("Flip 1 local") for line in lines)


def test_info_says_what_is_wrong_only_with_a_file_that_is_no_model(write_model, onnxcheck):
    write_model(BROKEN, "a.onnx")
    write_model(b"", "b.onnx")
    model, empty = onnxcheck("info", "--format=json", "a.onnx", "b.onnx").json["files"]
    assert (model["path"], model["nodes"], "diagnostics" in model) == ("a.onnx", 2, False)
    assert [diagnostic["rule"] for diagnostic in empty["diagnostics"]] == ["empty-file"]
    assert "error[empty-file]" in onnxcheck("info", ".").stdout


def test_schema(onnxcheck):
    lines = words_by_line(onnxcheck("schema", "Gemm", "--opset=12", "--domain="))
    assert lines[0] == "Gemm (ai.onnx, since opset 11)"
    assert {"C T optional", "alpha float default 1.0"} <= set(lines)


def test_a_name_alone_means_one_domain(onnxcheck):
    def domains(*arguments):
        return {schema["domain"] for schema in onnxcheck("schema", "--format=json", *arguments).json["operators"]}

    assert domains("Resize") == domains("Gelu") == {""}
    assert domains("Gelu", "--domain=com.microsoft") == domains("QLinearAveragePool") == {"com.microsoft"}
    assert "has it from opset 20" in onnxcheck("schema", "Gelu", "--opset=18").stderr


def test_schema_marks_what_only_a_runtime_has(onnxcheck):
    assert "only ONNX Runtime" in onnxcheck("schema", "LayerNormalization", "--opset=13").stdout
    assert "only ONNX Runtime" not in onnxcheck("schema", "LayerNormalization", "--opset=17").stdout


def test_schema_shows_custom_operators(onnxcheck, tmp_path):
    operator = {"domain": "com.example", "name": "Scale", "since": 1, "inputs": [], "outputs": []}
    operator["attributes"] = [{"name": "factor", "type": "float", "required": True, "description": "\x1b[2J"}]
    (tmp_path / "s.json").write_text(json.dumps({"version": 1, "operators": [operator]}))
    lines = words_by_line(onnxcheck("schema", "--schemas=s.json", "--domain=com.example"))
    assert lines == ["Scale (com.example, since opset 1)", "Attributes", "factor float required", r"\x1b[2J"]


def test_rules_and_explain_show_all_that_the_json_has(onnxcheck):
    listed = words_by_line(onnxcheck("rules"))
    explained = " ".join(onnxcheck("explain", "all").stdout.split())
    for rule in onnxcheck("rules", "--format=json").json["rules"]:
        assert f"{rule['name']} {rule['severity']} {rule['what']}" in listed
        assert all(" ".join(text.split()) in explained for text in rule.values())
