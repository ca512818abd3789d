"""The examples do what the pages show, and the pages' links lead somewhere."""

import re
import shlex

import pytest

from harness import ROOT, batch, cases, compare, program

PAGES = [ROOT / "README.md", ROOT / "tests" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = (ROOT / "README.md").read_text()
WITH_SESSIONS = "".join(page.read_text() for page in PAGES if page.name not in ("install.md", "library.md"))
SESSIONS = re.findall(r"```console\n\$ (.*?)\n(.*?)```", WITH_SESSIONS, re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_an_example_prints_what_its_page_shows(command, shown, onnxcheck):
    name, *arguments = shlex.split(command)
    assert name in ("onnxcheck", "tools/run")
    pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    result = onnxcheck(*arguments, cwd=ROOT)
    assert re.fullmatch(pattern, result.stdout + result.stderr), result.stdout + result.stderr


def test_the_readme_has_examples_and_lists_every_page():
    assert SESSIONS
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in README] == []


def test_the_first_screen_of_the_readme_has_the_commands_a_fault_and_the_sizes():
    screen = "\n".join(README.splitlines()[:30])
    assert [text for text in ("\ntools/run", "\ntools/test", "\nerror[", "a multiple of") if text not in screen] == []


@pytest.mark.parametrize("heading", ["Operator cases", "Model cases"])
def test_the_example_cases_pass(heading, tmp_path):
    text = re.search(rf"### {heading}\n\n```\n(.*?)```", (ROOT / "tests" / "README.md").read_text(), re.DOTALL)[1]
    examples = list(cases.read_cases(text))
    assert examples and not any(case.problem for case in examples)
    outcomes = batch.run_cases(examples, tmp_path)
    assert [line for case in examples for line in compare.differences(case, outcomes[case.line], program.rules())] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
