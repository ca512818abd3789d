"""Each shape is a model of size n. Many multiply two things that both grow with n, where a product would show."""

import json
from collections.abc import Iterable

from .encoding import (
    BOOL,
    INT64,
    attribute,
    external,
    field,
    fields,
    function,
    graph,
    integer,
    integers,
    model,
    node,
    opset,
    pair,
    tensor,
    value,
)
from .registry import shape

WITH_CONDITION = (value("v0"), value("c", (), BOOL))
TARGET = "--target=onnxruntime-1.26"


def names(n: int, prefix: str = "x") -> list[str]:
    return [f"{prefix}{i}" for i in range(n)]


def chain(n: int, operator: str = "Relu", *more: str, attributes: Iterable[bytes] = ()) -> list[bytes]:
    return [node(operator, [f"v{i}", *more], f"v{i + 1}", attributes) for i in range(n)]


def sized_inputs(n: int) -> list[bytes]:
    return [value("v0"), *(value(f"x{i}", [i + 1]) for i in range(n))]


def branches(inner: Iterable[bytes], result: str, output: str) -> bytes:
    body = graph(inner, [], [value(result, None)])
    other = graph([node("Relu", ["v0"], "e")], [], [value("e", None)])
    return node("If", "c", output, [attribute("then_branch", body), attribute("else_branch", other)])


def distinct_calls(n: int, body: bytes) -> bytes:
    return model(graph((node("local.F", [f"x{i}"], f"y{i}") for i in range(n)), sized_inputs(n)), [body])


def symbolic_inputs(n: int) -> list[bytes]:
    return [value("v0"), *(value(f"x{i}", [f"s{i}"]) for i in range(n))]


def cut_into(n: int, inputs: list[str], declared: list[bytes]) -> bytes:
    """Each input must be a multiple of another number."""
    cuts = (node("Reshape", [inputs[i], f"k{i}"], f"y{i}") for i in range(n))
    return model(graph(cuts, declared, initializers=(integers(f"k{i}", [-1, 2 + i % 12]) for i in range(n))))


def bounded_inputs(n: int) -> bytes:
    return cut_into(n, names(n), symbolic_inputs(n))


# Sizes.


@shape(command="sizes")
def sizes_of_many_inputs(n: int) -> bytes:
    return bounded_inputs(n)


@shape("--interface=model.onnx")
def sizes_of_an_older_model(n: int) -> bytes:
    return bounded_inputs(n)


@shape("--notes", command="sizes")
def sizes_that_are_all_related(n: int) -> bytes:
    return model(graph((node("Add", [f"x{i}", f"x{i - 1}"], f"y{i}") for i in range(1, n)), symbolic_inputs(n)))


@shape("--dim=n=1..100000", "--format=json", says="shape-mismatch")
def range_with_many_requirements(n: int) -> bytes:
    return cut_into(n, ["v0"] * n, [value("v0")])


@shape("--dim=n=1", says="shape-mismatch")
def errors_of_one_size(n: int) -> bytes:
    return range_with_many_requirements(n)


# Much of one thing.


@shape(TARGET)
def nodes(n: int) -> bytes:
    return model(graph(chain(n), outputs=[value(f"v{n}")]))


@shape("--deep")
def initializers(n: int) -> bytes:
    adds = (node("Add", [f"v{i}", f"x{i}"], f"v{i + 1}") for i in range(n))
    return model(graph(adds, initializers=map(tensor, names(n))))


@shape(TARGET)
def functions(n: int) -> bytes:
    calls = (node(f"local.F{i}", [f"v{i}"], f"v{i + 1}") for i in range(n))
    return model(graph(calls), (function(name, [node("Relu", "a", "b")]) for name in names(n, "F")))


@shape(TARGET)
def inputs_of_one_node(n: int) -> bytes:
    joins = [node("Concat", names(n), "y", [attribute("axis", 0)]), node("Sum", ["v0"] * n, "z")]
    return model(graph([*joins, node("SequenceConstruct", names(n), "s")], sized_inputs(n)))


@shape()
def outputs_of_one_node(n: int) -> bytes:
    return model(graph([node("Split", ["v0"], names(n), [attribute("num_outputs", n)])]))


@shape()
def long_common_prefix(n: int) -> bytes:
    prefixed = ["v0", *names(n, "/model/layer" * 20)]
    return model(graph(node("Relu", [prefixed[i]], prefixed[i + 1]) for i in range(n)))


@shape()
def colliding_names(n: int) -> bytes:
    """The hash is keyed at run time, so no file can aim at it. These collide in the usual h * 31 + byte."""
    alike = ["v0", *(f"{i:020b}".replace("0", "Aa").replace("1", "BB") for i in range(n))]
    return model(graph(node("Relu", [alike[i]], alike[i + 1]) for i in range(n)))


