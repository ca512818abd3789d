"""A sample of what every build must compute alike."""

import pytest
from platform_support import GOOD, typed

from harness import ROOT, batch, cases, compare, parse_model, program

# Among them they have each pass, 64-bit arithmetic, and the printing of reals.
CASE_FILES = [
    "infer/functions",
    "ops/control_flow",
    "ops/convolution",
    "ops/elementwise",
    "ops/reshape",
    "ops/resize",
    "rules/budget",
    "rules/deep",
    "rules/float16",
    "rules/graph",
    "rules/lint",
    "rules/quantization",
    "rules/target",
    "rules/tensor",
    "sizes/formulas",
    "sizes/requirements",
]


@pytest.mark.parametrize("name", CASE_FILES)
def test_the_cases_of(name, tmp_path):
    chosen = list(cases.read_cases((ROOT / "tests" / f"{name}.cases").read_text(encoding="utf-8")))
    outcomes = batch.run_cases(chosen, tmp_path)
    found = {case.title: compare.differences(case, outcomes[case.line], program.rules()) for case in chosen}
    assert found
    assert {title: differences for title, differences in found.items() if differences} == {}


@pytest.mark.parametrize(
    ("word", "complaint"),
    [
        ("--strict=false", "--strict takes no value"),
        ("--format", "--format needs a value"),
        ("-o", "--output needs a value"),
        ("--stric", "unknown option '--stric'"),
        ("-Z", "unknown option '-Z'"),
    ],
)
def test_each_c_library_refuses_the_same_options(word, complaint, write_model, onnxcheck):
    result = onnxcheck(write_model(GOOD).name, word)
    assert result.returncode == 2
    assert complaint in result.stderr


def test_diff(write_model, onnxcheck):
    write_model(GOOD, "old/m.onnx")
    write_model(GOOD.replace("Relu(h)", "LeakyRelu<alpha=1e-5>(h)").replace("n,4", "n,5000000000"), "new/m.onnx")
    result = onnxcheck("diff", typed("old/m.onnx"), typed("new/m.onnx"))
    assert result.returncode == 1
    assert "LeakyRelu" in result.stdout
    assert "5000000000" in result.stdout


def test_sizes(write_model, onnxcheck):
    write_model("g (float[n] x) => (float[?,8] y) <int64[2] to = {-1, 8}> { y = Reshape(x, to) }")
    sizes = onnxcheck("sizes", "--format=json", "model.onnx").json["files"][0]["sizes"]
    assert sizes["complete"]
    assert sizes["example"]["n"] % 8 == 0
    assert onnxcheck(f"--dim=n={1 << 40}", "model.onnx").returncode == 0
    assert onnxcheck(f"--dim=n={(1 << 40) + 1}", "model.onnx").returncode == 1


def field(number, length):
    """The start of a record of that many bytes."""
    start = bytearray([number << 3 | 2])
    while length >> 7:
        start.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*start, length])


def test_a_model_file_of_more_than_2_gib_is_measured(onnxcheck, tmp_path):
    size = 5 << 30
    with (tmp_path / "model.onnx").open("wb") as sparse:
        sparse.write(parse_model(GOOD).SerializeToString() + field(6, size))
        sparse.truncate(sparse.tell() + size)
    [diagnostic] = onnxcheck("--format=json", "model.onnx").diagnostics
    assert f"has {(tmp_path / 'model.onnx').stat().st_size} bytes" in diagnostic["message"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_stack_holds_deeply_nested_graphs(jobs, write_model, onnxcheck):
    body = "y0 = Relu(x)"
    for depth in range(30):
        otherwise = f"no () => (z{depth}) {{ z{depth} = Neg(x) }}"
        body = f"y{depth + 1} = If<then_branch = yes () => (y{depth}) {{ {body} }}, else_branch = {otherwise}>(c)"
    for name in ("a.onnx", "b.onnx"):
        write_model(f"g (float[2] x, bool[] c) => (float[2] y30) {{ {body} }}", name)
    assert onnxcheck(f"--jobs={jobs}", ".").returncode == 0
