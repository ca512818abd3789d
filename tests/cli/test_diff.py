"""`onnxcheck diff`."""

import os
import random
import subprocess

import pytest
from diff_models import BASE, CALL, IO, NODES, TABLE, layers
from size_models import SIZED

from harness import ROOT, cases, onnx, parse_model


@pytest.fixture
def diff(write_model, onnxcheck):
    def run(old, new, *options):
        result = onnxcheck(
            "diff", "--format=json", write_model(old, "old.onnx"), write_model(new, "new.onnx"), *options
        )
        result.changes = [(each["kind"], each["message"]) for each in result.json["changes"]]
        return result

    return run


@pytest.mark.parametrize("outputs", ["float[n] y, float[1] y", "float[1] y, float[n] y"])
def test_an_output_that_is_listed_twice_is_no_change(diff, outputs):
    model = f"g (float[n] x) => ({outputs}) {{ y = Relu(x) }}"
    result = diff(model, model)
    assert (result.changes, result.returncode) == ([], 0)


def test_a_function_that_imports_a_domain_twice_is_no_change(diff):
    model = """<opset_import: ["": 18, "local": 1]> g (float[2] x) => (float[2] y) { y = local.F(x) }
        <domain: "local", opset_import: ["": 17, "": 18]> F (a) => (b) { b = Relu(a) }"""
    assert diff(model, model).changes == []


def test_the_models_domain_and_version(diff):
    assert diff(BASE, '<domain: "org.example", model_version: 2> ' + BASE).changes == [
        ("metadata", "the model's domain was '', and is now 'org.example'"),
        ("metadata", "model_version was 0, and is now 2"),
    ]


@pytest.mark.parametrize("title", NODES)
def test_nodes(title, diff):
    old, new, expected = NODES[title]
    result = diff(old, new)
    assert [message for kind, message in result.changes if kind == "node" and " -> " not in message] == expected


def graphs_of(body):
    yield body
    for attribute in (attribute for node in body.node for attribute in node.attribute):
        for graph in [*attribute.graphs, *[attribute.g] * attribute.HasField("g")]:
            yield from graphs_of(graph)


def renamed_and_reordered(model, shuffler):
    model = onnx.ModelProto.FromString(model.SerializeToString())
    kept = {b"", *(port.name for port in [*model.graph.input, *model.graph.output])}
    names = {}

    def rename(name):
        return name if name in kept else names.setdefault(name, b"v%d" % shuffler.randrange(10**9))

    for graph in reversed(list(graphs_of(model.graph))):
        for each in [*graph.input, *graph.output, *graph.value_info, *graph.initializer]:
            each.name = rename(each.name)
        for node in graph.node:
            node.input[:], node.output[:] = list(map(rename, node.input)), list(map(rename, node.output))
            node.name = b"n%d" % shuffler.randrange(10**9)
        for items in (graph.node, graph.initializer):
            copies = [type(item).FromString(item.SerializeToString()) for item in items]
            del items[:]
            items.extend(shuffler.sample(copies, len(copies)))
    return model


@pytest.mark.parametrize("name", ["sizes/requirements", "sizes/pins", "infer/functions", "rules/float16"])
def test_renaming_and_reordering_are_no_change(name, diff):
    shuffler = random.Random(name)
    models = [case.model for case in cases.read_cases((ROOT / "tests" / f"{name}.cases").read_text())]
    for model in shuffler.sample([model for model in models if len(model.graph.node) > 1], 8):
        result = diff(model, renamed_and_reordered(model, shuffler), "--deep")
        assert (result.returncode, result.changes) == (0, []), model


def test_what_breaks_callers_comes_first_and_fails(diff):
    new = BASE.replace("float[n,4] x", "float[1,4] x").replace("=> (float[n,4] y)", "=> (float[1,4] y, float[1,4] a)")
    result = diff(BASE, new)
    assert (result.returncode, result.json["changes"][0]["fails"]) == (1, True)
    assert result.changes[0] == ("input", "input 'x' had a dynamic dimension 0, which is now fixed at 1")
    assert ("output", "output 'a' is new, as float[1,4]") in result.changes


def test_a_wider_input_fails_nothing(diff):
    result = diff(BASE.replace("[n,", "[1,"), BASE)
    assert (result.returncode, result.changes[0]) == (0, ("input", "input 'x' was float[1,4], and is now float[n,4]"))


def test_sizes_that_are_lost_and_gained(diff):
    lost, gained = diff(TABLE % 16, TABLE % 8), diff(TABLE % 8, (TABLE % 16).replace("[n]", "[rows]"))
    assert (lost.returncode, lost.changes[0][0], "n=9" in lost.changes[0][1]) == (1, "sizes", True)
    assert (gained.returncode, gained.changes[0]) == (
        0,
        ("sizes", "gained: it no longer needs rows <= 8, but rows <= 16"),
    )


def test_targets_and_opsets(diff):
    old, new = (f'<ir_version: 9, opset_import: ["": {opset}]> {BASE}' for opset in (18, 21))
    options = ["--target=onnxruntime-1.16,onnxruntime-1.17,onnxruntime-1.26"]
    assert diff(old, new, *options).changes == [
        (
            "target",
            "lost onnxruntime-1.16 to onnxruntime-1.17: supports 'ai.onnx' up to opset 20, but the model imports 21",
        ),
        ("opset", "opset of ai.onnx: 18 -> 21"),
    ]
    assert diff(new, old, *options).changes[0] == ("target", "gained onnxruntime-1.16 to onnxruntime-1.17")


