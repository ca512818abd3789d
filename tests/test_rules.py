"""Every rule is explained and tested."""

import re

import pytest

from harness import program


@pytest.mark.parametrize("part", ["group", "what", "why", "example", "remedy"])
def test_every_rule_is_explained(part):
    assert [name for name, rule in program.rules().items() if not (rule.get(part) or "").strip()] == []


def test_rule_names_are_distinct_and_in_kebab_case(onnxcheck):
    rules = onnxcheck("rules", "--format=json").json["rules"]
    names = [rule["name"] for rule in rules]
    assert len(names) == len(set(names)) > 0
    assert [name for name in names if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name)] == []
    # --ignore takes both.
    assert not set(names) & {rule["group"] for rule in rules}


@pytest.mark.parametrize("marker", ["fails", "passes"])
def test_every_rule_has_a_case_that(marker, rules_with_cases):
    untested = sorted(program.rules().keys() - rules_with_cases[marker])
    assert not untested, f"no case {marker}: {' '.join(untested)}"


@pytest.mark.parametrize("marker", ["fails", "passes"])
def test_markers_name_real_rules(marker, rules_with_cases):
    assert sorted(rules_with_cases[marker] - program.rules().keys()) == []
