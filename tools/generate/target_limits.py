"""What a runtime's kernels refuse at some sizes, though the specification allows it."""

from dataclasses import dataclass

import onnx.parser
from target_trials import Trials, model_bytes, zeros_for


@dataclass
class Limit:
    """A runtime has it if the graph runs with the first shapes, and fails once the second replace some of them."""

    graph: str
    running: dict[str, list[int]]
    failing: dict[str, list[int]]
    opset: int = 18


ROTARY = """g (float[b,1,n,4] x, float[r,2] table, int64[p,q] positions) => (float[?,?,?,?] y) {
    y = RotaryEmbedding(x, table, table, positions) }"""
# The lengths come from the mask, as in generated decoders.
GROUPED = """g (float[b,n,16] x, float[b,1,p,16] past, int32[b,t] mask) => (float[?,?,?] y)
    <int32 one = {1}, int64 axis = {1}> {
    shape = Shape(mask)  length = Gather(shape, axis)  total = Cast<to = 6>(length)  last = Sub(total, one)
    batch = Shape<end = 1>(mask)  lasts = Expand(last, batch)
    y, keys, values = com.microsoft.GroupQueryAttention<num_heads = 1, kv_num_heads = 1>(
        x, x, x, past, past, lasts, total) }"""
LIMITS = {
    "reflect-pads-below-size": Limit(
        'g (float[n] x) => (float[?] y) <int64[2] pads = {2, 0}> { y = Pad<mode = "reflect">(x, pads) }',
        {"x": [3]},
        {"x": [2]},
    ),
    "no-empty-split-part": Limit(
        "g (float[n] x) => (float[?] a, float[?] b, float[?] c) { a, b, c = Split<num_outputs = 3>(x) }",
        {"x": [5]},
        {"x": [4]},
    ),
    "no-empty-convolution": Limit(
        "g (float[1,1,n] x, float[1,1,3] w) => (float[1,1,?] y) { y = Conv(x, w) }",
        {"x": [1, 1, 3], "w": [1, 1, 3]},
        {"x": [1, 1, 2]},
    ),
    "no-empty-pool": Limit(
        "g (float[1,1,n] x) => (float[1,1,?] y) { y = MaxPool<kernel_shape = [2], pads = [1, 1]>(x) }",
        {"x": [1, 1, 1]},
        {"x": [1, 1, 0]},
    ),
    "no-resize-to-empty": Limit(
        """g (float[1,1,n] x, float[1,1,m] like) => (float[1,1,?] y) {
            sizes = Shape(like)  y = Resize(x, , , sizes) }""",
        {"x": [1, 1, 2], "like": [1, 1, 1]},
        {"like": [1, 1, 0]},
    ),
    "whole-attention-mask": Limit(
        "g (float[1,1,3,4] x, float[1,1,q,3] mask) => (float[?,?,?,?] y) { y = Attention(x, x, x, mask) }",
        {"x": [1, 1, 3, 4], "mask": [1, 1, 3, 3]},
        {"mask": [1, 1, 1, 3]},
        opset=23,
    ),
    "whole-rotary-positions": Limit(
        ROTARY, {"x": [2, 1, 3, 4], "table": [3, 2], "positions": [2, 3]}, {"positions": [1, 3]}, opset=23
    ),
    "rotary-row-for-each-token": Limit(
        ROTARY, {"x": [2, 1, 3, 4], "table": [3, 2], "positions": [2, 3]}, {"table": [2, 2]}, opset=23
    ),
    "total-covers-new-tokens": Limit(
        GROUPED, {"x": [1, 3, 16], "past": [1, 1, 4, 16], "mask": [1, 3]}, {"mask": [1, 2]}
    ),
    "one-sequence-for-later-prompts": Limit(
        GROUPED, {"x": [2, 1, 16], "past": [2, 1, 4, 16], "mask": [2, 4]}, {"x": [2, 2, 16]}
    ),
}


def kernel_limits(trials: Trials) -> list[str]:
    def runs(limit: Limit, shapes: dict[str, list[int]]) -> bool:
        graph = onnx.parser.parse_graph(limit.graph)
        feeds = [zeros_for(each, shapes[each.name]) for each in graph.input]
        answer = trials.runtime.ask(model_bytes(graph, {"": limit.opset, "com.microsoft": 1}, trials.ir), feeds)
        return answer.has_run and not answer.stage

    def has(limit: Limit) -> bool:
        return runs(limit, limit.running) and not runs(limit, limit.running | limit.failing)

    return [name for name, limit in LIMITS.items() if has(limit)]
