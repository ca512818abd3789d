"""Two models as PyTorch's exporters write them, with narrow layers, made without PyTorch.

They follow real exports in what a checker spends its time on: the operators, the lengths of names, the declared
shapes, and how much of the metadata repeats.
"""

import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, shape_inference

from benchmarking.builder import BOOL, FLOAT, INT64, Builder, Shape, value, weight

HIDDEN, HEADS, HEAD_SIZE = 16, 4, 4
CACHE_HEADS = 2
SWAP_HEADS = [0, 2, 1, 3]
LOWEST_FLOAT = -3.4028234e38
TO_THE_END = 2**63 - 1


class Tracer(Builder):
    """Spells PyTorch's operations as the TorchScript exporter does, with a Constant node for each number."""

    def size(self, x: str, axis: int) -> str:
        return self.op("Gather", self.op("Shape", x), self.index(axis), axis=0)

    def cast(self, x: str, to: int = FLOAT) -> str:
        return self.op("Cast", x, to=to)

    def unsqueeze(self, x: str, axis: int) -> str:
        return self.op("Unsqueeze", x, self.ints(axis))

    def vector(self, size: str | int) -> str:
        return self.ints(size) if isinstance(size, int) else self.unsqueeze(size, 0)

    def shape(self, *sizes: str | int) -> str:
        return self.op("Concat", *map(self.vector, sizes), axis=0)

    def view(self, x: str, *sizes: str | int) -> str:
        return self.op("Reshape", x, self.shape(*sizes), allowzero=0)

    def slice(self, x: str, start: str | int, end: str | int) -> str:
        return self.op("Slice", x, self.vector(start), self.vector(end), self.ints(3), self.ints(1))

    def arange(self, end: str) -> str:
        return self.op("Range", self.index(0), self.cast(end, INT64), self.index(1))

    def expand(self, x: str, *sizes: str | int) -> str:
        """PyTorch's -1 for "as it is" becomes ONNX's 1 at run time."""
        shape = self.op("Reshape", self.shape(*sizes), self.ints(-1), allowzero=0)
        one = TensorProto(data_type=INT64, dims=[1], raw_data=struct.pack("<q", 1))
        ones = self.op("ConstantOfShape", self.op("Shape", shape), value=one)
        is_kept = self.op("Equal", shape, self.op("Mul", ones, self.index(-1)))
        return self.op("Expand", x, self.op("Where", is_kept, ones, shape))

    def linear(self, module: str, x: str, columns: int = HIDDEN) -> str:
        # The exporter transposes the weight, which loses its name.
        self.weights.append(weight(f"onnx::MatMul_{9000 + len(self.weights)}", [HIDDEN, columns]))
        parent, self.scope = self.scope, f"{self.scope}/{module}"
        y = self.op("MatMul", x, self.weights[-1].name)
        self.scope = parent
        return y

    def publish(self, name: str) -> str:
        self.nodes[-1].output[0] = name
        return name


def causal_mask(t: Tracer) -> str:
    total, new = t.size("attention_mask", 1), t.size("input_ids", 1)
    keys, queries = t.arange(total), t.op("Add", t.arange(new), t.op("Sub", total, new))
    is_earlier = t.op("LessOrEqual", t.unsqueeze(keys, 0), t.unsqueeze(queries, 1))
    is_token = t.cast(t.unsqueeze(t.unsqueeze("attention_mask", 1), 2), BOOL)
    is_seen = t.op("And", t.unsqueeze(t.unsqueeze(is_earlier, 0), 1), is_token)
    return t.op("Where", is_seen, t.scalar(0), t.scalar(LOWEST_FLOAT))


def rotary_tables(t: Tracer) -> list[str]:
    frequencies = t.constant(FLOAT, [1, 2, 1], struct.pack("<2f", 1, 0.01))
    frequencies = t.expand(frequencies, t.size("position_ids", 0), -1, 1)
    positions = t.unsqueeze("position_ids", 1)
    angles = t.op("MatMul", t.cast(t.cast(frequencies)), t.cast(t.cast(positions)))
    angles = t.op("Transpose", angles, perm=[0, 2, 1])
    angles = t.op("Concat", angles, angles, axis=-1)
    return [t.unsqueeze(t.cast(t.op("Mul", t.op(wave, angles), t.scalar(1))), 1) for wave in ("Cos", "Sin")]


