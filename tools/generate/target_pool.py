"""The trial nodes that runtimes load and run: for each operator, many one-node models that onnxcheck passes.

They come from the differential tool's recipes, from onnx's node tests, and for a vendor's operators from our cases.
"""

import hashlib
import json
import math
import pickle
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import ModelProto, TensorProto, helper, numpy_helper
from target_limits import LIMITS
from target_support import attribute_choices
from target_terms import Operand, Terms, atoms_of, terms_of
from target_trials import RESTRICTIONS, Schema, newest_schemas, standard_schema, type_proto
from workers.installation import CACHE

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))

from differential_testing import harness, spelling  # noqa: E402
from differential_testing.draft import RECIPES, USUAL_ELEMENTS, Draft, Tensor  # noqa: E402
from differential_testing.slips import make_slip  # noqa: E402
from differential_testing.trials import all_schemas, read_trials  # noqa: E402

Key = tuple[str, str]  # a domain and an operator
Feeds = list[TensorProto] | None
COMMON_ELEMENTS = ("float16", "double", "int32", "int64", "int8", "uint8", "bool")
SLIP_SHARE, SWEEP_SHARE = 0.35, 0.3
FEWEST_DRAFTS, DRAFTS_PER_MEMBER = 160, 110
# Their kernels differ in more ways than they have attributes.
EXTRA_DRAFTS = {
    "Resize": 3000,
    "Cast": 1200,
    "CastLike": 1200,
    "ScatterElements": 1500,
    "ScatterND": 1500,
    "CumSum": 400,
    "RNN": 800,
    "Attention": 1500,
    "Einsum": 1500,
    "RotaryEmbedding": 2500,
}
COMPANION_OPSET = 17
ZERO_POINTED = ["ConvInteger", "DequantizeLinear", "MatMulInteger", "QLinearConv", "QLinearMatMul", "QuantizeLinear"]
MOST_TEST_BYTES = 12 << 10
NODE_TESTS = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
EXAMPLES = Path(__file__).with_name("target_examples.txt")
VENDOR_CASES = ROOT / "tests" / "ops" / "contrib"


@dataclass
class TrialNode:
    model: bytes
    feeds: list[bytes] | None  # None if an input is no tensor, or has values that we cannot choose
    opset: int
    binding: dict[str, str]  # from type parameters to types, as profiles spell them
    attributes: dict[str, Any]
    has_input: bool  # so that no optimiser folds it

    def tensors(self) -> Feeds:
        return None if self.feeds is None else [*map(TensorProto.FromString, self.feeds)]


@dataclass
class Pool:
    """Sets of its nodes are integers, with a bit for each."""

    nodes: list[TrialNode]
    atoms: dict[str, int]
    faulty: int  # those with a tolerated fault


class WideDraft(Draft):
    """With more types and higher ranks than the differential tool needs."""

    def element(self, parameter: str) -> str:
        if parameter not in self.types:
            allowed = self.allowed(parameter)
            usual = [element for element in USUAL_ELEMENTS if element in allowed][:1]
            common = [element for element in COMMON_ELEMENTS if element in allowed]
            self.types[parameter] = self.pick(*(self.pick(usual, usual, usual, common, common, allowed) or allowed))
        return self.types[parameter]

    def shape(self, least_rank: int = 0, most_rank: int = 4) -> list[int]:
        if most_rank == 4 and self.chance(0.15):
            return self.numbers(self.number(5, 6), 1, 3)
        return super().shape(least_rank, most_rank)


