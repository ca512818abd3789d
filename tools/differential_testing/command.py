"""The command line, and the report: itself a .cases file."""

import argparse
import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from . import harness
from .judge import ADVISORY_KINDS, FAILING_KINDS, Disagreement, judge, spelt
from .peers import Opinions, consult
from .sequels import sequels
from .trials import Trial, all_schemas, generate, in_branch, read_trials
from .worker import Worker

KINDS = FAILING_KINDS | ADVISORY_KINDS
KNOWN_BUGS = Path(__file__).with_name("known_bugs.toml")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/differential",
        description="Compares onnxcheck ($ONNXCHECK or build/onnxcheck) with onnx and ONNX Runtime on generated nodes.",
        epilog="kinds of disagreement (the last two do not fail a run):\n"
        + "\n".join(f"  {kind:14} {meaning}" for kind, meaning in KINDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "operators", nargs="*", metavar="OPERATOR", help="a glob: Conv, 'Reduce*', Pad-11, 'ai.onnx.ml.*'"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=20, help="nodes for each schema (default: %(default)s)")
    parser.add_argument("--branch", action="store_true", help="put each node in a branch that may never run")
    parser.add_argument(
        "--sequels", action="store_true", help="also declare each node's outputs, and add nodes that read them"
    )
    parser.add_argument("--cases", type=argparse.FileType(), metavar="FILE", help="try these one-line cases instead")
    parser.add_argument("--kind", action="append", choices=KINDS, metavar="KIND", help="print only this kind")
    parser.add_argument("--show", type=int, default=3, help="cases to print for each operator and kind (default: 3)")
    parser.add_argument("--known", action="store_true", help="treat known bugs of the peers as disagreements too")
    parser.add_argument("--verbose", action="store_true", help="print every node, with what each program says")
    return parser.parse_args()


def batches(arguments: argparse.Namespace) -> Iterator[tuple[str, list[Trial]]]:
    """The trials of each schema, after its name."""
    if arguments.cases:
        yield arguments.cases.name, list(read_trials(arguments.cases.read()))
        return
    schemas = [(f"{s.domain}.{s.name}-{s.since_version}".lstrip("."), s, opsets) for s, opsets in all_schemas()]
    picked = set()
    for glob in arguments.operators or ["*"]:
        patterns = (glob, f"{glob}-*", f"*.{glob}", f"*.{glob}-*")
        matching = {name for name, _, _ in schemas if any(fnmatchcase(name, pattern) for pattern in patterns)}
        picked |= matching or sys.exit(f"no operator matches {glob}")
    for name, schema, opsets in schemas:
        if name in picked:
            yield name, [generate(schema, opsets, arguments.seed, round_) for round_ in range(arguments.rounds)]


def print_case(trial: Trial, remarks: list[str]) -> None:
    print("\n".join(f"# {line}" for remark in remarks for line in remark.splitlines()[:30]))
    if trial.sequel:
        print(f"# then {trial.sequel}")
    for name, value in trial.feeds.items():
        if isinstance(value, np.ndarray) and value.dtype.kind in "if" and value.size <= 12 and (value != 1).any():
            print(f"# {name} is fed {value.tolist()}")
    print(f"{trial.opset_line}\n{trial.line}\n")


def is_about_case(diagnostic: dict[str, Any]) -> bool:
    return not diagnostic["rule"].startswith("unused-") and harness.SOURCE_OPERATOR not in diagnostic["message"]


def all_remarks(report: dict[str, Any], opinions: Opinions) -> list[str]:
    remarks = [spelt(each) for each in report.get("diagnostics", []) if is_about_case(each)]
    remarks += [
        f"onnxcheck: {v['name']} {harness.type_text(v)}" for v in report.get("values", []) if "out" in v["name"]
    ]
    for answer in (opinions.checker, *opinions.runs):
        remarks.append(f"{answer.peer}: {answer.refusal or answer.shapes}" if answer else "onnx.checker: crashed")
    return remarks


