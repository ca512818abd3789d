"""Reads model text straight into protobuf messages. It checks syntax alone, since most cases are faulty on purpose."""

import math
import re

from .elements import ELEMENTS, NUMBERED, raw_bytes, stored
from .proto import onnx
from .scanner import NAME, NUMBER, CaseError, Scanner

ELEMENT = rf"(?:{'|'.join(ELEMENTS)})\b"
TYPE_START = rf'\?|(?:seq|optional|map|sparse_tensor)\(|{ELEMENT}(?:\s*\[| +[\w"])'
TENSOR_START = rf'{ELEMENT}\s*\[[^\]]*\]\s*(?:{NAME}|"[^"]*")?\s*[={{]'

# The AttributeType and the field of each kind of value; a list's kind has an s added.
ATTRIBUTE_KINDS = {
    "float": (1, "f"),
    "int": (2, "i"),
    "string": (3, "s"),
    "tensor": (4, "t"),
    "graph": (5, "g"),
    "floats": (6, "floats"),
    "ints": (7, "ints"),
    "strings": (8, "strings"),
    "tensors": (9, "tensors"),
    "graphs": (10, "graphs"),
    "sparse_tensor": (11, "sparse_tensor"),
    "sparse_tensors": (12, "sparse_tensors"),
    "type_proto": (13, "tp"),
    "type_protos": (14, "type_protos"),
}


