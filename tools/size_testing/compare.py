"""Holds each thing that onnxcheck says of a subject's sizes to the runs."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from differential_testing import harness
from differential_testing.worker import Worker

from .subject import Point, Shapes, Subject, run

TARGET = "onnxruntime-1.26"
RANDOM_POINTS = 24
CRASHED = "the runtime crashed"
Report = dict[str, Any]
Disagreement = tuple[str, str]  # its kind, and the evidence


def ask(subject: Subject, command: str, settings: list[dict[str, int | str]]) -> list[Report]:
    """A report for each setting of --dim, all from one run."""
    with tempfile.TemporaryDirectory(prefix="onnxcheck-") as folder:
        names = [f"{index}.onnx" for index in range(len(settings))]
        for name in names:
            Path(folder, name).write_bytes(subject.model.SerializeToString())
        overrides = [{"paths": [name], "dim": dims} for name, dims in zip(names, settings, strict=True)]
        Path(folder, ".onnxcheck.json").write_text(json.dumps({"target": TARGET, "overrides": overrides}))
        arguments = [str(harness.BINARY), command, "--format=json", "-j1", *names]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, check=False, timeout=120)
    if done.returncode not in (0, 1):
        raise ChildProcessError(f"status {done.returncode}: {done.stderr.decode(errors='replace')}")
    files: list[Report] = json.loads(done.stdout)["files"]
    return files


def errors(report: Report) -> list[str]:
    """Outputs are left undeclared, so that each may have any rank. That and a kernel's absence concern no size."""
    found = [each for each in report["diagnostics"] if each["severity"] == "error"]
    return [each["message"] for each in found if not each["location"]["path"].startswith("graph.output")]


def value_of(formula: str | int, point: Point) -> Any:
    try:
        return eval(str(formula), {"__builtins__": {}, "min": min, "max": max}, point)
    except ZeroDivisionError:
        return False


def compare_given(
    subject: Subject, runs: list[tuple[Point, Shapes | str]], is_complete: bool
) -> Iterator[Disagreement]:
    for (point, outcome), report in zip(runs, ask(subject, "check", [{**point} for point, _ in runs]), strict=True):
        if errors(report) and not isinstance(outcome, str):
            yield "false-alarm", f"at {point}: {errors(report)[0]}"
        elif not errors(report) and isinstance(outcome, str):
            yield "missed" if is_complete else "uncaught", f"at {point}: {outcome}"


def compare_conditions(sizes: Report, point: Point, outcome: Shapes | str) -> Iterator[Disagreement]:
    broken = [each["condition"] for each in sizes["requirements"] if not value_of(each["condition"], point)]
    if broken and not isinstance(outcome, str):
        yield "unsound", f"it runs at {point}, against {broken[0]}"
    if not broken and isinstance(outcome, str) and sizes["complete"]:
        yield "dishonest", f"it fails at {point}: {outcome}"
    if broken and all(value_of(part, point) for part in sizes["simple"]):
        yield "unsafe", f"{sizes['simple']} allows {point}, against {broken[0]}"


def compare_formulas(values: list[Report], point: Point, shapes: Shapes) -> Iterator[Disagreement]:
    for value in values:
        if value["graph"] != "graph" or value["name"] not in shapes or value["shape"] is None:
            continue
        real, said = shapes[value["name"]], value["shape"]
        if len(real) != len(said) or any(
            dim is not None and value_of(dim, point) != size for dim, size in zip(said, real, strict=True)
        ):
            yield "wrong-formula", f"{value['name']} is {real} at {point}, not {said}"


def compare_range(
    subject: Subject, symbol: str, sweep: list[tuple[Point, Shapes | str]], is_complete: bool
) -> Iterator[Disagreement]:
    """From the traced size up."""
    first, last = subject.traced[symbol], len(sweep)
    failing = next((point[symbol] for point, outcome in sweep[first - 1 :] if isinstance(outcome, str)), None)
    (report,) = ask(subject, "check", [{**subject.traced, symbol: f"{first}..{last}"}])
    said = errors(report)
    if said and not failing:
        yield "false-alarm", f"{symbol}={first}..{last}: {said[0]}"
    elif failing and is_complete and not (said and f"{symbol}={failing}," in said[0]):
        yield "missed", f"{symbol}={first}..{last} first fails at {failing}, but we say {said}"


def compare(subject: Subject, random: Random, worker: Worker, reach: int) -> tuple[Report, list[Disagreement]]:
    """The `sizes` of the report, and the disagreements. Each size is tried up to `reach` past the traced one."""

    def outcomes(points: list[Point]) -> list[tuple[Point, Shapes | str]]:
        together = worker.call(run, subject, points)
        each = together or [(worker.call(run, subject, [point]) or [CRASHED])[0] for point in points]
        return list(zip(points, each, strict=True))

    (report,), (listed,) = ask(subject, "sizes", [{}]), ask(subject, "shapes", [{}])
    sizes = report["sizes"]
    if errors(report):
        return sizes, [("false-alarm", f"it runs at {subject.traced}: {errors(report)[0]}")]
    sweeps = {symbol: outcomes(subject.sweep(symbol, size + reach)) for symbol, size in subject.traced.items()}
    runs = [each for sweep in sweeps.values() for each in sweep]
    runs += outcomes([subject.random_point(random) for _ in range(RANDOM_POINTS)])
    runs += outcomes([sizes["example"]] if "example" in sizes else [])
    # A crash is the runtime's own fault, and no requirement of an operator.
    sizes["complete"] &= all(outcome != CRASHED for _, outcome in runs)
    found = list(compare_given(subject, runs, sizes["complete"]))
    if "example" in sizes and not all(value_of(part, sizes["example"]) for part in sizes["simple"]):
        found.append(("unsafe", f"the example {sizes['example']} breaks {sizes['simple']}"))
    for point, outcome in runs:
        found += compare_conditions(sizes, point, outcome)
        found += compare_formulas(listed["values"], point, outcome) if isinstance(outcome, dict) else []
    for symbol, sweep in sweeps.items():
        found += compare_range(subject, symbol, sweep, sizes["complete"])
    return sizes, found
