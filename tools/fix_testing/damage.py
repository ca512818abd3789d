"""Ways to damage a healthy model that leave what it computes as it was."""

from collections.abc import Callable, Iterator
from random import Random

from onnx import FunctionProto, GraphProto, ModelProto, TensorProto, ValueInfoProto, helper

Damage = Callable[[ModelProto, Random], None]
SAFE: list[Damage] = []
UNSAFE: list[Damage] = []


def safe(damage: Damage) -> Damage:
    SAFE.append(damage)
    return damage


def unsafe(damage: Damage) -> Damage:
    UNSAFE.append(damage)
    return damage


def graphs(graph: GraphProto) -> Iterator[GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs(attribute.g)


def bodies(model: ModelProto) -> list[GraphProto | FunctionProto]:
    return [*graphs(model.graph), *model.functions]


def some(random: Random, declarations: list[ValueInfoProto]) -> list[ValueInfoProto]:
    return [each for each in declarations if each.type.tensor_type.shape.dim and random.random() < 0.4]


def falsify(declaration: ValueInfoProto, random: Random) -> None:
    dims = declaration.type.tensor_type.shape.dim
    numbers = [dim for dim in dims if dim.dim_value > 0]
    if numbers and random.random() < 0.7:
        random.choice(numbers).dim_value += 3
    else:
        dims.add(dim_value=2)


@safe
def shuffle_nodes(model: ModelProto, random: Random) -> None:
    for body in reversed(bodies(model)):
        nodes = random.sample(list(body.node), len(body.node))
        del body.node[:]
        body.node.extend(nodes)


@safe
def leave_stale_declarations(model: ModelProto, random: Random) -> None:
    for declaration in some(random, list(model.graph.value_info)):
        falsify(declaration, random)
    model.graph.value_info.append(helper.make_tensor_value_info("gone", TensorProto.FLOAT, [3]))


@safe
def mistype_declarations(model: ModelProto, random: Random) -> None:
    for declaration in some(random, list(model.graph.value_info)):
        declaration.type.tensor_type.elem_type = TensorProto.UINT16


@safe
def repeat_declarations(model: ModelProto, random: Random) -> None:
    model.graph.value_info.extend(some(random, list(model.graph.value_info)))


@safe
def declare_negative_sizes(model: ModelProto, random: Random) -> None:
    for declaration in some(random, [*model.graph.value_info, *model.graph.output]):
        random.choice(declaration.type.tensor_type.shape.dim).dim_value = -1


@safe
def undeclare_outputs(model: ModelProto, random: Random) -> None:
    for output in some(random, list(model.graph.output)):
        if random.random() < 0.5:
            output.ClearField("type")
        else:
            output.type.tensor_type.ClearField("shape")


@safe
def lose_imports(model: ModelProto, random: Random) -> None:
    kept = [each for each in model.opset_import if each.domain != "local"]
    del model.opset_import[:]
    model.opset_import.extend(kept * random.randint(1, 2))
    for function in model.functions:
        del function.opset_import[:]


@safe
def spoil_names(model: ModelProto, random: Random) -> None:
    for graph in graphs(model.graph):
        graph.name = random.choice(["", "same"])
        for node in graph.node:
            node.name = random.choice(["", "a", "a_1"])


@safe
def spell_out_the_domain(model: ModelProto, random: Random) -> None:
    for each in [*model.opset_import, *(node for body in bodies(model) for node in body.node)]:
        if not each.domain and random.random() < 0.5:
            each.domain = "ai.onnx"


@safe
def go_back_to_ir_3(model: ModelProto, random: Random) -> None:
    if not model.functions and random.random() < 0.5:
        model.ir_version = 3


@safe
def return_outer_values(model: ModelProto, random: Random) -> None:
    """An output passes through an If, both of whose branches give it back as it is."""
    output = random.choice(model.graph.output)
    for node in (node for graph in graphs(model.graph) for node in graph.node):
        for names in (node.input, node.output):
            names[:] = ["outer" if name == output.name else name for name in names]
    branch = helper.make_graph([], "branch", [], [ValueInfoProto(name="outer")])
    model.graph.initializer.append(helper.make_tensor("truth", TensorProto.BOOL, [], [True]))
    model.graph.node.append(helper.make_node("If", ["truth"], [output.name], then_branch=branch, else_branch=branch))


@safe
def add_unused_things(model: ModelProto, random: Random) -> None:
    body = [helper.make_node("Neg", ["a"], ["b"])]
    model.functions.append(helper.make_function("spare", "Spare", ["a"], ["b"], body, [helper.make_opsetid("", 21)]))
    model.opset_import.append(helper.make_opsetid("spare", 1))
    model.ir_version = 10
    model.graph.initializer.append(helper.make_tensor("idle", TensorProto.FLOAT, [1], [1]))
    model.graph.node.append(helper.make_node("Add", [random.choice(model.graph.output).name, "idle"], ["idle_sum"]))
    model.graph.node.append(helper.make_node("Spare", ["idle_sum"], ["idle_result"], domain="spare"))


@unsafe
def falsify_outputs(model: ModelProto, random: Random) -> None:
    for output in some(random, list(model.graph.output)):
        falsify(output, random)


@unsafe
def list_weights_as_inputs(model: ModelProto, random: Random) -> None:
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.raw_data) > 4 and random.random() < 0.7:
            model.graph.input.append(helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims))


@unsafe
def record_stack_traces(model: ModelProto, random: Random) -> None:
    for node in (node for body in bodies(model) for node in body.node):
        node.doc_string = f'File "/home/me/net.py", line {random.randint(1, 99)}, in forward'
