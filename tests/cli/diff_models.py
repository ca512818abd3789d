"""Pairs of models, with the changes of nodes that `onnxcheck diff` finds."""

IO = "g (float[n,4] x) => (float[n,4] y)"
WEIGHTS = "<float[4,4] v = {1...}, float[4,4] w = {2...}>"
BASE = f"{IO} {WEIGHTS} {{ [first] a = MatMul(x, v) [act] b = LeakyRelu<alpha=0.5>(a) [last] y = MatMul(b, w) }}"
TWO = "g (float[4] x, float[4] z) => (float[4] y)"
CHOICE = (
    "g (float[4] x, bool[] c) => (float[4] y) { y = If<then_branch = t () => (float[4] p) { p = %s(x) },"
    " else_branch = e () => (float[4] q) { q = Neg(x) }>(c) }"
)
CALL = f'<opset_import: ["": 22, "local": 1]> {IO} {{ y = local.F(x) }} <domain: "local"> F (a) => (b) {{ b = %s(a) }}'
RESHAPE = "g (float[6] x) => (float[?,?] y) <int64[2] s = {%s}> { y = Reshape(x, s) }"
TABLE = (
    "g (float[n] x) => (float[n] y) <float[%d] t = {1...}, int64[1] zero = {0}>"
    " { end = Shape(x) rows = Slice(t, zero, end) y = Add(x, rows) }"
)


CONV = "g (float[1,1,4,4] x, float[1,1,1,1] k) => (float[1,1,4,4] y) { y = Conv%s(x, k) }"
RESIZE = 'g (float[1,1,h,w] x) => (float[1,1,?,?] y) <float[4] s = {1,1,%s}> { y = Resize(x, "", s) }'
LEAKY = CALL.replace("F (a)", "F <slope: float = %s> (a)").replace("%s(a)", "LeakyRelu<alpha: float = @slope>(a)")
SOFTMAX = f'<opset_import: ["": %d]> {IO} {{ y = Softmax<axis=%d>(x) }}'
SCALED = f"{IO} <float[] k = {{%s}}> {{ y = Mul(x, k) }}"


def layers(names):
    weights = ", ".join(f'float[4,4] "layer.{name}.weight" = {{1...}}' for name in names)
    values = ["x", *(f"h{name}" for name in names[:-1]), "y"]
    nodes = [
        f'[m{name}] {b} = MatMul({a}, "layer.{name}.weight")'
        for name, a, b in zip(names, values, values[1:], strict=False)
    ]
    return f"{IO} <{weights}> {{ {' '.join(nodes)} }}"


NODES = {
    "an attribute": (BASE, BASE.replace("0.5", "0.25"), ["changed LeakyRelu 'act': alpha was 0.5, and is now 0.25"]),
    "an operator": (
        BASE,
        BASE.replace("LeakyRelu<alpha=0.5>", "Tanh"),
        ["removed LeakyRelu 'act'", "added Tanh 'act'"],
    ),
    "an insertion": (BASE, BASE.replace("a = MatMul(x, v)", "t = MatMul(x, v) a = Neg(t)"), ["added Neg 'a'"]),
    "a second node like the first": (
        f"{IO} {{ y = Relu(x) }}",
        f"{IO} {{ h = Relu(x) y = Relu(h) }}",
        ["added Relu 'y'"],
    ),
    "two changes with an island between": (
        f"{IO} {{ a = Abs(x) b = Relu(a) c = Tanh(b) y = Neg(c) }}",
        f"{IO} {{ a = Exp(x) b = Relu(a) c = Tanh(b) y = Sin(c) }}",
        ["removed Abs 'a'", "removed Neg 'y'", "added Exp 'a'", "added Sin 'y'"],
    ),
    "swapped operands": (
        f"{TWO} {{ y = Sub(x, z) }}",
        f"{TWO} {{ y = Sub(z, x) }}",
        ["changed Sub 'y': input 0 was 'x', and is now 'z'; input 1 was 'z', and is now 'x'"],
    ),
    "a small constant": (
        RESHAPE % "2,3",
        RESHAPE % "3,-1",
        ["changed Reshape 'y': input 1 ('s') was int64[2]{2,3}, and is now int64[2]{3,-1}"],
    ),
    "in a branch": (
        CHOICE % "Relu",
        CHOICE % "Abs",
        ["removed Relu 'p' in the then_branch of 'y'", "added Abs 'p' in the then_branch of 'y'"],
    ),
    "in a function": (
        CALL % "Relu",
        CALL % "Abs",
        ["removed Relu 'b' in function 'F'", "added Abs 'b' in function 'F'"],
    ),
    "one of several like layers": (layers("abcd"), layers("acd"), ["removed MatMul 'mb'"]),
    "a default that is spelt out": (f"{IO} {{ y = Softmax(x) }}", f"{IO} {{ y = Softmax<axis=-1>(x) }}", []),
    "a Constant that has become an initializer": (
        f"{IO} {{ k = Constant<value=float[]{{2}}>() y = Mul(x, k) }}",
        f"{IO} <float[] k = {{raw: 2}}> {{ y = Mul(x, k) }}",
        [],
    ),
    "a window's defaults": (CONV % "", CONV % "<strides=[1,1], pads=[0,0,0,0], dilations=[1,1]>", []),
    "a Constant that is a list": (
        RESHAPE % "2,3",
        "g (float[6] x) => (float[?,?] y) { s = Constant<value_ints=[2,3]>() y = Reshape(x, s) }",
        [],
    ),
    "a Constant that is a number": (SCALED % 2, f"{IO} {{ k = Constant<value_float=2.0>() y = Mul(x, k) }}", []),
    "the last digit": (
        SCALED % 1,
        SCALED % 1.0000001,
        ["changed Mul 'y': input 1 ('k') was float[]{1}, and is now float[]{1.0000001}"],
    ),
    "scales": (
        RESIZE % "2,2",
        RESIZE % "2,8",
        ["changed Resize 'y': input 2 ('s') was float[4]{1,1,2,2}, and is now float[4]{1,1,2,8}"],
    ),
    "an attribute whose default has changed": (SOFTMAX % (12, 1), SOFTMAX % (13, 1), []),
    "from one default to another": (
        SOFTMAX % (12, 1),
        SOFTMAX % (13, -1),
        ["changed Softmax 'y': axis was 1, and is now -1"],
    ),
    "a function's default": (
        LEAKY % 0.25,
        LEAKY % 0.5,
        ["changed function 'F': the default of slope was 0.25, and is now 0.5"],
    ),
    "tied weights": (
        BASE,
        BASE.replace("MatMul(x, v)", "MatMul(x, w)"),
        ["changed MatMul 'first': input 1 was 'v', and is now 'w', which it shares with another node"],
    ),
    "operands that are swapped behind removed nodes": (
        f"{TWO} {{ a = Identity(x) b = Identity(z) y = Sub(a, b) }}",
        f"{TWO} {{ y = Sub(z, x) }}",
        [
            "changed Sub 'y': input 0 was 'x', and is now 'z'; input 1 was 'z', and is now 'x'",
            "removed Identity 'a'",
            "removed Identity 'b'",
        ],
    ),
    "weights that are now dequantised": (
        BASE,
        BASE.replace("float[4,4] v = {1...}", "int8[4,4] q = {1...}, float[] s = {1}").replace(
            "[first]", "v = DequantizeLinear(q, s) [first]"
        ),
        ["added DequantizeLinear 'v'"],
    ),
}
