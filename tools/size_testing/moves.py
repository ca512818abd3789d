"""The pieces that graphs are grown from. Each takes a tensor and returns the call that makes the next."""

from collections.abc import Callable, Sequence
from random import Random

from .subject import Shapes

END = 2**63 - 1


def ints(values: Sequence[int]) -> str:
    return f"int64[{len(values)}]{{{','.join(map(str, values))}}}"


def zeros(shape: Sequence[int]) -> str:
    return f"float[{','.join(map(str, shape))}]{{0...}}"


class Draft:
    """The nodes of one move. `shapes` are those at the traced sizes, which a move may write into the graph."""

    def __init__(self, random: Random, shapes: Shapes, prefix: str) -> None:
        self.random, self.shapes, self.prefix = random, shapes, prefix
        self.lines: list[str] = []
        self.functions: list[str] = []
        names = list(shapes)
        self.x = random.choice(names[-2:] if random.random() < 0.7 else names)
        self.shape = shapes[self.x]
        self.rank = len(self.shape)
        self.axis = random.choice([random.randrange(self.rank), self.rank - 1])
        self.size = self.shape[self.axis]

    def node(self, call: str) -> str:
        name = f"{self.prefix}_{len(self.lines)}"
        self.lines.append(f"{name} = {call}")
        return name

    def constant(self, tensor: str) -> str:
        return self.node(f"Constant<value={tensor}>()")

    def ints(self, *values: int) -> str:
        return self.constant(ints(values))

    def scalar(self, value: int) -> str:
        return self.constant(f"int64[]{{{value}}}")

    def mate(self) -> str:
        return self.random.choice([name for name, shape in self.shapes.items() if len(shape) == self.rank])

    def dim(self, tensor: str, axis: int) -> str:
        return self.node(f"Shape<start={axis}, end={axis + 1}>({tensor})")

    def number(self, tensor: str, axis: int) -> str:
        return self.node(f"Squeeze({self.dim(tensor, axis)})")

    def formula(self) -> str:
        """A size, with some arithmetic on it."""
        size = self.dim(self.mate(), self.axis)
        for _ in range(self.random.randint(0, 2)):
            operator = self.random.choice(["Add", "Sub", "Sub", "Mul", "Div", "Div", "Mod", "Min", "Max"])
            size = self.node(f"{operator}({size}, {self.ints(self.random.randint(1, 6))})")
        return size

    def formula_or(self, *numbers: int) -> str:
        return self.formula() if self.random.random() < 0.5 else self.ints(self.random.choice(numbers))

    def spatial(self, low: int, high: int, times: int = 1) -> list[int]:
        return [self.random.randint(low, high)] * (self.rank - 2) * times

    def with_axis(self, *middle: str) -> str:
        """The tensor's shape with these in place of the axis."""
        before, after = (
            self.node(f"Shape<end={self.axis}>({self.x})"),
            self.node(f"Shape<start={self.axis + 1}>({self.x})"),
        )
        return self.node(f"Concat<axis=0>({', '.join([before, *middle, after])})")


Move = Callable[[Draft], str]
MOVES: list[Move] = []


def move(function: Move) -> Move:
    MOVES.append(function)
    return function


@move
def convolve(d: Draft) -> str:
    weights = d.constant(zeros([d.shape[1 % d.rank]] * 2 + d.spatial(1, 4)))
    operator = d.random.choice(["Conv", "Conv", "ConvTranspose"])
    window = f"strides={d.spatial(1, 3)}, pads={d.spatial(0, 2, 2)}, dilations={d.spatial(1, 2)}"
    return f"{operator}<{window}>({d.x}, {weights})" if d.rank > 2 else pad(d)


@move
def pool(d: Draft) -> str:
    padding = d.random.choice([f"pads={d.spatial(0, 1, 2)}", "ceil_mode=1", 'auto_pad="SAME_UPPER"', "ceil_mode=0"])
    operator = d.random.choice(["MaxPool", "AveragePool"])
    window = f"kernel_shape={d.spatial(2, 3)}, strides={d.spatial(1, 2)}, {padding}"
    return f"{operator}<{window}>({d.x})" if d.rank > 2 else cut(d)


@move
def resize(d: Draft) -> str:
    if d.random.random() < 0.4:
        return f"Resize({d.x}, _, _, {d.with_axis(d.formula())})"
    scales = [d.random.choice([0.25, 0.5, 1.5, 2.0]) if axis == d.axis else 1.0 for axis in range(d.rank)]
    return f"Resize({d.x}, _, {d.constant(f'float[{d.rank}]{{{str(scales)[1:-1]}}}')})"


