"""Elementwise operators, reductions, matrices, generators, signals and text."""

from ..draft import Draft, Tensor, Text, data, element_number, known, recipe, type_text


@recipe("""Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Ceil Celu Cos Cosh DynamicQuantizeLinear Elu Erf Exp Floor
    Gelu HardSigmoid HardSwish IsInf IsNaN LeakyRelu Log Mish Neg NonZero Not Reciprocal Relu Round Selu Shrink Sigmoid
    Sign Sin Sinh Size Softplus Softsign Sqrt Swish Tan Tanh ThresholdedRelu RegexFullMatch StringSplit""")
def unary(d: Draft) -> None:
    d.take(data(*d.shape()))
    d.may_set(alpha=0.5, approximate=d.pick("none", "tanh"), delimiter="b", maxsplit=1)
    d.set(pattern="a.*")
    d.flags("detect_negative", "detect_positive")


@recipe("""Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean
    Min Mod Mul Or Pow StringConcat Sub Sum Where Xor""")
def broadcasting(d: Draft) -> None:
    shape = d.shape()
    if d.has("broadcast"):
        is_broadcast = len(shape) > 0 and d.option("broadcast", 0, 1) == 1
        start = d.number(0, len(shape) - 1) if is_broadcast else 0
        end = d.number(start + 1, len(shape)) if is_broadcast else len(shape)
        d.set(axis=start if end < len(shape) else None)
        d.take(data(*shape), data(*shape[start:end]))
        return
    is_variadic = d.schema.max_input > 3
    count = d.number(1, 3) if is_variadic else d.schema.max_input
    d.take(*(data(*(shape if is_variadic and d.version < 8 else d.broadcastable(shape))) for _ in range(count)))
    d.option("direction", "LEFT", "RIGHT")
    d.set(fmod=d.number(0, 1) if "int" in d.types.get("T", "") else 1)


@recipe("PRelu")
def prelu(d: Draft) -> None:
    shape = d.shape()
    d.take(data(*shape), data(*d.broadcastable(shape)))


@recipe("Clip")
def clip(d: Draft) -> None:
    d.take(data(*d.shape()), d.maybe(data()), d.maybe(data()))
    d.may_set(min=0.0, max=1.0)


@recipe("Cast CastLike")
def cast(d: Draft) -> None:
    d.take(data(*d.shape()), data(*d.shape()))
    target = d.element("T2")
    d.set(to=target.upper() if d.version == 1 else element_number(target))
    if target.startswith("float8"):
        d.flags("saturate")
    d.option("round_mode", "up", "down", "nearest")


@recipe("BitCast")
def bit_cast(d: Draft) -> None:
    width = d.pick(("float", "int32", "uint32"), ("double", "int64"), ("int8", "uint8"), ("float16", "int16"))
    d.take(data(*d.shape(), element=d.pick(*width)))
    d.set(to=element_number(d.pick(*width)))


@recipe("ArgMax ArgMin Hardmax LogSoftmax LpNormalization Softmax Unique")
def along_axis(d: Draft) -> None:
    shape = d.shape(1)
    d.take(data(*shape))
    if d.name != "Unique" or d.chance():
        d.axis(len(shape))
    d.flags("keepdims", "select_last_index", "sorted")
    d.option("p", 1, 2)


@recipe("CumProd CumSum")
def cumulative(d: Draft) -> None:
    shape = d.shape(1)
    d.take(data(*shape), known(d.spelt(d.axis(len(shape)), len(shape))))
    d.flags("exclusive", "reverse")


@recipe("""ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum
    ReduceSumSquare""")
def reduction(d: Draft) -> None:
    shape = d.shape()
    axes = d.all_spelt(d.axes(len(shape)), len(shape)) if d.chance(0.75) else None
    d.take(data(*shape), None if axes is None else known(axes))
    d.set(axes=axes or None)
    d.flags("keepdims", "noop_with_empty_axes")


@recipe("TopK")
def top_k(d: Draft) -> None:
    shape = d.shape(1)
    k = d.number(1, shape[d.axis(len(shape))])
    d.take(data(*shape), known([k]))
    d.set(k=k)
    d.flags("largest", "sorted")


@recipe("MatMul MatMulInteger QLinearMatMul")
def matmul(d: Draft) -> None:
    batch, (rows, inner, columns) = d.shape(0, 2), d.numbers(3, 1, 5)
    a = data(*d.broadcastable(batch), rows, inner) if d.chance(0.85) else data(inner)
    b = data(*d.broadcastable(batch), inner, columns) if d.chance(0.85) else data(inner)
    of_b = d.pick([], [1], [columns]) if len(b.shape) == 2 else []
    if d.name == "QLinearMatMul":
        d.take(a, data(), data(), b, data(*of_b), data(*of_b), data(), data())
    else:
        d.take(a, b, d.maybe(data()), d.maybe(data(*of_b)))


@recipe("Gemm")
def gemm(d: Draft) -> None:
    rows, inner, columns = d.numbers(3, 1, 5)
    a = data(inner, rows) if d.option("transA", 0, 1) else data(rows, inner)
    b = data(columns, inner) if d.option("transB", 0, 1) else data(inner, columns)
    c = data(*d.broadcastable([rows, columns])) if d.option("broadcast", 1, 0) else data(rows, columns)
    d.take(a, b, c if d.version < 11 else d.maybe(c))


@recipe("Det")
def determinant(d: Draft) -> None:
    d.take(data(*d.shape(0, 2), *[d.number(1, 4)] * 2))


