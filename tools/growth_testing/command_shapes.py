"""Shapes for what goes beyond a check: sizes, ranges, fixes, differences, costs, fallbacks and Markdown."""

from collections.abc import Iterable
from functools import partial

from .encoding import attribute, fields, function, graph, integers, model, node, opset, value
from .registry import SHAPES, Shape, shape
from .shapes import chain, names, symbolic_inputs

CUDA = "--target=onnxruntime-cuda-1.30"
RANGE = "--dim=n=1..4096"
BUDGET = "--budget=macs=1,memory=1"

# Every command gets each of these three. They have work to count, nodes that a GPU leaves to the CPU, and stale
# declarations to fix. The older model of a diff has another step.


def with_work(nodes: Iterable[bytes], inputs: list[bytes], outputs: list[bytes], constants: Iterable[bytes]) -> bytes:
    every = [node("MatMul", "mm", "p"), node("Det", "p", "d"), *nodes]
    stale = fields(13, map(value, names(len(every) // 4, "gone")))
    return model(graph(every, [value("m", ["n", 4, 4]), *inputs], [value("d"), *outputs], constants) + stale)


def many_symbols(n: int, step: int = 1) -> bytes:
    """Each input has a size of its own, and lives until its turn."""
    nodes = (
        each for i in range(n // 2) for each in (node("Tile", [f"x{i}", "k"], f"t{i}"), node("Det", [f"t{i}"], f"y{i}"))
    )
    inputs = [value(f"x{i}", [f"s{i}", "n", 4, 4]) for i in range(n // 2)]
    outputs = [value(name, [f"of_{name}", "n"]) for name in names(n // 2, "y")]
    return with_work(nodes, inputs, outputs, [integers("k", [step, 1, 1, 1])])


def many_requirements(n: int, step: int = 1) -> bytes:
    """Each input, followed by the one that has a range, must be a multiple of a number."""
    nodes = (
        each
        for i in range(n // 2)
        for each in (
            node("Concat", [f"x{i}"] + ["d"] * (i % 100 == 0), f"t{i}", [attribute("axis", 0)]),
            node("Reshape", [f"t{i}", f"k{i % 12}"], f"y{i}"),
        )
    )
    outputs = [value(name, [f"of_{name}", f"by_{name}"]) for name in names(n // 2, "y")]
    return with_work(
        nodes, symbolic_inputs(n // 2)[1:], outputs, (integers(f"k{i}", [-1, 1 + step + i]) for i in range(12))
    )


def identical_nodes(n: int, step: int = 1) -> bytes:
    """Nothing tells them apart, not even what they read."""
    nodes = [node("Det" if i % 2 else "MatMul", "m" if i % 2 else "mm", f"y{i}") for i in range(n - 2 * step)]
    sums = [node("Sum", names(len(nodes), "y")[first::2], f"z{first}") for first in (0, 1)]
    return with_work([*nodes, *sums], [], [value("z0", ["n", 4, 4]), value("z1")], [])


COMMANDS = {
    "sizes": ("sizes", (), None),
    "range": ("check", (RANGE,), None),
    "fix": ("fix", (), "remove the declaration"),
    "save": ("fix", ("--dim=n=12", "--save=fixed.onnx"), "declare the given sizes"),
    "diff": ("diff", ("older",), "nodes\n"),
    "info": ("info", (), "MatMul"),
    "budget": ("check", (RANGE, BUDGET, "--ignore=lint"), "over-budget"),
    "fallbacks": ("check", (CUDA, "--notes"), "target-fallback"),
    "targets": ("targets", (), "CPU"),
    "markdown": ("sizes", ("--format=markdown", "--max-diagnostics=0", "--notes", CUDA), "mermaid"),
}

for name, (command, options, says) in COMMANDS.items():
    for make in (many_symbols, many_requirements, identical_nodes):
        older = {"older": partial(make, step=2)} if command == "diff" else {}
        SHAPES[f"{name}-with-{make.__name__.replace('_', '-')}"] = Shape(make, command, options, {**older}, says)


# What one command alone finds hard.


@shape(RANGE, says="shape-mismatch")
def range_that_fails_beside_many_symbols(n: int) -> bytes:
    cuts = (node("Reshape", [x, "k"], f"{x}_cut") for x in [*names(min(n, 1000)), "v0"])
    return model(graph(cuts, symbolic_inputs(n), initializers=[integers("k", [-1, 2])]))


@shape(command="sizes", says="64")
def sizes_with_many_products(n: int) -> bytes:
    inputs = [value("v0"), *(value(f"x{i}", [f"h{i}", f"w{i}"]) for i in range(n))]
    flattened = (node("Reshape", [f"x{i}", "k"], f"y{i}") for i in range(n))
    return model(graph(flattened, inputs, initializers=[integers("k", [64])]))


@shape(command="info", says="incomplete")
def info_with_many_peaks(n: int) -> bytes:
    """A hundred values stay live, and each node's output may be the largest."""
    sized = (node("Neg", [f"x{i % 100}"], f"y{i}") for i in range(n))
    inputs = symbolic_inputs(100)
    return model(graph(sized, inputs, inputs))


@shape(RANGE, "--budget=memory=1", says="budget")
def budget_beside_many_symbols(n: int) -> bytes:
    """The cost falls as well as rises with the size, so the search is long."""
    nodes = [
        node("Shape", ["v0"], "s"),
        node("Mod", "sk", "r"),
        node("ConstantOfShape", "r", "c"),
        node("MatMul", "cc", "y"),
    ]
    return model(graph(nodes, symbolic_inputs(n), initializers=[integers("k", [7])]))


@shape(command="fix", says="keep one import")
def fix_of_many_doubled_imports(n: int) -> bytes:
    return model(graph(chain(1))) + fields(8, map(opset, names(n // 2) * 2))


@shape(command="fix", says="unused")
def fix_of_unused_chains(n: int) -> bytes:
    calls = (
        function(f"F{i}", [node(f"local.F{i + 1}" if i + 1 < n // 2 else "Relu", "a", "b")]) for i in range(n // 2)
    )
    return model(graph(chain(n // 2)), calls)


def called_functions(n: int, operator: str) -> bytes:
    calls = (node(f"local.F{i}", [f"v{i}"], f"v{i + 1}") for i in range(n))
    bodies = (function(name, [node(operator, "a", "b")]) for name in names(n, "F"))
    return model(graph(calls, outputs=[value(f"v{n}")]), bodies)


@shape("older", command="diff", says="in function", older=partial(called_functions, operator="Abs"))
def diff_of_many_functions(n: int) -> bytes:
    return called_functions(n, "Relu")
