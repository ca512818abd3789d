"""Compares what onnxcheck says of a model's sizes with runs in ONNX Runtime at many of them."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from differential_testing.worker import Worker

from .compare import compare
from .sources import from_cases, grow
from .subject import Subject, trace

HARMLESS = {"uncaught"}


def subjects(options: argparse.Namespace, worker: Worker) -> Iterator[tuple[str, Subject]]:
    for path in options.cases:
        for subject in from_cases(path, Random(options.seed)):
            if worker.call(trace, subject):
                yield str(path), subject
    for seed in range(options.seed, options.seed + (0 if options.cases else options.graphs)):
        if grown := grow(Random(seed), worker, options.moves):
            yield f"--seed {seed} --graphs 1 --moves {options.moves}", grown


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/differential-sizes", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first graph; the others count up from it")
    parser.add_argument("--graphs", type=int, default=100)
    parser.add_argument("--moves", type=int, default=6, help="in each graph; a move is a few nodes")
    parser.add_argument("--cases", type=Path, nargs="+", default=[], metavar="FILE", help="take operator cases instead")
    parser.add_argument("--verbose", action="store_true", help="print the models, and harmless disagreements too")
    options = parser.parse_args()
    worker = Worker()
    counts: Counter[str] = Counter()
    has_failed = False
    for title, subject in subjects(options, worker):
        try:
            sizes, found = compare(subject, Random(options.seed), worker, 3 if options.cases else 20)
        except ChildProcessError as error:
            sizes, found = {}, [("crash", str(error))]
        firsts = dict(reversed(found))
        counts.update(["models", *["complete"] * sizes.get("complete", False), *firsts])
        has_failed |= bool(firsts.keys() - HARMLESS)
        if firsts.keys() - HARMLESS or (firsts and options.verbose):
            print(f"=== {title}\n{subject.text if options.verbose or options.cases else ''}", end="")
            print(*(f"# {kind}: {evidence}" for kind, evidence in firsts.items()), sep="\n", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return int(has_failed or not counts)


sys.exit(main())
