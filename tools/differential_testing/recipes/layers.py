"""Normalisation, losses, quantisation, recurrence and attention."""

import math

from ..draft import Draft, Tensor, Text, data, element_number, known, recipe, type_text


@recipe("BatchNormalization InstanceNormalization")
def channel_normalization(d: Draft) -> None:
    shape = d.shape(2 if d.name == "BatchNormalization" else 3)
    parameters = shape[1:2] if d.option("spatial", 1, 1, 0) or d.version < 7 else shape[1:]
    d.take(data(*shape), *(data(*parameters) for _ in range(4)))
    is_training = d.chance(0.3)
    d.option("training_mode", int(is_training))
    d.set(is_test=int(not is_training), consumed_inputs=[0, 0, 0, 1, 1] if d.has("spatial") else None)
    d.give(len(d.schema.outputs) if is_training else 1)


@recipe("GroupNormalization")
def group_normalization(d: Draft) -> None:
    groups = d.number(1, 3)
    channels = groups * d.number(1, 3)
    size = groups if d.version < 21 else channels
    d.take(data(d.number(1, 3), channels, *d.shape(1, 2)), data(size), data(size))
    d.set(num_groups=groups)


@recipe("LayerNormalization RMSNormalization")
def layer_normalization(d: Draft) -> None:
    shape = d.shape(1)
    tail = shape[d.axis(len(shape)) :]
    d.types["V"] = d.element("T")
    d.take(data(*shape), data(*d.pick(tail, tail, d.broadcastable(shape))), d.maybe(data(*tail)))


@recipe("MeanVarianceNormalization")
def mean_variance_normalization(d: Draft) -> None:
    shape = d.shape(1)
    d.take(data(*shape))
    if len(shape) < 4 or d.chance():
        d.set(axes=d.all_spelt(d.axes(len(shape)), len(shape)))


@recipe("Dropout")
def dropout(d: Draft) -> None:
    d.take(data(*d.shape()), d.maybe(known(0.5)), d.maybe(known(d.number(0, 1))))
    d.may_set(ratio=0.25, is_test=1, seed=1)


@recipe("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss")
def loss(d: Draft) -> None:
    batch, classes, *rest = d.shape(2)
    labels = Tensor([batch, *rest], d.numbers(batch * math.prod(rest), 0, classes - 1))
    d.take(data(batch, classes, *rest), labels, d.maybe(data(classes)))
    d.option("reduction", "mean", "sum", "none")
    d.may_set(ignore_index=d.pick(-100, 0))


