"""One-node models that ask a runtime what it loads."""

import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper
from runtime import Answer, Runtime
from schema_vendor import vendor_schemas

Schema = dict[str, Any]  # as workers/onnxruntime_python.py describes it
Binding = dict[str, str]  # from type parameters to types

NOTES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("target_notes.toml").read_text())
NO_KERNEL = re.compile(
    "Could not find an implementation|Failed to find kernel|is not a registered function|is deprecated"
    r"|of output arg \(Inserted\w*Cast"
)
# What the runtime puts in a node's place, a function's body or casts to float, may be invalid.
INVALID_NODE = re.compile(r'(?:Type Error: .* of (?:operator|Optype) \(|In Node, \("[^"]*", )(\w+)')
# The kernel was found, and its constructor disliked something.
KERNEL_OBJECTS = "Exception during initialization"
# The attributes that choose an output's element type.
TYPE_ATTRIBUTES = ("to", "dtype", "output_datatype", "output_dtype")
FILLERS: dict[str, Any] = {
    "INT": 1,
    "FLOAT": 1.0,
    "STRING": "",
    "INTS": [1, 1],
    "FLOATS": [1.0],
    "STRINGS": ["a"],
    "TENSOR": helper.make_tensor("", TensorProto.FLOAT, [1], [1]),
    "GRAPH": helper.make_graph([], "body", [], []),
}
# What an operator needs, beyond a filler for each required attribute, to get as far as its kernel.
ATTRIBUTES: dict[str, dict[str, Any]] = {
    "Attention": {"q_num_heads": 1, "kv_num_heads": 1},
    "BitShift": {"direction": "LEFT"},
    "Einsum": {"equation": "i->i"},
    "GRU": {"hidden_size": 1},
    "LSTM": {"hidden_size": 1},
    "MatMulNBits": {"K": 32, "N": 1, "bits": 4, "block_size": 32},
    "RNN": {"hidden_size": 1},
    "RotaryEmbedding": {"num_heads": 1},
    "Upsample": {"scales": [1.0, 1.0, 2.0, 2.0]},
}
# Inputs that exclude another.
LEFT_OUT = {("Resize", "sizes")}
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


class Outcome(Enum):
    LOADS = "loads"
    KERNEL_OBJECTS = "the kernel objects"
    NO_KERNEL = "no kernel"
    UNCLEAR = "unclear"  # the node failed before any kernel was looked for


def group(entries: list[dict[str, Any]]) -> dict[tuple[str, str], list[dict[str, Any]]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry["domain"], entry["name"]].append(entry)
    return groups


def standard_schema(schema: Any) -> Schema:
    sides = {
        side: [{"name": each.name, "type": each.type_str, "option": each.option.name.lower()} for each in formals]
        for side, formals in (("inputs", schema.inputs), ("outputs", schema.outputs))
    }
    identity = {"domain": schema.domain, "name": schema.name, "since": schema.since_version}
    types = {each.type_param_str: [*each.allowed_type_strs] for each in schema.type_constraints}
    attributes = {name: [each.type.name, each.required] for name, each in schema.attributes.items()}
    return {**identity, "deprecated": schema.deprecated, **sides, "types": types, "attributes": attributes}


@cache
def newest_schemas() -> dict[tuple[str, str], list[Schema]]:
    """Those that onnxcheck has."""
    return group([*map(standard_schema, onnx.defs.get_all_schemas_with_history()), *vendor_schemas()])


def short(type_name: str) -> str:
    """As profiles spell it: "float" for "tensor(float)"."""
    return type_name[len("tensor(") : -1] if type_name.startswith("tensor(") else type_name


def element_number(name: str) -> int:
    return int(TensorProto.DataType.Value(name.upper()))


def type_proto(name: str, shape: Sequence[int] | None = None) -> onnx.TypeProto:
    kind, _, inner = name.removesuffix(")").partition("(")
    if kind == "seq":
        return helper.make_sequence_type_proto(type_proto(inner))
    if kind == "optional":
        return helper.make_optional_type_proto(type_proto(inner))
    if kind == "map":
        key, _, value = inner.replace(" ", "").partition(",")
        return helper.make_map_type_proto(element_number(key), type_proto(value))
    make = helper.make_sparse_tensor_type_proto if kind == "sparse_tensor" else helper.make_tensor_type_proto
    return make(element_number(inner or kind), shape)


def zeros_for(declaration: onnx.ValueInfoProto, shape: Sequence[int]) -> TensorProto:
    element = declaration.type.tensor_type.elem_type
    return helper.make_tensor(declaration.name, element, shape, [0] * math.prod(shape))


