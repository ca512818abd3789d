"""The costs in `info`. Each figure is worked out by hand, by the conventions of docs/costs.md."""

import random

import pytest

from harness import ROOT, cases, parse_model

MS = "opset 23, com.microsoft 1\n"
ML = "opset 23, ai.onnx.ml 3\n"
MACS = {
    "Relu(float[n,9])": 0,
    "MatMul(float[n,5,3], float[3,7])": "105*n",
    "MatMul(float[3], float[2,3,7])": 42,
    "Gemm<transA=1>(float[3,n], float[3,7], float[7])": "21*n",
    "MatMulInteger(uint8[2,3], int8[3,7])": 42,
    "Conv<group=2, strides=[2,2]>(float[1,4,9,9], float[6,2,3,3])": 6 * 4 * 4 * 2 * 9,
    "QLinearConv(uint8[1,4,9], float[], uint8[], uint8[6,4,3], float[], uint8[], float[], uint8[])": 6 * 7 * 4 * 3,
    "ConvTranspose<strides=[2]>(float[1,4,9], float[4,5,3])": 4 * 9 * 5 * 3,
    'Einsum<equation="bij,bjk->bik">(float[n,2,3], float[n,3,5])': "30*n",
    'Einsum<equation="...ij, ...jk">(float[7,2,3], float[7,3,5])': 210,
    'Einsum<equation="ij->j">(float[2,3])': 0,
    'LSTM<hidden_size=5, direction="bidirectional">(float[t,2,3], float[2,20,3], float[2,20,5])': "640*t",
    "GRU<hidden_size=5>(float[4,2,3], float[1,15,3], float[1,15,5])": 8 * 15 * 8,
    "opset 23\nAttention(float[1,4,6,8], float[1,2,9,8], float[1,2,9,3])": 4 * 6 * 9 * (8 + 3),
    "opset 23\nAttention(float[1,2,1,8], float[1,2,1,8], float[1,2,1,8], _, float[1,2,p,8], float[1,2,p,8])"
    " -> *, *, *": "32*p + 32",
    MS + "com.microsoft.FusedMatMul<transA=1>(float[2,3,5], float[2,3,7])": 2 * 5 * 7 * 3,
    MS + "com.microsoft.MatMulNBits<K=32, N=4, block_size=32>(float[n,32], uint8[4,1,16], float[4])": "128*n",
    MS + "com.microsoft.Attention<num_heads=2>(float[1,5,8], float[8,24], float[24])": 5 * 8 * 24 + 2 * 5 * 5 * 8,
    MS + "com.microsoft.MultiHeadAttention<num_heads=2>(float[1,5,8], float[1,7,8], float[1,7,4])": 5 * 7 * 12,
    MS + "com.microsoft.GroupQueryAttention<num_heads=2, kv_num_heads=1>(float[1,1,16], float[1,1,8], float[1,1,8],"
    " float[1,1,9,8], float[1,1,9,8], int32[1], int32[]) -> *, *, *": 2 * 16 * 10,
    MS + "com.microsoft.MoE<k=2>(float[5,8], float[5,4], float[4,16,8], _, float[4,8,16])": 5 * 2 * 256,
    ML + "ai.onnx.ml.LinearRegressor<targets=2, coefficients=[1.0,2,3,4,5,6]>(float[n,3])": "6*n",
}

W = "<float[4,4] w = {1...}, int64[] three = {3}, bool[] yes = {1}>"
IO = "g (float[n,4] x, bool[] c) => (float[n,4] y)"
BODY = "b (int64[] i, bool[] on, float[n,4] a) => (bool[] on2, float[n,4] z) { on2 = Identity(on) z = MatMul(a, w) }"
LOCAL = '<opset_import: ["": 22, "local": 1]>'
MODELS = {
    "a chain": (
        "g (float[n,16] x) => (float[n,32] y) <float[16,32] w = {1...}> { y = MatMul(x, w) }",
        "512*n",
        "192*n",
    ),
    "a value lives until its last reader": (
        "g (float[8] x) => (float[8] y) { a = Relu(x) b = Relu(a) c = Relu(b) y = Sum(c, a, x) }",
        0,
        4 * 32,
    ),
    "what follows from weights alone is a weight": (
        "g (float[1,4] x) => (float[1,99] y) <float[99,4] w = {1...}> { t = Transpose(w) y = MatMul(x, t) }",
        396,
        412,
    ),
    "elements of four bits": ("g (float[5] x) => (int4[5] y) { y = Cast<to=INT4>(x) }", 0, 23),
    "the peak depends on the sizes": (
        "g (float[n,4] x) => (float[n,n] y) { a = Concat<axis=1>(x, x, x, x) b = ReduceMax<axes=[1]>(a)"
        " c = Transpose(b) y = MatMul(b, c) }".replace("g (", '<opset_import: ["": 13]> g (', 1),
        "n*n",
        "max(80*n, 4*n*(n + 2))",
    ),
    "a fixed loop": (f"{IO} {W} {{ y = Loop<body = {BODY}>(three, yes, x) }}", "48*n", None),
    "a scan": (
        f"{IO} {W} {{ y = Scan<num_scan_inputs=1, body = b (float[4] a) => (float[4] z) {{ z = MatMul(a, w) }}>(x) }}",
        "16*n",
        None,
    ),
    "the costlier branch": (
        f"{IO} {W} {{ y = If<then_branch = t () => (float[n,4] p) {{ p = Relu(x) }},"
        " else_branch = e () => (float[n,4] q) { r = MatMul(x, w) q = MatMul(r, w) }>(c) }",
        "32*n",
        "48*n + 1",
    ),
    "each call of a function, with its own shapes and attributes": (
        f"{LOCAL} g (float[2,4] x, float[4,3] z) => (float[2,4] y, float[3,4] v) {W}"
        " { a = local.F<t=0>(x, w) y = local.F<t=0>(a, w) v = local.F<t=1>(z, w) }"
        ' <domain: "local"> F <t> (p, q) => (r) { r = Gemm<transA: int = @t>(p, q) }',
        32 + 32 + 48,
        None,
    ),
}

