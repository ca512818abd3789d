"""Constants that are too long to write as a case."""


def test_a_long_list_keeps_its_shape(write_model, onnxcheck):
    ones = ", ".join(["1"] * 5000)
    path = write_model(f"g () => (int64[4999] y) {{ y = Constant<value_ints=[{ones}]>() }}")
    (found,) = onnxcheck("--format=json", "--ignore=constant-output", path).diagnostics
    assert found["rule"] == "declared-shape-mismatch"
    assert "int64[5000]" in found["message"]