@move
def skip_connection(d: Draft) -> str:
    stride = d.random.choice([2, 3, 4])
    # Concat's requirement is the specification's, and ONNX Runtime overlooks an empty input.
    join, start = d.random.choice([("Add", 0), ("Add", 1), ("Concat<axis=0>", 0)])
    down = d.node(f"Slice({d.x}, {d.ints(start)}, {d.ints(END)}, {d.ints(d.axis)}, {d.ints(stride)})")
    up = d.node(f"Tile({down}, {d.ints(*[stride if axis == d.axis else 1 for axis in range(d.rank)])})")
    return f"{join}({d.x}, {up})"


@move
def pad(d: Draft) -> str:
    mode = d.random.choice(["constant", "constant", "reflect", "edge"])
    lowest = -2 if mode == "constant" else 0
    pads = d.ints(d.random.randint(lowest, 4), d.random.randint(lowest, 4))
    if d.random.random() < 0.3:
        multiple = d.ints(d.random.choice([3, 4, 8]))
        rest = d.node(f"Mod({d.node(f'Neg({d.dim(d.x, d.axis)})')}, {multiple})")
        pads = d.node(f"Concat<axis=0>({d.ints(0)}, {rest})")
    return f'Pad<mode="{mode}">({d.x}, {pads}, _, {d.ints(d.axis)})'


@move
def cut(d: Draft) -> str:
    start = d.formula_or(*range(-6, 5))
    end = d.formula_or(END, -1, -3, 8, d.size)
    return f"Slice({d.x}, {start}, {end}, {d.ints(d.axis)}, {d.ints(d.random.choice([1, 1, 1, 2, -1]))})"


@move
def roll(d: Draft) -> str:
    at, axis = d.node(f"Sub({d.dim(d.x, d.axis)}, {d.ints(d.random.randint(1, 5))})"), d.ints(d.axis)
    count = d.node(f"Reshape({d.node(f'Size({d.x})')}, {d.ints(-1)})")
    head, tail = d.node(f"Slice({d.x}, {d.ints(0)}, {at}, {axis})"), d.node(f"Slice({d.x}, {at}, {count}, {axis})")
    return f"Concat<axis={d.axis}>({tail}, {head})"


@move
def split(d: Draft) -> str:
    count = d.random.randint(2, 4)
    parts = [f"{d.prefix}_part{i}" for i in range(count)]
    d.lines.append(f"{', '.join(parts)} = Split<axis={d.axis}, num_outputs={count}>({d.x})")
    return d.random.choice([f"Identity({parts[-1]})", f"Mul({parts[0]}, {parts[-1]})"])


@move
def unbind(d: Draft) -> str:
    items = d.node(f"SplitToSequence<axis={d.axis}>({d.x})")
    return f"SequenceAt({items}, {d.scalar(d.random.randint(-3, 3))})"


@move
def combine(d: Draft) -> str:
    mate = d.mate()
    return d.random.choice(
        [f"Add({d.x}, {mate})", f"Concat<axis={d.axis}>({d.x}, {mate})", f"Expand({d.x}, {d.node(f'Shape({mate})')})"]
    )


@move
def multiply(d: Draft) -> str:
    order = [*range(d.rank - 2), d.rank - 1, d.rank - 2]
    return f"MatMul({d.x}, {d.node(f'Transpose<perm={order}>({d.mate()})')})"


@move
def add_stored(d: Draft) -> str:
    extra = d.random.choice([0, 9, 200])
    table = d.constant(zeros([d.shape[-1] + extra]))
    rows = d.node(f"Slice({table}, {d.ints(0)}, {d.dim(d.x, d.rank - 1)})") if extra else table
    return f"Add({d.x}, {rows})"


@move
def add_positions(d: Draft) -> str:
    start = d.random.choice([d.scalar(d.random.randint(0, 2)), d.number(d.mate(), d.rank - 1)])
    positions = d.node(f"Range({start}, {d.node(f'Add({start}, {d.number(d.x, d.rank - 1)})')}, {d.scalar(1)})")
    if d.random.random() < 0.5:
        positions = d.node(
            f"{d.random.choice(['Add', 'Sub', 'Mul', 'Div'])}({positions}, {d.scalar(d.random.randint(1, 3))})"
        )
    return f"Add({d.x}, {d.node(f'Gather({d.constant(zeros([d.random.choice([24, 50, 140])]))}, {positions})')})"


