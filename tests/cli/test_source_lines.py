"""The line of the exported program that a finding comes from."""

import json
from xml.etree import ElementTree

import pytest

from harness import parse_model

FAULTY = "g (float[2] a, float[3] skip) => (float[2] y) { [add] y = Add(a, skip) }"
BRANCHED = """g (float[2] a, bool[] c) => (float[2] y) {
  y = If<then_branch = yes () => (p) { p = Relu(missing) }, else_branch = no () => (q) { q = Relu(a) }>(c)
}"""
CALLING = """<opset_import: ["": 18, "local": 1]>
g (float[2] a, float[3] skip) => (float[2] y) { y = local.Join(a, skip) }
<domain: "local"> Join (p, q) => (r) { r = Add(p, q) }"""
PACKAGES = "/env/lib/python3.12/site-packages"
BERT = "transformers/models/bert/modeling_bert.py"
OWN = {"file": "/work/net.py", "line": 42, "code": "return a + skip"}

EXPORTED = f"""File "/work/net.py", line 60, in forward
    return self.block(x)
  File "/work/net.py", line 42, in forward
    return a + skip
           ~~^~~~~~
  File "{PACKAGES}/torch/nn/modules/conv.py", line 553, in forward
    return self._conv_forward(input, self.weight, self.bias)"""
TORCH_FRAMES = f"""{PACKAGES}/torch/nn/modules/conv.py(560): _conv_forward
{PACKAGES}/torch/nn/modules/module.py(1768): _slow_forward
"""
EXPORTING_FRAMES = f"""{PACKAGES}/torch/jit/_trace.py(1439): _get_trace_graph
{PACKAGES}/torch/onnx/__init__.py(334): export
/work/export.py(11): <module>
"""
SCRIPTED = """  File "/work/net.py", line 42
    def forward(self, x, skip):
        a = self.up(x)
        return a + skip
               ~~~~~~~~ <--- HERE
"""


def frame(file="/work/net.py", line=42, code="return a + skip"):
    return f'  File "{file}", line {line}, in forward\n    {code}\n'


def stamp(node, trace):
    node.metadata_props.add(key=b"namespace", value=b"net/add")
    node.metadata_props.add(key=b"pkg.torch.onnx.stack_trace", value=trace.encode(errors="surrogateescape"))


def traced(trace, text=FAULTY):
    model = parse_model(text)
    stamp(model.graph.node[0], trace)
    return model


@pytest.fixture
def source_of(write_model, onnxcheck):
    def run(model, *arguments):
        (diagnostic,) = onnxcheck("--format=json", *arguments, write_model(model)).diagnostics
        return diagnostic.get("source")

    return run


@pytest.fixture
def documented(source_of):
    def run(doc_string):
        model = parse_model(FAULTY)
        model.graph.node[0].doc_string = doc_string.encode()
        return source_of(model)

    return run


@pytest.fixture
def annotated(write_model, onnxcheck, tmp_path):
    """Where GitHub shows the finding, if the trace names `file` and the working folder holds `files`."""

    def run(file, *files):
        for name in files:
            write_model(b"", name)
        write_model(traced(frame(file)))
        (tmp_path / ".git").mkdir(exist_ok=True)
        command = onnxcheck("--format=github", "model.onnx").stdout
        return command.removeprefix("::error file=").split(",title=")[0]

    return run


# Which frame


def test_the_innermost_frame_outside_torch(source_of):
    assert source_of(traced(EXPORTED)) == OWN
    assert source_of(traced(EXPORTED.replace("\n", "\r\n"))) == OWN


def test_the_tracer_lists_the_innermost_first(documented):
    trace = TORCH_FRAMES + "/work (2)/net.py(42): forward\n/work/net.py(60): forward\n" + EXPORTING_FRAMES
    assert documented(trace) == {"file": "/work (2)/net.py", "line": 42}


def test_the_script_that_exports_is_not_the_model(documented):
    assert documented(TORCH_FRAMES + EXPORTING_FRAMES) is None
    in_library = f"{TORCH_FRAMES}{PACKAGES}/{BERT}(84): forward\n{PACKAGES}/{BERT}(653): forward\n{EXPORTING_FRAMES}"
    assert documented(in_library) == {"file": BERT, "line": 84, "recorded_file": f"{PACKAGES}/{BERT}"}


def test_a_scripted_module_underlines_its_line(documented):
    assert documented(SCRIPTED) == OWN
    assert documented(SCRIPTED.replace(" <--- HERE", "\n        more\n        ~~~~ <--- HERE")) == OWN


def test_a_library_is_the_model_if_nothing_else_is(source_of):
    source = source_of(traced(frame(f"{PACKAGES}/{BERT}", 653) + frame(f"{PACKAGES}/{BERT}", 84)))
    assert (source["file"], source["line"], "inner" in source) == (BERT, 84, False)


