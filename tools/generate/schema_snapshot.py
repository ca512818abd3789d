"""Writes what the ONNX Runtime of a given Python adds to ONNX's schemas. Run it through tools/update-onnx --vendor."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import onnx
from onnx import helper
from schema_facts import Judge, before_standard, default_of, probe_any_attribute, probe_arity
from schema_vendor import SNAPSHOT, Record

WORKER = Path(__file__).with_name("schema_worker.py")


def probe_model(node: onnx.NodeProto, opset: int) -> onnx.ModelProto:
    # No operator takes this type, so loading stops before any shape rule sees the meaningless node.
    unfit = helper.make_sequence_type_proto(helper.make_sequence_type_proto(helper.make_tensor_type_proto(1, None)))
    inputs = [helper.make_value_info(name, unfit) for name in node.input]
    outputs = [helper.make_value_info(name, unfit) for name in node.output]
    imports = [helper.make_opsetid(domain, version) for domain, version in ({"": 17} | {node.domain: opset}).items()]
    return helper.make_model(helper.make_graph([node], "probe", inputs, outputs), opset_imports=imports, ir_version=8)


def complete(record: Record, judge: Judge) -> None:
    """Decodes the defaults, and adds what only trial loads tell."""
    inputs, outputs = record["inputs"], record["outputs"]
    source = SimpleNamespace(
        domain=record["domain"],
        name=record["name"],
        since_version=record["since"],
        deprecated=record["deprecated"],
        min_input=inputs["fewest"],
        max_input=inputs["most"],
        min_output=outputs["fewest"],
        max_output=outputs["most"],
    )
    inputs["allowed_counts"], outputs["allowed_counts"] = probe_arity(judge, source)
    record["takes_any_attribute"] = probe_any_attribute(judge, source)
    for attribute in record["attributes"].values():
        attribute[-1] = default_of(bytes.fromhex(attribute[-1]))


def main() -> None:
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.argv[1], "-I", WORKER], stdin=pipe, stdout=pipe, text=True, env=environment) as worker:
        assert worker.stdin and worker.stdout
        questions, answers = worker.stdin, worker.stdout

        def judge(node: onnx.NodeProto, opset: int) -> str:
            print(probe_model(node, opset).SerializeToString().hex(), file=questions, flush=True)
            return str(json.loads(answers.readline()))

        registry = json.loads(answers.readline())
        records = before_standard(registry["schemas"])
        for record in records:
            complete(record, judge)
    records.sort(key=lambda record: (record["domain"], record["name"], record["since"]))
    rows = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    header = f'"generator": "tools/update-onnx --vendor", "release": "{registry["release"]}"'
    SNAPSHOT.write_text(f'{{{header}, "schemas": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    main()