class DirectSpeller(spelling.Speller):
    """Each operand is an input or an initializer."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.unknown_share = 0
        self.symbol_share = draft.pick(0, 0, 0.5)

    def operand(self, tensor: Tensor | None) -> str:
        if tensor is None:
            return "_"
        is_data = tensor.values is None
        if is_data and tensor.element == "string":
            tensor.values = ["1"]  # which Cast can read
        if is_data and tensor.element in ("int8", "uint8") and tensor.container == "{}" and self.d.name in ZERO_POINTED:
            tensor.values = self.d.pick([0], [1], [100], [1, 2], [100, 0])
        share = 0.8 if not is_data else 0.5 if self.name_count else 0.05
        return self.constant(tensor) if tensor.container == "{}" and self.d.chance(share) else self.input(tensor)


def sweep_attribute(draft: Draft) -> None:
    """Recipes leave some attributes alone, and keep the others to the values that go together."""
    choices = attribute_choices(standard_schema(draft.schema))
    names = [
        name for name, each in sorted(draft.schema.attributes.items()) if name in choices or each.type.name == "INT"
    ]
    if names:
        name = draft.pick(*names)
        strays = [-1, 0, 1, 2] if draft.schema.attributes[name].type.name == "INT" else []
        draft.attributes[name] = draft.pick(*choices.get(name, []) * 3, *strays)


def tensors_of(feeds: dict[str, Any]) -> Feeds:
    if not all(isinstance(feed, np.ndarray) for feed in feeds.values()):
        return None
    return [numpy_helper.from_array(feed, name) for name, feed in feeds.items()]


def without_harness(model: ModelProto) -> ModelProto:
    del model.graph.input[-1], model.graph.output[:]
    return model


def drafted(key: Key, seed: int) -> Iterator[tuple[ModelProto, Feeds]]:
    versions = [each for each in all_schemas() if (each[0].domain, each[0].name) == key and not each[0].deprecated]
    if not versions or key[1] not in RECIPES:
        return
    members = len(versions[-1][0].attributes) + len(versions[-1][0].inputs) - 1
    generator = random.Random(f"targets {key} {seed}")
    # Half of the draws go by version, and half by opset.
    weights = [1 / len(versions) + len(opsets) / sum(len(each[1]) for each in versions) for _, opsets in versions]
    weights = [
        weight / (5 if not key[0] and opsets[-1] < 7 else 1)
        for weight, (_, opsets) in zip(weights, versions, strict=True)
    ]
    lines = set()
    for schema, opsets in generator.choices(
        versions, weights, k=FEWEST_DRAFTS + DRAFTS_PER_MEMBER * members + EXTRA_DRAFTS.get(key[1], 0)
    ):
        version = generator.choice([opset for opset in opsets if opset >= 7] or opsets)
        draft = WideDraft(schema, COMPANION_OPSET if schema.domain else version, generator)
        RECIPES[schema.name](draft)
        if draft.chance(SLIP_SHARE):
            make_slip(draft)
        elif draft.chance(SWEEP_SHARE):
            sweep_attribute(draft)
        speller = DirectSpeller(draft)
        line = (
            f"opset {draft.opset}" + (f", {schema.domain} {version}" if schema.domain else "") + f"\n{speller.node()}"
        )
        if line not in lines:
            lines.add(line)
            yield without_harness(harness.build_model(line)), tensors_of(speller.feeds)


@cache
def written() -> dict[Key, list[tuple[ModelProto, Feeds]]]:
    models: list[tuple[ModelProto, Feeds]] = []
    for path in sorted(NODE_TESTS.glob("*/model.onnx")):
        files = sorted(path.parent.glob("test_data_set_0/input_*.pb"), key=lambda file: int(file.stem[6:]))
        if sum(file.stat().st_size for file in [path, *files]) > MOST_TEST_BYTES:
            continue
        model = onnx.load(path)
        feeds = None
        if all(each.type.HasField("tensor_type") for each in model.graph.input):
            feeds = [onnx.load_tensor(file) for file in files]
            for feed, declaration in zip(feeds, model.graph.input, strict=True):
                feed.name = declaration.name
        del model.graph.output[:]
        models.append((model, feeds))
    for path in sorted(VENDOR_CASES.glob("*.cases")):
        for text in (path.read_text(), path.read_text().replace("float[", "float16[")):
            models += [(without_harness(trial.model), None) for trial in read_trials(text)]
    found = defaultdict(list)
    for model, feeds in models:
        if len(model.graph.node) == 1:
            found[model.graph.node[0].domain, model.graph.node[0].op_type].append((model, feeds))
    return found


def reports_on(key: Key, models: list[ModelProto]) -> list[dict[str, Any]]:
    """Under a target with every named restriction, so that what those explain is an error."""
    profile = {"version": 1, "name": "strict", "restrictions": [*RESTRICTIONS, *LIMITS]}
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as name:
        folder = Path(name)
        (folder / "strict.json").write_text(
            json.dumps(
                profile | {"operators": {key[0]: {key[1]: True}}, "faults": {"target-missing-operator": "loads"}}
            )
        )
        for index, model in enumerate(models):
            (folder / f"{index:06}.onnx").write_bytes(model.SerializeToString())
        options = [
            "--no-config",
            "--format=json",
            "--ignore=lint,graph-without-outputs",
            f"--target={folder}/strict.json",
        ]
        output = subprocess.run(
            [harness.BINARY, "shapes", *options, folder], stdout=subprocess.PIPE, check=False
        ).stdout
    return sorted(json.loads(output)["files"], key=lambda file: str(file["path"]))


def python_value(attribute: onnx.AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute)
    items = [
        each.decode() if isinstance(each, bytes) else each for each in (value if isinstance(value, list) else [value])
    ]
    return items if isinstance(value, list) else items[0]


def operand_of(value: dict[str, Any], model: ModelProto, is_input: bool, allowed: list[str]) -> Operand:
    stored = next((tensor for tensor in model.graph.initializer if tensor.name == value["name"]), None)
    array = numpy_helper.to_array(stored) if stored else None
    values = (
        array.ravel().tolist()
        if array is not None and array.dtype.kind in "biuf" and array.dtype.isbuiltin == 1
        else None
    )
    element = value["type"].rstrip(")").split("(")[-1].split(",")[-1].strip()
    return Operand(
        element,
        value.get("shape") if value["type"].startswith("tensor") else None,
        bool(stored) if is_input else None,
        values,
        {*allowed} <= {"tensor(int32)", "tensor(int64)"},
    )


def finish(model: ModelProto, values: dict[str, Any]) -> bytes:
    # As exporters do. Not every runtime reads these from their typed fields.
    for tensor in (*model.graph.initializer, *(each.t for each in model.graph.node[0].attribute)):
        if tensor.data_type in (TensorProto.BOOL, TensorProto.DOUBLE):
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor), tensor.name))
    for name in filter(None, model.graph.node[0].output):
        shape = values[name].get("shape") if values[name]["type"].startswith("tensor") else None
        dims = shape and [size if isinstance(size, int) else None for size in shape]
        model.graph.output.add(name=name, type=type_proto(values[name]["type"], dims))
    for each in model.opset_import:
        if not each.domain and model.graph.node[0].domain:
            each.version = COMPANION_OPSET
    standard = [each for each in model.opset_import if each.domain in ("", "ai.onnx.ml")]
    model.ir_version = max(4, helper.find_min_ir_version_for(standard, ignore_unknown=True))
    return bytes(model.SerializeToString())


def describe(
    model: ModelProto, feeds: Feeds, report: dict[str, Any], versions: list[Schema]
) -> tuple[TrialNode, Terms] | None:
    node = model.graph.node[0]
    values = {value["name"]: value for value in report["values"] if value["graph"] == "graph"}
    if any(not values[name].get("type") for name in (*node.input, *node.output) if name):
        return None
    # Kernels have many quirks with empty tensors, and few models have any.
    if any(0 in (values[name].get("shape") or ()) for name in (*node.input[:1], *node.output) if name):
        return None
    opset = next(each.version for each in model.opset_import if each.domain == node.domain)
    schema = max((each for each in versions if each["since"] <= opset), key=lambda each: int(each["since"]))
    members: dict[str, Any] = {}
    binding: dict[str, str] = {}
    for side, names in (("inputs", node.input), ("outputs", node.output)):
        for formal, name in zip(schema[side], names, strict=False):
            if name:
                members.setdefault(
                    formal["name"],
                    operand_of(
                        values[name], model, side == "inputs", schema["types"].get(formal["type"], [formal["type"]])
                    ),
                )
                binding.setdefault(formal["type"], values[name]["type"])
    attributes = {attribute.name: python_value(attribute) for attribute in node.attribute}
    stated = {*members, *attributes}
    if onnx.defs.has(node.op_type, opset, node.domain):
        formals = onnx.defs.get_schema(node.op_type, opset, node.domain).attributes
        members |= {name: python_value(each.default_value) for name, each in formals.items() if each.default_value.type}
    every_name = dict.fromkeys((name for version in versions for name in sorted(version["attributes"])), True)
    for formal in (each for version in versions for side in ("inputs", "outputs") for each in version[side]):
        every_name.setdefault(formal["name"], False)
    terms = terms_of(node.op_type, opset, every_name, stated, members | attributes)
    simple = {name: value for name, value in attributes.items() if isinstance(value, int | float | str)}
    has_input = not any(node.input) or any(each.name in node.input for each in model.graph.input)
    fed = None if feeds is None else [feed.SerializeToString() for feed in feeds]
    return TrialNode(finish(model, values), fed, opset, binding, simple, has_input), terms


def make_pool(key: Key, seed: int = 0, most: int | None = None) -> Pool:
    """Profiles are made from the seed 0, which alone has the written nodes."""
    versions = newest_schemas()[key]
    models = [*islice(drafted(key, seed), most), *([] if seed else written().get(key, []))]
    random.Random(0).shuffle(models)
    examples = [] if seed else [trial for trial in read_trials(EXAMPLES.read_text()) if ("", trial.operator) == key]
    for trial in examples:
        model = without_harness(trial.model)
        models.insert(0, (model, tensors_of({each.name: trial.feeds[each.name] for each in model.graph.input})))
    nodes: list[TrialNode] = []
    terms, faulty = [], 0
    for (model, feeds), report in zip(
        models, reports_on(key, [model for model, _ in models]) if models else [], strict=True
    ):
        rules = {diagnostic["rule"] for diagnostic in report["diagnostics"]}
        is_huge = any(
            math.prod(size for size in value.get("shape") or () if isinstance(size, int)) > 1e6
            for value in report["values"]
        )
        if rules <= {"tolerated-fault"} and not is_huge and (described := describe(model, feeds, report, versions)):
            faulty |= bool(rules) << len(nodes)
            nodes.append(described[0])
            terms.append(described[1])
    return Pool(nodes, atoms_of(terms, faulty, sorted(each["since"] for each in versions)), faulty)


@cache
def pool_folder() -> Path:
    """It is named after all that a pool is made from, but for onnxcheck itself."""
    here = Path(__file__)
    sources = [here, EXAMPLES, here.with_name("target_terms.py"), *VENDOR_CASES.glob("*.cases")]
    sources += (ROOT / "tools" / "differential_testing").rglob("*.py")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)) + onnx.__version__.encode())
    folder = CACHE / "pools" / digest.hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def pool_of(key: Key) -> Pool:
    path = pool_folder() / f"{key[0]}.{key[1]}.pickle"
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            pickle.dump(make_pool(key), partial)
        Path(partial.name).replace(path)
    pool: Pool = pickle.loads(path.read_bytes())
    return pool
