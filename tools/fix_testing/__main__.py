"""Damages healthy models, fixes them, and holds the results to onnx's full check and to runs in ONNX Runtime."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from onnx import ModelProto, checker, numpy_helper, printer, shape_inference

from differential_testing import harness
from differential_testing.peers import open_session
from differential_testing.worker import Worker
from size_testing.sources import grow
from size_testing.subject import Shapes, Subject

from .damage import SAFE, UNSAFE

Results = dict[str, tuple[tuple[int, ...], bytes]]


def as_exported(subject: Subject, random: Random) -> ModelProto:
    """With random weights as initializers, and the shapes that onnx infers."""
    model = ModelProto.FromString(subject.model.SerializeToString())
    numbers = np.random.default_rng(random.randrange(2**32))
    for node in [node for node in model.graph.node if node.op_type == "Constant" and random.random() < 0.7]:
        array = numpy_helper.to_array(node.attribute[0].t)
        if array.dtype == np.float32 and array.size > 1 and not array.any():
            array = numbers.random(array.shape, np.float32)
        model.graph.initializer.append(numpy_helper.from_array(array, node.output[0]))
        model.graph.node.remove(node)
    return shape_inference.infer_shapes(model)


def outcome(model: ModelProto, shapes: Shapes) -> Results | str:
    """The outputs, or why there are none."""
    numbers = np.random.default_rng(0)
    try:
        checker.check_model(model, full_check=True)
        feeds = {name: numbers.random(shape, np.float32) for name, shape in shapes.items()}
        results = zip(model.graph.output, open_session(model).run(None, feeds), strict=True)
    except Exception as error:
        return " ".join(str(error).split())[-240:]
    return {output.name: (value.shape, value.tobytes()) for output, value in results}


def fix(model: ModelProto, options: list[str]) -> tuple[ModelProto, dict[str, Any]]:
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as folder:
        path = Path(folder, "model.onnx")
        path.write_bytes(model.SerializeToString())
        command = [str(harness.BINARY), "fix", "--in-place", "--no-config", "--format=json", *options, str(path)]
        done = subprocess.run(command, capture_output=True, check=False, timeout=120)
        if done.returncode not in (0, 1):
            raise ChildProcessError(f"status {done.returncode}: {done.stderr.decode(errors='replace')}")
        return ModelProto.FromString(path.read_bytes()), json.loads(done.stdout)["files"][0]


def contradicts(model: ModelProto, results: Results) -> bool:
    return any(
        dim.HasField("dim_value") and dim.dim_value != size
        for output in model.graph.output
        for dim, size in zip(output.type.tensor_type.shape.dim, results[output.name][0], strict=True)
    )


def try_model(subject: Subject, random: Random, worker: Worker, is_verbose: bool) -> Iterator[tuple[str, str]]:
    """Yields what became of it, with the evidence."""
    healthy, shapes = as_exported(subject, random), subject.input_shapes(subject.traced)
    expected = worker.call(outcome, healthy, shapes)
    if not isinstance(expected, dict) or contradicts(healthy, expected):
        return
    damaged = ModelProto.FromString(healthy.SerializeToString())
    damages = [damage for damage in SAFE + UNSAFE * (random.random() < 0.3) if random.random() < 0.35]
    for damage in damages:
        damage(damaged, random)
    is_unsafe = any(damage in UNSAFE for damage in damages)
    # A wrong declaration hides the pins after it.
    options = ["--ignore=pinned-dimension", *["--unsafe"] * is_unsafe]
    if is_verbose:
        print(printer.to_text(damaged))
    fixed, report = fix(damaged, options)
    results = worker.call(outcome, fixed, shapes)
    if report["withheld"]:
        yield "withheld", report["withheld"][0]["reason"]
    elif results != expected:
        yield "wrong", f"after {[damage.__name__ for damage in damages]}: {str(results)[:300]}"
    elif fixed.graph.input != healthy.graph.input and not is_unsafe:
        yield "wrong", "the inputs differ"
    elif fix(fixed, options)[1]["fixes"]:
        yield "wrong", "a second run changes it again"
    else:
        yield "mended", ""
    sized, report = fix(healthy, [f"--dim={name}={size}" for name, size in subject.traced.items()])
    results = worker.call(outcome, sized, shapes)
    if not report["saved"]:
        yield "withheld", f"with sizes: {report['withheld'][-1]['reason']}"
    elif results != expected or contradicts(sized, expected):
        yield "wrong", f"with sizes: {str(results)[:300]}"
    else:
        yield "sized", ""


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/differential-fixes", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first graph; the others count up from it")
    parser.add_argument("--graphs", type=int, default=100)
    parser.add_argument("--verbose", action="store_true", help="print the damaged models")
    options = parser.parse_args()
    worker = Worker()
    counts: Counter[str] = Counter()
    for seed in range(options.seed, options.seed + options.graphs):
        random = Random(seed)
        subject = grow(random, worker, 5)
        for kind, evidence in try_model(subject, random, worker, options.verbose) if subject else []:
            counts[kind] += 1
            if evidence:
                print(f"--seed {seed} --graphs 1: {kind}: {evidence}", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return int(counts["wrong"] > 0 or counts["withheld"] * 10 >= counts["mended"])


sys.exit(main())