@shape()
def attributes(n: int) -> bytes:
    references = (field(1, name) + integer(20, 2) + field(21, name) for name in names(n))
    body = function("F", [node("local.Unknown", "a", "b", references)]) + fields(6, names(n))
    return model(graph([node("local.F", ["v0"], "y", (attribute(name, 1) for name in names(n)))]), [body])


@shape(TARGET, says="target-missing-operator")
def opset_imports(n: int) -> bytes:
    uses = (node(f"x{i}.Op", ["v0"], f"y{i}") for i in range(n))
    return model(graph(uses)) + fields(8, map(opset, names(n)))


@shape(TARGET)
def subgraphs(n: int) -> bytes:
    return model(graph((branches([node("Relu", [f"v{i}"], "t")], "t", f"v{i + 1}") for i in range(n)), WITH_CONDITION))


@shape("--interface=model.onnx")
def inputs_and_outputs(n: int) -> bytes:
    relus = (node("Relu", [f"x{i}"], f"y{i}") for i in range(n))
    return model(graph(relus, map(value, names(n)), map(value, names(n, "y"))))


@shape()
def value_infos(n: int) -> bytes:
    return model(graph(chain(n)) + fields(13, map(value, names(n, "v") + names(n, "stale") + ["v1"] * n)))


@shape(command="shapes")
def distinct_symbols(n: int) -> bytes:
    joins = (node("Concat", [f"x{i}", f"x{i // 2}"], f"y{i}", [attribute("axis", 0)]) for i in range(n))
    return model(graph(joins, [value("v0"), *(value(f"x{i}", [f"s{i}"]) for i in range(n))]))


@shape(command="info")
def metadata(n: int) -> bytes:
    return model(graph([])) + fields(14, (pair(key, "/home/a/b.py") for key in names(n)))


def sizes_file(n: int) -> bytes:
    sizes = {"dim": dict.fromkeys(names(n, "s"), 2), "input-shape": {name: [2] for name in names(n)}}
    return json.dumps({"version": 1, **sizes}).encode()


@shape("--config=sizes", sizes=sizes_file)
def sizes_that_are_set(n: int) -> bytes:
    return model(graph([], [value("v0"), *(value(f"x{i}", [f"s{i}"]) for i in range(n))]))


@shape("--deep", weights=lambda n: bytes(4 * n))
def external_tensors(n: int) -> bytes:
    stored = (tensor(f"x{i}", payload=external(location="weights", offset=str(4 * i), length="4")) for i in range(n))
    return model(graph([], initializers=stored))


@shape("--deep", says="analysis-limit", weights=lambda n: bytes(8 * n))
def overlapping_tensors(n: int) -> bytes:
    places = (external(location="weights", offset=str(4 * i), length=str(4 * n)) for i in range(n))
    return model(graph([], initializers=(tensor(f"x{i}", [n], payload=place) for i, place in enumerate(places))))


@shape()
def trainings(n: int) -> bytes:
    step = field(2, graph([node("Relu", ["x0"], "t")], [], [value("t", [1])]))
    return model(graph([], initializers=map(tensor, names(n)))) + fields(20, [step] * n)


@shape()
def devices(n: int) -> bytes:
    placed = (relu + field(10, field(1, f"x{i}")) for i, relu in enumerate(chain(n)))
    return model(graph(placed)) + fields(26, (field(1, name) + integer(2, 1) for name in names(n)))


@shape()
def split_messages(n: int) -> bytes:
    return model(graph([])) + fields(7, (field(1, relu) for relu in chain(n)))


@shape()
def readers_of_a_constant(n: int) -> bytes:
    gathers = (node("Gather", ["v0", "k"], name) for name in names(n))
    return model(graph(gathers, [value("v0", [9])], [value("v0", [9])], [integers("k", [0] * n)]))


def schema_file(n: int) -> bytes:
    operands = [{"name": "X", "type": "tensor(float)"}]
    operators = [{"domain": "local", "name": name, "inputs": operands, "outputs": operands} for name in names(n, "F")]
    return json.dumps({"version": 1, "operators": operators}).encode()


@shape("--schemas=schemas", schemas=schema_file)
def custom_operators(n: int) -> bytes:
    return model(graph(node(f"local.F{i}", [f"v{i}"], f"v{i + 1}") for i in range(n)))


# Calls.


@shape(TARGET)
def functions_that_call_twice(n: int) -> bytes:
    twice = (
        function(f"F{i}", [node(f"local.F{i + 1}", "a", "t"), node(f"local.F{i + 1}", "t", "b")]) for i in range(n)
    )
    return model(graph([node("local.F0", ["v0"], "y")]), [*twice, function(f"F{n}", [node("Relu", "a", "b")])])


@shape(TARGET, says="analysis-limit")
def calls_of_a_long_function(n: int) -> bytes:
    return distinct_calls(n, function("F", chain(n), ["v0"], [f"v{n}"]))


@shape()
def calls_with_many_defaults(n: int) -> bytes:
    return distinct_calls(n, function("F", [node("Relu", "a", "b")]) + fields(11, (attribute(x, 1) for x in names(n))))


