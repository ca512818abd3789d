"""The search for near names has a budget, and faults are still reported once it is spent."""


def test_faults_after_the_budget_get_no_suggestion(write_model, onnxcheck):
    imports = ", ".join(f'"vendor{i}": 1' for i in range(1100))
    strays = " ".join(f"t{i} = elsewhere{i}.Op(x)" for i in range(1000))
    header = f'<opset_import: ["": 22, {imports}]>'
    path = write_model(f"{header} g (float[2] x) => (float[2] y) {{ {strays} y = Softmax<axsi=0>(x) }}")
    result = onnxcheck("--format=json", path)
    assert result.rules.count("missing-opset-import") == 1000
    (misspelt,) = (found for found in result.diagnostics if found["rule"] == "unknown-attribute")
    assert "did you mean" not in misspelt["help"]
