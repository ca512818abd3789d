"""Models before and after a fix. SAME or None stands for no change; among EDITS, for n becoming 8."""

V18 = '<ir_version: 10, opset_import: ["": 18]>'
IO = "g (float[n,4] x) => (float[n,4] y)"
PLAIN = f"{IO} {{ h = Neg(x) y = Relu(h) }}"
CHOOSING = "g (float[n,4] x, bool[] c) => (float[n,4] y)"
LOCAL = '<opset_import: ["": 18, "local": 1]>'
CALL = f"{IO} {{ y = local.F(x) }}"
FUNCTION = '<domain: "local", opset_import: ["": 18]> F (a) => (b)'
SAME = None


def choice(then, otherwise="no () => (float[n,4] q) { q = Neg(x) }"):
    return f"{CHOOSING} {{ y = If<then_branch = {then}, else_branch = {otherwise}>(c) }}"


def imports(text, body=PLAIN):
    return f"<opset_import: [{text}]> {body}"


SAFE = {
    "unsorted nodes": (f"{IO} {{ y = Relu(h) h = Neg(x) }}", PLAIN),
    "unsorted nodes of a branch": (
        choice("yes () => (float[n,4] p) { p = Relu(t) t = Abs(x) }"),
        choice("yes () => (float[n,4] p) { t = Abs(x) p = Relu(t) }"),
    ),
    "unsorted nodes of a function": (
        f"{LOCAL} {CALL} {FUNCTION} {{ b = Relu(t) t = Neg(a) }}",
        f"{LOCAL} {CALL} {FUNCTION} {{ t = Neg(a) b = Relu(t) }}",
    ),
    "a name that is defined twice is not sorted": (f"{IO} {{ y = Relu(h) h = Neg(x) h = Abs(x) }}", SAME),
    "a wrong shape inside": (f"{IO} <float[n,5] h> {{ h = Neg(x) y = Relu(h) }}", PLAIN),
    "a chain of wrong shapes, and a right one": (
        f"{IO} <float[n,5] a, float[n,5] b, float[n,4] c> {{ a = Neg(x) b = Neg(a) c = Neg(b) y = Relu(c) }}",
        f"{IO} <float[n,4] c> {{ a = Neg(x) b = Neg(a) c = Neg(b) y = Relu(c) }}",
    ),
    "a wrong type inside": (f"{IO} <int64[n,4] h> {{ h = Neg(x) y = Relu(h) }}", PLAIN),
    "a Cast that a converter left is no fault of the declaration": (
        "g (float16[2] x) => (float16[2] y) <float16[2] h> { h = Cast<to=FLOAT>(x) y = Add(h, x) }",
        SAME,
    ),
    "a wrong shape of a branch's output": (
        choice("yes () => (float[n,5] p) { p = Relu(x) }"),
        choice("yes () => (float[...] p) { p = Relu(x) }"),
    ),
    "a wrong shape in a function": (
        f"{LOCAL} {CALL} {FUNCTION} <float[7] t> {{ t = Neg(a) b = Relu(t) }}",
        f"{LOCAL} {CALL} {FUNCTION} {{ t = Neg(a) b = Relu(t) }}",
    ),
    "a traced size inside": (
        f"{IO} <float[1,4] h> {{ h = Neg(x) y = Relu(h) }}",
        f"{IO} <float[n,4] h> {{ h = Neg(x) y = Relu(h) }}",
    ),
    "a declaration of nothing": (f"{IO} <float[3] gone> {{ h = Neg(x) y = Relu(h) }}", PLAIN),
    "a repeated declaration": (
        f"{IO} <float[?,4] h, float[n,4] h, float[n,4] h> {{ h = Neg(x) y = Relu(h) }}",
        f"{IO} <float[n,4] h> {{ h = Neg(x) y = Relu(h) }}",
    ),
    "negative sizes": (
        "g (float[-1,4] x) => (float[-1,4] y) { y = Relu(x) }",
        "g (float[?,4] x) => (float[?,4] y) { y = Relu(x) }",
    ),
    "an output with no shape": ("g (float[n,4] x) => (float[...] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output with no type": ("g (float[n,4] x) => (y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output with no element type": ("g (float[n,4] x) => (?[n,4] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "outputs that are a scalar, a formula, unknown and a sequence": (
        "g (float[n] x) => (a, b, c, d)"
        " { a = Size(x) b = Concat<axis=0>(x, x) c = NonZero(x) d = SequenceConstruct(x) }",
        "g (float[n] x) => (int64[] a, float[2*n] b, int64[1,?] c, seq(float[n]) d)"
        " { a = Size(x) b = Concat<axis=0>(x, x) c = NonZero(x) d = SequenceConstruct(x) }",
    ),
    "a size with no name gets none": (
        "g (float[?,4] x) => (y) { y = Relu(x) }",
        "g (float[?,4] x) => (float[?,4] y) { y = Relu(x) }",
    ),
    "a shape that a caller can override gives only its rank": (
        "g (float[6] x, int64[2] s = {2,3}) => (y) { y = Reshape(x, s) }",
        "g (float[6] x, int64[2] s = {2,3}) => (float[?,?] y) { y = Reshape(x, s) }",
    ),
    "nothing tells an input's shape": ("g (float[...] x) => (float[...] y) { y = Relu(x) }", SAME),
    "a vendor's import": (
        imports('"": 18', f"{IO} {{ y = com.microsoft.Gelu(x) }}"),
        imports('"": 18, "com.microsoft": 1', f"{IO} {{ y = com.microsoft.Gelu(x) }}"),
    ),
    "the import of a function's domain": (
        imports('"": 18', f"{CALL} {FUNCTION} {{ b = Relu(a) }}"),
        f"{LOCAL} {CALL} {FUNCTION} {{ b = Relu(a) }}",
    ),
    "a function takes the model's import": (
        f'{LOCAL} {CALL} <domain: "local", opset_import: []> F (a) => (b) {{ b = Relu(a) }}',
        f"{LOCAL} {CALL} {FUNCTION} {{ b = Relu(a) }}",
    ),
    "the version of an unknown domain cannot be guessed": (f"{IO} {{ y = com.example.Scale(x) }}", SAME),
    "the last import stays": (imports('"com.microsoft": 1', f"{IO} {{ y = Foo(x) }}"), SAME),
    "an output takes its shape from value_info": (
        imports('"": 18, "x": 1', "g (float[4] x) => (float[...] y) <float[n,2] y> { y = x.Unknown(x) }"),
        imports('"": 18, "x": 1', "g (float[4] x) => (float[n,2] y) <float[n,2] y> { y = x.Unknown(x) }"),
    ),
    "a repeated import": (imports('"": 18, "": 18, "": 18'), imports('"": 18')),
    "imports that every reader agrees on": (imports('"": 13, "": 18'), imports('"": 18')),
    "the long spelling": (imports('"ai.onnx": 18', f"{IO} {{ h = ai.onnx.Neg(x) y = Relu(h) }}"), imports('"": 18')),
    "a graph with no name": (f"{PLAIN}\nclear graph.name", f"main_{PLAIN}".replace("main_g", "main_graph", 1)),
    "a missing name hides no lint that would hold its fix back": (
        "g (float[4] x, float[4] z) => (float[4] y) { y = Relu(x) }\nclear graph.name",
        "main_graph (float[4] x, float[4] z) => (float[4] y) { y = Relu(x) }",
    ),
    "graphs of one name": (
        choice("no () => (float[n,4] p) { p = Relu(x) }"),
        choice("no () => (float[n,4] p) { p = Relu(x) }", "no_1 () => (float[n,4] q) { q = Neg(x) }"),
    ),
    "nodes of one name": (
        f"{IO} {{ [a] h = Neg(x) [a] k = Neg(h) [a_1] m = Neg(k) [a] y = Relu(m) }}",
        f"{IO} {{ [a] h = Neg(x) [a_2] k = Neg(h) [a_1] m = Neg(k) [a_3] y = Relu(m) }}",
    ),
    "IR 3 with no initializer among the inputs": (
        f'<ir_version: 3, opset_import: ["": 8]> {IO} <float[4] w = {{1...}}> {{ y = Add(x, w) }}',
        f'<ir_version: 4, opset_import: ["": 8]> {IO} <float[4] w = {{1...}}> {{ y = Add(x, w) }}',
    ),
    "IR 3 with some": (
        '<ir_version: 3, opset_import: ["": 8]> g (float[4] x, float[4] v = {2...}) => (float[4] y)'
        " <float[4] w = {1...}> { y = Sum(x, v, w) }",
        '<ir_version: 3, opset_import: ["": 8]> g (float[4] x, float[4] v = {2...}, float[4] w = {1...})'
        " => (float[4] y) { y = Sum(x, v, w) }",
    ),
    "a branch's outer output": (
        choice("yes () => (float[n,4] x) {}"),
        choice("yes () => (float[n,4] x_1) { x_1 = Identity(x) }"),
    ),
    "a function that returns its input": (
        f'{LOCAL} {CALL} <domain: "local", opset_import: ["": 18]> F (a) => (a) {{}}',
        f'{LOCAL} {CALL} <domain: "local", opset_import: ["": 18]> F (a) => (a_1) {{ a_1 = Identity(a) }}',
    ),
    "all that is unused, and what only that used": (
        f"{LOCAL} {IO} <float[4] w = {{1...}}, float[n,4] t>"
        f" {{ t = Add(x, w) u = local.F(t) h = Neg(x) y = Relu(h) }} {FUNCTION} {{ b = Relu(a) }}",
        imports('"": 18'),
    ),
    "the only reader of an input stays": (
        "g (float[4] x, float[4] z) => (float[4] y) { y = Relu(x) a = Neg(x) b = Add(a, z) c = Abs(x) }",
        "g (float[4] x, float[4] z) => (float[4] y) { y = Relu(x) a = Neg(x) b = Add(a, z) }",
    ),
}

FLATTENING = (
    "g (float[batch,2,3] x) => (float[{},5] y) <float[6,5] w = {{1...}}, int64[2] {} = {{{}}}>"
    " {{ f = Reshape(x, {}) y = MatMul(f, w) }}"
)
UNSAFE = {
    "an output's size": ("g (float[n,4] x) => (float[n,5] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output's rank": ("g (float[n,4] x) => (float[] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output's type": ("g (float[n,4] x) => (seq(int64[3]) y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output's traced size": ("g (float[n,4] x) => (float[1,4] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "an output's symbol": (
        "g (float[n] x, float[1] z) => (float[n] y) { y = Concat<axis=0>(x, z) }",
        'g (float[n] x, float[1] z) => (float["n + 1"] y) { y = Concat<axis=0>(x, z) }',
    ),
    "weights among the inputs": (
        "g (float[4] x, float[4] w = {1...}) => (float[4] y) { y = Add(x, w) }",
        "g (float[4] x) => (float[4] y) <float[4] w = {1...}> { y = Add(x, w) }",
    ),
    "an unused default": ("g (float[n,4] x, float[] w = {1}) => (float[n,4] y) { h = Neg(x) y = Relu(h) }", PLAIN),
    "paths and traces": (
        f'{PLAIN}\nmerge graph.node[0]: doc_string: "File \\"net.py\\", line 4"'
        ' metadata_props { key: "a" value: "/home/me/net.py" } metadata_props { key: "b" value: "kept" }',
        f'{PLAIN}\nmerge graph.node[0]: metadata_props {{ key: "b" value: "kept" }}',
    ),
    "imports that readers differ on": (
        imports('"": 18, "": 11', f"{IO} {{ y = Softmax(x) }}"),
        imports('"": 11', f"{IO} {{ y = Softmax(x) }}"),
    ),
    "no import at all": (
        imports("", "g (float[4] x) => (float[1,4] y) { y = Unsqueeze<axes=[0]>(x) }"),
        imports('"": 11', "g (float[4] x) => (float[1,4] y) { y = Unsqueeze<axes=[0]>(x) }"),
    ),
    "a batch that a flattening pins": (
        FLATTENING.format(1, "s", "1,-1", "s"),
        FLATTENING.format("batch", "s_1", "raw: 0,-1", "s_1"),
    ),
    "a batch that several Reshapes pin": (
        "g (float[batch,6] x) => (float[2,6] y) <int64[3] a = {2,2,3}, int64[2] b = {2,6}, float[2,2,3] t>"
        " { t = Reshape(x, a) y = Reshape<allowzero=1>(t, b) }",
        "g (float[batch,6] x) => (float[batch,6] y)"
        " <int64[3] a_1 = {raw: 0,2,3}, int64[2] b_1 = {raw: 0,6}, float[batch,2,3] t>"
        " { t = Reshape(x, a_1) y = Reshape(t, b_1) }",
    ),
    "a batch in a computed target": (
        "g (float[batch,seq,8] x) => (float[2,seq,2,4] y) <int64[1] two = {2}, int64[1] four = {4}>"
        " { seq = Shape<start=1, end=2>(x) s = Concat<axis=0>(two, seq, two, four) y = Reshape(x, s) }",
        "g (float[batch,seq,8] x) => (float[batch,seq,2,4] y) <int64[4] s_1 = {raw: 0,0,2,4}> { y = Reshape(x, s_1) }",
    ),
}

NEVER = {
    "a batch that a weight pins too": "g (float[batch,6] x) => (float[2,2,3] y)"
    " <int64[3] s = {2,2,3}, float[2,2,3] w = {1...}> { t = Reshape(x, s) y = Add(t, w) }",
    "a batch that is merged with another size": "g (float[batch,2,3] x) => (float[2,3] y)"
    " <int64[2] s = {2,3}> { y = Reshape(x, s) }",
    "a pinned size that is no batch": "g (float[2,seq] x) => (float[2,6,1] y)"
    " <int64[3] s = {2,6,1}> { y = Reshape(x, s) }",
    "a pin whose proof asks what onnx.checker sees": "g (float[batch,6] x) => (float[2,2,3] y, float[7] z)"
    " <int64[3] s = {2,2,3}, float[2,2,3] w = {1...}, float[7] k = {1...}>"
    " { t = Reshape(x, s) y = Add(t, w) z = Clip(k, k) }",
    "a default that differs from its input": "g (float[4] x, float[] w = {1}) => (float[4] y) { y = Add(x, w) }"
    "\nmerge graph.initializer[0]: dims: 1",
}

POOL = "{ h = MaxPool<kernel_shape=[2], strides=[2]>(x) y = Relu(h) }"
EDITS = {
    "a symbol": ("--dim=n=8", f"{IO} <float[n,4] h> {{ h = Neg(x) y = Relu(h) }}", None),
    "what follows from a size": (
        "--dim=w=9",
        f"g (float[n,3,w] x) => (float[n,3,out] y) <float[?,3,?] h> {POOL}",
        f"g (float[n,3,9] x) => (float[n,3,4] y) <float[?,3,4] h> {POOL}",
    ),
    "a shape, with a traced output": (
        "--input-shape=2,3,8",
        f"g (float[?,3,?] x) => (float[1,3,?] y) {POOL}",
        f"g (float[2,3,8] x) => (float[2,3,4] y) {POOL}",
    ),
    "a shape for an input that had none": (
        "--input-shape=x=rows,4",
        "g (float[...] x) => (float[...] y) { y = Relu(x) }",
        "g (float[rows,4] x) => (float[rows,4] y) { y = Relu(x) }",
    ),
    "a symbol in branches": ("--dim=n=8", choice("yes () => (float[n,4] p) { p = Relu(x) }"), None),
    "a symbol after an unknown operator": (
        "--dim=n=8",
        imports('"": 18, "com.example": 1', f"{IO} {{ y = com.example.Scale(x) }}"),
        None,
    ),
    "a symbol that is reused for a count of values": (
        "--dim=n=8",
        "g (float[n] x) => (int64[1,n] y) { y = NonZero(x) }",
        "g (float[8] x) => (int64[1,n] y) { y = NonZero(x) }",
    ),
    "a size that rests on a default": (
        "--dim=n=2",
        "g (float[n,6] x, int64[2] s = {-1,3}) => (float[p,q] y) { y = Reshape(x, s) }",
        "g (float[2,6] x, int64[2] s = {-1,3}) => (float[p,q] y) { y = Reshape(x, s) }",
    ),
    "the IR version": (
        "--target=onnxruntime-1.17,onnxruntime-1.26",
        f"{V18} {PLAIN}",
        f"{V18.replace('10', '9')} {PLAIN}",
    ),
}
