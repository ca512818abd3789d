"""Builds a structurally valid model around the node of a one-line case."""

import string

from .parser import TYPE_START, Parser
from .proto import onnx

# A graph input must have a type and a rank. Other operands come from this operator, which nothing knows.
SOURCE_DOMAIN = "test.harness"
SOURCE_OPERATOR = "HarnessSource"


def letters(index):
    """a to z, then aa: a name without digits never matches a number that a case looks for."""
    return (letters(index // 26 - 1) if index >= 26 else "") + string.ascii_lowercase[index % 26]


def output_name(index):
    return f"out_{letters(index)}" if index else "out"


def is_complete(type_):
    for kind, inner in (("sequence_type", "elem_type"), ("optional_type", "elem_type"), ("map_type", "value_type")):
        if type_.HasField(kind):
            return is_complete(getattr(getattr(type_, kind), inner))
    tensors = (type_.tensor_type, type_.sparse_tensor_type)
    return any(tensor.elem_type and tensor.HasField("shape") for tensor in tensors)


class OperatorParser(Parser):
    def __init__(self, text, stage):
        super().__init__(text)
        self.built = onnx.ModelProto(ir_version=stage.ir_version)
        self.built.graph.name = b"case"
        stage.add_imports(self.built)
        self.domain = stage.imports[0][0].encode() if len(stage.imports) == 1 else b""
        self.operand_count = 0
        self.has_source = False

    def fresh_name(self):
        self.operand_count += 1
        return letters(self.operand_count - 1).encode()

    def call(self):
        node = onnx.NodeProto()
        self.operator(node)
        if self.domain and not node.domain:
            node.domain = self.domain
        node.input.extend([self.operand() for _ in self.items("(", ")")])
        return node

    def operand(self):
        if self.sees(TYPE_START):
            return self.typed_operand()
        if not self.sees(r"[\w.:]+\s*[<(]"):
            return self.name()
        node = self.call()
        node.output.append(self.fresh_name())
        self.built.graph.node.append(node)
        return node.output[0]

    def typed_operand(self):
        graph = self.built.graph
        declaration = onnx.ValueInfoProto()
        self.type(declaration.type)
        declaration.name = self.name() if self.sees(r'[\w"]') else self.fresh_name()
        if self.accept("=") or self.sees("{"):
            self.payload(graph.initializer.add(name=declaration.name), declaration.type)
            if self.built.ir_version < 4:
                graph.input.append(declaration)
        elif is_complete(declaration.type):
            graph.input.append(declaration)
        else:
            self.add_source(declaration)
        return declaration.name

    def add_source(self, declaration):
        graph, domain = self.built.graph, SOURCE_DOMAIN.encode()
        if not self.has_source:
            self.built.opset_import.add(domain=domain, version=1)
        self.has_source = True
        graph.node.add(domain=domain, op_type=SOURCE_OPERATOR.encode(), output=[declaration.name])
        if declaration.HasField("type"):
            graph.value_info.append(declaration)

    def finish_model(self, node):
        """A graph output would need a declared type and rank, so the only one is an input of its own."""
        graph = self.built.graph
        graph.node.append(node)
        graph.input.append(Parser("float[1] passed_through").declaration())
        graph.output.append(graph.input[-1])
        return self.built
