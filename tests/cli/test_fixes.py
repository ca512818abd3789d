"""What each fix writes. The model that comes out is compared byte for byte."""

import pytest
from fix_models import EDITS, IO, NEVER, PLAIN, SAFE, UNSAFE, V18, imports
from wire_bytes import FLOAT, RELU, UNKNOWN, declaration, field, graph, group, integer, model, node, shape, tensor_type

from harness import onnx, parse_model


@pytest.fixture
def fix(write_model, onnxcheck, tmp_path):
    """Returns the report and the saved bytes, which a second run must leave alone."""

    def run(before, *options):
        result = onnxcheck("fix", "--format=json", "--save=out.onnx", write_model(before), *options)
        saved = (tmp_path / "out.onnx").read_bytes()
        again = onnxcheck("fix", "--format=json", "out.onnx", *(word for word in options if "dim" not in word))
        assert again.json["files"][0]["fixes"] == []
        return result, saved

    return run


def assert_holds(saved, text):
    assert onnx.ModelProto.FromString(saved) == parse_model(text)
    assert saved == parse_model(text).SerializeToString()


def marks(result):
    return {each["fix"]["safe"] for each in result.diagnostics if "fix" in each}


@pytest.mark.parametrize("title", SAFE)
def test_a_safe_fix(title, fix, write_model, onnxcheck):
    before, after = SAFE[title]
    result, saved = fix(before)
    assert_holds(saved, after or before)
    assert marks(result) == set()
    if "stays" not in title:
        assert (True in marks(onnxcheck("--format=json", "--notes", write_model(before)))) == bool(after)


@pytest.mark.parametrize("title", UNSAFE)
def test_an_unsafe_fix(title, fix, write_model, onnxcheck):
    before, after = UNSAFE[title]
    assert marks(onnxcheck("--format=json", "--notes", write_model(before))) == {False}
    assert_holds(fix(before)[1], before)
    result, saved = fix(before, "--unsafe")
    assert_holds(saved, after)
    assert (result.returncode, result.rules) == (0, [])


@pytest.mark.parametrize("title", NEVER)
def test_what_has_no_fix(title, fix):
    result, saved = fix(NEVER[title], "--unsafe")
    assert_holds(saved, NEVER[title])
    assert result.rules
    assert result.json["files"][0]["withheld"] == []


@pytest.mark.parametrize("title", EDITS)
def test_an_edit_that_is_asked_for(title, fix):
    option, before, after = EDITS[title]
    result, saved = fix(before, option)
    assert_holds(saved, after or before.replace("[n,", "[8,"))
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            f"{V18} g (float[2] x) => (float[2] y) {{ y = local.F:fast(x) }}"
            ' <domain: "local", overload: "fast"> F (a) => (b) { b = Relu(a) }',
            "a function overload, at functions[0], needs IR version 10",
        ),
        (f'<ir_version: 10, opset_import: ["": 21]> {PLAIN}', "converted from opset 21"),
        (
            '<ir_version: 10, opset_import: ["": 21]> g (float[2] x) => (float[2] y)'
            " { h = Cast<to=INT4>(x) y = Cast<to=FLOAT>(h) }",
            "int4, at graph.node[0].output[0], needs IR version 10",
        ),
    ],
)
def test_what_needs_the_later_ir_version_is_named(text, words, fix):
    result, saved = fix(text, "--target=onnxruntime-1.17")
    [finding] = [each for each in result.diagnostics if each["rule"] == "target-ir-version"]
    assert (result.returncode, onnx.ModelProto.FromString(saved).ir_version) == (1, 10)
    assert words in finding["help"]
    assert "fix" not in finding


