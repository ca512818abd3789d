"""What the workloads' graphs are written with."""

import math
import struct
from collections.abc import Sequence
from typing import Any

from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
value = helper.make_tensor_value_info
Shape = list[str | int]


def weight(name: str, dims: Sequence[int]) -> TensorProto:
    data = struct.pack("<f", 0.5) * math.prod(dims)
    return TensorProto(name=name, data_type=FLOAT, dims=dims, raw_data=data)


class Builder:
    """Collects nodes and weights, and names them as PyTorch's TorchScript exporter does."""

    def __init__(self, scope: str = "") -> None:
        self.scope = scope
        self.nodes: list[NodeProto] = []
        self.weights: list[TensorProto] = []
        self.counts: dict[str, int] = {}

    def op(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        stem = f"{self.scope}/{op_type}"
        count = self.counts[stem] = self.counts.get(stem, -1) + 1
        name = f"{stem}_{count}" if count else stem
        output = f"{name}_output_0"
        self.nodes.append(helper.make_node(op_type, inputs, [output], name, **attributes))
        return output

    def constant(self, data_type: int, dims: list[int], data: bytes) -> str:
        return self.op("Constant", value=TensorProto(data_type=data_type, dims=dims, raw_data=data))

    def index(self, number: int) -> str:
        return self.constant(INT64, [], struct.pack("<q", number))

    def ints(self, number: int) -> str:
        return self.constant(INT64, [1], struct.pack("<q", number))

    def scalar(self, number: float) -> str:
        return self.constant(FLOAT, [], struct.pack("<f", number))

    def weight(self, name: str, *dims: int) -> str:
        self.weights.append(weight(f"{self.scope[1:].replace('/', '.')}.{name}", dims))
        return self.weights[-1].name

    def graph(self, name: str, inputs: list[ValueInfoProto], outputs: list[ValueInfoProto]) -> GraphProto:
        return helper.make_graph(self.nodes, name, inputs, outputs, self.weights)