def model_bytes(graph: onnx.GraphProto, opsets: dict[str, int], ir: int) -> bytes:
    imports = [helper.make_opsetid(domain, version) for domain, version in opsets.items()]
    return bytes(onnx.ModelProto(graph=graph, opset_import=imports, ir_version=ir).SerializeToString())


def node_attributes(schema: Schema, binding: Binding) -> dict[str, Any]:
    known = schema["attributes"]
    attributes = {name: FILLERS[kind] for name, (kind, is_required) in known.items() if is_required}
    attributes |= {name: value for name, value in ATTRIBUTES.get(schema["name"], {}).items() if name in known}
    result = binding.get(schema["outputs"][0]["type"], "") if schema["outputs"] else ""
    if result.startswith("tensor("):
        number = element_number(short(result))
        attributes |= {name: number for name in TYPE_ATTRIBUTES if known.get(name, [""])[0] == "INT"}
        if schema["name"] == "ConstantOfShape":
            attributes["value"] = TensorProto(data_type=number, dims=[1], raw_data=bytes(2))
    return attributes


def node_graph(schema: Schema, binding: Binding, changes: dict[str, Any], is_bare: bool) -> onnx.GraphProto:
    """A node between the graph's inputs and outputs, where no optimiser can remove it. No shape is known."""
    inputs = [operand for operand in schema["inputs"] if not (is_bare and operand["option"] == "optional")]
    inputs = [operand for operand in inputs if (schema["name"], operand["name"]) not in LEFT_OUT]
    outputs = [operand for i, operand in enumerate(schema["outputs"]) if not i or operand["option"] != "optional"]
    graph = onnx.GraphProto(name="trial")
    for i, operand in enumerate(inputs):
        graph.input.add(name=f"x{i}", type=type_proto(binding.get(operand["type"], operand["type"])))
    for i in range(len(outputs)):
        graph.output.add(name=f"y{i}")
    names = [each.name for each in graph.input], [each.name for each in graph.output]
    node = helper.make_node(schema["name"], *names, domain=schema["domain"])
    attributes = node_attributes(schema, binding) | changes
    node.attribute.extend(helper.make_attribute(name, value) for name, value in sorted(attributes.items()))
    graph.node.append(node)
    return graph


class Trials:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.ir = self.ceiling(lambda ir: self.graph_refusal(self.idle_graph(), {"": 7}, ir), 3) or 0
        self.opset = min(self.opset_ceiling("") or 0, onnx.defs.onnx_opset_version())

    @staticmethod
    def idle_graph(element: str = "float") -> onnx.GraphProto:
        value = helper.make_value_info("x", type_proto(element, [1]))
        return helper.make_graph([], "trial", [value], [value])

    @staticmethod
    def ceiling(refusal: Callable[[int], str], start: int) -> int | None:
        return next((number - 1 for number in range(start, 64) if refusal(number)), None)

    def opset_ceiling(self, domain: str) -> int | None:
        return self.ceiling(lambda opset: self.graph_refusal(self.idle_graph(), {"": 7, domain: opset}), 1)

    def graph_refusal(self, graph: onnx.GraphProto, opsets: dict[str, int], ir: int | None = None) -> str:
        return self.runtime.refusal(model_bytes(graph, opsets, ir or self.ir))

    def node_answer(
        self, schema: Schema, opset: int, binding: Binding, changes: dict[str, Any], is_bare: bool = False
    ) -> Answer:
        graph = node_graph(schema, binding, changes, is_bare)
        return self.runtime.ask(model_bytes(graph, {"": self.opset, schema["domain"]: opset}, self.ir))

    def node_refusal(self, schema: Schema, opset: int, binding: Binding, changes: dict[str, Any]) -> str:
        return self.node_answer(schema, opset, binding, changes).message

    def outcome(
        self, schema: Schema, opset: int, binding: Binding, changes: dict[str, Any], is_bare: bool = False
    ) -> Outcome:
        answer = self.node_answer(schema, opset, binding, changes, is_bare)
        refusal = answer.message
        if not refusal or re.search(NOTES["artefacts"], refusal):
            return Outcome.NO_KERNEL if answer.on_cpu else Outcome.LOADS
        invalid = INVALID_NODE.search(refusal)
        if NO_KERNEL.search(refusal) or (invalid and invalid[1] != schema["name"]):
            return Outcome.NO_KERNEL
        return Outcome.KERNEL_OBJECTS if KERNEL_OBJECTS in refusal else Outcome.UNCLEAR
