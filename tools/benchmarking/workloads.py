"""Write the benchmark models: python -m benchmarking.workloads OUT [name...]

Every model is deterministic, and all but one pass onnx.checker.check_model(full_check=True).
"""

import math
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from onnx import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    OperatorSetIdProto,
    TensorProto,
    helper,
)

from benchmarking.builder import BOOL, FLOAT, INT64, Builder, Shape, value, weight
from benchmarking.exports import decoder_torchscript, encoder_dynamo

IR_VERSION = 10
LAYERS = 225  # about 20,000 nodes
OPSET = helper.make_opsetid("", 18)


def save(
    path: Path,
    graph: GraphProto,
    opsets: Sequence[OperatorSetIdProto] = (OPSET,),
    functions: Sequence[FunctionProto] = (),
) -> None:
    model = helper.make_model(
        graph,
        ir_version=IR_VERSION,
        producer_name="workloads",
        opset_imports=opsets,
        functions=functions,
    )
    path.write_bytes(model.SerializeToString())


def encoder(layers: int, hidden: int = 16, heads: int = 2) -> GraphProto:
    """A BERT-like encoder with dynamic batch and sequence: 89 nodes a layer."""
    b = Builder()

    def linear(scope: str, x: str, rows: int, columns: int) -> str:
        b.scope = scope
        product = b.op("MatMul", x, b.weight("weight", rows, columns))
        return b.op("Add", b.weight("bias", columns), product)

    def reshape(x: str, *tail: int) -> str:
        dims = [b.op("Gather", b.op("Shape", x), b.index(axis), axis=0) for axis in (0, 1)]
        dims = [b.op("Unsqueeze", dim, b.ints(0)) for dim in dims]
        return b.op("Reshape", x, b.op("Concat", *dims, *map(b.ints, tail), axis=0))

    def norm(scope: str, x: str) -> str:
        b.scope = scope
        scale, bias = b.weight("weight", hidden), b.weight("bias", hidden)
        return b.op("LayerNormalization", x, scale, bias, axis=-1, epsilon=1e-5)

    def project(scope: str, x: str, perm: list[int]) -> str:
        split = reshape(linear(scope, x, hidden, hidden), heads, hidden // heads)
        return b.op("Transpose", split, perm=perm)

    x = "hidden_states"
    for number in range(layers):
        layer = f"/model/encoder/layers.{number}"
        query = project(f"{layer}/self_attn/q_proj", x, [0, 2, 1, 3])
        key = project(f"{layer}/self_attn/k_proj", x, [0, 2, 3, 1])
        val = project(f"{layer}/self_attn/v_proj", x, [0, 2, 1, 3])
        b.scope = f"{layer}/self_attn"
        scores = b.op("Div", b.op("MatMul", query, key), b.scalar(math.sqrt(hidden // heads)))
        scores = b.op("Softmax", b.op("Add", scores, "attention_mask"), axis=-1)
        y = reshape(b.op("Transpose", b.op("MatMul", scores, val), perm=[0, 2, 1, 3]), hidden)
        y = linear(f"{layer}/self_attn/out_proj", y, hidden, hidden)
        x = norm(f"{layer}/self_attn_layer_norm", b.op("Add", x, y))
        y = linear(f"{layer}/mlp/fc1", x, hidden, 2 * hidden)
        b.scope = f"{layer}/mlp/activation_fn"
        gate = b.op("Add", b.op("Erf", b.op("Div", y, b.scalar(math.sqrt(2)))), b.scalar(1))
        y = b.op("Mul", b.op("Mul", y, gate), b.scalar(0.5))
        y = linear(f"{layer}/mlp/fc2", y, 2 * hidden, hidden)
        x = norm(f"{layer}/final_layer_norm", b.op("Add", x, y))
    shape: Shape = ["batch", "sequence", hidden]
    mask = value("attention_mask", FLOAT, ["batch", 1, 1, "sequence"])
    inputs = [value("hidden_states", FLOAT, shape), mask]
    return b.graph("main_graph", inputs, [value(x, FLOAT, shape)])


def matmul_chain(weights: list[TensorProto]) -> GraphProto:
    b, x = Builder("/model"), "x"
    b.weights = weights
    for tensor in weights:
        x = b.op("MatMul", x, tensor.name)
    shape: Shape = ["batch", weights[0].dims[0]]
    return b.graph("main_graph", [value("x", FLOAT, shape)], [value(x, FLOAT, shape)])


def tiny(out: Path) -> None:
    b = Builder("/fc")
    y = b.op("Relu", b.op("Add", b.op("MatMul", "x", b.weight("weight", 4, 4)), b.weight("bias", 4)))
    save(out / "tiny.onnx", b.graph("tiny", [value("x", FLOAT, [1, 4])], [value(y, FLOAT, [1, 4])]))


def transformer(out: Path) -> None:
    save(out / "transformer.onnx", encoder(LAYERS))


def transformer_x10(out: Path) -> None:
    save(out / "transformer-x10.onnx", encoder(10 * LAYERS))


def frame(field: int, length: int) -> bytes:
    """The tag and length that open a length-delimited protobuf field."""
    head = bytearray([field << 3 | 2])
    while length > 0x7F:
        head.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*head, length])


def weights(out: Path, is_sorted: bool = True) -> None:
    """600 inline tensors, 1.0 GB in all, written in pieces to spare memory."""
    dims = [648, 648]
    data = weight("", dims).raw_data
    tensors = [TensorProto(name=f"layers.{i}.weight", data_type=FLOAT, dims=dims) for i in range(600)]
    graph = matmul_chain(tensors)
    pieces = [GraphProto(node=graph.node[:: 1 if is_sorted else -1], name=graph.name).SerializeToString()]
    for tensor in tensors:
        head = tensor.SerializeToString() + frame(TensorProto.RAW_DATA_FIELD_NUMBER, len(data))
        pieces += [frame(GraphProto.INITIALIZER_FIELD_NUMBER, len(head) + len(data)), head, data]
    pieces.append(GraphProto(input=graph.input, output=graph.output).SerializeToString())
    with open(out / ("weights.onnx" if is_sorted else "unsorted-weights.onnx"), "wb") as file:
        file.write(ModelProto(ir_version=IR_VERSION, producer_name="workloads").SerializeToString())
        file.write(frame(ModelProto.GRAPH_FIELD_NUMBER, sum(map(len, pieces))))
        file.writelines(pieces)
        file.write(ModelProto(opset_import=[OPSET]).SerializeToString())


def unsorted_weights(out: Path) -> None:
    """The one that is not valid: it gives `fix` something to mend."""
    weights(out, is_sorted=False)


def external(out: Path) -> None:
    """1,000 tensors in one sparse file of 8.0 GB."""
    count, side = 1000, 1416
    size = 4 * side * side
    tensors = []
    for i in range(count):
        tensor = TensorProto(name=f"layers.{i}.weight", data_type=FLOAT, dims=[side, side])
        tensor.data_location = TensorProto.EXTERNAL
        for key, text in ("location", "external.data"), ("offset", i * size), ("length", size):
            tensor.external_data.add(key=key, value=str(text))
        tensors.append(tensor)
    with open(out / "external.data", "wb") as file:
        file.truncate(count * size)
    save(out / "external.onnx", matmul_chain(tensors))


def forest(out: Path) -> None:
    """1,000 complete trees of 1,023 nodes, laid out as skl2onnx does."""
    trees, size, branches, features = 1000, 1023, 511, 100
    leaves = size - branches
    rng = random.Random(0)
    node = helper.make_node(
        "TreeEnsembleRegressor",
        ["x"],
        ["y"],
        "forest",
        domain="ai.onnx.ml",
        n_targets=1,
        post_transform="NONE",
    )

    def add(name: str, kind: str, values: Sequence[object]) -> None:
        attribute = node.attribute.add(name=name, type=getattr(AttributeProto, kind.upper()))
        getattr(attribute, kind).extend(values)

    def children(side: int) -> list[int]:
        return ([2 * i + side for i in range(branches)] + [0] * leaves) * trees

    total = trees * size
    add("nodes_treeids", "ints", [i // size for i in range(total)])
    add("nodes_nodeids", "ints", list(range(size)) * trees)
    add("nodes_featureids", "ints", [int(rng.random() * features) for _ in range(total)])
    add("nodes_values", "floats", [rng.random() for _ in range(total)])
    add("nodes_hitrates", "floats", [1.0] * total)
    add("nodes_modes", "strings", ([b"BRANCH_LEQ"] * branches + [b"LEAF"] * leaves) * trees)
    add("nodes_truenodeids", "ints", children(1))
    add("nodes_falsenodeids", "ints", children(2))
    add("nodes_missing_value_tracks_true", "ints", [0] * total)
    add("target_treeids", "ints", [i // leaves for i in range(trees * leaves)])
    add("target_nodeids", "ints", list(range(branches, size)) * trees)
    add("target_ids", "ints", [0] * (trees * leaves))
    add("target_weights", "floats", [rng.random() for _ in range(trees * leaves)])
    inputs, outputs = [value("x", FLOAT, ["batch", features])], [value("y", FLOAT, ["batch", 1])]
    opsets = [OPSET, helper.make_opsetid("ai.onnx.ml", 3)]
    save(out / "forest.onnx", helper.make_graph([node], "forest", inputs, outputs), opsets)


def nested(out: Path) -> None:
    """If and Loop in turn, 25 deep; each level's 770 nodes read values of all outer levels."""
    deepest, width = 25, 770
    shape: Shape = ["batch", 8]
    rng = random.Random(0)

    def level(depth: int, x: str, outer: list[str]) -> tuple[Builder, str]:
        b, own = Builder(f"/level.{depth}"), []
        for i in range(width):
            x = b.op(("Add", "Mul")[i % 2], x, outer[int(rng.random() * len(outer))])
            own.append(x)
        if depth < deepest:
            x = (loop if depth % 2 else branch)(b, depth + 1, x, outer + own)
        return b, x

    def branch(parent: Builder, depth: int, x: str, outer: list[str]) -> str:
        then, y = level(depth, x, outer)
        other = Builder(f"/level.{depth}/else")
        z = other.op("Identity", x)
        return parent.op(
            "If",
            "condition",
            then_branch=then.graph(f"then_{depth}", [], [value(y, FLOAT, shape)]),
            else_branch=other.graph(f"else_{depth}", [], [value(z, FLOAT, shape)]),
        )

    def loop(parent: Builder, depth: int, x: str, outer: list[str]) -> str:
        step, going, carried = (f"{name}_{depth}" for name in ("step", "going", "carried"))
        body, y = level(depth, carried, outer)
        inputs = [value(step, INT64, []), value(going, BOOL, []), value(carried, FLOAT, shape)]
        outputs = [value(body.op("Identity", going), BOOL, []), value(y, FLOAT, shape)]
        graph = body.graph(f"body_{depth}", inputs, outputs)
        return parent.op("Loop", "trips", "condition", x, body=graph)

    b, y = level(0, "x", ["x"])
    inputs = [value("x", FLOAT, shape), value("condition", BOOL, []), value("trips", INT64, [])]
    save(out / "nested.onnx", b.graph("nested", inputs, [value(y, FLOAT, shape)]))


def functions(out: Path) -> None:
    """2,000 local functions of 10 nodes: the graph calls 500, and each starts a chain of 4."""
    opsets = [OPSET, helper.make_opsetid("local", 1)]
    bodies, main, x = [], Builder("/model"), "x"
    for i in range(2000):
        b, y = Builder(), "x"
        for op_type in ("Add", "Mul", "Sub", "Div"):
            y = b.op("Tanh", b.op(op_type, y, "x"))
        y = b.op("LeakyRelu", y)
        b.nodes[-1].attribute.add(name="alpha", ref_attr_name="alpha", type=AttributeProto.FLOAT)
        y = b.op(f"Block{i - 1}", y, domain="local", alpha=0.1) if i % 4 else b.op("Identity", y)
        bodies.append(helper.make_function("local", f"Block{i}", ["x"], [y], b.nodes, opsets, ["alpha"]))
        if i % 4 == 3:
            x = main.op(f"Block{i}", x, domain="local", alpha=0.2)
    shape: Shape = ["batch", 8]
    graph = main.graph("functions", [value("x", FLOAT, shape)], [value(x, FLOAT, shape)])
    save(out / "functions.onnx", graph, opsets, bodies)


def fleet(out: Path) -> None:
    """1,000 encoders of one to three layers."""
    (out / "fleet").mkdir(exist_ok=True)
    graphs = [encoder(layers) for layers in (1, 2, 3)]
    for i in range(1000):
        graph = graphs[i % len(graphs)]
        graph.name = f"model_{i}"
        save(out / "fleet" / f"{i:04}.onnx", graph)


WORKLOADS = {
    make.__name__.replace("_", "-"): make
    for make in (
        tiny,
        decoder_torchscript,
        encoder_dynamo,
        transformer,
        transformer_x10,
        weights,
        unsorted_weights,
        external,
        forest,
        nested,
        functions,
        fleet,
    )
}


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= set(WORKLOADS):
        sys.exit(f"usage: python -m benchmarking.workloads OUT [name...]\nnames: {' '.join(WORKLOADS)}")
    out = Path(arguments[0])
    out.mkdir(parents=True, exist_ok=True)
    for name in arguments[1:] or WORKLOADS:
        WORKLOADS[name](out)


if __name__ == "__main__":
    main(sys.argv[1:])