GAPS = {
    "g (float[4] x) => (int64[1,?] y) { y = NonZero(x) }": ("memory_gap", "NonZero 'y'"),
    "g (float[4,4] x) => (float[] y) { y = Det(x) }": ("macs_gap", "Det 'y' is not counted"),
    '<opset_import: ["": 22, "x": 1]> g (float[4] x) => (float[4] y) { y = x.Foo(x) }': ("macs_gap", "Foo 'y'"),
    f"{IO} {W} {{ y = Loop<body = {BODY}>(three, c, x) }}": ("macs_gap", "how often it runs"),
    "g (float[9] x, float[1,4] w) => (float[?,4] y) <float[1,1] t>"
    " { a = NonZero(x) b = Cast<to=1>(a) t = Transpose(b) y = MatMul(t, w) }": ("macs_gap", "only declared"),
}


@pytest.fixture
def cost_of(write_model, onnxcheck):
    return lambda model, *options: onnxcheck("info", "--format=json", write_model(model), *options).json["files"][0][
        "cost"
    ]


@pytest.mark.parametrize("line", MACS)
def test_an_operators_multiply_accumulates(line, cost_of):
    [case] = cases.read_cases(line)
    cost = cost_of(case.model)
    assert (cost["macs"], cost.get("macs_gap")) == (MACS[line], None)


@pytest.mark.parametrize("title", MODELS)
def test_a_models_costs(title, cost_of):
    text, macs, peak = MODELS[title]
    cost = cost_of(text)
    assert (cost["macs"], cost["peak_bytes"], cost["complete"]) == (macs, peak or cost["peak_bytes"], True)


@pytest.mark.parametrize("text", GAPS)
def test_an_incomplete_figure_says_why(text, cost_of):
    key, words = GAPS[text]
    cost = cost_of(text)
    assert (cost["complete"], words in cost[key]) == (False, True)


@pytest.mark.parametrize(
    ("name", "symbols"),
    [("healthy", "batch height width"), ("detector", "batch height width"), ("decoder", "batch seq past")],
)
def test_a_formula_gives_the_number_at_any_size(name, symbols, cost_of):
    model, sizes = parse_model((ROOT / "testdata" / f"{name}.txt").read_text()), random.Random(1)
    formulas = cost_of(model)
    for _ in range(8):
        point = {symbol: sizes.randint(1, 7) * (32 if name == "detector" else 1) for symbol in symbols.split()}
        numbers = cost_of(model, *(f"--dim={symbol}={size}" for symbol, size in point.items()))
        for key in ("macs", "peak_bytes"):
            assert eval(formulas[key], {}, point) == numbers[key], point


def test_the_costliest_operators_come_first(onnxcheck):
    path = ROOT / "testdata" / "healthy.onnx"
    [report] = onnxcheck("info", "--format=json", "--input-shape=1,3,8,8", path).json["files"]
    assert [(each["name"], each["macs"]) for each in report["cost"]["operators"]] == [("Conv", 3456), ("Gemm", 80)]
    assert "  Costliest     Conv 98%, Gemm 2%\n" in onnxcheck("info", "--input-shape=1,3,8,8", path).stdout


def test_a_bounded_cost_of_a_free_size_is_judged(write_model, onnxcheck):
    path = write_model(
        "g (float[n,8] x, float[8,8] w) => (float[?,8] y) <int64[1] s = {0}, int64[1] e = {4}>"
        " { t = Slice(x, s, e) y = MatMul(t, w) }"
    )
    assert [onnxcheck(path, f"--budget=macs={limit}").returncode for limit in (256, 255)] == [0, 1]