def rms_norm(t: Tracer, scope: str, x: str) -> tuple[str, str]:
    """Returns the input as float32, which the residual reads, and the result."""
    t.scope = scope
    x = t.cast(x)
    variance = t.op("ReduceMean", t.op("Pow", x, t.scalar(2)), axes=[-1], keepdims=1)
    root = t.op("Sqrt", t.op("Add", variance, t.scalar(1e-6)))
    scaled = t.cast(t.op("Mul", x, t.op("Div", t.scalar(1), root)))
    return x, t.op("Mul", t.weight("weight", HIDDEN), scaled)


def cached_attention(t: Tracer, layer: int, x: str, mask: str, tables: list[str]) -> str:
    batch, length = t.size(x, 0), t.size(x, 1)

    def project(module: str, heads: int) -> str:
        split = t.view(t.linear(module, x, heads * HEAD_SIZE), batch, length, -1, HEAD_SIZE)
        return t.op("Transpose", split, perm=SWAP_HEADS)

    def rotate(y: str) -> str:
        half = t.cast(t.cast(t.op("Div", t.size(y, 3), t.index(2)), INT64), INT64)
        turned = t.op("Concat", t.op("Neg", t.slice(y, half, TO_THE_END)), t.slice(y, 0, half), axis=-1)
        return t.op("Add", t.op("Mul", y, cosines), t.op("Mul", turned, sines))

    def append_and_repeat(kind: str, new: str) -> str:
        t.op("Concat", f"past_key_values.{layer}.{kind}", new, axis=-2)
        present, times = t.publish(f"present.{layer}.{kind}"), HEADS // CACHE_HEADS
        rows, heads, *rest = (t.size(present, axis) for axis in range(4))
        repeated = t.expand(t.unsqueeze(present, 2), rows, heads, times, *rest)
        return t.view(repeated, rows, t.op("Mul", heads, t.index(times)), *rest)

    cosines, sines = tables
    queries = rotate(project("q_proj", HEADS))
    keys = append_and_repeat("key", rotate(project("k_proj", CACHE_HEADS)))
    values = append_and_repeat("value", project("v_proj", CACHE_HEADS))
    mask = t.slice(mask, 0, t.size(keys, 2))
    factors = queries, t.op("Transpose", keys, perm=[0, 1, 3, 2])
    scores = t.op("MatMul", *(t.op("Mul", factor, t.scalar(HEAD_SIZE**-0.25)) for factor in factors))
    y = t.op("MatMul", t.op("Softmax", t.op("Add", scores, mask), axis=-1), values)
    return t.linear("o_proj", t.view(t.op("Transpose", y, perm=SWAP_HEADS), batch, length, -1))


