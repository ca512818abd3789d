"""The examples do what the pages show, and the pages' links lead somewhere."""

import re
import shlex

import pytest

from harness import ROOT

PAGES = [ROOT / "README.md", ROOT / "tests" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = (ROOT / "README.md").read_text()
WITH_SESSIONS = "".join(page.read_text() for page in PAGES if page.name not in ("install.md", "library.md"))
SESSIONS = re.findall(r"```console\n\$ (.*?)\n(.*?)```", WITH_SESSIONS, re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_an_example_prints_what_its_page_shows(command, shown, onnxcheck):
    program, *arguments = shlex.split(command)
    assert program in ("onnxcheck", "tools/run")
    pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    result = onnxcheck(*arguments, cwd=ROOT)
    assert re.fullmatch(pattern, result.stdout + result.stderr), result.stdout + result.stderr


def test_the_readme_has_examples_and_lists_every_page():
    assert SESSIONS
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in README] == []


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
