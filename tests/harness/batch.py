"""Runs many cases in few processes."""

from collections import defaultdict
from typing import NamedTuple

from . import program
from .model_text import write_files

MODEL_NAME = "model.onnx"


class Outcome(NamedTuple):
    report: dict  # the model's entry in the JSON report
    status: int | None = None  # known if the case ran alone
    stderr: str = ""
    failure: str | None = None


def needs_own_process(case):
    return case.status is not None or (case.options and case.files)


def run_together(cases, paths):
    command = ["shapes", "--format=json", "--max-diagnostics=1000000", *cases[0].options]
    if len(cases) == 1:
        result = program.run(*command, paths[0].name, cwd=paths[0].parent)
        if result.returncode == 2:
            return [Outcome({}, 2, result.stderr)]
    else:
        result = program.run(*command, *paths, cwd=paths[0].parent)
    reports = result.json["files"]
    if len(reports) != len(cases):
        raise program.ProgramError(f"the report has {len(reports)} files instead of {len(cases)}: {result}")
    has_errors = any(diagnostic["severity"] == "error" for diagnostic in result.diagnostics)
    if result.returncode != has_errors and not cases[0].options:
        raise program.ProgramError(f"the exit status does not fit the report: {result}")
    return [Outcome(report, result.returncode if len(cases) == 1 else None, result.stderr) for report in reports]


def run_or_bisect(cases, paths):
    """A crash fails only the case that causes it."""
    try:
        return run_together(cases, paths)
    except program.ProgramError as error:
        if len(cases) == 1:
            return [Outcome({}, failure=str(error))]
    half = len(cases) // 2
    return run_or_bisect(cases[:half], paths[:half]) + run_or_bisect(cases[half:], paths[half:])


def model_path(folder, case):
    if case.files or needs_own_process(case):
        return folder / str(case.line) / "models" / MODEL_NAME
    return folder / f"{case.line}.onnx"


def run_cases(cases, folder):
    """The outcome of each case, by its line."""
    groups = defaultdict(list)
    for case in cases:
        write_files(model_path(folder, case), case.model, case.files)
        groups[case.line if needs_own_process(case) else case.options].append(case)
    outcomes = {}
    for group in groups.values():
        found = run_or_bisect(group, [model_path(folder, case) for case in group])
        outcomes.update(zip((case.line for case in group), found, strict=True))
    return outcomes
