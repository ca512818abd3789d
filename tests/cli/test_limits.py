"""Past each limit the answer is clear and comes at little cost: the runs have their time, memory and stack capped."""

import json
import re
import resource
import struct
import subprocess
import sys

import pytest
from cli_models import CLEAN

from harness import ROOT, parse_model, program

sys.path.insert(0, str(ROOT / "tools"))

from growth_testing import SHAPES
from growth_testing.command_shapes import COMMANDS

LIMITS = {
    name: eval(text.replace("INT32_MAX", str(2**31 - 1)))
    for name, text in re.findall(r"#define LIMIT_(\w+) (.*)", (ROOT / "src/base/limits.h").read_text())
}
MIB = 1 << 20
HEADER = '<opset_import: ["": 22, "local": 1]>\n'


def caps(memory=512 * MIB):
    def apply():
        for kind, most in {
            resource.RLIMIT_AS: memory,
            resource.RLIMIT_CPU: 20,
            resource.RLIMIT_STACK: MIB // 2,
        }.items():
            resource.setrlimit(kind, (most, most))

    # A sanitizer reserves terabytes, and makes frames and steps many times larger.
    return None if program.IS_SANITIZED else apply


@pytest.fixture
def check(write_model, onnxcheck):
    return lambda model, *options: onnxcheck(
        "--format=json", "--ignore=lint,too-many-functions", *options, write_model(model), preexec_fn=caps()
    )


def assert_gives_up(result, limit):
    assert (result.returncode, result.rules) == (0, ["analysis-limit"])
    assert f" {LIMITS[limit]} " in result.diagnostics[0]["message"]


def test_the_page_lists_every_limit_with_its_value():
    rows = re.findall(r"^\| `LIMIT_(\w+)` \| ([\d,]+) \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    assert sorted((name, int(value.replace(",", ""))) for name, value in rows) == sorted(LIMITS.items())


def test_every_limit_is_used_and_defined_in_the_one_header():
    text = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]") if path.name != "limits.h")
    assert set(re.findall(r"\bLIMIT_(\w+)", text)) == set(LIMITS)


# Models.


def test_a_huge_file(onnxcheck, tmp_path):
    with open(tmp_path / "huge.onnx", "wb") as file:
        file.write(parse_model(CLEAN).SerializeToString())
        file.truncate(LIMITS["MODEL_BYTES"] + 1)
    assert onnxcheck("--format=json", "huge.onnx", preexec_fn=caps()).rules == ["file-too-large"]


def test_an_endless_pipe_stops_where_the_disk_does(onnxcheck):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        small_disk = (8 * MIB, 8 * MIB)
        result = onnxcheck(
            "-", stdin=endless.stdout, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, small_disk)
        )
    assert (result.returncode, "temporary file" in result.stderr) == (2, True)


def in_branches(inner, depth, name="y"):
    """Nodes that compute `name` as `inner` computes `y0`, in so many Ifs."""
    for level in range(1, depth + 1):
        other = f"e{level} () => (z) {{ z = Relu(x) }}"
        inner = f"y{level} = If<then_branch = t{level} () => (y{level - 1}) {{ {inner} }}, else_branch = {other}>(c)"
    return f"{inner} {name} = Relu(y{depth})"


@pytest.mark.parametrize(("depth", "rules"), [(32, []), (33, ["nesting-too-deep"])])
def test_subgraphs(check, depth, rules):
    assert check(f"g (float[1] x, bool[] c) => (float[1] y) {{ {in_branches('y0 = Relu(x)', depth)} }}").rules == rules


def test_rank(check):
    model = "g (float[{}] x) => (float[{}] y) {{ y = Relu(x) }}"
    highest = ",".join("1" * LIMITS["RANK"])
    assert check(model.format(highest, highest)).rules == []
    assert_gives_up(check(model.format(highest + ",1", highest + ",1")), "RANK")
    result = check(CLEAN, f"--input-shape=x={highest},1")
    assert (result.returncode, f"at most {LIMITS['RANK']}" in result.stderr) == (2, True)


