"""Reads a .cases file."""

import re
import shlex
import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf import text_format

from .model_text import ModelText
from .operator_case import OperatorParser, output_name
from .scanner import CaseError, Scanner
from .stage import Stage

RULE = r"(?!passes\b)[a-z][a-z0-9-]*"
PATH = r"@[\w.\[\]]+"
# What protobuf raises on a field that does not exist or a value that does not fit one.
WRITING_ERRORS = (CaseError, text_format.Error, struct.error, AttributeError, IndexError, TypeError, ValueError)


class ExpectedDiagnostic(NamedTuple):
    severity: str | None
    rule: str
    path: str | None
    words: list


class ExpectedValue(NamedTuple):
    name: str
    graph: str | None
    type: str


@dataclass
class Case:
    title: str
    line: int
    options: tuple
    problem: str | None = None  # why the case could not be read
    model: Any = None
    files: dict = field(default_factory=dict)
    diagnostics: list = field(default_factory=list)
    values: list = field(default_factory=list)
    passes: list = field(default_factory=list)
    counts_all_lints: bool = False
    status: int | None = None
    stderr_words: list = field(default_factory=list)


def read_words(scanner):
    return [word.decode() for word in scanner.strings()]


def read_diagnostic(scanner):
    severity = scanner.take(r"(?:error|warning|note)(?=\s)")
    rule = scanner.need(RULE, "a rule")
    path = scanner.take(PATH)
    return ExpectedDiagnostic(severity, rule, path and path[1:], read_words(scanner))


def read_rules(scanner):
    return [scanner.need(RULE, "a rule"), *iter(lambda: scanner.take(RULE), None)]


def read_type_text(scanner):
    """An expected type stays text, as it is compared with what onnxcheck prints."""
    return scanner.need(r"(?:\w+\((?:\w+,)?\s*)*(?:[\w?]+\[[^\]]*\]|\?)\)*", "a type")


def read_expectation(case, keyword, argument):
    if keyword == "options":
        case.options += tuple(shlex.split(argument, comments=True))
        return
    scanner = Scanner(argument)
    if keyword == "!":
        case.diagnostics.append(read_diagnostic(scanner))
    elif keyword == "->":
        name, graph = scanner.name().decode(), scanner.take(PATH)
        scanner.expect(":")
        case.values.append(ExpectedValue(name, graph and graph[1:], read_type_text(scanner)))
    elif keyword == "passes":
        case.passes += read_rules(scanner)
    elif keyword == "lints":
        case.counts_all_lints = True
    elif keyword == "exit":
        case.status, case.stderr_words = scanner.number(), read_words(scanner)
    scanner.finish()


def read_model_case(case, text, stage):
    parsed = ModelText(text, stage)
    case.model, case.files = parsed.model, parsed.files
    for keyword, argument in parsed.expectations:
        read_expectation(case, keyword, argument)


def read_outputs(case, parser):
    names = []
    while not names or parser.accept(","):
        name = "" if parser.accept("_") else output_name(len(names))
        if name and not parser.accept("*"):
            case.values.append(ExpectedValue(name, "graph", read_type_text(parser)))
        names.append(name)
    return names


def read_operator_case(case, text, stage):
    parser = OperatorParser(text, stage)
    node = parser.call()
    outputs = read_outputs(case, parser) if parser.accept("->") else [output_name(0)]
    node.output.extend(name.encode() for name in outputs)
    while parser.accept("!"):
        case.diagnostics.append(read_diagnostic(parser))
    if parser.accept("passes"):
        case.passes = read_rules(parser)
    parser.finish()
    case.model = parser.finish_model(node)


def blocks(text):
    """Yields the line number and text of each model case, operator case and stage line."""
    start, lines = 0, []
    for number, line in enumerate(text.split("\n"), 1):
        is_in_model_case = lines and lines[0].startswith("===") and lines[0].strip("= ")
        if line.startswith("===") or (not is_in_model_case and re.match(r"[^\s#]", line)):
            if lines:
                yield start, "\n".join(lines)
            start, lines = number, [line]
        elif lines:
            lines.append(line)
    if lines:
        yield start, "\n".join(lines)


def read_cases(text):
    cases, stage = [], Stage()
    for line, block in blocks(text):
        first_line, _, body = block.partition("\n")
        keyword, _, argument = first_line.partition(" ")
        case = Case(first_line.strip("= "), line, stage.options)
        try:
            if keyword == "opset":
                stage = stage.with_opsets(argument)
            elif keyword == "options":
                stage = stage._replace(options=tuple(shlex.split(block, comments=True)[1:]))
            elif not first_line.startswith("==="):
                read_operator_case(case, block, stage)
            elif case.title:
                read_model_case(case, body, stage)
        except WRITING_ERRORS as error:
            case.problem = f"cannot read the case: {error}"
        if case.model is not None or case.problem:
            cases.append(case)
    return cases
