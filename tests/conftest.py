"""Collects .cases files, and gives tests in Python their fixtures. See README.md."""

import functools
import signal
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

import harness
from harness import batch, cases, compare, program

# These build the project many times, so they run only when named: `.ci/run install`.
collect_ignore = ["install"]

CASE_MARKERS = ("fails", "passes")
RULES_WITH_CASES = pytest.StashKey()


def pytest_configure(config):
    # A shell's background job ignores interrupts, and so would the programs that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "fails(*rules): the test shows a model that breaks these rules")
    config.addinivalue_line("markers", "passes(*rules): the test shows a model that keeps these rules")


def pytest_collect_file(parent, file_path):
    return CaseFile.from_parent(parent, path=file_path) if file_path.suffix == ".cases" else None


@pytest.hookimpl(tryfirst=True)  # before -k drops any
def pytest_collection_modifyitems(config, items):
    rules = config.stash[RULES_WITH_CASES] = defaultdict(set)
    for item in items:
        for marker in item.iter_markers():
            if marker.name in CASE_MARKERS:
                rules[marker.name].update(marker.args)


class CaseFile(pytest.File):
    def collect(self):
        for case in cases.read_cases(self.path.read_text(encoding="utf-8")):
            yield CaseItem.from_parent(self, name=f"{case.line}: {case.title}", case=case)

    @functools.cached_property
    def outcomes(self):
        """Runs all the selected cases of the file when the first is asked for."""
        selected = [item.case for item in self.session.items if item.parent is self and not item.case.problem]
        with tempfile.TemporaryDirectory(prefix="onnxcheck-") as folder:
            return batch.run_cases(selected, Path(folder))


class CaseFailure(Exception):
    pass


class CaseItem(pytest.Item):
    def __init__(self, *, case, **arguments):
        super().__init__(**arguments)
        self.case = case
        if case.diagnostics:
            self.add_marker(pytest.mark.fails(*(expected.rule for expected in case.diagnostics)))
        if case.passes:
            self.add_marker(pytest.mark.passes(*case.passes))

    def runtest(self):
        if self.case.problem:
            raise CaseFailure(self.case.problem)
        rules = program.rules()
        if differences := compare.differences(self.case, self.parent.outcomes[self.case.line], rules):
            raise CaseFailure("\n".join(differences))

    def repr_failure(self, excinfo, style=None):
        if isinstance(excinfo.value, CaseFailure | program.ProgramError):
            return f"{excinfo.value}\n{self.location[0]}:{self.case.line}: {self.case.title}"
        return super().repr_failure(excinfo, style)

    def reportinfo(self):
        return self.path, self.case.line - 1, f"{self.path.name}:{self.case.line}"


@pytest.fixture(scope="session")
def binary():
    return program.BINARY


@pytest.fixture
def onnxcheck(tmp_path):
    return functools.partial(program.run, cwd=tmp_path)


@pytest.fixture
def write_model(tmp_path):
    def write(model, name="model.onnx"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(model, str):
            harness.write_model(model, path)
        else:
            path.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
        return path

    return write


@pytest.fixture(scope="session")
def rules_with_cases(pytestconfig):
    """The rules that the markers `fails` and `passes` name, by marker."""
    roots = [Path(pytestconfig.invocation_params.dir, argument).resolve() for argument in pytestconfig.args]
    if not any(Path(__file__).resolve().parent.is_relative_to(root) for root in roots):
        pytest.skip("needs the whole suite to be collected: pytest tests -k test_rules")
    return pytestconfig.stash[RULES_WITH_CASES]