@recipe("Einsum")
def einsum(d: Draft) -> None:
    sizes = dict(zip("ijkL", d.numbers(4, 1, 4), strict=True))
    batch = d.maybe(d.shape(0, 2))
    dots = "" if batch is None else "..."
    terms = ["".join(d.random.choices("ijkL", k=d.number(1, 3))) for _ in range(d.number(1, 3))]
    d.take(*(data(*(batch or []), *(sizes[letter] for letter in term)) for term in terms))
    letters = sorted(set("".join(terms)))
    result = "".join(d.random.sample(letters, d.number(0, len(letters))))
    d.set(equation=d.pick(",", ", ").join(dots + term for term in terms) + d.pick("", f"->{dots}{result}"))


@recipe("Constant")
def constant(d: Draft) -> None:
    count = d.number(1, 3)
    choices = {
        "value": data(*d.shape(), element=d.element("T")),
        "value_float": 1.5,
        "value_floats": d.floats(count),
        "value_int": 3,
        "value_ints": d.numbers(count, 0, 5),
        "value_string": "a",
        "value_strings": ["a"] * count,
        "sparse_value": Text(f"sparse(float[1]{{1}}, int64[1]{{0}}, {type_text('', d.shape(1))})"),
    }
    name = d.pick(*filter(d.has, choices))
    d.set(**{name: choices[name]})


@recipe("ConstantOfShape")
def constant_of_shape(d: Draft) -> None:
    d.take(known(d.shape()))
    d.may_set(value=data(1, element=d.element("T2")))


@recipe("Bernoulli EyeLike Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike")
def generator(d: Draft) -> None:
    shape = d.shape(2, 2) if d.name in ("EyeLike", "Multinomial") else d.shape(1)
    d.take(Tensor(shape, [1]))
    d.set(shape=shape)
    d.may_set(k=d.number(-2, 2), sample_size=d.number(1, 4), seed=1.0)
    if d.chance():
        d.output_type("dtype")


@recipe("Range")
def range_(d: Draft) -> None:
    d.take(known(d.number(-3, 5)), known(d.number(-3, 9)), known(d.pick(1, 1, 2, 3, -1, -2)))


@recipe("BlackmanWindow HammingWindow HannWindow MelWeightMatrix")
def window(d: Draft) -> None:
    d.take(known(d.number(2, 8)), known(d.number(8, 17)), known(8000), known(0), known(3000))
    d.flags("periodic")
    if d.chance():
        d.output_type("output_datatype")


@recipe("DFT")
def dft(d: Draft) -> None:
    shape = d.shape(2, 3)
    axis = d.spelt(d.number(0, len(shape) - 1), len(shape) + 1)
    is_inverse, is_onesided = d.option("inverse", 0, 1), d.option("onesided", 0, 1)
    parts = 1 + is_inverse if is_onesided else d.number(1, 2)
    d.take(data(*shape, parts), d.maybe(known(d.number(2, 8))), d.maybe(known(axis)))
    d.may_set(axis=axis)


@recipe("STFT")
def stft(d: Draft) -> None:
    length = d.number(2, 6)
    signal = data(d.number(1, 3), d.number(6, 16), 1 if d.option("onesided", 1, 0) else d.number(1, 2))
    weights = d.maybe(data(length))
    d.take(signal, known(d.number(1, 4)), weights, d.maybe(known(length)) if weights else known(length))


@recipe("StringNormalizer")
def string_normalizer(d: Draft) -> None:
    d.take(data(*d.pick([], [1]), d.number(1, 4)))
    d.set(locale="C")
    d.may_set(stopwords=["a"], case_change_action=d.pick("LOWER", "UPPER", "NONE"))
    d.flags("is_case_sensitive")


@recipe("TfIdfVectorizer")
def tf_idf(d: Draft) -> None:
    d.take(data(*d.shape(1, 2)))
    singles, pairs = d.numbers(2, 1, 3)
    pool = list(range(singles + 2 * pairs))
    if d.element("T") == "string":
        d.set(pool_strings=[f"w{item}" for item in pool])
    else:
        d.set(pool_int64s=pool)
    d.set(mode=d.pick("TF", "IDF", "TFIDF"), min_gram_length=d.number(1, 2), max_gram_length=2)
    d.set(max_skip_count=d.number(0, 2), ngram_counts=[0, singles])
    d.set(ngram_indexes=d.random.sample(range(singles + pairs + 2), singles + pairs))
    d.may_set(weights=d.floats(singles + pairs))


@recipe("ImageDecoder")
def image_decoder(d: Draft) -> None:
    d.take(known(list(b"P6 2 1 255 abcdef")))
    d.option("pixel_format", "RGB", "BGR", "Grayscale")


@recipe("Adagrad Adam Momentum")
def optimizer(d: Draft) -> None:
    shapes, states = [d.shape(1) for _ in range(d.number(1, 2))], 2 if d.name == "Adam" else 1
    d.take(data(), known(1), *(data(*shape) for shape in shapes * (2 + states)))
    d.set(alpha=0.5, beta=0.5, norm_coefficient=0.25, mode=d.pick("standard", "nesterov"))
    d.give(len(shapes) * (1 + states))


@recipe("Gradient")
def gradient(d: Draft) -> None:
    d.take(data(*d.shape(), element="float"), data(*d.shape(), element="float"))
    d.set(xs=["a"], zs=["b"], y="a")