@move
def reshape(d: Draft) -> str:
    factor = d.ints(d.random.choice([2, 3, 4]))
    quotient = d.node(f"Div({d.dim(d.x, d.axis)}, {factor})")
    if d.random.random() < 0.2:
        return f"Reshape<allowzero=1>({d.x}, {d.with_axis(d.node(f'Max({d.formula()}, {d.ints(0)})'))})"
    targets: list[Callable[[], str]] = [
        lambda: d.with_axis(d.ints(-1), factor),
        lambda: d.with_axis(quotient, factor),
        lambda: d.ints(d.size, -1),
        lambda: d.ints(0, 0, -1),
    ]
    return f"Reshape<allowzero={int(d.random.random() < 0.2)}>({d.x}, {d.random.choice(targets)()})"


@move
def rearrange(d: Draft) -> str:
    return d.random.choice(
        [
            f"Transpose<perm={d.random.sample(range(d.rank), d.rank)}>({d.x})",
            f"Flatten<axis={d.axis}>({d.x})",
            f"SpaceToDepth<blocksize=2>({d.x})",
            f"DepthToSpace<blocksize=2>({d.x})",
        ]
    )


@move
def change_rank(d: Draft) -> str:
    return f"{d.random.choice(['Squeeze', 'Unsqueeze', 'ReduceSum', 'ReduceMax'])}({d.x}, {d.ints(d.axis)})"


@move
def pick(d: Draft) -> str:
    if d.random.random() < 0.5:
        return f"Gather<axis={d.axis}>({d.x}, {d.ints(0, d.random.randint(-5, 5))})"
    count = d.formula_or(*range(1, 7))
    d.lines.append(f"{d.prefix}_best, {d.prefix}_places = TopK<axis={d.axis}>({d.x}, {count})")
    return f"Identity({d.prefix}_best)"


def inner(d: Draft, name: str, shapes: Shapes) -> str:
    """The nodes of a move that keeps the rank, with `name` as their result."""
    body = Draft(d.random, shapes, name)
    call = d.random.choice([convolve, pool, pad, cut, skip_connection, combine, add_positions, pick])(body)
    return " ".join([*body.lines, f"{name} = {call}"])


def choice(test: str, *branches: tuple[str, str]) -> str:
    """Each branch is its result and its nodes."""
    then, otherwise = (f"b () => (float[...] {result}) {{ {nodes} }}" for result, nodes in branches)
    return f"If<then_branch = {then}, else_branch = {otherwise}>({test})"


@move
def branch(d: Draft) -> str:
    test = d.node(f"{d.random.choice(['Less', 'Greater', 'Equal'])}({d.formula()}, {d.ints(d.random.randint(1, 12))})")
    a, b = f"{d.prefix}_then", f"{d.prefix}_else"
    first, second = (inner(d, name, {d.x: d.shape}) for name in (a, b))
    return choice(test, (a, first), (b, second))


@move
def squeeze_if_one(d: Draft) -> str:
    test, axis = d.node(f"Equal({d.dim(d.x, d.axis)}, {d.ints(1)})"), d.ints(d.axis)
    a, b = f"{d.prefix}_then", f"{d.prefix}_else"
    first, second = f"{a} = Squeeze({d.x}, {axis})", f"{b} = Identity({d.x})"
    return choice(test, (a, first), (b, second))


@move
def repeat(d: Draft) -> str:
    step, going, old, new = (f"{d.prefix}_{name}" for name in ("step", "going", "old", "new"))
    if d.random.random() < 0.5:
        trips, body = d.scalar(d.random.randint(0, 3)), inner(d, new, {old: d.shape})
    else:
        trips = d.node(f"Squeeze({d.formula()})")
        body = f"{new}_row = Gather<axis={d.axis}>({d.x}, {step}) {new} = Neg({old})"
    signature = f"(int64[] {step}, bool[] {going}, float[...] {old}) => (bool[] {going}_on, float[...] {new})"
    start = d.constant("bool[]{1}")
    return f"Loop<body = b {signature} {{ {going}_on = Identity({going}) {body} }}>({trips}, {start}, {d.x})"


@move
def call_function(d: Draft) -> str:
    d.functions.append(f'<domain: "local"> F{d.prefix} (given) => (made) {{ {inner(d, "made", {"given": d.shape})} }}')
    return f"local.F{d.prefix}({d.x})"