def test_the_users_line_comes_before_the_librarys(source_of):
    source = source_of(traced(frame() + frame(f"{PACKAGES}/{BERT}", 84, "x = y")))
    assert source == OWN | {"inner": {"file": BERT, "line": 84, "code": "x = y", "recorded_file": f"{PACKAGES}/{BERT}"}}
    assert source_of(traced(frame(f"{PACKAGES}/{BERT}") + frame())) == OWN


@pytest.mark.parametrize(
    "file",
    [
        "torch/fx/passes/runtime_assert.py",
        "/src/pytorch/torch/_ops.py",
        "/usr/lib/python3/dist-packages/torch/functional.py",
        r"C:\env\Lib\site-packages\torch\nn\functional.py",
        f"{PACKAGES}/transformers/utils/generic.py",
        "/usr/lib/python3.12/contextlib.py",
        r"C:\Python311\Lib\contextlib.py",
        "<eval_with_key>.295",
        "code/__torch__/net.py",
    ],
)
def test_plumbing_is_passed_over(source_of, file):
    assert source_of(traced(frame() + frame(file, 7))) == OWN
    assert source_of(traced(frame(file))) is None


@pytest.mark.parametrize("file", ["/home/torch/net.py", "/work/mytorch/nn/net.py", "<ipython-input-3-5f2c>"])
def test_what_only_looks_like_plumbing(source_of, file):
    assert source_of(traced(frame(file)))["file"] == file


def test_code_from_a_model_hub_is_a_library(source_of):
    source = source_of(traced(frame() + frame("/home/a/.cache/huggingface/modules/transformers_modules/x/utils.py", 7)))
    assert (source["line"], source["inner"]["line"]) == (OWN["line"], 7)


def test_a_frame_without_code_does_not_quote_the_next(source_of):
    trace = f'    File "/work/net.py", line 42, in forward\n    File "{PACKAGES}/torch/_ops.py", line 1, in call'
    assert source_of(traced(trace)) == {"file": "/work/net.py", "line": 42}


@pytest.mark.parametrize(
    "text",
    [
        "Adds the skip connection.",
        "Equation (3): softmax",
        "net.py(3): is where this is from",
        'File "net.py"',
        'File "", line 1, in f',
        'File "net.py", line 0, in f',
        'File "net.py", line 12 or so',
        'File "net.py", line 99999999999999999999, in f',
    ],
)
def test_other_text_is_no_trace(documented, text):
    assert documented(text) is None


# Which node


@pytest.mark.parametrize("node", ["y = Relu(missing)", "y = Relu<bogus=1>(a)"])
def test_an_operand_or_attribute_has_its_nodes_line(source_of, node):
    assert (
        source_of(traced(frame(), f"g (float[2] a) => (float[2] y) {{ {node} t = Relu(a) }}"), "--ignore=lint") == OWN
    )


def test_a_node_in_a_branch_has_its_own_line_or_else_the_ifs(source_of):
    model = traced(frame(line=7), BRANCHED)
    assert source_of(model)["line"] == 7
    stamp(model.graph.node[0].attribute[0].g.node[0], frame())
    assert source_of(model) == OWN


def test_a_node_in_a_function_has_its_own_line_or_else_the_calls(source_of):
    model = traced(frame(line=7), CALLING)
    assert source_of(model)["line"] == 7
    stamp(model.functions[0].node[0], frame())
    assert source_of(model) == OWN


def test_a_neighbours_trace_does_not_count(source_of):
    assert source_of(traced(frame(), "g (float[2] a) => (float[2] y) { t = Relu(a) y = Add(t, missing) }")) is None


def test_no_line_is_blamed_for_the_traces_themselves(source_of):
    model = traced(frame(), "g (float[2] a) => (float[2] y) { y = Relu(a) }")
    assert source_of(model, "--warn=leaky-metadata") is None


# Reports


def test_text_and_junit(write_model, onnxcheck):
    write_model(b"", "net.py")
    write_model(traced(frame() + frame(f"{PACKAGES}/{BERT}", 84, "x = y")))
    lines = ["source: net.py:42  return a + skip", f"inside: {BERT}:84  x = y"]
    assert "".join(f"   = {line}\n" for line in lines) in onnxcheck("model.onnx").stdout
    failure = ElementTree.fromstring(onnxcheck("--format=junit", "model.onnx").stdout).find(".//failure")
    assert "\n".join(lines) in failure.text


def test_json_names_the_local_file_and_the_recorded_one(write_model, source_of):
    write_model(b"", "net.py")
    assert source_of(traced(frame())) == OWN | {"file": "net.py", "recorded_file": "/work/net.py"}


