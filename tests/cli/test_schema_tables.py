"""What `onnxcheck schema` knows, and what it says when nothing matches."""

import pytest


@pytest.fixture
def schemas(onnxcheck):
    return lambda *arguments: onnxcheck("schema", "--format=json", *arguments).json["operators"]


def attribute(schema, name):
    return next(attribute for attribute in schema["attributes"] if attribute["name"] == name)


def test_every_standard_schema_has_a_link_and_described_attributes(schemas):
    standard = [schema for schema in schemas() if schema["origin"] == "standard"]
    assert len(standard) >= 639
    assert all(schema["name"] in schema["link"] for schema in standard)
    assert all(attribute["description"] for schema in standard for attribute in schema["attributes"])


def test_an_opset_picks_the_version_in_force(schemas):
    assert [schema["since"] for schema in schemas("Conv", "--domain=ai.onnx")][:3] == [1, 11, 22]
    [conv] = schemas("Conv", "--domain=ai.onnx", "--opset=18")
    assert conv["link"] == "https://onnx.ai/onnx/operators/onnx__Conv.html#conv-11"
    assert [operand.get("option") for operand in conv["inputs"]] == [None, None, "optional"]
    assert attribute(conv, "group")["default"] == 1


def test_a_name_that_onnx_lacks_is_looked_up_in_other_domains(schemas):
    assert {schema["domain"] for schema in schemas("FastGelu")} == {"com.microsoft"}
    assert schemas("ZipMap")[0]["link"].endswith("/onnx_aionnxml_ZipMap.html")
    assert schemas("MatMulNBits")[0]["link"].endswith("#com.microsoft.MatMulNBits")


def test_values_follow_the_version(schemas):
    old, new = (attribute(schemas("Pad", "--domain=ai.onnx", f"--opset={opset}")[0], "mode") for opset in (18, 19))
    assert (old["values"], old["tolerated"]) == (["constant", "reflect", "edge"], ["wrap"])
    assert new["values"] == ["constant", "reflect", "edge", "wrap"]
    assert "tolerated" not in new


def test_a_float_default_is_the_shortest_decimal(schemas):
    assert attribute(schemas("LeakyRelu")[0], "alpha")["default"] == 0.01


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Sofmax"], "unknown operator 'Sofmax'; did you mean 'Softmax'?"),
        (["relu"], "did you mean 'Relu'?"),
        (["Mish", "--opset=17"], "operator 'Mish' is not in opset 17; domain 'ai.onnx' has it from opset 18"),
        (["ZipMap", "--domain=ai.onnx"], "operator 'ZipMap' is in domain 'ai.onnx.ml', not 'ai.onnx'"),
        (["--domain=com.microsft"], "unknown domain 'com.microsft'; did you mean 'com.microsoft'?"),
        (["Relu", "--domain=org.example"], "a schema file can describe"),
        (["--domain=ai.onnx.training"], "domain 'ai.onnx.training' has no operators"),
        (["\x1b[2J"], "unknown operator '\\x1b[2J'"),
    ],
)
def test_no_match_says_why(onnxcheck, arguments, message):
    result = onnxcheck("schema", *arguments)
    assert result.returncode == 2
    assert message in result.stderr