class Tally:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.bugs = [] if arguments.known else tomllib.loads(KNOWN_BUGS.read_text()).get("bug", [])
        self.counts: Counter[str] = Counter()
        self.found: dict[str, dict[str, list[tuple[Trial, str]]]] = {kind: defaultdict(list) for kind in KINDS}
        self.runners: dict[str, set[str]] = {}  # the peers in which each schema ran

    def is_known(self, trial: Trial, disagreement: Disagreement) -> bool:
        return any(
            disagreement.kind in bug["kinds"]
            and any(fnmatchcase(trial.operator, glob) for glob in bug["operators"].split())
            and re.search(bug["when"], f"{trial.opset_line} {trial.line} # {disagreement.detail} # {trial.sequel}")
            for bug in self.bugs
        )

    def add(self, schema: str, trial: Trial, report: dict[str, Any], opinions: Opinions) -> None:
        self.counts["nodes"] += 1
        self.counts["ran"] += opinions.run is not None
        self.counts["rejected"] += bool(opinions.checker and opinions.checker.refusal)
        self.runners.setdefault(schema, set()).update([opinions.run.peer] if opinions.run else [])
        if self.arguments.verbose:
            print_case(trial, [f"changed: {trial.slip or 'nothing'}", *all_remarks(report, opinions)])
        if disagreement := judge(trial, report, opinions):
            if self.is_known(trial, disagreement):
                self.counts["known"] += 1
            else:
                self.found[disagreement.kind][trial.operator].append((trial, disagreement.detail))

    def print_cases(self) -> None:
        for kind in self.arguments.kind or KINDS:
            for cases in self.found[kind].values():
                for trial, detail in sorted(cases, key=lambda case: len(case[0].line))[: self.arguments.show]:
                    print_case(trial, [f"{kind}{' in a branch' * trial.is_in_branch}: {detail}"])

    def print_summary(self) -> None:
        counts = self.counts
        print(f"# {counts['nodes']} nodes: {counts['rejected']} rejected by onnx.checker, {counts['ran']} ran")
        if not self.arguments.branch and not self.arguments.cases:
            idle = [schema for schema, peers in self.runners.items() if not peers]
            in_runtime = sum("ONNX Runtime" in peers for peers in self.runners.values())
            total = len(self.runners)
            print(f"# {total - len(idle)} of {total} schemas had a node that ran, {in_runtime} in ONNX Runtime")
            if idle:
                print(f"# none ran: {' '.join(idle)}")
        print(f"# known bugs of the peers: {counts['known']}")
        for kind, by_operator in self.found.items():
            operators = " ".join(f"{operator}:{len(cases)}" for operator, cases in by_operator.items())
            print(f"# {kind}: {sum(map(len, by_operator.values()))} {operators}".rstrip())


def consultations(
    arguments: argparse.Namespace, worker: Worker, trials: list[Trial]
) -> Iterator[tuple[Trial, Opinions]]:
    """Each trial and its sequels, with what the peers say."""
    for trial in trials:
        opinions = consult(worker, trial) if arguments.sequels or not arguments.branch else None
        for each in (trial, *(sequels(trial, opinions) if opinions and arguments.sequels else ())):
            placed = in_branch(each) if arguments.branch else each
            yield placed, opinions if opinions and placed is trial else consult(worker, placed)


def main() -> int:
    arguments = parse_arguments()
    if not harness.BINARY.is_file():
        sys.exit(f"{harness.BINARY} is missing: build it, or set ONNXCHECK")
    tally, worker = Tally(arguments), Worker()
    for schema, trials in batches(arguments):
        tried = list(consultations(arguments, worker, trials))
        reports = harness.check([trial.model for trial, _ in tried], [trial.data for trial, _ in tried])
        for (trial, opinions), report in zip(tried, reports, strict=True):
            tally.add(schema, trial, report, opinions)
        worker.stop()
    tally.print_cases()
    tally.print_summary()
    return int(any(tally.found[kind] for kind in FAILING_KINDS))