def test_ci_reports_point_at_the_line_and_name_the_model(write_model, onnxcheck, tmp_path):
    (tmp_path / ".git").mkdir()
    write_model(b"", "vision/net.py")
    write_model(traced(frame()), "vision/model.onnx")

    def report(name):
        return onnxcheck(f"--format={name}", "model.onnx", cwd=tmp_path / "vision")

    assert report("github").stdout.startswith(
        "::error file=vision/net.py,line=42,title=onnxcheck (shape-mismatch)::model"
    )
    (issue,) = report("gitlab").json
    assert issue["location"] == {"path": "vision/net.py", "lines": {"begin": 42}}
    assert issue["description"].startswith("vision/model.onnx: ")
    (result,) = report("sarif").json["runs"][0]["results"]
    assert result["message"]["text"].startswith("vision/model.onnx: ")
    assert [result[key][0]["physicalLocation"] for key in ("locations", "relatedLocations")] == [
        {"artifactLocation": {"uri": "vision/net.py"}, "region": {"startLine": 42}},
        {"artifactLocation": {"uri": "vision/model.onnx"}, "region": {"startLine": 1}},
    ]


def test_a_trace_changes_no_fingerprint_or_baseline(write_model, onnxcheck):
    def fingerprints():
        (result,) = onnxcheck("--format=sarif", "model.onnx").json["runs"][0]["results"]
        return result["partialFingerprints"], onnxcheck("--format=gitlab", "model.onnx").json[0]["fingerprint"]

    write_model(b"", "net.py")
    write_model(FAULTY)
    before = fingerprints()
    onnxcheck("--write-baseline=baseline.json", "model.onnx")
    write_model(traced(frame()))
    assert fingerprints() == before
    assert onnxcheck("--baseline=baseline.json", "model.onnx").returncode == 0


# Which file


@pytest.mark.parametrize(
    ("file", "files", "expected"),
    [
        ("/work/models/net.py", ["net.py", "models/net.py"], "models/net.py,line=42"),
        (r"C:\work\models\net.py", ["models/net.py"], "models/net.py,line=42"),
        ("/work/export/../models/./net.py", ["models/net.py"], "models/net.py,line=42"),
        ("/work/a,b: c.py", ["a,b: c.py"], "a%2Cb%3A c.py,line=42"),
        (f"{PACKAGES}/ours/net.py", ["ours/net.py"], "ours/net.py,line=42"),
        (f"{PACKAGES}/theirs/net.py", ["net.py"], "model.onnx,line=1"),
        ("/work/.venv/site-packages/theirs/net.py", [".venv/site-packages/theirs/net.py"], "model.onnx,line=1"),
        ("/work/theirs/__init__.py", ["__init__.py"], "model.onnx,line=1"),
        ("/work/resnet.py", ["net.py"], "model.onnx,line=1"),
        ("/work/net.py", ["net.py/inside"], "model.onnx,line=1"),
        ("/..", [], "model.onnx,line=1"),
    ],
)
def test_the_longest_tail_that_is_a_file(annotated, file, files, expected):
    assert annotated(file, *files) == expected


@pytest.mark.parametrize(
    "file", ["../outside/net.py", "{folder}/outside/net.py", "/work/linked/net.py", "/work/link.py"]
)
def test_no_path_leads_out_of_the_working_folder(write_model, onnxcheck, tmp_path, file):
    outside = write_model(b"", "outside/net.py")
    inside = write_model(traced(frame(file.format(folder=tmp_path))), "inside/model.onnx").parent
    (inside / "linked").symlink_to(outside.parent)
    (inside / "link.py").symlink_to(outside)
    (issue,) = onnxcheck("--format=gitlab", "model.onnx", cwd=inside).json
    assert issue["location"]["path"].endswith("model.onnx")


# Traces are text from a model


@pytest.mark.parametrize("name", ["text", "json", "sarif", "github", "gitlab", "junit", "markdown"])
def test_a_trace_stays_text(write_model, onnxcheck, name):
    odd = "::error::x ##[error] ##vso[x] \x1b[2J\r::warning::\0 %0A <&]]> \udcff \u202e"
    report = onnxcheck(f"--format={name}", write_model(traced(frame(f"{odd}.py", 42, odd)))).stdout_bytes.decode()
    assert report.count("[2J") == 2
    assert not any(part in report for part in ["\x1b", "\r", "\0", "\u202e", "##[", "##vso[", "\n::error::"])
    if name == "github":
        assert report.count("%250A") == 2
    elif name == "junit":
        assert "<&]]>" in ElementTree.fromstring(report).find(".//failure").text
    elif name not in ("text", "markdown"):
        assert json.loads(report)


def test_limits(source_of):
    assert source_of(traced(frame(code="x" + "é" * 500)))["code"] == "x" + "é" * 99 + "..."
    assert source_of(traced(frame() + frame("/" + "x" * 1024))) == OWN
    assert source_of(traced(frame().ljust(256 << 10, "\n"))) == OWN
    assert source_of(traced(frame().ljust((256 << 10) + 1, "\n"))) is None
