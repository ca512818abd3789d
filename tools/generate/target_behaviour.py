"""What a runtime does with a graph as a whole, as opposed to one operator."""

import tempfile
from pathlib import Path
from typing import Any

import onnx
import onnx.parser
from onnx import TensorProto
from target_limits import kernel_limits
from target_trials import NOTES, RESTRICTIONS, Trials, model_bytes, zeros_for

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
    old = Neg(x)  joined = Concat<axis = 0>(old, x)
    grown = Concat<axis = 0>(joined, x)  y = Concat<axis = 0>(grown, x) }"""
UNSORTED = "g (float[2] x) => (float[2] y) { y = Neg(h) h = Abs(x) }"
UNIMPORTED = "g (float[2] x) => (float[2] y) { y = com.microsoft.Gelu(x) }"
REPEATED_ATTRIBUTE = "g (float[2] x) => (float[2] y) { y = Elu<alpha = 1.0, alpha = 2.0>(x) }"
WRONG_SHAPE = "g (float[2] x) => (float[3] y) { y = Neg(x) }"
WHOLE_OUTPUT_SHAPE = """g (float[1,1,4,4] x, float[1,1,2,2] w) => (float[1,1,8,8] y) {
    y = ConvTranspose<output_shape = [1, 1, 8, 8], strides = [2, 2]>(x, w) }"""
# By rule: a graph with the fault, and the verdicts if it loads and if it does not.
FAULTS = {
    "unsorted-nodes": (UNSORTED, "loads", "refuses"),
    "missing-opset-import": (UNIMPORTED, "loads", "unsure"),
    "duplicate-attribute": (REPEATED_ATTRIBUTE, "unsure", "refuses"),
    "declared-shape-mismatch": (WRONG_SHAPE, "loads", "refuses"),
    "invalid-attribute-value": (WHOLE_OUTPUT_SHAPE, "loads", "unsure"),
}
# By rule: external_data entries with the fault. A release that takes them may refuse others.
DATA_FAULTS = {
    "external-file-outside-folder": {"location": "../w.bin"},
    "stray-external-data": {"location": "w.bin", "stray": "1"},
}


def element_types(trials: Trials) -> list[str]:
    names = [name.lower() for name, number in TensorProto.DataType.items() if number]
    return sorted(name for name in names if not trials.graph_refusal(trials.idle_graph(name), {"": trials.opset}))


def confirmed_restrictions(trials: Trials) -> list[str]:
    def fails(text: str, words: str, sizes: list[int] | None = None) -> bool:
        graph = onnx.parser.parse_graph(text)
        feeds = [zeros_for(each, sizes) for each in graph.input] if sizes else None
        return words in trials.runtime.ask(model_bytes(graph, OPSETS, trials.ir), feeds).message

    names = [name for name, (text, words) in RESTRICTIONS.items() if fails(text, words)]
    names += ["onnx-shape-inference"] * fails(OVERCOUNTED_POOL, "Incompatible dimensions")
    names += ["buffers-by-declared-shape"] * fails(MISDECLARED, "re-use buffer", [2, 4])
    return names + kernel_limits(trials)


def data_refusal(trials: Trials, entries: dict[str, str]) -> str:
    graph = onnx.parser.parse_graph("g (float[64] x) => (float[64] y) { y = Add(x, w) }")
    weight = graph.initializer.add(name="w", data_type=TensorProto.FLOAT, dims=[64], data_location=TensorProto.EXTERNAL)
    for key, value in entries.items():
        weight.external_data.add(key=key, value=value)
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as scratch:
        model = Path(scratch, "model", "model.onnx")
        model.parent.mkdir()
        model.write_bytes(model_bytes(graph, OPSETS, trials.ir))
        (model.parent / entries["location"]).write_bytes(bytes(256))
        return trials.runtime.refusal(model)


def fault_verdicts(trials: Trials) -> dict[str, str]:
    faults = {rule: verdict for verdict, rules in NOTES["faults"].items() for rule in rules}
    for rule, (text, if_loaded, if_refused) in FAULTS.items():
        faults[rule] = if_refused if trials.graph_refusal(onnx.parser.parse_graph(text), OPSETS) else if_loaded
    if refusal := data_refusal(trials, {"location": "w.bin"}):
        raise SystemExit(f"{trials.runtime.name} refuses sound external data: {refusal}")
    for rule, entries in DATA_FAULTS.items():
        faults[rule] = "refuses" if data_refusal(trials, entries) else "unsure"
    return dict(sorted(faults.items()))


def behaviour(trials: Trials) -> dict[str, Any]:
    def refusal(text: str) -> str:
        return trials.graph_refusal(onnx.parser.parse_graph(text), OPSETS)

    if not refusal(UNPRUNED):
        raise SystemExit(f"{trials.runtime.name} has Hardmax for double: give {__file__} another operator")
    return {
        "elements": element_types(trials),
        "prunes": [name for name, text in PRUNINGS.items() if not refusal(text)],
        "removes": NOTES["removes"],
        "restrictions": confirmed_restrictions(trials),
        "faults": fault_verdicts(trials),
    }
