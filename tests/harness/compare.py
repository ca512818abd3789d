"""Holds a report to what its case expects."""

import re

from .operator_case import SOURCE_DOMAIN, SOURCE_OPERATOR


def has_words(text, words):
    before = r"(?<!\d)" if words[:1].isdigit() else ""
    after = r"(?!\d)" if words[-1:].isdigit() else ""
    return re.search(before + re.escape(words) + after, text) is not None


def text_of(diagnostic):
    return f"{diagnostic['message']}\n{diagnostic.get('help') or ''}"


def path_of(diagnostic):
    return (diagnostic.get("location") or {}).get("path") or "model"


def matches(expected, diagnostic, rules):
    return (
        diagnostic["rule"] == expected.rule
        and diagnostic["severity"] == (expected.severity or rules[expected.rule]["severity"])
        and expected.path in (None, path_of(diagnostic))
        and all(has_words(text_of(diagnostic), words) for words in expected.words)
    )


def counts(case, diagnostic, rules):
    is_at_source = SOURCE_OPERATOR in ((diagnostic.get("location") or {}).get("op") or "")
    if is_at_source or SOURCE_DOMAIN in diagnostic["message"]:
        return False
    rule = diagnostic["rule"]
    return rules[rule]["group"] != "lint" or case.counts_all_lints or rule in named_rules(case)


def named_rules(case):
    return [expected.rule for expected in case.diagnostics] + case.passes


def pair_up(expectations, diagnostics, rules):
    """A largest matching, from a diagnostic's index to an expectation's: a loose one must not take a tight one's."""
    taken = {}

    def place(wanted, tried):
        for index, diagnostic in enumerate(diagnostics):
            if index not in tried and matches(expectations[wanted], diagnostic, rules):
                tried.add(index)
                if index not in taken or place(taken[index], tried):
                    taken[index] = wanted
                    return True
        return False

    for wanted in range(len(expectations)):
        place(wanted, set())
    return taken


def diagnostic_differences(case, report, rules):
    diagnostics = [diagnostic for diagnostic in report["diagnostics"] if counts(case, diagnostic, rules)]
    taken = pair_up(case.diagnostics, diagnostics, rules)
    for index, expected in enumerate(case.diagnostics):
        if index not in taken.values():
            severity = expected.severity or rules[expected.rule]["severity"]
            details = [f"@{expected.path}"] * bool(expected.path) + [f'"{words}"' for words in expected.words]
            yield " ".join(["missing:   ", severity, expected.rule, *details])
    for index, found in enumerate(diagnostics):
        if index not in taken:
            text = text_of(found).strip().replace("\n", " | help: ")
            yield f"unexpected: {found['severity']} {found['rule']} @{path_of(found)}: {text}"


def type_text(value):
    """A value of the `shapes` report, in the syntax of the cases."""
    shape = value["shape"]
    dims = "..." if shape is None else ",".join("?" if dim is None else str(dim) for dim in shape)
    if value["type"] is None:
        return "?" if shape is None else f"?[{dims}]"
    text = re.sub(r"sparse_tensor\(([\w?]+)\)", lambda match: f"sparse_tensor({match[1]}[{dims}])", value["type"])
    return re.sub(r"\btensor\(([\w?]+)\)", lambda match: f"{match[1]}[{dims}]", text)


def is_same_type(expected, found):
    pattern = re.escape(re.sub(r'[\s"]', "", expected))
    pattern = re.sub(r"(?<=[\[,])\\\*(?=,|\\\])", lambda _: r"(?!\.\.\.)(?:[^,(\]]|\([^\]]*\))+", pattern)
    return re.fullmatch(pattern, re.sub(r"\s", "", found)) is not None


def value_differences(case, report):
    for expected in case.values:
        values = (value for value in report.get("values") or [] if value["name"] == expected.name)
        value = next((value for value in values if expected.graph in (None, value["graph"])), None)
        found = type_text(value) if value else "no such value"
        if not is_same_type(expected.type, found):
            yield f"{expected.name}: expected {expected.type}, found {found}"


def differences(case, outcome, rules):
    if outcome.failure:
        return [outcome.failure]
    if unknown := [rule for rule in named_rules(case) if rule not in rules]:
        return [f"there is no rule {rule}" for rule in unknown]
    found = [f"the case both fails and passes {d.rule}" for d in case.diagnostics if d.rule in case.passes]
    if outcome.status != case.status and (case.status is not None or outcome.status == 2):
        found.append(f"the exit status is {outcome.status}: {outcome.stderr}")
    for words in case.stderr_words:
        if not has_words(outcome.stderr, words):
            found.append(f'"{words}" is not on standard error: {outcome.stderr}')
    if outcome.report:
        found += [*diagnostic_differences(case, outcome.report, rules), *value_differences(case, outcome.report)]
    return found
