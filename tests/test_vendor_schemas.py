"""The schemas that the generators share are those that the program has."""

import runpy

import pytest

from harness import ROOT


@pytest.fixture(scope="module")
def schemas():
    return runpy.run_path(str(ROOT / "tools/generate/schema_vendor.py"))["vendor_schemas"]()


def test_the_program_has_each_vendor_operator(schemas, onnxcheck):
    listed = onnxcheck("schema", "--format=json").json["operators"]
    ours = {each["name"] for each in listed if each["domain"] == "com.microsoft"}
    assert ours == {each["name"] for each in schemas if each["domain"] == "com.microsoft"}


def test_each_operand_has_a_known_type(schemas):
    for schema in schemas:
        for operand in schema["inputs"] + schema["outputs"]:
            assert operand["type"] in schema["types"] or operand["type"].startswith("tensor("), schema["name"]


def test_additions_extend_the_snapshot(schemas):
    (schema,) = [each for each in schemas if each["name"] == "NGramHashMapping"]
    assert schema["inputs"][0] == {"name": "input_ids", "type": "M", "option": "single"}
    assert schema["inputs"][6] == {"name": "segment_ids", "type": "tensor(int32)", "option": "optional"}
    assert (schema["attributes"]["pad_id"], schema["attributes"]["reset_on_eos"]) == (["INT", True], ["INT", False])