@shape(says="analysis-limit")
def calls_with_a_long_list(n: int) -> bytes:
    return distinct_calls(
        n,
        function(
            "F",
            [
                node("Constant", [], "b", [attribute("value_ints", [1] * n)]),
                node("Einsum", "a", "t", [attribute("equation", "i" + " " * 10 * n)]),
            ],
        ),
    )


@shape()
def calls_with_a_long_declaration(n: int) -> bytes:
    declared = field(12, value("b", ["+".join("n" * n)])) + field(12, value("t", [1] * n))
    return distinct_calls(n, function("F", [node("Relu", "a", "b"), node("local.Unknown", "a", "t")]) + declared)


@shape()
def nested_loops(n: int) -> bytes:
    """Each is 30 deep, and changes the shape of what it carries."""
    carried = [value("i", (), INT64), value("go", (), BOOL)]
    inner = node("Concat", ["a30", "a30"], "b30", [attribute("axis", 0)])
    for depth in range(30, 0, -1):
        inputs = [value(f"i{depth}", (), INT64), value(f"go{depth}", (), BOOL), value(f"a{depth}", None)]
        body = graph([inner], inputs, [inputs[1], value(f"b{depth}", None)])
        inner = node(
            "Loop", ["i", "go", f"a{depth - 1}"], f"b{depth - 1}" * (depth > 1) or [], [attribute("body", body)]
        )
    return model(graph((inner + field(2, name) for name in names(n // 30)), [*carried, value("a0"), value("v0")]))


# Faults.


@shape("--format=json", says="undefined-name")
def undefined_names(n: int) -> bytes:
    return model(graph(node("Relu", [f"v{i}_"], f"v{i + 1}") for i in range(n)))


@shape(says="undefined-name")
def undefined_inputs_of_one_node(n: int) -> bytes:
    return model(graph([node("Sum", names(n), "y")]))


@shape(says="undefined-name")
def undefined_names_in_subgraphs(n: int) -> bytes:
    return model(graph((branches([node("Relu", [x], "t")], "t", x + "_") for x in names(n)), WITH_CONDITION))


@shape(says="unknown-operator")
def unknown_operators(n: int) -> bytes:
    return model(graph(node(f"Relu{i}", ["v0"], f"x{i}") for i in range(n)))


@shape(TARGET, command="targets", says="Relu0")
def verdicts_on_unknown_operators(n: int) -> bytes:
    return unknown_operators(n)


@shape(says="unknown-attribute")
def unknown_attributes(n: int) -> bytes:
    return model(graph([node("Relu", ["v0"], "y", (attribute(name, 1) for name in names(n)))]))


@shape(says="unsorted-nodes")
def reversed_nodes(n: int) -> bytes:
    return model(graph(reversed(chain(n))))


@shape(says="cyclic-graph")
def short_cycles(n: int) -> bytes:
    return model(graph(node("Add", [f"x{i ^ 1}", f"x{i - 2}" if i > 1 else "v0"], f"x{i}") for i in range(n)))


@shape(says="cyclic-graph")
def tangled_cycles(n: int) -> bytes:
    return model(graph(node("Add", [f"x{(i + 1) % n}", f"x{i // 2}"], f"x{i}") for i in range(n)))


@shape(says="duplicate-definition")
def one_name_defined_again(n: int) -> bytes:
    return model(graph([node("Relu", ["v0"], "y") + field(3, "same")] * n))


@shape("--format=sarif", "--write-baseline=baseline", says="shape-mismatch")
def faults_of_inference(n: int) -> bytes:
    return model(graph((node("Add", [f"x{i}", "x1"], f"y{i}") for i in range(n)), sized_inputs(n)))


@shape("--format=json", says="undefined-name")
def faults_of_a_long_name(n: int) -> bytes:
    return model(graph([node("Sum", names(n // 10), "y" * 10 * n) + field(3, "n" * 10 * n)]))


@shape(says="type-mismatch")
def faults_of_a_large_value(n: int) -> bytes:
    inputs = [value("v0"), value("k", ["s" * n, *[1] * n], INT64), value("j", ["s" * 10 * n], INT64)]
    return model(graph((node("Add", ["kj"[i % 2], "v0"], f"y{i}") for i in range(n)), inputs))


@shape(says="recursive-function")
def recursive_functions(n: int) -> bytes:
    pairs = (function(f"F{i}", [node(f"local.F{i ^ 1}", "a", "b")]) for i in range(n))
    return model(graph([node("local.F0", ["v0"], "y")]), pairs)


@shape(says="call-mismatch")
def faulty_calls(n: int) -> bytes:
    calls = (node("local.F", ["v0"] * 2, f"y{i}", [attribute(f"z{i}", 1)]) for i in range(n))
    return model(graph(calls), [function("F", [node("Relu", "a", "b")]) + fields(6, names(n))])
