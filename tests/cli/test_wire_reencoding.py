"""However a model is encoded, onnxcheck says the same about it."""

import json
import random
import struct

import pytest
from google.protobuf.descriptor import FieldDescriptor
from wire_bytes import FIXED32, FIXED64, LENGTH, UNKNOWN, VARINT, field, group, integer, real, tag, varint

from harness import onnx, parse_model

ENCODINGS = 40
MODELS = {
    "constants that inference reads": """
        g (float[n,6] x) => (float[?,?,?] y) <int32[3] narrow = {-1,2,3}, int64[300] picks = {5,-6,0...},
                                              float[4] scales = {1,1,2,2}, float16[6] half = {1,2...}> {
          sizes = Cast<to=INT64>(narrow)
          y = Reshape(x, sizes)
          picked = Gather<axis=1>(x, picks)
          image = Constant<value=float[1,1,4,4]{raw: 0...}>()
          larger = Resize<mode="linear">(image, _, scales)
          ones = Constant<value=int64[40]{raw: 1...}>()
          deep = ConstantOfShape(ones)
          wrong = Add(x, half)
        }""",
    "faults of structure": """
        <metadata_props: ["k": "a", "k": "b"]>
        g (float[2] x, seq(map(int64,float[1])) s) => (float[2] y, optional(float[3]) absent)
          <float[3] short = {1,2}, string[2] words = {"a", "\\xff"}, float[2] far = ["location": "none.bin"],
           thin = sparse(float[2]{1,2}, int64[2]{3,0}, [4])> {
          [twice] t = LeakyRelu<alpha=1, beta=[1.0,2.0]>(x)
          [twice] y = Add(t, missing)
          t = Rellu(x)
        }""",
    "subgraphs and functions": """
        <opset_import: ["": 18, "local": 1]>
        g (float[n,4] x, bool[] c) => (float[n,4] y) {
          t = local.Scale<factor=2.0>(x)
          y = If<then_branch = yes () => (float[n,4] p) { p = Transpose<perm=[0,0]>(t) },
                 else_branch = no () => (q) { q = Identity(p) }>(c)
        }
        <domain: "local">
        Scale <factor: float = 1.0> (x) => (y) {
          k = Constant<value_float: float = @factor>()
          y = Mul(x, k)
        }""",
    "long lists": f"""
        <opset_import: ["": 18, "ai.onnx.ml": 3]>
        g (string[n] x) => (float[n] y) {{
          y = ai.onnx.ml.LabelEncoder<keys_strings={json.dumps([f"key {i}" for i in range(200)])},
                                      values_floats={[i / 2 for i in range(199)]}>(x)
          sizes = Constant<value_ints={[1] * 59 + [300, -1]}>()
          z = Reshape(x, sizes)
        }}""",
}


class Encoder:
    """Makes a random choice wherever protobuf leaves one."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def sometimes(self, chance=0.2):
        return self.random.random() < chance

    def tag(self, number, wire_type):
        return tag(number, wire_type, self.random.randint(1, 5) if self.sometimes(0.05) else 1)

    def delimited(self, number, content):
        return self.tag(number, LENGTH) + varint(len(content), self.random.choice([1, 1, 1, 2, 5])) + content

    def number(self, descriptor, value):
        if descriptor.type == FieldDescriptor.TYPE_FLOAT:
            return FIXED32, struct.pack("<f", value)
        if descriptor.type == FieldDescriptor.TYPE_DOUBLE:
            return FIXED64, struct.pack("<d", value)
        return VARINT, varint(value, self.random.choice([1, 1, 1, 3, 10]))

    def cut(self, items):
        """The items in runs, some of which may be empty."""
        cuts = sorted(self.random.randint(0, len(items)) for _ in range(self.random.choice([0, 0, 1, 3])))
        return [items[start:end] for start, end in zip([0, *cuts], [*cuts, len(items)], strict=True)]

    def numbers(self, descriptor, values, may_pack):
        for run in self.cut([self.number(descriptor, value) for value in values]):
            if may_pack and self.sometimes(0.5):
                yield self.delimited(descriptor.number, b"".join(content for _, content in run))
            else:
                yield from (self.tag(descriptor.number, wire_type) + content for wire_type, content in run)

    def occurrences(self, descriptor, value):
        is_repeated = descriptor.label == FieldDescriptor.LABEL_REPEATED
        values = list(value) if is_repeated else [value]
        if descriptor.type == FieldDescriptor.TYPE_MESSAGE:
            parts = [self.fields(item) for item in values] if is_repeated else self.cut(self.fields(value))
            return [self.delimited(descriptor.number, b"".join(part)) for part in parts]
        if descriptor.type == FieldDescriptor.TYPE_BYTES:
            overwritten = [b"?" * self.random.choice([1, 300])] if not is_repeated and self.sometimes() else []
            return [self.delimited(descriptor.number, item) for item in overwritten + values]
        return list(self.numbers(descriptor, values, is_repeated))

    def noise(self, message):
        known = self.random.choice(message.DESCRIPTOR.fields)
        wrong_type = group(known.number) if known.type == FieldDescriptor.TYPE_FLOAT else real(known.number, 1.0)
        filler = bytes(70_000 if self.sometimes(0.05) else self.random.choice([0, 130, 3000]))
        return self.random.choice([integer(UNKNOWN, -1), field(UNKNOWN, filler), group(31, integer(1, 1)), wrong_type])

    def fields(self, message):
        """The occurrences of all fields, shuffled but for the order within each field."""
        queues = [self.occurrences(descriptor, value) for descriptor, value in message.ListFields()]
        while self.sometimes():
            queues.append([self.noise(message)])
        turns = [index for index, queue in enumerate(queues) for _ in queue]
        self.random.shuffle(turns)
        return [queues[index].pop(0) for index in turns]


def findings(file):
    """What must not change. Offsets do, and with them the order."""
    for diagnostic in file["diagnostics"]:
        for location in [diagnostic["location"], *diagnostic.get("occurrences", []), *diagnostic.get("related", [])]:
            location.pop("offset", None)
    return sorted(json.dumps(diagnostic) for diagnostic in file["diagnostics"]), file["values"]


@pytest.mark.parametrize("name", MODELS)
def test_reencoding_leaves_the_findings_unchanged(write_model, onnxcheck, name):
    model = parse_model(MODELS[name])
    encodings = [b"".join(Encoder(seed).fields(model)) for seed in range(ENCODINGS)]
    for encoding in encodings:
        decoded = onnx.ModelProto.FromString(encoding)
        decoded.DiscardUnknownFields()
        assert decoded == model

    paths = [write_model(content, f"{index:02}.onnx") for index, content in enumerate([model, *encodings])]
    original, *others = onnxcheck("shapes", "--format=json", *paths).json["files"]
    assert original["diagnostics"]
    assert len(others) == ENCODINGS
    for other in others:
        assert findings(other) == findings(original), other["path"]