@recipe("DequantizeLinear QuantizeLinear")
def quantization(d: Draft) -> None:
    shape, scale = d.shape(1), []
    if d.has("axis") and d.chance(0.7):
        axis = d.axis(len(shape))
        block = d.option("block_size", 0, 2, 3)
        scale = [*shape[:axis], -(-shape[axis] // block), *shape[axis + 1 :]] if block else [shape[axis]]
    quantized = d.schema.inputs[2].type_str
    d.types[quantized] = d.pick("uint8", "int8", d.pick(*d.allowed(quantized)))
    d.take(data(*shape), data(*scale), d.maybe(Tensor(scale, [0])))
    if d.has("output_dtype") and d.chance():
        d.output_type("output_dtype")


@recipe("GRU LSTM RNN")
def recurrence(d: Draft) -> None:
    steps, batch, features, hidden = d.numbers(4, 1, 4)
    ways = 2 if d.option("direction", "forward", "reverse", "bidirectional") == "bidirectional" else 1
    gates, activations = {"RNN": (1, 1), "GRU": (3, 2), "LSTM": (4, 3)}[d.name]
    is_batch_first = d.option("layout", 0, 0, 0, 1)
    x = data(batch, steps, features) if is_batch_first else data(steps, batch, features)
    state = [batch, ways, hidden] if is_batch_first else [ways, batch, hidden]
    optional = [data(ways, 2 * gates * hidden), known(d.numbers(batch, 1, steps)), data(*state), data(*state)]
    weights = data(ways, gates * hidden, features), data(ways, gates * hidden, hidden)
    d.take(x, *weights, *map(d.maybe, [*optional, data(ways, 3 * hidden)]))
    d.set(hidden_size=hidden)
    d.may_set(activations=[d.pick("Tanh", "Sigmoid", "Relu") for _ in range(ways * activations)], clip=1.0)
    d.flags("linear_before_reset", "input_forget", "output_sequence")
    d.outputs[0] = len(d.outputs) == 1 or d.chance(0.7)


@recipe("Attention FlexAttention")
def attention(d: Draft) -> None:
    batch, queries, keys, size, value_size, past = d.numbers(6, 1, 4)
    kv_heads = d.number(1, 2)
    heads = kv_heads * d.number(1, 2)
    shapes = [(heads, queries, size), (kv_heads, keys, size), (kv_heads, keys, value_size)]
    operands: list[Tensor | None] = [data(batch, *shape) for shape in shapes]
    if d.name == "FlexAttention":
        scores = type_text("double" if d.element("T1") == "double" else "float", [batch, heads, queries, keys])
        modifier = Text(f"modify ({scores} s) => ({scores} t) {{ t = Relu(s) }}")
        d.may_set(score_mod=modifier, prob_mod=modifier)
        d.take(*operands)
        return
    if d.chance():
        operands = [data(batch, length, count * width) for count, length, width in shapes]
        d.set(q_num_heads=heads, kv_num_heads=kv_heads)
    d.types["T2"] = d.element("T1")
    past *= d.chance()
    mask_outer = d.broadcastable([batch, heads])
    operands.append(d.maybe(data(*mask_outer, queries, past + keys, element=d.pick("bool", d.element("T1")))))
    if past:
        operands += [data(batch, kv_heads, past, size), data(batch, kv_heads, past, value_size)]
    else:
        operands += [None, None, d.maybe(known([keys] * batch))]
    d.take(*operands)
    d.flags("is_causal")
    d.may_set(qk_matmul_output_mode=d.number(0, 3), softcap=2.0, softmax_precision=element_number("float"))
    d.outputs = [True, bool(past), bool(past), d.chance(0.3)]


@recipe("RotaryEmbedding")
def rotary_embedding(d: Draft) -> None:
    batch, length, heads, half = d.numbers(4, 1, 4)
    x = d.pick(data(batch, heads, length, 2 * half), data(batch, length, heads * 2 * half))
    d.set(num_heads=heads if len(x.shape) == 3 else d.maybe(heads))
    rotated = d.option("rotary_embedding_dim", 0, 2 * d.number(1, half)) // 2 or half
    positions = d.maybe(Tensor([batch, length], d.numbers(batch * length, 0, 5)))
    cache = [6, rotated] if positions else [batch, length, rotated]
    d.take(x, data(*cache), data(*cache), positions)
    d.flags("interleaved")


@recipe("LinearAttention")
def linear_attention(d: Draft) -> None:
    batch, length, size, value_size, kv_heads = d.numbers(5, 1, 3)
    heads = kv_heads * d.number(1, 2)
    rule = d.option("update_rule", "gated_delta", "linear", "gated", "delta")
    d.types["S"] = d.element("T")
    packed = (data(batch, length, width) for width in (heads * size, kv_heads * size, kv_heads * value_size))
    decay = data(batch, length, kv_heads * d.pick(1, size)) if "gated" in rule else None
    beta = data(batch, length, d.pick(1, kv_heads)) if "delta" in rule else None
    d.take(*packed, d.maybe(data(batch, kv_heads, size, value_size)), decay, beta)
    d.set(q_num_heads=heads, kv_num_heads=kv_heads)


@recipe("CausalConvWithState")
def causal_conv(d: Draft) -> None:
    batch, channels, length, kernel = d.numbers(4, 1, 4)
    state = data(batch, channels, kernel - 1)
    d.take(data(batch, channels, length), data(channels, 1, kernel), d.maybe(data(channels)), d.maybe(state))
    d.option("activation", "none", "silu", "swish")