def decoder_torchscript(out: Path) -> None:
    """A traced Llama of 32 layers with a key-value cache. Most of its 7,600 nodes compute shapes."""
    t, root, words = Tracer(), "/model/model", 128
    inputs = [
        value(name, INT64, ["batch", length])
        for name, length in (("input_ids", "seq"), ("attention_mask", "total"), ("position_ids", "seq"))
    ]
    outputs = [value("logits", FLOAT, ["MatMullogits_dim_0", "MatMullogits_dim_1", words])]
    mask = causal_mask(t)
    t.scope = f"{root}/embed_tokens"
    x = t.op("Gather", t.weight("weight", words, HIDDEN), "input_ids")
    t.scope = f"{root}/rotary_emb"
    tables = rotary_tables(t)
    for number in range(32):
        layer = f"{root}/layers.{number}"
        x, y = rms_norm(t, f"{layer}/input_layernorm", x)
        t.scope = f"{layer}/self_attn"
        x = t.op("Add", x, cached_attention(t, number, y, mask, tables))
        x, y = rms_norm(t, f"{layer}/post_attention_layernorm", x)
        t.scope = f"{layer}/mlp"
        gate = t.linear("gate_proj", y)
        y = t.op("Mul", t.op("Mul", gate, t.op("Sigmoid", gate)), t.linear("up_proj", y))
        x = t.op("Add", x, t.linear("down_proj", y))
        for kind in "key", "value":
            present = f"present.{number}.{kind}"
            shape: Shape = [f"Concat{present}_dim_0", CACHE_HEADS, f"Concat{present}_dim_2", HEAD_SIZE]
            inputs.append(value(f"past_key_values.{number}.{kind}", FLOAT, ["batch", CACHE_HEADS, "past", HEAD_SIZE]))
            outputs.append(value(present, FLOAT, shape))
    t.linear("lm_head", rms_norm(t, f"{root}/norm", x)[1], words)
    t.publish("logits")
    model = helper.make_model(
        t.graph("main_graph", inputs, outputs), ir_version=8, opset_imports=[helper.make_opsetid("", 17)]
    )
    (out / "decoder-torchscript.onnx").write_bytes(model.SerializeToString())


class Module(NamedTuple):
    path: str
    class_name: str
    call: str  # the line in its parent's `forward`

    def file(self) -> str:
        return "/".join(self.class_name.split(".")[:-1]) + ".py"


class Capturer:
    """Writes nodes as the exporter behind `dynamo=True` does: short names, and each node's origin as metadata."""

    def __init__(self) -> None:
        self.graph = GraphProto(name="main_graph")
        self.modules: list[Module] = []
        self.counts: Counter[str] = Counter()
        self.parameters: list[str] = []

    @contextmanager
    def inside(self, name: str, class_name: str) -> Iterator[None]:
        """A class without a package is one of the model's own."""
        path = f"{self.modules[-1].path}.{name}" if self.modules else name
        class_name = class_name if "." in class_name else f"examples.models.encoder.modeling_encoder.{class_name}"
        self.modules.append(
            Module(path, class_name, f"outputs = self.{name.split('.')[0]}(hidden_states, attention_mask)")
        )
        yield
        self.modules.pop()

    def fresh(self, stem: str) -> str:
        self.counts[stem] += 1
        return f"{stem}_{self.counts[stem]}"

    def constant(self, tensor: TensorProto, name: str = "") -> str:
        tensor.name = name or self.fresh("val")
        self.graph.initializer.append(tensor)
        return self.declare(tensor.name, tensor.data_type, list(tensor.dims))

    def declare(self, name: str, data_type: int, shape: Shape) -> str:
        self.graph.value_info.append(value(name, data_type, shape))
        return name

    def ints(self, *numbers: int, dims: list[int] | None = None) -> str:
        data = struct.pack(f"<{len(numbers)}q", *numbers)
        return self.constant(TensorProto(data_type=INT64, dims=[len(numbers)] if dims is None else dims, raw_data=data))

    def scalar(self, number: float) -> str:
        return self.constant(TensorProto(data_type=FLOAT, raw_data=struct.pack("<f", number)))

    def parameter(self, name: str, *dims: int, is_folded: bool = False) -> str:
        path = f"{self.modules[-1].path}.{name}"
        self.parameters.append(path)
        name = self.constant(weight("", dims), "" if is_folded else path)
        if is_folded:
            annotate(self.graph.value_info[-1], {"pkg.onnxscript.optimizer.folded_from": str([path])})
        else:
            annotate_input(self.graph.value_info[-1], "PARAMETER")
        return name

    def origin(self, function: str, name: str, arguments: tuple[str, ...]) -> dict[str, str]:
        target, modules = f"aten.{function}.default", self.modules
        operands = ", ".join(map(placeholder, arguments))
        call = f"call_function[target=torch.ops.{target}](args = ({operands}), kwargs = {{}})"
        code = [module.call for module in modules[1:]] + [f"return torch.{function}(hidden_states)"]
        frames = [
            f'File "{module.file()}", line {10 * len(line)}, in forward\n    {line}'
            for module, line in zip(modules, code, strict=True)
        ]
        return {
            "namespace": "/".join(
                [*(f"{module.path}: {module.class_name}" for module in modules), f"{name}: {target}"]
            ),
            "pkg.torch.onnx.class_hierarchy": str([*(module.class_name for module in modules), target]),
            "pkg.torch.onnx.fx_node": f"%{name} : [num_users=1] = {call}",
            "pkg.torch.onnx.name_scopes": str([*(module.path for module in modules), name]),
            "pkg.torch.onnx.stack_trace": "\n  ".join(frames),
        }

    def node(self, op_type: str, inputs: tuple[str, ...], output: str, **attributes: Any) -> NodeProto:
        self.graph.node.append(helper.make_node(op_type, inputs, [output], f"node_{output}", **attributes))
        node: NodeProto = self.graph.node[-1]
        return node

    def op(self, function: str, op_type: str, *inputs: str, **attributes: Any) -> str:
        output = self.fresh(function)
        annotate(self.node(op_type, inputs, output, **attributes), self.origin(function, output, inputs))
        return output

    def linear(self, name: str, x: str) -> str:
        """One call makes two nodes, which have the same metadata."""
        with self.inside(name, "torch.nn.modules.linear.Linear"):
            matrix, bias = self.parameter("weight", HIDDEN, HIDDEN, is_folded=True), self.parameter("bias", HIDDEN)
            product, y = self.fresh("val"), self.fresh("linear")
            origin = self.origin("linear", y, (x, *self.parameters[-2:]))
            annotate(self.node("MatMul", (x, matrix), product), origin)
            annotate(self.node("Add", (product, bias), y), origin)
            return y

    def layer_norm(self, x: str) -> str:
        with self.inside("LayerNorm", "torch.nn.modules.normalization.LayerNorm"):
            scale, bias = self.parameter("weight", HIDDEN), self.parameter("bias", HIDDEN)
            return self.op("layer_norm", "LayerNormalization", x, scale, bias, axis=-1, epsilon=1e-5, stash_type=1)

    def embedding(self, name: str, rows: int, indices: str) -> str:
        with self.inside(name, "torch.nn.modules.sparse.Embedding"):
            return self.op("embedding", "Gather", self.parameter("weight", rows, HIDDEN), indices, axis=0)