def test_weights_costs_and_operator_counts(diff):
    changes = diff(layers("ab"), layers("abc"), "--dim=n=2").changes
    assert changes[:3] == [
        ("weight", "float: 128 bytes -> 192 bytes (+50%)"),
        ("cost", "multiply-accumulates: 64 -> 96 (+50%)"),
        ("node", "MatMul 2 -> 3"),
    ]


def test_a_budget_fails_the_newer_model(diff):
    assert diff(layers("ab"), layers("abc"), "--budget=nodes=2").returncode == 1
    assert diff(layers("abc"), layers("ab"), "--budget=nodes=2").returncode == 0


def test_weights_are_read_only_under_deep(diff, onnxcheck):
    external = BASE.replace("w = {2...}", 'w = ["location": "w.bin"]') + "\nfile w.bin: tensor float[4,4]{%s...}"
    assert diff(BASE, external % 2, "--deep").changes == []
    result = diff(BASE, external % 3)
    assert (result.changes, result.json["weights_compared"]) == ([], False)
    assert "weights were not read" in onnxcheck("diff", "old.onnx", "new.onnx").stdout
    assert diff(BASE, external % 3, "--deep").changes == [("weight", "'w' has other values")]


def test_data_that_is_missing_is_not_taken_to_be_the_same(diff):
    external = BASE.replace("w = {2...}", 'w = ["location": "gone.bin"]')
    assert diff(external, BASE).changes == []
    [(kind, message)] = diff(external, BASE, "--deep").changes
    assert (kind, "not compared" in message) == ("weight", True)


def test_metadata_and_new_errors(diff):
    new = '<producer_name: "me", metadata_props: ["k": "v"]> ' + BASE.replace("(b, w)", "(b, gone)")
    changes = diff(BASE, new).changes
    assert "it had 0 errors, and now has 1, such as: input 'gone'" in changes[0][1]
    assert changes[-2:] == [("metadata", "the producer was '', and is now 'me'"), ("metadata", "the entry 'k' is new")]


def test_the_text_is_capped_and_plain(write_model, onnxcheck):
    nodes = " ".join(f'["\\x1b[2J{i}"] h{i + 1} = Relu(h{i})' for i in range(9))
    old, new = (
        write_model(f"{IO} {{ y = Neg(x) }}", "a.onnx"),
        write_model(f"{IO} {{ h0 = Neg(x) {nodes} y = Abs(h9) }}"),
    )
    text = onnxcheck("diff", old, new).stdout
    assert ("\x1b" in text, text.count("  added "), "and 5 more" in text) == (False, 5, True)
    assert onnxcheck("diff", "--max-diagnostics=0", old, new).stdout.count("  added ") == 10


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.onnx", "a model is missing"),
        ("a.onnx a.onnx a.onnx", "too many"),
        ("a.onnx .", "folder"),
        ("a.onnx gone.onnx", "gone.onnx"),
        ("text a.onnx", "cannot compare 'text'"),
        ("a.onnx text", "cannot compare 'text'"),
        ("a.onnx a.onnx --dim=m=1", "fits neither"),
    ],
)
def test_a_bad_request(arguments, words, write_model, onnxcheck):
    write_model(BASE, "a.onnx")
    write_model(b"no model", "text")
    result = onnxcheck("diff", *arguments.split())
    assert (result.returncode, words in result.stderr) == (2, True)


def test_a_pipe(write_model, onnxcheck):
    old = parse_model(BASE.replace("0.5", "0.25")).SerializeToString()
    assert "alpha was 0.25" in onnxcheck("diff", "--deep", "-", write_model(BASE), input=old).stdout


def test_the_git_driver_of_the_docs(write_model, binary, tmp_path):
    page = (ROOT / "docs" / "diff.md").read_text()
    setup = page.split("## As a `git diff` driver")[1].split("```sh\n")[1].split("```")[0]
    environment = os.environ | {"PATH": f"{binary.parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}

    def shell(script):
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, check=True)

    write_model(BASE)
    shell(f"git init -q\n{setup}\ngit add .")
    write_model(BASE.replace("float[n,4] x", "float[1,4] x"))
    write_model(BASE, "second.onnx")
    text = shell("git add -N . && git diff").stdout.decode()
    assert "model.onnx\nBreaks callers" in text
    assert "second.onnx\nadded or removed" in text


def test_deep_sees_a_node_that_reads_another_weight(diff):
    result = diff(BASE, BASE.replace("MatMul(b, w)", "MatMul(b, v)"), "--deep")
    assert ("weight", "'v' has other values than 'w' had") in result.changes


def test_the_order_of_the_outputs(diff):
    model = "g (float[4] x) => (float[4] %s, float[4] %s) { y = Relu(x) z = Abs(x) }"
    result = diff(model % ("y", "z"), model % ("z", "y"))
    assert (result.returncode, [kind for kind, _ in result.changes]) == (0, ["output"])


def test_a_functions_own_opset(diff):
    model = CALL.replace('<domain: "local">', '<domain: "local", opset_import: ["": %d]>')
    assert ("opset", "opset of ai.onnx in function 'F': 22 -> 14") in diff(
        model % (22, "Relu"), model % (14, "Relu")
    ).changes


@pytest.mark.parametrize("option", ["--budget=nodes=1", "--target=onnxruntime-1.16"])
def test_lost_sizes_break_callers_though_a_budget_or_a_target_refuses_both_models(diff, option):
    result = diff(SIZED % 2, SIZED % 3, option)
    assert result.returncode == 1
    assert "sizes" in [change["kind"] for change in result.json["changes"] if change["fails"]]
