"""--interface over several models. tests/rules/interface.cases has the comparisons themselves."""

OLD = "g (float[n] x) => (float[n] y) { y = Relu(x) }"


def test_each_model_is_compared_with_the_older_one(write_model, onnxcheck):
    write_model(OLD, "old.onnx")
    write_model(OLD.replace("Relu", "Abs"), "new/kept.onnx")
    write_model(OLD.replace("x", "z"), "new/renamed.onnx")
    result = onnxcheck("--interface=old.onnx", "--format=json", "new")
    assert result.returncode == 1
    assert [[found["rule"] for found in file["diagnostics"]] for file in result.json["files"]] == [
        [],
        ["interface-renamed"],
    ]


def test_the_older_models_own_faults_are_not_reported(write_model, onnxcheck):
    old = write_model(OLD.replace("Relu(x)", "Relu(undefined)"), "old.onnx")
    result = onnxcheck(f"--interface={old}", "--format=json", write_model(OLD))
    assert (result.returncode, result.rules) == (0, [])