def placeholder(name: str) -> str:
    return "%p_" + name.replace(".", "_").lower() if "." in name else f"%{name}"


def annotate(owner: GraphProto | NodeProto | ValueInfoProto, metadata: dict[str, str]) -> None:
    for key, text in metadata.items():
        owner.metadata_props.add(key=key, value=text)


def annotate_input(declared: ValueInfoProto, kind: str) -> None:
    spec = "pkg.torch.export.graph_signature.InputSpec"
    original = placeholder(declared.name)[1:]
    annotate(
        declared, {f"{spec}.kind": kind, f"{spec}.persistent": "None", "pkg.torch.onnx.original_node_name": original}
    )


class Shared(NamedTuple):
    """What the exporter's optimiser computes once for all layers."""

    mask: str
    scale: str
    split_shape: str
    merged_shape: str


def self_attention(c: Capturer, x: str, shared: Shared) -> str:
    def project(name: str) -> str:
        split = c.op("view", "Reshape", c.linear(name, x), shared.split_shape, allowzero=1)
        return c.declare(split, FLOAT, ["batch", "seq", HEADS, HEAD_SIZE])

    queries, keys, values = map(project, ("query", "key", "value"))
    queries, values = (c.op("transpose", "Transpose", y, perm=SWAP_HEADS) for y in (queries, values))
    turned = c.fresh("transpose")
    c.node("Transpose", (keys,), turned, perm=[0, 2, 3, 1])  # the optimiser merged two, and kept no metadata
    scores = c.op("div", "Div", c.op("matmul", "MatMul", queries, turned), shared.scale)
    scores = c.op("softmax", "Softmax", c.op("add", "Add", scores, shared.mask), axis=-1)
    y = c.op("permute", "Transpose", c.op("matmul", "MatMul", scores, values), perm=SWAP_HEADS)
    return c.op("view", "Reshape", y, shared.merged_shape, allowzero=1)