def test_the_rank_of_a_weight(check):
    dims = ",".join("1" * (LIMITS["RANK"] + 1))
    assert_gives_up(check(f"g (float[1] x) => (float[1] x) <float[{dims}] w = {{0}}> {{ y = Relu(w) }}"), "RANK")


@pytest.mark.parametrize(
    "nodes",
    [
        "t = Unsqueeze(w, zero)",
        "t = Reshape(x, ones)",
        "t = Expand(x, ones)",
        "t = ConstantOfShape(ones)",
        "t = Gather(w, indices)",
        "t = OneHot(w, one, pair)",
        "s = SequenceConstruct(w) t = ConcatFromSequence<axis=0, new_axis=1>(s)",
        "t = RandomNormal<shape=[" + ",".join("1" * 65) + "]>()",
    ],
    ids=lambda nodes: re.findall(r"t = (\w+)", nodes)[0],
)
def test_a_rank_that_an_operator_computes(check, nodes):
    constants = "int64[1] zero = {0}, int64[65] ones = {1...}, int64[1,1] indices = {0}"
    constants += ", int64[] one = {1}, float[2] pair = {0,1}"
    inputs = f"float[1] x, float[{','.join('1' * LIMITS['RANK'])}] w"
    assert_gives_up(check(f"g ({inputs}) => (float[1] x) <{constants}> {{ {nodes} }}"), "RANK")


def test_expression_size(check):
    names = [f"x{i}" for i in range(LIMITS["EXPRESSION_SIZE"] + 1)]
    inputs = ", ".join(f"float[n{name}] {name}" for name in names)
    model = f"g ({inputs}) => (float[?] y) {{ y = Concat<axis=0>({', '.join(names)}) }}"
    assert_gives_up(check(model), "EXPRESSION_SIZE")


def test_symbol_length(check):
    model = "g (float[{}] x) => (float[?] y) {{ y = Relu(x) }}"
    assert check(model.format("n" * LIMITS["SYMBOL_BYTES"])).rules == []
    assert_gives_up(check(model.format("n" * (LIMITS["SYMBOL_BYTES"] + 1))), "SYMBOL_BYTES")


def function_chain(length, body, last="y = Relu(x)", dims="1", attributes=""):
    """NEXT in the body calls the next function."""
    bodies = [*(body.replace("NEXT", f"local.F{i + 1}") for i in range(length)), last]
    main = f"g (float[{dims}] x, bool[] c) => (float[{dims}] x) {{ y = local.F0(x, c) }}"
    return (
        HEADER
        + main
        + "".join(
            f'\n<domain: "local"> F{i} {attributes} (x, c) => (y) {{ {nodes} }}' for i, nodes in enumerate(bodies)
        )
    )


