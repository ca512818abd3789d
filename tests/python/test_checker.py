"""The stand-in for onnx.checker."""

import pickle
import sys
from types import SimpleNamespace

import pytest
from python_package import checker

from harness import onnx, parse_model

IO = "g (float[2] x) => (float[2] y)"
LOCAL = '<opset_import: ["": 22, "local": 1]>'
MISSHAPEN = "g (float[2] x, float[3] z) => (float[2] y, float[2] u) { y = Add(x, z) u = MatMul(x, z) }"


def errors(function, *arguments, **keywords):
    try:
        assert function(*arguments, **keywords) is None
    except checker.ValidationError as error:
        return [diagnostic.rule for diagnostic in error.diagnostics if diagnostic.severity == "error"]
    return []


def test_the_full_check_infers_and_has_every_finding(write_model):
    path = write_model(MISSHAPEN)
    for model in (path, str(path), path.read_bytes(), parse_model(MISSHAPEN)):
        assert errors(checker.check_model, model) == []
        assert errors(checker.check_model, model, True) == ["shape-mismatch"] * 2


def test_the_other_arguments():
    custom = parse_model(f"{LOCAL} {IO} {{ y = local.Foo(x) }}")
    assert errors(checker.check_model, custom) == []
    assert errors(checker.check_model, custom, check_custom_domain=True) == ["unchecked-operator"]
    old = parse_model(
        f'{LOCAL} {IO} {{ y = local.F(x) }} <domain: "local", opset_import: ["": 6]> F (a) => (b) {{ b = Relu(a) }}'
    )
    assert errors(checker.check_model, old) == ["function-opset-mismatch"]
    assert errors(checker.check_model, old, skip_opset_compatibility_check=True) == []


def test_it_reads_no_configuration(write_model, tmp_path):
    (tmp_path / ".onnxcheck.json").write_text('{"version": 1, "ignore": ["shape-mismatch"]}')
    assert errors(checker.check_model, write_model(MISSHAPEN), full_check=True)


def test_a_missing_file(tmp_path):
    with pytest.raises(checker.ValidationError, match="cannot read"):
        checker.check_model(tmp_path / "absent.onnx")


def test_onnxs_exceptions_catch_it(monkeypatch):
    validation, inference = type("ValidationError", (Exception,), {}), type("InferenceError", (Exception,), {})
    modules = {
        "checker": SimpleNamespace(ValidationError=validation),
        "shape_inference": SimpleNamespace(InferenceError=inference),
    }
    monkeypatch.setitem(sys.modules, "onnx", SimpleNamespace(**modules))
    with pytest.raises(checker.ValidationError) as caught:
        checker.check_model(parse_model(MISSHAPEN), full_check=True)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, validation) and isinstance(error, inference)
        assert str(error) == str(error.report) and len(error.diagnostics) == 2


def node(text):
    return parse_model(f"{IO} {{ {text} }}").graph.node[0]


def function(body):
    return parse_model(
        f'{LOCAL} {IO} {{}} <domain: "local", opset_import: ["": 6]> F (a) => (b) {{ {body} }}'
    ).functions[0]


def tensor(count):
    return onnx.TensorProto(data_type=1, dims=[2], float_data=[1] * count)


def sparse(index):
    indices = onnx.TensorProto(data_type=7, dims=[2], int64_data=[0, index])
    return onnx.SparseTensorProto(dims=[4], values=tensor(2), indices=indices)


def attribute(**values):
    return onnx.AttributeProto(name=b"a", type=onnx.AttributeProto.INT, **values)


PARTS = {
    "graph": (parse_model(f"{IO} {{ y = Neg(x) }}").graph, parse_model(f"{IO} {{ y = Neg(z) }}").graph),
    "function": (function("b = Neg(a)"), function("b = Neg(c)")),
    "node": (node("y = Add(p, p)"), node("y = Add(p)")),
    "tensor": (tensor(2), tensor(1)),
    "sparse_tensor": (sparse(3), sparse(4)),
    "attribute": (attribute(i=1), attribute(f=1)),
    "value_info": (parse_model(f"{IO} {{}}").graph.input[0], onnx.ValueInfoProto(name=b"x")),
}


@pytest.mark.parametrize("kind", PARTS)
def test_a_part(kind):
    assert [len(errors(getattr(checker, f"check_{kind}"), part)) for part in PARTS[kind]] == [0, 1]


def test_a_context_gives_the_versions():
    context = checker.C.CheckerContext()
    context.ir_version, context.opset_imports = 8, {"": 17}
    assert errors(checker.check_node, node("y = Gelu(x)")) == []
    assert len(errors(checker.check_node, node("y = Gelu(x)"), context)) == 1


def test_a_part_of_another_kind():
    with pytest.raises(TypeError, match="expected a GraphProto, not TensorProto"):
        checker.check_graph(tensor(2))


def test_a_folder_is_no_model(write_model, tmp_path):
    write_model(f"{IO} {{ y = Neg(x) }}")
    with pytest.raises(checker.ValidationError, match="is a folder"):
        checker.check_model(tmp_path)
