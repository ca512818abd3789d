"""Every standard operator has a case that passes and one that fails."""

import pytest

from harness import ROOT, cases

STANDARD_DOMAINS = ("", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training")


@pytest.fixture(scope="module")
def tested():
    """The operators that end a case's graph, by whether the case expects a diagnostic."""
    found = {True: set(), False: set()}
    for path in (ROOT / "tests" / "ops").rglob("*.cases"):
        for case in cases.read_cases(path.read_text(encoding="utf-8")):
            if case.model is not None and case.model.graph.node:
                node = case.model.graph.node[-1]
                found[bool(case.diagnostics)].add((node.domain.decode(), node.op_type.decode()))
    return found


@pytest.mark.parametrize("fails", [True, False], ids=["fails", "passes"])
def test_every_operator_has_a_case_that(fails, tested, onnxcheck):
    schemas = onnxcheck("schema", "--format=json").json["operators"]
    standard = {
        (each["domain"], each["name"])
        for each in schemas
        if each["domain"] in STANDARD_DOMAINS and each.get("origin") != "runtime-only"
    }
    assert len(standard) >= 226
    assert sorted(standard - tested[fails]) == []