def encoder_layer(c: Capturer, x: str, shared: Shared) -> str:
    def add_and_norm(y: str, residual: str) -> str:
        with c.inside("output", "EncoderOutput"):
            return c.layer_norm(c.op("add", "Add", c.linear("dense", y), residual))

    with c.inside("attention", "Attention"):
        with c.inside("self", "SelfAttention"):
            y = self_attention(c, x, shared)
        x = add_and_norm(y, x)
    with c.inside("intermediate", "Intermediate"):
        y = c.linear("dense", x)
        with c.inside("activation", "torch.nn.modules.activation.GELU"):
            y = c.op("gelu", "Gelu", y, approximate="none")
    return add_and_norm(y, x)


def captured_encoder(c: Capturer) -> tuple[str, str]:
    words = longest = 64
    batch, length = (c.op("sym_size", "Shape", "input_ids", start=axis, end=axis + 1) for axis in (0, 1))
    with c.inside("embeddings", "Embeddings"):
        positions, one = c.ints(*range(longest), dims=[1, longest]), c.ints(1)
        positions = c.declare(c.op("slice", "Slice", positions, c.ints(0), length, one, one), INT64, [1, "seq"])
        x = c.embedding("word_embeddings", words, "input_ids")
        x = c.op("add", "Add", x, c.embedding("token_type_embeddings", 2, "token_type_ids"))
        x = c.layer_norm(c.op("add", "Add", x, c.embedding("position_embeddings", longest, positions)))
    mask = c.op("to", "Cast", c.op("unsqueeze", "Unsqueeze", "attention_mask", c.ints(1, 2)), to=FLOAT)
    shared = Shared(
        mask=c.op("mul", "Mul", c.op("rsub", "Sub", c.scalar(1), mask), c.scalar(LOWEST_FLOAT)),
        scale=c.scalar(HEAD_SIZE**0.5),
        split_shape=c.op("cat", "Concat", batch, c.ints(-1), c.ints(HEADS), c.ints(HEAD_SIZE), axis=0),
        merged_shape=c.op("cat", "Concat", batch, length, c.ints(HIDDEN), axis=0),
    )
    with c.inside("encoder", "Encoder"):
        for number in range(48):
            with c.inside(f"layer.{number}", "EncoderLayer"):
                x = encoder_layer(c, x, shared)
    with c.inside("pooler", "Pooler"):
        first = c.op("select", "Gather", x, c.ints(0, dims=[]), axis=1)
        y = c.op("linear", "Gemm", first, c.parameter("weight", HIDDEN, HIDDEN), c.parameter("bias", HIDDEN), transB=1)
        return x, c.op("tanh", "Tanh", y)


def encoder_dynamo(out: Path) -> None:
    """A BERT of 48 layers from the newer exporter. It declares every value, and most of the file is node metadata."""
    c = Capturer()
    with c.inside("m", "EncoderModel"):
        hidden, pooled = captured_encoder(c)
    graph = c.graph
    for name in "input_ids", "attention_mask", "token_type_ids":
        graph.input.append(value(name, INT64, ["batch", "seq"]))
        annotate_input(graph.input[-1], "USER_INPUT")
    graph.output.extend([value(hidden, FLOAT, ["batch", "seq", HIDDEN]), value(pooled, FLOAT, ["batch", HIDDEN])])
    signature = "\n".join(f"{placeholder(path)[1:]}: PARAMETER target='{path}'" for path in c.parameters)
    annotate(graph, {"pkg.torch.export.ExportedProgram.graph_signature": signature})
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])
    # Only the shapes that onnx cannot infer are declared so far.
    model = shape_inference.infer_shapes(model, strict_mode=True, data_prop=True)
    (out / "encoder-dynamo.onnx").write_bytes(model.SerializeToString())
