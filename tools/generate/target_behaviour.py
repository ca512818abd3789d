"""What a runtime does with a graph as a whole, as opposed to one operator."""

import tomllib
from pathlib import Path
from typing import Any

import onnx
import onnx.parser
from onnx import TensorProto
from target_limits import kernel_limits
from target_trials import RESTRICTIONS, Trials, model_bytes, zeros_for

NOTES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("target_notes.toml").read_text())
OPSETS = {"": 18}

# No release has Hardmax for double, so each of these loads only if the optimiser takes that node out.
UNPRUNED = "g (double[2] x) => (double[2] y) { y = Hardmax(x) }"
PRUNINGS = {
    "constants": "g () => (double[2] y) <double[2] c = {1, 2}> { y = Hardmax(c) }",
    "dead-code": "g (double[2] x) => (double[2] y) { y = Neg(x) unused = Hardmax(x) }",
    "shape-sources": "g (double[2] x) => (int64[1] y) { h = Hardmax(x) s = Shape(h) y = Neg(s) }",
    "branches": """g (double[2] x) => (double[2] y) <bool c = {1}> {
        y = If<then_branch = a () => (double[2] p) { p = Neg(x) },
               else_branch = b () => (double[2] q) { q = Hardmax(x) }>(c) }""",
}
OVERCOUNTED_POOL = """g (float[1,1,12] x, float[6] bias) => (float[?,?,?] y) {
    pooled = MaxPool<ceil_mode = 1, kernel_shape = [1], strides = [2]>(x)  y = Add(pooled, bias) }"""
MISDECLARED = """g (float[n,4] x) => (float[?,?] y) <float[n,4] grown> {
    old = Neg(x)  joined = Concat<axis = 0>(old, x)  grown = Concat<axis = 0>(joined, x)  y = Concat<axis = 0>(grown, x) }"""
UNSORTED = "g (float[2] x) => (float[2] y) { y = Neg(h) h = Abs(x) }"


def element_types(trials: Trials) -> list[str]:
    names = [name.lower() for name, number in TensorProto.DataType.items() if number]
    return sorted(name for name in names if not trials.graph_refusal(trials.idle_graph(name), {"": trials.opset}))


def confirmed_restrictions(trials: Trials) -> list[str]:
    def fails(text: str, words: str, sizes: list[int] | None = None) -> bool:
        graph = onnx.parser.parse_graph(text)
        feeds = sizes and [zeros_for(each, sizes) for each in graph.input]
        return words in trials.runtime.ask(model_bytes(graph, OPSETS, trials.ir), feeds or None).message

    names = [name for name, (text, words) in RESTRICTIONS.items() if fails(text, words)]
    names += ["onnx-shape-inference"] * fails(OVERCOUNTED_POOL, "Incompatible dimensions")
    names += ["buffers-by-declared-shape"] * fails(MISDECLARED, "re-use buffer", [2, 4])
    return names + kernel_limits(trials)


def behaviour(trials: Trials) -> dict[str, Any]:
    def refusal(text: str) -> str:
        return trials.graph_refusal(onnx.parser.parse_graph(text), OPSETS)

    if not refusal(UNPRUNED):
        raise SystemExit(f"{trials.runtime.name} has Hardmax for double: give {__file__} another operator")
    faults = {rule: stance for stance, rules in NOTES["faults"].items() for rule in rules}
    faults["unsorted-nodes"] = "refuses" if refusal(UNSORTED) else "loads"
    return {
        "elements": element_types(trials),
        "prunes": [name for name, text in PRUNINGS.items() if not refusal(text)],
        "removes": NOTES["removes"],
        "restrictions": confirmed_restrictions(trials),
        "faults": dict(sorted(faults.items())),
    }
