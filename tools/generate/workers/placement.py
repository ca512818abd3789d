"""Reads from ONNX Runtime's verbose log which nodes it placed on the CPU."""

import re
from collections.abc import Iterator

import onnx

CPU = "CPUExecutionProvider"
HEADING = re.compile(r"(All nodes|Node\(s\)) placed on \[(\w+)\]")
NODE = re.compile(r"AssignedToAnEp\] +(\S+) \((.*)")
ADDED_CAST = "InsertedPrecisionFreeCast_"


def operators_in(graph: onnx.GraphProto) -> Iterator[str]:
    for node in graph.node:
        if node.op_type != "Constant":
            yield node.op_type
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from operators_in(attribute.g)


def operators_on_cpu(log: list[str], model: bytes) -> tuple[str, ...]:
    operators, provider = [], ""
    for line in log:
        if heading := HEADING.search(line):
            provider = heading[2]
            if heading[1] == "All nodes" and provider == CPU:  # and then it lists none of them
                return tuple(operators_in(onnx.ModelProto.FromString(model).graph))
        elif provider == CPU and (node := NODE.search(line)) and not node[2].startswith(ADDED_CAST):
            operators.append(node[1])
    return tuple(operators)
