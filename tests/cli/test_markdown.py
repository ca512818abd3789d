"""The Markdown report, through GitHub's own parser."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults
from markdown_models import HOSTILE, PICTURED, named

OWN_ELEMENTS = {"document", "paragraph", "heading", "list", "item", "strong", "text", "code", "code_block"}
OWN_ELEMENTS |= {"table", "table_header", "table_row", "table_cell", "html_inline", "html_block"}
OWN_HTML = {"<br>", "<details><summary>Picture</summary>", "</details>"}
# What the sites look for outside code, once the parser is done.
ACTIVE = re.compile(r"[@#$!~&<>\[\]{}|\\`]|:\S+:|://|www\.|[A-Z]-\d|[0-9a-f]{7}")
COMMENT_LIMIT, GITLAB_PICTURES, GITLAB_CHARACTERS = 65536, 50, 2000


def parse(markdown):
    if not shutil.which("cmark-gfm"):
        pytest.skip("needs cmark-gfm")
    extensions = [word for name in ("table", "autolink", "strikethrough", "tasklist") for word in ("-e", name)]
    xml = subprocess.run(["cmark-gfm", "--to", "xml", *extensions], input=markdown, capture_output=True, check=True)
    document = ElementTree.fromstring(xml.stdout)
    for element in document.iter():
        element.tag = element.tag.partition("}")[2]
    return document


def words(element):
    return "".join(part.text for part in element.iter() if part.tag in ("text", "code"))


def rows(result):
    return [[words(cell) for cell in row] for row in parse(result.stdout_bytes).iter("table_row")]


@pytest.fixture
def markdown(onnxcheck):
    return lambda *arguments: onnxcheck(*arguments, "--format=markdown")


@pytest.mark.parametrize("command", ["check", "sizes", "shapes", "info", "targets"])
@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_names_stay_text(write_model, markdown, command, name):
    def report(name):
        path = re.sub("[/\0]", "_", name)
        write_model(named(name), f"{path}.onnx")
        return parse(markdown(command, f"./{path}.onnx", f"./{path}.absent").stdout_bytes)

    document, harmless = report(name), report("harmless")
    assert {element.tag for element in document.iter()} <= OWN_ELEMENTS
    assert {element.text.strip() for element in document.iter() if "html" in element.tag} <= OWN_HTML
    assert [text.text for text in document.iter("text") if ACTIVE.search(text.text)] == []
    assert {block.get("info") for block in document.iter("code_block")} <= {"mermaid"}
    for tag in ("heading", "list", "strong", "table_cell", "code_block"):
        assert len(list(document.iter(tag))) == len(list(harmless.iter(tag))), tag
    if name.isprintable() and "|" not in name and not re.search("``|##|^::", name):
        assert name in words(document)


def test_a_finding_has_its_place_help_fix_and_picture(write_model, markdown):
    result = markdown(write_model("g (float[n] x) => (float[n] y) { [neg] y = Neg(t) t = Relu(x) }"))
    assert result.returncode == 1
    assert result.stdout.startswith("**onnxcheck: 1 error in 1 file**\n")
    for part in ["`unsorted-nodes`", "- at `graph.node[0].input[0] 'neg'`", "- help: ", "- fix: sort the nodes"]:
        assert part in result.stdout
    assert 'n0["Neg<br>\'neg\'<br><b>unsorted-nodes</b>"]\nn1["Relu"]\nn1-->|"t<br>float[n]"|n0\n' in result.stdout
    assert "\nlinkStyle 0 " in result.stdout


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_names_stay_text_in_a_diff(write_model, markdown, name):
    old, new = write_model(CLEAN, "old.onnx"), write_model(named(name), "new.onnx")
    for pair in [(old, new), (new, old)]:
        document = parse(markdown("diff", *pair).stdout_bytes)
        assert {element.tag for element in document.iter()} <= OWN_ELEMENTS - {"html_inline", "html_block"}
        assert [text.text for text in document.iter("text") if ACTIVE.search(text.text)] == []
        assert list(document.iter("item"))


def test_a_diff_leads_with_what_fails(write_model, markdown):
    old = write_model("g (float[n] x) => (float[n] y) { y = Relu(x) }", "old.onnx")
    new = write_model("g (float[n] x) => (float[n] z) { z = Tanh(x) }", "new.onnx")
    result = markdown("diff", old, new)
    assert result.returncode == 1
    assert "of which 1 fails** (weights were not compared" in result.stdout
    document = parse(result.stdout_bytes)
    assert [words(heading) for heading in document.iter("heading")][:2] == [f"{old} to {new}", "Breaks callers"]
    assert words(next(document.iter("item"))).startswith("fails: output 'y'")
    assert markdown("diff", old, old, "--deep").stdout.endswith("**no changes**\n")


def test_info_has_the_costs(write_model, markdown):
    path = write_model("g (float[n,4] x) => (float[n,8] y) <float[4,8] w = {1...}> { y = MatMul(x, w) }")
    assert dict(rows(markdown("info", path)))["Multiply-accumulates"].startswith("32*n")
    assert dict(rows(markdown("info", path, "--dim=n=2")))["Costliest operators"] == "MatMul 100%, 64"


def test_a_clean_model_gets_the_summary_alone(write_model, markdown):
    assert markdown(write_model(CLEAN), "--quiet").stdout == "**onnxcheck: no problems in 1 file**\n"


def test_a_file_that_is_no_model_has_no_picture(write_model, markdown):
    report = markdown("info", write_model(b"<html>")).stdout
    assert "1 error in 1 file" in report
    assert "mermaid" not in report


def test_a_wide_node_shows_the_input_at_fault(write_model, markdown):
    report = markdown(write_model(PICTURED["wide"])).stdout
    assert "undefined 'lost'" in report
    assert '"and more inputs"' in report


def test_a_function_has_no_shapes(write_model, markdown):
    (picture,) = parse(markdown(write_model(PICTURED["function"])).stdout_bytes).iter("code_block")
    assert "Relu" in picture.text
    assert "float" not in picture.text


def test_many_files_fit_a_comment_with_errors_first(write_model, markdown):
    for index in range(400):
        write_model(WARNED, f"models/a{index}.onnx")
    write_model(BROKEN, "models/z.onnx")
    result = markdown("models", "--warn=lint")
    document = parse(result.stdout_bytes)
    assert len(result.stdout_bytes) < COMMENT_LIMIT
    assert [words(part) for part in document[:3] if part.tag == "heading"] == ["models/z.onnx"]
    assert words(document[0]) == "onnxcheck: 1 error and 400 warnings in 401 files"
    left_out = re.search(r"comment: (\d+) warnings, (\d+) pictures\.", words(document[-1]))
    shown, pictures = result.stdout.count("**warning**"), len(list(document.iter("code_block")))
    assert shown + int(left_out[1]) == 400
    assert pictures + int(left_out[2]) == shown + 1
    assert pictures == GITLAB_PICTURES
    unfolded = re.findall(r"(?<!</summary>\n\n)```mermaid\n(.*?)```", result.stdout, re.DOTALL)
    assert 0 < len("".join(unfolded)) <= GITLAB_CHARACTERS


@pytest.mark.parametrize("command", ["check", "sizes", "shapes", "info", "targets"])
def test_long_names_fit_a_comment(write_model, markdown, command):
    result = markdown(command, *[write_model(named("|\x01`é" * 900), f"{index}.onnx") for index in range(60)])
    assert len(result.stdout_bytes) < COMMENT_LIMIT
    assert result.stdout.startswith("**onnxcheck: ")
    assert "Left out to fit a comment" in result.stdout
    assert all(len(block.text) <= GITLAB_CHARACTERS for block in parse(result.stdout_bytes).iter("code_block"))


def test_the_cap_for_a_file(write_model, markdown):
    report = markdown(write_model(with_faults(5)), "--max-diagnostics=2").stdout
    assert report.count("**error**") == 2
    assert "and 3 more in this file (3 errors)" in report


def test_sizes_say_what_the_text_says(write_model, markdown, onnxcheck):
    path = write_model("g (float[n] x) => (float[?,4] y) <int64[2] s = {-1,4}> { y = Reshape(x, s) }")
    ((name, rule, reason),) = rows(markdown("sizes", path))
    assert (name, rule) == ("n", "a multiple of 4")
    assert reason
    assert reason in onnxcheck("sizes", path).stdout


def test_targets(write_model, markdown):
    result = markdown("targets", "--target=onnxruntime-1.16", write_model(CLEAN))
    ((name, loads, runs, remarks),) = rows(result)
    assert (result.returncode, name, loads, runs) == (1, "onnxruntime-1.16", "no", "no")
    assert "IR versions up to 9" in remarks


def test_info_does_not_judge(write_model, markdown):
    result = markdown("info", write_model(BROKEN))
    assert result.stdout.startswith("**onnxcheck: 1 model described**\n")
    assert ["Inputs", "x float[n,3]"] in rows(result)


def test_shapes(write_model, markdown):
    assert rows(markdown("shapes", write_model(CLEAN))) == [["x", "float[n,3]"], ["y", "float[n,3]"]]


def test_the_configuration_can_choose_it(write_model, onnxcheck):
    write_model(b'{"format": "markdown"}', ".onnxcheck.json")
    assert onnxcheck(write_model(CLEAN)).stdout.startswith("**onnxcheck: ")


@pytest.mark.parametrize("arguments", [["fix", "m.onnx"], ["targets"], ["rules"], ["schema"], ["explain", "lint"]])
def test_other_commands_refuse_it(markdown, arguments):
    result = markdown(*arguments)
    assert result.returncode == 2
    assert "has the formats text and json, not markdown" in result.stderr
