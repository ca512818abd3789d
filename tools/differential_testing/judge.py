"""Finds where onnxcheck's report and the peers' opinions disagree."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import harness
from .peers import INFERENCE_ALONE, Answer, Opinions, Shape
from .trials import Trial, symbol_size

FAILING_KINDS = {
    "crash": "onnxcheck gave no report",
    "false-alarm": "an error, though the checker passes the model and it runs",
    "miss": "no error and no reference-refuses, though the checker rejects the model",
    "overstated": "an error, though the model is valid and runs, and only the checker's inference is wrong",
    "intolerable": "only a tolerated-fault, though the checker rejects the node or nothing runs it",
    "stray-warning": "a warning that the peers disprove",
    "unsound": "a type or shape that a run contradicts",
    "imprecise": "a type or shape that the checker knows better",
}
ADVISORY_KINDS = {
    "uncaught": "no error, though the runtime and the evaluator both fail",
    "doubtful": "an error or shape that only the evaluator, the checker's inference or the recipe contradicts",
}


class Disagreement(NamedTuple):
    kind: str
    detail: str


def spelt(diagnostic: dict[str, Any]) -> str:
    return f"{diagnostic['severity']}[{diagnostic['rule']}]: {diagnostic['message']}"


def judge_verdict(trial: Trial, diagnostics: list[dict[str, Any]], opinions: Opinions) -> Iterator[Disagreement]:
    assert opinions.checker
    by_rule = {diagnostic["rule"]: spelt(diagnostic) for diagnostic in diagnostics}
    error = next((spelt(each) for each in diagnostics if each["severity"] == "error"), None)
    run, tolerated = opinions.run, by_rule.get("tolerated-fault")
    if opinions.checker.refusal:
        if not error and "reference-refuses" not in by_rule:
            yield Disagreement(
                "doubtful" if opinions.checker.peer == INFERENCE_ALONE else "miss", opinions.checker.refusal
            )
        elif error and trial.is_sound and trial.slip is None:
            yield Disagreement("overstated", f"{error}; {opinions.checker.refusal}")
        elif tolerated and not error and not trial.data:
            yield Disagreement("intolerable", f"{tolerated}; {opinions.checker.refusal}")
    elif error and (trial.is_in_branch or trial.data):
        yield Disagreement("false-alarm", error)
    elif error and run:
        is_proof = run is opinions.runs[0] or (trial.slip is None and not trial.sequel)
        yield Disagreement("false-alarm" if is_proof else "doubtful", f"{error}; it runs in {run.peer}")
    elif error and trial.slip is None and not trial.sequel and opinions.runs[0].lacks_kernel:
        yield Disagreement("doubtful", f"{error}; it is meant to be valid, but no peer can run it")
    elif "reference-refuses" in by_rule and not trial.data:  # it reads one only if it knows enough of the rest
        yield Disagreement("stray-warning", by_rule["reference-refuses"])
    elif trial.sequel:
        return
    elif "symbol-mismatch" in by_rule and run and run is opinions.runs[0] and trial.slip is None:
        yield Disagreement("stray-warning", by_rule["symbol-mismatch"])
    elif not error and trial.is_all_known and opinions.runs and all(each.refusal for each in opinions.runs):
        if opinions.runs[0].lacks_kernel:
            return
        if tolerated:
            yield Disagreement("intolerable", f"{tolerated}; {opinions.runs[0].refusal}")
        elif "conditional-fault" not in by_rule:
            yield Disagreement("uncaught", str(opinions.runs[0].refusal))


def size_at_run_time(dim: int | str | None) -> int | None:
    """None for an unknown dimension, and for one with a symbol that the generator did not make."""
    if not isinstance(dim, str):
        return dim
    arithmetic = re.sub(r"\b[nm]\d+\b", lambda symbol: str(symbol_size(symbol[0])), dim)
    if not re.fullmatch(r"(?:[-+%(), \d]|\*(?!\*)|//|min|max)+", arithmetic):
        return None
    try:
        return int(eval(arithmetic, {"__builtins__": {}}, {"min": min, "max": max}))
    except ZeroDivisionError:
        return None


def contradicts(one: Shape | None, other: Shape) -> bool:
    if one is None or len(one) != len(other):
        return one is not None
    sizes = zip(map(size_at_run_time, one), map(size_at_run_time, other), strict=True)
    return any(a is not None and b is not None and a != b for a, b in sizes)


def is_vaguer(reported: Shape | None, expected: Shape, has_body: bool) -> bool:
    """A number that a body declares is only a claim, where the size follows from the inputs."""
    if reported is None or len(reported) != len(expected):
        return reported is None
    return any(
        (a is None if has_body else not isinstance(a, int))
        if isinstance(b, int)
        else a is None and size_at_run_time(b) is not None
        for a, b in zip(reported, expected, strict=True)
        if not isinstance(b, int) or b >= 0
    )


def bare(type_: str | None) -> str | None:
    """Peers spell a map's values with or without tensor(). None if the type is not known in full."""
    return None if type_ is None or "?" in type_ else re.sub(r"tensor\(|[() ]", "", type_)


def is_contradicted(value: dict[str, Any], answer: Answer) -> bool:
    reported, expected = bare(value["type"]), bare(answer.types.get(value["name"]))
    shapes = answer.shapes.get(value["name"], [])
    return bool(reported and expected and reported != expected) or any(
        contradicts(value["shape"], shape) for shape in shapes
    )


def judge_value(trial: Trial, value: dict[str, Any], opinions: Opinions) -> Iterator[Disagreement]:
    name, checker, run = value["name"], opinions.checker, opinions.run
    assert checker

    def says(answer: Answer) -> str:
        return f"{answer.peer} {answer.types.get(name, '')} {' '.join(map(str, answer.shapes.get(name, [])))}"

    detail = f"{name} is {harness.type_text(value)}; {'; '.join(says(each) for each in (run, checker) if each)}"
    inferred = next(iter(checker.shapes.get(name, [])), None)
    if run and is_contradicted(value, run):
        yield Disagreement("unsound" if run is opinions.runs[0] else "doubtful", detail)
    elif not run and trial.slip is None and is_contradicted(value, checker):
        yield Disagreement("doubtful", detail)
    elif run or trial.slip is None:
        is_inferred_wrongly = run and any(contradicts(inferred, shape) for shape in run.shapes.get(name, []))
        has_body = trial.operator in ("Loop", "Scan", "SequenceMap")
        lacks_shape = inferred is not None and not is_inferred_wrongly and is_vaguer(value["shape"], inferred, has_body)
        if lacks_shape or (bare(checker.types.get(name)) and not bare(value["type"])):
            yield Disagreement("imprecise", detail)


def judge(trial: Trial, report: dict[str, Any], opinions: Opinions) -> Disagreement | None:
    """The first disagreement: later ones tend to follow from it."""
    if "failure" in report:
        return Disagreement("crash", report["failure"])
    if opinions.checker is None:
        return None
    found = list(judge_verdict(trial, report["diagnostics"], opinions))
    has_error = any(diagnostic["severity"] == "error" for diagnostic in report["diagnostics"])
    if not has_error and not opinions.checker.refusal and not trial.is_in_branch and not trial.sequel:
        values = {value["name"]: value for value in report["values"] if value["graph"] == "graph"}
        for name in (name for node in trial.model.graph.node for name in node.output if name):
            found += judge_value(trial, values.get(name, {"name": name, "type": None, "shape": None}), opinions)
    return next(iter(found), None)
