"""Tree ensembles whose lists are too long to be kept in memory, in the layouts that converters write."""

import random

import pytest

from harness import parse_model

TREES, SIZE = 12, 2047
STUB = """
    <opset_import: ["ai.onnx.ml": 3]>
    g (float[n,4] x) => (float[n,1] y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets=1>(x) }
"""
COLUMNS = ("treeids", "nodeids", "modes", "featureids", "truenodeids", "falsenodeids")


def tree_nodes(tree, layout, generator):
    ids = generator.sample(range(10 * SIZE), SIZE) if layout == "scattered" else range(SIZE)
    root, *others = (
        dict(zip(COLUMNS, (tree, ids[i], b"BRANCH_LEQ", i % 4, ids[2 * i + 1], ids[2 * i + 2]), strict=True))
        if i < SIZE // 2
        else dict(zip(COLUMNS, (tree, ids[i], b"LEAF", 0, 0, 0), strict=True))
        for i in range(SIZE)
    )
    if layout != "ordered":
        generator.shuffle(others)
    return [root, *others]


def forest_model(nodes):
    model = parse_model(STUB)
    leaves = [node for node in nodes if node["modes"] == b"LEAF"]
    lists = {f"nodes_{column}": [node[column] for node in nodes] for column in COLUMNS}
    lists |= {f"target_{column}": [leaf[column] for leaf in leaves] for column in ("treeids", "nodeids")}
    lists |= {
        "nodes_values": [0.5] * len(nodes),
        "target_ids": [0] * len(leaves),
        "target_weights": [1.0] * len(leaves),
    }
    for name, members in lists.items():
        field = {int: "ints", float: "floats", bytes: "strings"}[type(members[0])]
        model.graph.node[0].attribute.add(name=name.encode(), type=field.upper(), **{field: members})
    return model


@pytest.fixture(params=["ordered", "shuffled", "scattered"])
def nodes(request):
    generator = random.Random(1)
    return [node for tree in range(TREES) for node in tree_nodes(tree, request.param, generator)]


def test_a_sound_forest_passes(nodes, write_model, onnxcheck):
    assert onnxcheck("--format=json", write_model(forest_model(nodes))).rules == []


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("featureids", 4, "tests feature 4"),
        ("truenodeids", -5, "to node -5, which does not exist"),
        ("falsenodeids", "root", "has a cycle"),
        ("nodeids", "root", "twice"),
        ("modes", b"BRANCH", "cannot be 'BRANCH'"),
    ],
)
def test_a_fault_in_the_last_branch_is_found(nodes, column, value, words, write_model, onnxcheck):
    branch = next(node for node in reversed(nodes) if node["modes"] != b"LEAF")
    branch[column] = nodes[-SIZE]["nodeids"] if value == "root" else value
    (diagnostic,) = onnxcheck("--format=json", write_model(forest_model(nodes))).diagnostics
    assert diagnostic["severity"] == "error"
    assert words in diagnostic["message"]
