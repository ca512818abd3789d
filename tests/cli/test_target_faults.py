"""The targets' verdicts on the other passes' findings. Each yes and no was seen in a real load."""

import itertools

import pytest

HEADER = '<ir_version: 8, opset_import: ["": 18, "local": 1]>\n'
GRAPH = "g (float[2] x, bool[] c) => (float[2] y) "
FUNCTION = '\n<domain: "local", opset_import: ["": 18]>\nF '
TRANSPOSED = """g (float[1,1,4,4] x, float[1,1,2,2] w) => (float[1,1,8,8] y) {
  y = ConvTranspose<output_shape=[1,1,8,8], strides=[2,2]>(x, w) }"""


def branch(nodes, condition="c"):
    otherwise = "else_branch = b () => (float[2] q) { q = Neg(x) }"
    return f"y = If<then_branch = a () => (float[2] p) {{ {nodes} }}, {otherwise}>({condition})"


def weight(content, nodes="y = Add(x, w)", rest=""):
    return GRAPH + f"<float[2] w = {content}, bool[] never = {{0}}> {{ {nodes} }}{rest}"


@pytest.fixture
def judged(write_model, onnxcheck):
    numbers = itertools.count()

    def judge(text, target="onnxruntime-1.26"):
        path = write_model(HEADER + text, name=f"{next(numbers)}/inner/model.onnx")
        return onnxcheck("targets", "--format=json", f"--target={target}", path).json["files"][0]["targets"][0]

    return judge


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (GRAPH + "{ y = Gelu(x) }", "refuses"),
        (GRAPH + "{ y = local.F(x) }" + FUNCTION + "(a) => (b) { b = Foo(a) }", "refuses"),
        (GRAPH + "{ y = Neg(x) }" + FUNCTION + "(a) => (b) { b = Foo(a) }", "unsure"),
        ("g (float[2] x, int64[2] i) => (float[2] y) { y = Scatter(x, i, x) }", "refuses"),
        ("g (float[2] x) => (int64[2] y) { y = Neg(x) }", "refuses"),
        ("g () => (int64[2] y) { y = Constant<value=float[2]{1,2}>() }", "unsure"),
        ("g (float[2] x) => (float[3] y) { y = Neg(x) }", "loads"),
        (GRAPH + "<float[3] h> { h = Abs(x) y = Neg(h) }", "unsure"),
        (GRAPH + "<?[2] nothing> { y = Neg(x) }", "unsure"),
        (GRAPH + "{ y = com.microsoft.Gelu(x) }", "loads"),
        (GRAPH + "{ y = ai.onnx.ml.Binarizer(x) }", "loads"),
        (GRAPH + "{ y = com.microsoft.Gelu(x, x) }", "refuses"),
        (GRAPH + "{ y = local.F(x) }" + FUNCTION + "(a) => (b) { b = com.microsoft.Gelu(a) }", "unsure"),
        (GRAPH + "{ " + branch("p = Neg(h)") + " h = Abs(x) }", "loads"),
        (GRAPH + "{ " + branch("p = Neg(x) h = Abs(x)").replace("(float[2] p)", "(float[2] p, h)") + " }", "refuses"),
        (GRAPH + "{ y = Neg(x) }\nclear graph.name", "loads"),
        (GRAPH + "{ y = Neg(x) }\nclear ir_version", "refuses"),
    ],
)
def test_verdict(judged, text, verdict):
    assert judged(text)["verdict"] == verdict


@pytest.mark.parametrize(
    ("content", "files"),
    [
        ("{1}", ""),
        ("{raw: 1,2,3}", ""),
        ('["location": "w.bin"]', ""),
        ('["location": "w.bin"]', "\nfile w.bin: zeros 4"),
        ('["location": "w.bin"]', "\nfile w.bin: folder"),
        ('["location": "w.bin", "length": "4"]', "\nfile w.bin: zeros 8"),
        ('["location": "../w.bin"]', ""),
    ],
)
def test_a_broken_tensor_is_refused_only_where_it_must_be_read(judged, content, files):
    for nodes in ("y = Add(x, w)", branch("p = Add(x, w)")):
        assert judged(weight(content, nodes, files))["verdict"] == "refuses"
    for nodes in (
        "y = Neg(x)",
        "y = CastLike(x, w)",
        "s = Shape(w) y = Reshape(x, s)",
        branch("p = Add(x, w)", "never"),
    ):
        assert judged(weight(content, nodes, files))["verdict"] != "refuses"
    ignoring = FUNCTION + "(a, b) => (r) { r = Neg(a) }"
    assert judged(weight(content, "y = local.F(x, w)", ignoring + files))["verdict"] != "refuses"


def test_a_path_that_may_lead_back_into_the_folder_is_not_refused(judged):
    assert judged(weight('["location": "../inner/w.bin"]'))["verdict"] == "unsure"


@pytest.mark.parametrize(
    ("text", "last_unsure", "first_refusing"),
    [
        (weight('["location": "../w.bin"]'), "1.22", "1.24"),
        (GRAPH + "{ y = Elu<alpha=1.0, alpha=2.0>(x) }", "1.17", "1.18"),
        (GRAPH + "{ " + branch("p = Neg(h) h = Abs(x)") + " }", "1.17", "1.18"),
    ],
)
def test_releases_differ(judged, text, last_unsure, first_refusing):
    assert judged(text, f"onnxruntime-{last_unsure}")["verdict"] == "unsure"
    assert judged(text, f"onnxruntime-{first_refusing}")["verdict"] == "refuses"


def test_a_whole_output_shape_loads_and_runs(judged):
    target = judged(TRANSPOSED)
    assert (target["verdict"], target["runs"]) == ("loads", "yes")


def test_trailing_bytes_are_an_error_under_a_target(write_model, onnxcheck):
    path = write_model(HEADER + GRAPH + "{ y = Neg(x) }")
    path.write_bytes(path.read_bytes() + bytes(8))
    assert onnxcheck(path).returncode == 0
    assert onnxcheck("--target=onnxruntime-1.26", path).returncode == 1


def test_a_runtime_that_refuses_declared_shapes(judged):
    profile = "onnxruntime-web-1.31"
    assert judged("g (float[2] x) => (float[3] y) { y = Neg(x) }", profile)["verdict"] == "refuses"
    assert judged("g (float[2] x) => (float[3] y) { y = com.microsoft.Gelu(x) }", profile)["verdict"] == "unsure"
    assert judged("g () => (float[3] y) { y = Constant<value=float[2]{1,2}>() }", profile)["verdict"] == "unsure"
