"""Sequences, optionals and control flow."""

from collections.abc import Sequence

from ..draft import Draft, Tensor, Text, data, known, recipe, type_text

SEQUENCE = "seq({})"
OPTIONAL = "optional({})"


def sequence(d: Draft, shape: Sequence[int], element: str = "") -> Tensor:
    return data(*shape, element=element or d.element("S"), container=SEQUENCE)


@recipe("Identity")
def identity(d: Draft) -> None:
    containers = ["{}", "{}", *[SEQUENCE] * (d.version >= 14), *[OPTIONAL] * (d.version >= 16)]
    d.take(data(*d.shape(), container=d.pick(*containers)))


@recipe("SequenceEmpty")
def sequence_empty(d: Draft) -> None:
    if d.chance():
        d.output_type("dtype")


@recipe("SequenceConstruct")
def sequence_construct(d: Draft) -> None:
    shape = d.shape()
    d.take(*(data(*d.pick(shape, shape, d.broadcastable(shape))) for _ in range(d.number(1, 3))))


@recipe("SequenceAt SequenceErase SequenceInsert SequenceLength")
def sequence_access(d: Draft) -> None:
    shape, position = d.shape(), known(d.number(-2, 1))
    inserted = [data(*d.pick(shape, d.shape()), element=d.element("S"))] * (d.name == "SequenceInsert")
    d.take(sequence(d, shape), *inserted, position if d.name == "SequenceAt" else d.maybe(position))


@recipe("ConcatFromSequence")
def concat_from_sequence(d: Draft) -> None:
    shape = d.shape(1)
    d.axis(len(shape) + d.option("new_axis", 0, 1))
    d.take(sequence(d, shape))


@recipe("Optional")
def optional(d: Draft) -> None:
    container = d.pick("{}", SEQUENCE)
    if d.chance():
        d.take(data(*d.shape(), container=container))
    else:
        d.set(type=Text(container.format(type_text(d.element("V"), d.shape()))))


@recipe("OptionalGetElement OptionalHasElement")
def optional_access(d: Draft) -> None:
    container = d.pick(OPTIONAL, "optional(seq({}))", *(["{}", SEQUENCE] if d.version >= 18 else []))
    d.take(data(*d.shape(), container=container))


def declared(d: Draft, shape: Sequence[int], element: str = "float") -> str:
    """The type of a subgraph's input or output: mostly right, at times vague, and rarely wrong."""
    if d.slip is None and d.chance(0.04):
        d.slip = "a declaration in the subgraph"
        return d.pick(type_text("int32", shape), type_text(element, [*shape, 2]), type_text(element, [7, *shape[1:]]))
    vague = type_text(element, ["?"] * len(shape))
    return d.pick(type_text(element, shape), type_text(element, shape), vague, f"{element}[...]")


@recipe("If")
def if_(d: Draft) -> None:
    shapes = [d.shape() for _ in range(d.number(1, 2))]
    for name in ("then_branch", "else_branch"):
        outputs = ", ".join(f"{declared(d, shape)} {name}_{i}" for i, shape in enumerate(shapes))
        values = (f"{type_text('float', shape)}{{1...}}" for shape in shapes)
        nodes = " ".join(f"{name}_{i} = Constant<value={value}>()" for i, value in enumerate(values))
        d.set(**{name: Text(f"{name} () => ({outputs}) {{ {nodes} }}")})
        if d.version >= 11:
            shapes = [d.pick(shape, d.broadcastable(shape)) for shape in shapes]
    d.take(known(d.pick(0, 1, [1])))
    d.give(len(shapes))


@recipe("Loop")
def loop(d: Draft) -> None:
    shape, grows, is_scanned = d.shape(1, 3), d.chance(0.3), d.chance()
    state = type_text("float", ["?"] * len(shape)) if grows else declared(d, shape)
    step = "Concat<axis=0>(s, s)" if grows else "Neg(s)"
    scanned, scan = (f", {declared(d, [], 'int64')} each", "each = Identity(i)") if is_scanned else ("", "")
    signature = f"(int64[] i, bool[] c, {state} s) => (bool[] more, {state} t{scanned})"
    d.set(body=Text(f"body {signature} {{ more = Identity(c) t = {step} {scan} }}"))
    d.take(known(d.number(0, 3)), d.maybe(known(d.pick(1, 1, 0))), data(*shape, element="float"))
    d.give(1 + is_scanned)


@recipe("Scan")
def scan(d: Draft) -> None:
    state, item, length, count = d.shape(0, 2), d.shape(0, 2), d.number(1, 4), d.number(1, 2)
    items = ", ".join(f"{declared(d, item)} x{i}" for i in range(count))
    signature = f"({declared(d, state)} s, {items}) => ({declared(d, state)} t, {declared(d, item)} each)"
    d.set(body=Text(f"body {signature} {{ t = Neg(s) each = Add(x0, x{count - 1}) }}"), num_scan_inputs=count)
    batch = [d.number(1, 3)] if d.version == 8 else []
    axes = d.maybe(d.numbers(count, 0, len(item))) if not batch else None
    scanned = [data(*batch, *item[:axis], length, *item[axis:], element="float") for axis in axes or [0] * count]
    lengths = [d.maybe(known([length] * size)) for size in batch]
    d.take(*lengths, data(*batch, *state, element="float"), *scanned)
    d.set(scan_input_axes=axes and d.all_spelt(axes, len(item) + 1))
    d.may_set(scan_output_axes=[d.spelt(d.number(0, len(item)), len(item) + 1)], directions=d.numbers(count, 0, 1))
    d.may_set(scan_input_directions=d.numbers(count, 0, 1), scan_output_directions=[d.number(0, 1)])
    d.give(2)


@recipe("SequenceMap")
def sequence_map(d: Draft) -> None:
    shape = d.shape()
    signature = f"({declared(d, shape)} p, {declared(d, shape)} q) => ({declared(d, shape)} r)"
    d.set(body=Text(f"body {signature} {{ r = Add(p, q) }}"))
    d.take(sequence(d, shape, "float"), d.pick(sequence(d, shape, "float"), data(*shape, element="float")))
