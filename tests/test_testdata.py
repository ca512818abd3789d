"""The example models of the README."""

import pytest

from harness import ROOT, parse_model

TESTDATA = ROOT / "testdata"


@pytest.mark.parametrize("text", sorted(TESTDATA.glob("*.txt")), ids=lambda path: path.stem)
def test_model_is_current(text):
    model = text.with_suffix(".onnx")
    assert model.read_bytes() == parse_model(text.read_text()).SerializeToString(), f"tools/text-model {text} {model}"


def test_healthy_model_is_clean(onnxcheck):
    result = onnxcheck("--format=json", TESTDATA / "healthy.onnx")
    assert (result.returncode, result.diagnostics) == (0, [])


def test_broken_model_has_each_fault_reported_once(onnxcheck):
    result = onnxcheck("--format=json", TESTDATA / "broken.onnx")
    assert result.returncode == 1
    nodes = [found["location"]["node"] for found in result.diagnostics if found["severity"] == "error"]
    assert nodes == ["/stem/conv", "/pool", "/softmax"]
