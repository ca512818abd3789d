"""Compares `onnxcheck targets` with what the real runtimes do. See docs/targets.md.

Each runtime is installed when it is first needed, and is asked once about each model. The status is 1 if a target
misses one of the bounds.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
from runtime import CRASH, NAMES, Answer, Runtime
from target_pool import ROOT, make_pool
from target_trials import NOTES, newest_schemas

Json = dict[str, Any]
BATCH = 500
TRIALS_PER_OPERATOR = 16
# Each is a share: its heading, and the bound that it must not pass.
SCORES = {
    "false no": ("Loads, but no", 0.005),
    "false yes": ("Refused, but yes", 0.2),
    "maybe": ("Maybe", 0.1),
    "false fallback": ("False fallback", 0.005),
    "missed fallback": ("Missed fallback", 0.05),
    "false cannot-run": ("Runs, but no", 0.005),
    "missed cannot-run": ("Fails, but yes", 1),
}


@dataclass
class Model:
    path: Path
    content: bytes | None = None  # of a trial node, whose path is not kept
    feeds: list[onnx.TensorProto] | None = None

    def is_single_node(self) -> bool:
        graph = onnx.load_model(self.path, load_external_data=False).graph
        return len([node for node in graph.node if node.op_type != "Constant"]) == 1


def reports(program: Path, options: Sequence[str], models: Sequence[Model]) -> Iterator[tuple[Model, Json]]:
    for start in range(0, len(models), BATCH):
        by_path = {str(model.path): model for model in models[start : start + BATCH]}
        command = [str(program), *options, "--no-config", "--format=json", *by_path]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        yield from ((by_path[file["path"]], file) for file in json.loads(output)["files"])


def is_valid(report: Json) -> bool:
    return not any(
        each["severity"] == "error" or each["rule"] in ("tolerated-fault", "conditional-fault")
        for each in report["diagnostics"]
    )


def trial_models(seed: int, folder: Path) -> Iterator[Model]:
    for key in sorted(newest_schemas()):
        for index, node in enumerate(make_pool(key, seed, TRIALS_PER_OPERATOR).nodes):
            path = folder / f"{key[1]}-{index}.onnx"
            path.write_bytes(node.model)
            yield Model(path, node.model, node.tensors())


class Tally:
    def __init__(self, name: str) -> None:
        self.name = name
        self.cases: Counter[str] = Counter()
        self.wrong: dict[str, list[str]] = defaultdict(list)
        self.rules: dict[str, Counter[bool]] = defaultdict(Counter)

    def count(self, score: str, is_wrong: object, model: Model, detail: str) -> None:
        self.cases[score] += 1
        if is_wrong:
            self.wrong[score].append(f"{model.path}: {' '.join(detail.split())}")

    def add(self, model: Model, answer: Answer, predicted: Json) -> None:
        loads = answer.stage != "load"
        deciding = [reason for reason in predicted["reasons"] if reason["effect"] == predicted["verdict"]]
        why = "; ".join(f"{reason['rule']}: {reason['message']}" for reason in deciding[:2])
        if len(rules := {reason["rule"] for reason in deciding}) == 1:
            self.rules[f"{rules.pop()} ({predicted['verdict']})"][loads] += 1
        self.count("maybe", predicted["verdict"] == "unsure", model, f"{'loads' if loads else 'refused'}; {why}")
        if not loads:
            self.count("false yes", predicted["verdict"] == "loads", model, answer.message)
            return
        self.count("false no", predicted["verdict"] == "refuses", model, why)
        if "fallback" in predicted:
            self.add_placement(model, answer, predicted)
        elif answer.has_run and answer.stage:
            self.count("missed cannot-run", predicted["runs"] == "yes", model, answer.message)
        elif answer.has_run:
            self.count(
                "false cannot-run",
                predicted["runs"] == "no" and predicted["run_reasons"],
                model,
                str(predicted["run_reasons"][:1]),
            )

    def add_placement(self, model: Model, answer: Answer, predicted: Json) -> None:
        # A function operator is replaced by its body, so other names are placed.
        false = [
            each
            for each in predicted["fallback"]
            if each["op"] not in answer.on_cpu and not (answer.on_cpu and has_body(each["op"]))
        ]
        self.count("false fallback", false, model, str(false[:1]))
        if answer.on_cpu and predicted["verdict"] != "refuses" and model.is_single_node():
            self.count("missed fallback", not predicted["fallback"], model, " ".join(answer.on_cpu))

    def misses_a_bound(self) -> bool:
        return any(len(self.wrong[score]) > bound * self.cases[score] for score, (_, bound) in SCORES.items())

    def row(self) -> str:
        cells = [
            f"{len(self.wrong[score]):,} of {self.cases[score]:,}" if self.cases[score] else "" for score in SCORES
        ]
        return f"| `{self.name}` | {' | '.join(cells)} |"


def has_body(operator: str) -> bool:
    schema = onnx.defs.get_schema(operator) if onnx.defs.has(operator) else None
    return bool(schema and (schema.has_function or schema.has_context_dependent_function))  # type: ignore[attr-defined]


def compare(program: Path, name: str, models: list[Model]) -> Tally:
    tally, runtime = Tally(name), Runtime(name, "loads")
    for model, report in reports(program, ["targets", f"--target={name}"], models):
        answer = runtime.ask(model.content or model.path, model.feeds)
        if (
            "targets" in report
            and not (answer.stage == "run" and answer.message == CRASH)
            and not (model.content and re.search(NOTES["artefacts"], answer.message))
        ):
            tally.add(model, answer, report["targets"][0])
    runtime.close()
    return tally


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="load every *.onnx below it")
    parser.add_argument("--trials", type=int, metavar="SEED", help="also load and run new trial nodes; any seed but 0")
    parser.add_argument("--target", action="append", choices=NAMES, metavar="NAME", help="only this one; repeatable")
    parser.add_argument("--invalid", action="store_true", help="also compare the models that have faults")
    parser.add_argument("--sample", type=int, metavar="N", help="at most so many models of each folder")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "onnxcheck")
    parser.add_argument("--show", type=int, default=5, metavar="N", help="disagreements to print of each kind")
    parser.add_argument("--rules", action="store_true", help="count real loads by the one rule that decided a verdict")
    return parser.parse_args()


def chosen_models(arguments: argparse.Namespace, scratch: Path) -> list[Model]:
    groups = [
        [Model(path.absolute()) for path in sorted(folder.rglob("*.onnx")) if path.is_file()]
        for folder in arguments.folders
    ]
    groups += [[*trial_models(arguments.trials, scratch)]] if arguments.trials else []
    chosen = []
    for models in groups:
        random.Random(0).shuffle(models)
        models = [
            model for model, report in reports(arguments.program, [], models) if arguments.invalid or is_valid(report)
        ]
        chosen += models[: arguments.sample]
    return chosen


def main() -> None:
    arguments = parse_arguments()
    if not arguments.program.is_file():
        sys.exit(f"{arguments.program} is missing: build it, or give --program")
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as scratch:
        if not (models := chosen_models(arguments, Path(scratch))):
            sys.exit("there is no model to compare: give a folder with *.onnx below it, or --trials")
        tallies = [compare(arguments.program, name, models) for name in dict.fromkeys(arguments.target or NAMES)]
    for tally in tallies:
        for score, lines in tally.wrong.items():
            for line in lines[: arguments.show]:
                print(f"{tally.name}: {score}: {line}")
        for rule, counts in sorted(tally.rules.items()) if arguments.rules else ():
            print(f"{tally.name}: {rule}: {counts[True]} load, {counts[False]} do not")
    print(
        f"| Target | {' | '.join(heading for heading, _ in SCORES.values())} |\n| --- " + "| ---: " * len(SCORES) + "|"
    )
    print("\n".join(tally.row() for tally in tallies))
    sys.exit(any(tally.misses_a_bound() for tally in tallies))


if __name__ == "__main__":
    main()
