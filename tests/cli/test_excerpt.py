"""The node and its operands, as the text report shows them."""

import re

import pytest


@pytest.fixture
def excerpt(write_model, onnxcheck):
    def run(model, *options):
        lines = onnxcheck("--ignore=lint", "--max-diagnostics=1", *options, write_model(model)).stdout.splitlines()
        return [line.split("|  ", 1)[1] for line in lines if line.lstrip().startswith("|")]

    return run


def test_each_operand_has_its_type_and_origin(excerpt):
    assert excerpt("""
        g (float[n,4] x) => (float[n,4] x) <int64[2] axes = {0,1}> {
          größe = Relu(x)
          y = Slice<bad=1>(größe, axes, axes, _, x)
        }""") == [
        'y = Slice(größe, axes, axes, "", x)  bad=1',
        "  größe  float[n,4]   from Relu, node[0]",
        "  axes   int64[2]     initializer",
        "  x      float[n,4]   graph input",
    ]


def test_small_integer_operands_show_their_elements(excerpt):
    lines = excerpt("g (float[2,3] x) => (float[2,3] x) <int64[2] to = {4,2}> { y = Reshape(x, to) }")
    assert lines[-1].endswith("initializer, holds [4,2]")


def test_attributes_of_each_kind(excerpt):
    attributes = r'f=0.5, s="a\nb", ints=[1,2], long=[1,2,3,4,5,6,7,8,9], words=["p"], t=float[1]{0}, g=b () => () {}'
    assert excerpt(f"g (float[1] x) => (float[1] x) {{ y = Relu<{attributes}>(x) }}")[0] == (
        r'y = Relu(x)  f=0.5 s="a\nb" ints=[1,2] long=[9 items] words=["p"] t=float[1] g=<graph>'
    )


def test_without_inference_the_declared_types_are_shown(excerpt):
    lines = excerpt("g (seq(float[n]) x) => (seq(float[n]) x) { y = Identity<bad=1>(x) }", "--no-infer")
    assert lines[1] == "  x  seq(float[n])   graph input"


def test_without_inference_an_initializer_has_its_own_type(excerpt):
    lines = excerpt("g () => (int64[2] y) <int64[2] w = {1,2}> { y = Identity<bad=1>(w) }", "--no-infer")
    assert lines[1] == "  w  int64[2]   initializer"


def test_a_function_has_no_types(excerpt):
    assert excerpt("""
        <opset_import: ["": 21, "local": 1]>
        g (float[1] x) => (float[1] y) { y = local.F<k=1.0>(x) }
        <domain: "local"> F <k> (a) => (b) { b = Relu<alpha: float = @k>(a) }
        """) == ["b = Relu(a)  alpha=@k", "  a  function input"]


def test_it_is_bounded_and_keeps_the_operand_at_fault(excerpt):
    long_name = "é" * 500 + "_end"
    lines = excerpt(f'g (float[1] x) => (float[1] x) {{ y = Sum({"x, " * 50}"{long_name}", x) }}')
    assert lines[0].startswith("y = Sum(x, x, x, x, x, x, x, ..., éé")
    assert lines[0].endswith("éé_end, ...)")
    assert lines[-1].endswith("not defined")
    assert len(lines) == 3
    assert all(len(line) < 120 and "\\x" not in line for line in lines)


@pytest.mark.parametrize("padding", ["", "a", "aa", "aaa"])
def test_a_long_name_is_cut_between_characters(excerpt, padding):
    name = padding + "😀" * 100 + padding
    line = excerpt(f'g (float[1] x) => (float[1] x) {{ y = Relu("{name}") }}')[0]
    assert re.fullmatch(rf"y = Relu\({padding}😀+\.\.\.😀+{padding}\)", line)