def test_a_fix_that_brings_a_new_finding_is_withheld_and_the_others_are_not(fix):
    body = "g (float[4] x, float[4] w = {1...}) => (float[4] y, float[4] z) { z = Neg(w) %s }"
    result, saved = fix(body % "y = Relu(h) h = Neg(x)", "--unsafe")
    assert_holds(saved, body % "h = Neg(x) y = Relu(h)")
    [withheld] = result.json["files"][0]["withheld"]
    assert (withheld["rule"], "constant-output" in withheld["reason"]) == ("weights-as-inputs", True)
    assert (result.rules, marks(result)) == (["weights-as-inputs"], set())


def test_a_rule_that_was_withheld_is_tried_again_on_what_the_others_left(fix):
    """While the Loop's body lists an initializer as an input, the fix would make an unused input of 'u'."""
    body = "b (int64 i, bool go, float[4] w) => (bool go, float[4] t) <float[4] w = {1...}> { t = Neg(w) }"
    text = f'<ir_version: %d, opset_import: ["": 8]> {IO} <float[4] c = {{1...}}%s> {{ y = Add(x, c) %s }}'
    result, saved = fix(text % (3, ", float[4] u = {2...}", f'z = Loop<body = {body}>("", "", x)'))
    assert_holds(saved, text % (4, "", ""))
    assert result.json["files"][0]["withheld"] == []


def test_a_rule_that_is_turned_off_is_not_fixed_and_still_guards(fix):
    text = f"{IO} {{ y = Relu(h) h = Neg(x) z = Abs(x) }}"
    assert_holds(fix(text, "--ignore=unused-node")[1], f"{IO} {{ h = Neg(x) y = Relu(h) z = Abs(x) }}")
    twice = imports('"": 18, "": 11', f"{IO} {{ y = HardSwish(x) }}")
    assert_holds(fix(twice, "--unsafe", "--ignore=all", "--warn=duplicate-opset-import")[1], twice)


STRANGE = integer(UNKNOWN, 7) + group(UNKNOWN, field(1, "inside")) + field(UNKNOWN, "bytes")
NEG, LAST = node("Neg", ["x"], "h", STRANGE), node("Relu", ["h"], "y")
ENCODINGS = {
    "unknown fields": (model(STRANGE, graph(LAST, STRANGE, NEG)), model(STRANGE, graph(NEG, STRANGE, LAST))),
    "a graph in two parts": (model(field(7, LAST), graph(NEG)), model(graph(NEG, LAST))),
    "padding": (model(graph(LAST, NEG)) + bytes(9), model(graph(NEG, LAST)) + bytes(9)),
    "a known number of another wire type": (
        model(graph(LAST, integer(1, 5), NEG)),
        model(graph(NEG, integer(1, 5), LAST)),
    ),
}


def with_input_type(*types):
    return model(graph(RELU, x=declaration("x", *types)))


def dims(*contents):
    return tensor_type(integer(1, FLOAT), field(2, *(field(1, content) for content in contents)))


ENCODINGS |= {
    "a denotation": (
        with_input_type(dims(integer(1, -1) + field(3, "DATA_BATCH") + STRANGE)),
        with_input_type(dims(field(3, "DATA_BATCH") + STRANGE)),
    ),
    "a symbol that a number has cleared": (
        with_input_type(dims(field(2, "n") + integer(1, -1))),
        with_input_type(dims(b"")),
    ),
    "a type that another kind has cleared": (
        with_input_type(tensor_type(shape(9)) + field(4), dims(integer(1, -1))),
        with_input_type(dims(b"")),
    ),
}


@pytest.mark.parametrize("title", ENCODINGS)
def test_an_unusual_encoding(title, fix):
    before, after = ENCODINGS[title]
    assert fix(before)[1] == after


def test_a_fix_that_was_withheld_is_tried_again_at_the_given_sizes(fix):
    pool = "{ y = MaxPool<kernel_shape=[2]>(x) }"
    result, saved = fix(f"g (float[6,1,n] x) => (float[1,1,{2**63 - 128}] y) {pool}", "--unsafe", "--dim=n=3")
    assert_holds(saved, f"g (float[6,1,3] x) => (float[6,1,2] y) {pool}")
    assert result.returncode == 0