class Parser(Scanner):
    def type(self, type_):
        if self.accept("seq("):
            self.inner_type(type_.sequence_type, "elem_type")
        elif self.accept("optional("):
            self.inner_type(type_.optional_type, "elem_type")
        elif self.accept("map("):
            type_.map_type.key_type = self.element().number
            self.expect(",")
            self.inner_type(type_.map_type, "value_type")
        elif self.accept("sparse_tensor("):
            self.tensor_type(type_.sparse_tensor_type)
            self.expect(")")
        elif not self.take(r"\?(?!\[)"):
            self.tensor_type(type_.tensor_type)

    def inner_type(self, outer, field):
        outer.SetInParent()
        self.type(getattr(outer, field))
        self.expect(")")

    def element(self):
        return ELEMENTS[self.need(ELEMENT, "an element type")]

    def tensor_type(self, tensor_type):
        tensor_type.SetInParent()
        if not self.accept("?"):
            tensor_type.elem_type = self.element().number
        if self.accept("[...]"):
            return
        tensor_type.shape.SetInParent()
        if self.sees(r"\["):
            for _ in self.items("[", "]"):
                self.dimension(tensor_type.shape.dim.add())

    def dimension(self, dimension):
        if self.sees('"'):
            dimension.dim_param = self.string()
            return
        text = self.balanced_text()
        if re.fullmatch(r"-?\d+", text):
            dimension.dim_value = int(text)
        elif text != "?":
            dimension.dim_param = text.encode()

    def balanced_text(self):
        """The text up to the next comma or bracket outside parentheses."""
        depth = 0
        for end in range(self.position, len(self.text)):
            if depth == 0 and self.text[end] in ",]":
                text = self.text[self.position : end].strip()
                self.advance(end)
                return text or self.fail("a dimension")
            depth += (self.text[end] == "(") - (self.text[end] == ")")
        return self.fail("a dimension")

    def tensor(self, tensor):
        type_ = onnx.TypeProto()
        self.type(type_)
        if not self.sees(r"[={]"):
            tensor.name = self.name()
        self.accept("=")
        self.payload(tensor, type_)

    def payload(self, tensor, type_):
        tensor.data_type = type_.tensor_type.elem_type
        if not tensor.data_type or not all(dim.HasField("dim_value") for dim in type_.tensor_type.shape.dim):
            raise CaseError("a tensor needs an element type and a number for each dimension")
        tensor.dims.extend(dim.dim_value for dim in type_.tensor_type.shape.dim)
        if self.sees(r"\["):
            tensor.data_location = 1
            for key, value in self.pairs(self.string):
                tensor.external_data.add(key=key, value=value)
            return
        element = NUMBERED[tensor.data_type]
        self.expect("{")
        is_raw = self.accept("raw:")
        values = []
        for _ in self.items("", "}"):
            values.append(self.string() if self.sees('"') else self.number())
            if self.accept("..."):
                values += values[-1:] * (math.prod(tensor.dims) - len(values))
        if is_raw:
            tensor.raw_data = raw_bytes(element, stored(element, values))
        else:
            getattr(tensor, element.field).extend(stored(element, values))

    def sparse_tensor(self, sparse):
        self.expect("sparse(")
        self.tensor(sparse.values)
        self.expect(",")
        self.tensor(sparse.indices)
        self.expect(",")
        sparse.dims.extend([self.number() for _ in self.items("[", "]")])
        self.expect(")")

    def attribute_item(self):
        """One value of an attribute, with its kind."""
        if self.sees('"'):
            return "string", self.string()
        if self.sees(NUMBER):
            number = self.number()
            return type(number).__name__, number
        if capitals := self.take(ELEMENT.upper().replace(r"\B", r"\b")):
            return "int", ELEMENTS[capitals.lower()].number
        if self.sees(r"sparse\("):
            kind, message, read = "sparse_tensor", onnx.SparseTensorProto(), self.sparse_tensor
        elif self.sees(TENSOR_START):
            kind, message, read = "tensor", onnx.TensorProto(), self.tensor
        elif self.sees(TYPE_START):
            kind, message, read = "type_proto", onnx.TypeProto(), self.type
        else:
            kind, message, read = "graph", onnx.GraphProto(), self.graph
        read(message)
        return kind, message

    def attribute(self, attribute):
        attribute.name = self.name()
        kind = self.need(rf"(?:{'|'.join(ATTRIBUTE_KINDS)})\b", "an attribute type") if self.accept(":") else None
        self.expect("=")
        if self.accept("@"):
            attribute.ref_attr_name = self.name()
        elif self.sees(r"\["):
            items = [self.attribute_item() for _ in self.items("[", "]")]
            kinds = [item_kind for item_kind, _ in items] or ["int"]
            kind = kind or ("floats" if "float" in kinds else kinds[0] + "s")
            getattr(attribute, ATTRIBUTE_KINDS[kind][1]).extend(value for _, value in items)
        else:
            item_kind, value = self.attribute_item()
            kind = kind or item_kind
            attribute.MergeFrom(onnx.AttributeProto(**{ATTRIBUTE_KINDS[kind][1]: value}))
        if kind:
            attribute.type = ATTRIBUTE_KINDS[kind][0]

    def operator(self, node):
        """Reads `domain.Op:overload<attributes>`."""
        if self.sees('"'):
            node.op_type = self.string()
        else:
            domain, _, node.op_type = self.need(r"[\w.]+", "an operator").encode().rpartition(b".")
            if domain:
                node.domain = domain
        if self.accept(":"):
            node.overload = self.name()
        if self.sees("<"):
            for _ in self.items("<", ">"):
                self.attribute(node.attribute.add())

    def names(self, opening, closing):
        return [self.name() for _ in self.items(opening, closing)]

    def nodes(self, nodes):
        self.expect("{")
        while not self.accept("}"):
            node = nodes.add()
            if self.accept("["):
                node.name = self.name()
                self.expect("]")
            node.output.extend(self.names("", "="))
            self.operator(node)
            node.input.extend(self.names("(", ")"))
            self.accept(";")

    def declaration(self):
        declaration = onnx.ValueInfoProto()
        if self.sees(TYPE_START):
            self.type(declaration.type)
        declaration.name = self.name()
        return declaration

    def initializer(self, graph, declaration):
        """Reads the `= ...` that may follow a declaration."""
        if not self.accept("="):
            return False
        if self.sees(r"sparse\("):
            sparse = graph.sparse_initializer.add()
            self.sparse_tensor(sparse)
            sparse.values.name = declaration.name
        else:
            self.payload(graph.initializer.add(name=declaration.name), declaration.type)
        return True

    def graph(self, graph):
        graph.name = self.name()
        for _ in self.items("(", ")"):
            graph.input.append(self.declaration())
            self.initializer(graph, graph.input[-1])
        self.expect("=>")
        graph.output.extend([self.declaration() for _ in self.items("(", ")")])
        if self.sees("<"):
            for _ in self.items("<", ">"):
                declaration = self.declaration()
                if not self.initializer(graph, declaration):
                    graph.value_info.append(declaration)
        self.nodes(graph.node)

    def header(self, message):
        """Reads the `<key: value, ...>` that may start a model or function, and returns its keys."""
        keys = set()
        for _ in self.items("<", ">") if self.sees("<") else ():
            key = self.name().decode()
            keys.add(key)
            self.expect(":")
            if key == "opset_import":
                for domain, version in self.pairs(self.number):
                    message.opset_import.add(domain=domain, version=version)
            elif key == "metadata_props":
                for name, value in self.pairs(self.string):
                    message.metadata_props.add(key=name, value=value)
            else:
                setattr(message, key, self.string() if self.sees('"') else self.number())
        return keys

    def function(self, function, imports):
        if "opset_import" not in self.header(function):
            function.opset_import.extend(imports)
        function.name = self.name()
        for _ in self.items("<", ">") if self.sees("<") else ():
            if self.sees(rf'(?:{NAME}|"[^"]*")\s*[:=]'):
                self.attribute(function.attribute_proto.add())
            else:
                function.attribute.append(self.name())
        function.input.extend(self.names("(", ")"))
        self.expect("=>")
        function.output.extend(self.names("(", ")"))
        if self.sees("<"):
            function.value_info.extend([self.declaration() for _ in self.items("<", ">")])
        self.nodes(function.node)

    def model(self, stage):
        model = onnx.ModelProto()
        if self.at_end():
            return model
        keys = self.header(model)
        if "ir_version" not in keys:
            model.ir_version = stage.ir_version
        if "opset_import" not in keys:
            stage.add_imports(model)
        self.graph(model.graph)
        while not self.at_end():
            self.function(model.functions.add(), model.opset_import)
        return model
