"""Names that try to be more than text, and broken models that give pictures of each kind."""

from harness import onnx

HOSTILE = [
    "[a](http://x.test/)",
    "![a](b.png) <http://x.test>",
    "www.x.test www. a@x.test",
    "@octocat #12 GH-12 !3 ~bug",
    "deadbeef1 :smile: :+1:",
    "$$x^2$$ $`y`$",
    "<img src=x><b>b</b><br>",
    "<!-- </details> &amp; &#60;",
    "a|b\\|c\\\\| d\\",
    "` `` ``` ~~~",
    "`*a* __b__ ~~c~~`",
    "\n```\n# a\r\n/close",
    '"]\nclick n0 "http://x.test"',
    '%%{init:{"theme":"dark"}}%%',
    "a direction LR b",
    "style a:#f00; #60; #lt;",
    "fa:fa-car a\\nb",
    "\ufb02\xb0lt\xb6\xdf \u202e\x1b[2J\0",
    "1. a",
    "    - [ ] end",
    "::error::a ##[error]",
]

PICTURED = {
    "undefined": "g (float[n,3] x) => (float[n,3] y) { hidden = Relu(x) [add] y = Add(hiden, hidden) }",
    "cycle": "g (float[2] x) => (float[2] y) { y = Add(x, back) back = Neg(y) }",
    "self": "g (float[2] x) => (float[2] y) { y = Add(x, y) }",
    "value": "g (float[2] x) => (float[-1] y) { y = Relu(x) }",
    "initializer": "g (float[2] x) => (float[2] y) <float[2] w = {1}> { y = Add(x, w) }",
    "wide": f"g (float[2] x) => (float[?] y) {{ y = Concat<axis=0>({'x, ' * 20} lost) }}",
    "read-often": "g (float[2] x) => (float[2] y) { t = Relu<bad=1>(x) a = Neg(t) b = Abs(t) c = Exp(t)"
    " y = Sum(t, a, b, c) }",
    "function": """<opset_import: ["": 18, "local": 1]>
        g (float[2] x, float[3] z) => (float[2] y) { y = local.F(x, z) }
        <domain: "local"> F (a, b) => (c) { t = Relu(a) c = Add(t, b) }""",
    "branch": """g (float[2] x, bool[] c) => (float[2] y) { t = Relu(x)
        y = If<then_branch = a () => (float[2] p) { p = Add(t, lost) },
               else_branch = b () => (float[2] q) { q = Neg(t) }>(c) }""",
}


def named(text):
    """A model with the name in each place that a report shows, and an undefined input."""
    name = text.encode()
    model = onnx.ModelProto(ir_version=10, producer_name=name)
    model.opset_import.add(version=18)
    graph = model.graph
    graph.name = b"g"
    for port in (graph.input.add(name=name), graph.output.add(name=b"y")):
        port.type.tensor_type.elem_type = 1
        port.type.tensor_type.shape.dim.add(dim_param=name)
    graph.node.add(op_type=b"Relu", input=[name], output=[name + b"2"])
    graph.node.add(op_type=b"Add", name=name, input=[name + b"2", name + b"3"], output=[b"t"])
    graph.node.add(op_type=name, input=[b"t"], output=[b"y"])
    return model