@pytest.mark.parametrize("branches", [0, 1, 31])
def test_call_depth(check, branches):
    model = function_chain(LIMITS["INFERENCE_DEPTH"] // (branches + 1) + 2, in_branches("y0 = NEXT(x, c)", branches))
    assert_gives_up(check(model, "--target=onnxruntime-1.26", "--ignore=target"), "INFERENCE_DEPTH")


def test_a_long_chain_of_calls_is_cut_in_a_message(check):
    [diagnostic] = check(function_chain(20, "y = NEXT(x, c)", "y = Add(x, c)")).diagnostics
    assert len(re.findall(r"F\d+", diagnostic["message"])) == LIMITS["CALLS_SHOWN"]


def test_functions_that_call_each_other_twice_are_followed_once_each(check):
    result = check(function_chain(60, "t = NEXT(x, c) y = NEXT(t, c)"), "--target=onnxruntime-1.26")
    assert (result.returncode, result.rules) == (0, [])


# Each of the 2^40 calls gets a shape of its own.
FORK = "k = Concat<axis=0>(x, x) t = NEXT(k, c) one = Constant<value_ints=[1,0]>() axis = Constant<value_ints=[0]>()"
FORK += " m = Pad(k, one, _, axis) y = NEXT(m, c)"


@pytest.mark.parametrize(
    ("dims", "last"),
    [
        ("1", "y = Relu(x)"),
        (",".join(["1", *"n" * 63]), "y = Transpose(x)"),
        ("1", f'y = Einsum<equation="i{" " * 200_000}">(x)'),
        ("1", "k = Constant<value=int64[4096]{0...}>() " + " ".join(f"y{i or ''} = Gather(x, k)" for i in range(50))),
    ],
    ids=["plain", "high rank", "long attribute", "large constant"],
)
def test_repeated_work(check, dims, last):
    assert_gives_up(check(function_chain(40, FORK, last, dims)), "REPEATED_WORK")


def test_the_cost_of_a_long_equation(write_model, onnxcheck):
    path = write_model(f'g (float[2] x) => (float[2] y) {{ y = Einsum<equation="{"." * 1_000_000},...">(x, x) }}')
    assert onnxcheck("info", "--format=json", path, preexec_fn=caps()).json["files"][0]["cost"]["macs"] == 2


def test_verdicts_on_many_wrong_outputs(write_model, onnxcheck):
    model = parse_model("g (float[2] x) => (float[3] y) { y = Neg(x) }")
    node, output = model.graph.node[0], model.graph.output[0]
    for name in (b"y%d" % i for i in range(60_000)):
        model.graph.node.add(op_type=node.op_type, input=node.input, output=[name])
        model.graph.output.add(name=name, type=output.type)
    result = onnxcheck("targets", "--format=json", write_model(model), preexec_fn=caps())
    assert {each["name"]: each["verdict"] for each in result.json["files"][0]["targets"]}["onnxruntime-1.26"] == "loads"


BOTH_BRANCHES = "If<then_branch: graph = @g, else_branch: graph = @g>(c)"


def test_graphs_that_run_the_graph_that_their_caller_gave_twice(check):
    default = "<g: graph = d () => (z) { z = Relu(x) }>"
    body = f"y = NEXT<g = b () => (z) {{ z = {BOTH_BRANCHES} }}>(x, c)"
    assert_gives_up(check(function_chain(50, body, f"y = {BOTH_BRANCHES}", attributes=default)), "REPEATED_WORK")


def test_a_default_graph_that_holds_itself(check):
    default = f"<g: graph = d () => (z) {{ z = {BOTH_BRANCHES} }}>"
    assert check(function_chain(0, "", f"y = {BOTH_BRANCHES}", attributes=default)).rules == ["analysis-limit"] * 2


def test_overlapping_weights(check):
    def model(count):
        places = (
            f'float[100] w{i} = ["location": "w.bin", "offset": "{4 * i}", "length": "400"]' for i in range(count)
        )
        return f"g (float[1] x) => (float[1] x) <{', '.join(places)}> {{}}\nfile w.bin: zeros {400 + 4 * count}"

    assert check(model(LIMITS["DEEP_PASSES"]), "--deep").rules == []
    assert_gives_up(check(model(2 * LIMITS["DEEP_PASSES"]), "--deep"), "DEEP_PASSES")


@pytest.mark.parametrize("count", [LIMITS["CONSTANT_ELEMENTS"], LIMITS["CONSTANT_ELEMENTS"] + 1, 100_000])
@pytest.mark.parametrize(("last", "is_inside"), [(2, True), (-3, True), (3, False), (-4, False)])
def test_indices_are_checked_in_a_constant_of_any_size(check, count, last, is_inside):
    model = parse_model(f"g (float[3] x) => (float[?] y) <int64[{count}] k = {{1...}}> {{ y = Gather(x, k) }}")
    model.graph.initializer[0].int64_data[-1] = last
    result = check(model)
    assert result.rules == ([] if is_inside else ["invalid-operand"])
    assert is_inside or f"index {last} " in result.diagnostics[0]["message"]


@pytest.mark.parametrize(("last", "rules"), [([1, 8], []), ([8, 1], ["invalid-operand"])])
def test_each_member_of_many_tuples_is_held_to_its_own_dimension(check, last, rules):
    model = parse_model("g (float[2,9] x) => (float[?] y) <int64[5000,2] k = {raw: 0...}> { y = GatherND(x, k) }")
    tensor = model.graph.initializer[0]
    tensor.raw_data = tensor.raw_data[:-16] + struct.pack("<2q", *last)
    assert check(model).rules == rules


@pytest.mark.parametrize(
    ("ignored", "targets", "is_inside"),
    [(-100, "-100, 2", True), (-100, "-100, -50", False), (255, "2, 255", True), (255, "255, 255, 3", False)],
)
def test_an_ignored_target_hides_no_other_in_a_large_constant(check, ignored, targets, is_inside):
    model = f"""g (float[5000,3] x) => (float[] y) <int64[5000] k = {{{targets}, 0...}}> {{
      y = SoftmaxCrossEntropyLoss<ignore_index={ignored}>(x, k)
    }}"""
    assert check(model).rules == ([] if is_inside else ["invalid-operand"])


@pytest.mark.parametrize(
    "node",
    [
        "ReverseSequence<batch_axis=0, time_axis=1>(x, k)",
        "ai.onnx.ml.ArrayFeatureExtractor(x, k)",
        "TensorScatter<axis=1>(x, x, k)",
    ],
)
@pytest.mark.parametrize(("first", "rules"), [(0, []), (4, ["invalid-operand"])])
def test_other_readers_of_a_large_constant(check, node, first, rules):
    model = f"""<opset_import: ["": 24, "ai.onnx.ml": 3]>
      g (float[5000,3] x) => (float[?,?] y) <int64[5000] k = {{{first}, 0...}}> {{ y = {node} }}"""
    assert check(model).rules == rules


def test_a_large_constant_is_held_to_the_data_of_each_reader(check):
    model = """g (float[9] wide, float[3] narrow) => (float[?] y, float[?] z) <int32[5000] k = {8, 0...}> {
      y = Gather(wide, k)
      [second] z = Gather(narrow, k)
    }"""
    assert [diagnostic["location"]["node"] for diagnostic in check(model).diagnostics] == ["second"]


def test_metadata_is_searched_to_its_end(write_model, onnxcheck):
    """Texts are read in pieces, whose seams lie near the powers of two."""
    path = "/home/someone/" + "deep/" * 10 + "model.py"
    lengths = [*range(2**15 - 80, 2**15 + 2), *range(2**16 - 150, 2**16 - 60, 7), 3 * MIB]
    model, files = parse_model(CLEAN), []
    for length in lengths:
        for name, before in {"leak": " ", "url": "m"}.items():
            model.doc_string = ("x" * length + before + path).encode()
            files.append(write_model(model, f"{name}{length}.onnx"))
    for file in onnxcheck("--format=json", "--warn=leaky-metadata", *files).json["files"]:
        samples = [diagnostic["message"].split(": ")[-1] for diagnostic in file["diagnostics"]]
        assert samples == ([path] if "/leak" in file["path"] else []), file["path"]


def test_long_names_are_cut(check):
    name = "n" * 100_000
    [diagnostic] = check(f"g (float[1] x) => (float[1] y) {{ [{name}] y = Relu({name}) }}").diagnostics
    assert len(diagnostic["message"]) < LIMITS["NAME_SHOWN"] + 100
    assert len(diagnostic["location"]["node"]) == LIMITS["NAME_REPORTED"]


@pytest.mark.skipif(program.IS_SANITIZED, reason="a sanitizer needs more address space")
@pytest.mark.parametrize("jobs", [1, 4 * LIMITS["JOBS"]])
def test_too_little_memory_for_one_model_spares_the_others(write_model, onnxcheck, jobs):
    large = parse_model(CLEAN).SerializeToString() + b"\x3a\x80\x80\x80\x01" + b"\x0a\x00" * MIB  # a million nodes
    paths = [write_model(large, "large.onnx"), write_model(CLEAN)]
    result = onnxcheck("--format=json", f"-j{jobs}", *paths, preexec_fn=caps(48 * MIB))
    assert (result.returncode, "out of memory" in result.stderr) == (2, True)
    assert ["error" in file for file in result.json["files"]] == [True, False]


# Sizes, fixes, differences and costs.


def growth(*arguments):
    command = [sys.executable, ROOT / "tools/growth", f"--program={program.BINARY}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def grown(onnxcheck, tmp_path, shape, size, *arguments):
    """A run on one of the shapes of tools/growth."""
    (tmp_path / "model.onnx").write_bytes(SHAPES[shape].make(size))
    return onnxcheck(*arguments, "--format=json", "model.onnx", preexec_fn=caps())


@pytest.mark.skipif(program.IS_SANITIZED, reason="a sanitizer needs more address space")
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_gives_its_answer_or_says_that_memory_ran_out(command):
    result = growth("--ulimit", "--size=1000", f"{command}-with-many-symbols")
    assert result.returncode == 0, result.stdout + result.stderr
    too_low = result.stdout.splitlines()[-1].split("|")[2]
    assert int(too_low) > 0


@pytest.mark.parametrize("shape", ["info-with-many-symbols", "info-with-many-requirements", "info-with-many-peaks"])
def test_a_cost_past_its_limits_is_incomplete_and_meets_no_budget(onnxcheck, tmp_path, shape):
    assert grown(onnxcheck, tmp_path, shape, 20_000, "info").json["files"][0]["cost"]["complete"] is False
    assert grown(onnxcheck, tmp_path, shape, 20_000, "--budget=memory=1000G", "--ignore=lint").rules == [
        "budget-not-judged"
    ]


def test_many_variables_beside_many_requirements(onnxcheck, tmp_path):
    sizes = grown(onnxcheck, tmp_path, "sizes-with-many-products", 5000, "sizes").json["files"][0]["sizes"]
    assert (len(sizes["requirements"]), sizes["complete"]) == (LIMITS["REQUIREMENTS"], False)


def test_a_node_with_very_many_attributes_is_compared(write_model, onnxcheck):
    attributes = ", ".join(f"a{i}=0" for i in range(LIMITS["SCHEMA_ITEMS"] + 1))
    text = HEADER + f"g (float[1] x) => (float[1] y) {{{{ y = local.Op<{attributes}, last={{}}>(x) }}}}"
    changes = onnxcheck("diff", "--format=json", write_model(text.format(1), "old.onnx"), write_model(text.format(2)))
    assert [change["message"] for change in changes.json["changes"]] == ["changed Op 'y': last was 1, and is now 2"]


# JSON files.


def operator(**members):
    return json.dumps({"version": 1, "operators": [{"domain": "local", "name": "Op", **members}]})


@pytest.mark.parametrize("option", ["--config", "--baseline", "--schemas", "--target"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": ' + "[" * 1_000_000, f"more than {LIMITS['JSON_NESTING']} deep"),
        ('{"a": [' + "0," * LIMITS["JSON_VALUES"], f"more than {LIMITS['JSON_VALUES']} values"),
        (None, f"{LIMITS['JSON_BYTES'] // MIB} MiB"),
    ],
    ids=["nesting", "values", "bytes"],
)
def test_json(check, write_model, option, text, words):
    result = check(CLEAN, option, write_model(text.encode(), "file.json") if text else "/dev/zero")
    assert (result.returncode, words in result.stderr) == (2, True), result


def test_custom_operators(check, write_model):
    operands = [{"name": f"x{i}", "type": "tensor(float)"} for i in range(LIMITS["SCHEMA_ITEMS"] + 1)]
    types = {f"T{i}": ["tensor(float)"] for i in range(LIMITS["TYPE_PARAMETERS"] + 1)}
    for text, limit in [(operator(inputs=operands), "SCHEMA_ITEMS"), (operator(types=types), "TYPE_PARAMETERS")]:
        result = check(CLEAN, "--schemas", write_model(text.encode(), "ops.json"))
        assert (result.returncode, f" {LIMITS[limit]}" in result.stderr) == (2, True), result
