"""What a runtime does with a graph as a whole, as opposed to one operator."""

import tomllib
from pathlib import Path
from typing import Any

import onnx
import onnx.parser
from onnx import TensorProto
from target_limits import kernel_limits
from target_trials import Trials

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
# A graph that breaks each restriction, and words from its refusal.
RESTRICTIONS = {
    "pool-pads-below-kernel": (
        "g (float[1,1,4] x) => (float[1,1,?] y) { y = MaxPool<kernel_shape = [2], pads = [2, 0]>(x) }",
        "smaller than kernel",
    ),
    "no-pads-with-auto-pad": (
        'g (float[1,1,4] x, float[1,1,1] w) => (float[1,1,?] y) { y = Conv<auto_pad = "VALID", pads = [0, 0]>(x, w) }',
        "both 'auto_pad' and 'pads'",
    ),
    "no-onesided-inverse-dft": (
        "g (float[1,3,2] x) => (float[1,?,?] y) { y = DFT<onesided = 1, inverse = 1>(x) }",
        "cannot be enabled at the same time",
    ),
    "no-external-shapes": (
        'g (float[4] x) => (float[?] y) <int64[1] shape = ["location": "shape.bin"]> { y = Reshape(x, shape) }',
        "Cannot parse data from external",
    ),
}
UNSORTED = "g (float[2] x) => (float[2] y) { y = Neg(h) h = Abs(x) }"


def element_types(trials: Trials) -> list[str]:
    names = [name.lower() for name, number in TensorProto.DataType.items() if number]
    return sorted(name for name in names if not trials.graph_refusal(trials.idle_graph(name), {"": trials.opset}))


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
        "restrictions": [name for name, (text, words) in RESTRICTIONS.items() if words in refusal(text)]
        + kernel_limits(trials),
        "faults": dict(sorted(faults.items())),
    }
