"""The pre-commit hook's script, in real repositories. tests/install runs it under pre-commit itself."""

import os
import re
import runpy
import subprocess
import sys

import pytest
from cli_models import BROKEN

from harness import ROOT

HOOK = ROOT / "python/onnxcheck/hook.py"
UNSTAGED = "a fresh clone could not load"


def with_data(location):
    return f'g (float[2] x) => (float[2] y) <float[2] w = ["location": "{location}"]> {{ y = Add(x, w) }}'


@pytest.fixture
def run(binary, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment["PATH"] = f"{os.path.dirname(binary)}{os.pathsep}{os.environ['PATH']}"

    def run(*command, status=0, **variables):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert done.returncode == status, done.stdout
        return done.stdout.decode(errors="replace")

    return run


@pytest.fixture
def git(run):
    run("git", "init", "-q")
    return lambda *arguments: run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments)


@pytest.fixture
def hook(run):
    return lambda *arguments, **options: run(sys.executable, "-I", HOOK, *arguments, **options)


@pytest.fixture
def commit(git):
    return lambda: git("add", "-A") + git("commit", "-qm", "Test")


@pytest.fixture
def write(write_model):
    def write(name, content=bytes(8)):
        return write_model(content.encode() if isinstance(content, str) else content, name)

    return write


@pytest.fixture
def data(write_model, write):
    """The data file of m/a.onnx."""
    write_model(with_data("w.bin"), "m/a.onnx")
    return write("m/w.bin")


@pytest.mark.parametrize(
    ("location", "name"),
    [("weights", "weights"), ("./sub//é w.onnx", "sub/é w.onnx"), (r"\xff", os.fsdecode(b"\xff"))],
)
def test_changed_data_brings_in_its_models(write_model, write, git, commit, hook, location, name):
    for model in ("-m/a.onnx", "-m/B.ONNX"):
        write_model(with_data(location), model)
    write_model(BROKEN, "-m/unrelated.onnx")
    write(f"-m/{name}")
    commit()
    write(f"-m/{name}", b"12345678")
    git("add", "-A")
    assert "no problems in 2 files" in hook()
    write(f"-m/{name}", b"")
    git("add", "-A")
    assert "2 errors in 2 files" in hook("--", status=1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("rm", "m/w.bin"), "external-file-missing"),
        (("mv", "m/w.bin", "m/v.bin"), "external-file-missing"),
        (("rm", "--cached", "m/w.bin"), "'m/w.bin' is not staged"),
    ],
)
@pytest.mark.usefixtures("data")
def test_data_that_leaves_git(git, commit, hook, change, words):
    commit()
    git(*change)
    assert words in hook("--", status=1)


@pytest.mark.usefixtures("data")
def test_a_model_may_leave_with_its_data(git, commit, hook):
    commit()
    git("rm", "-r", "m")
    assert not hook("--")


def test_a_range_of_commits(data, commit, hook):
    commit()
    data.unlink()
    commit()
    refs = {"PRE_COMMIT_FROM_REF": "HEAD^", "PRE_COMMIT_TO_REF": "HEAD"}
    assert not hook("--")
    assert "because its external data changed" in hook("--", status=1, **refs)
    assert not hook("--", PRE_COMMIT_CHECKOUT_TYPE="1", **refs)


@pytest.mark.usefixtures("data")
def test_data_must_be_staged(write, git, hook):
    assert UNSTAGED not in hook("m/a.onnx"), "the model is not in Git either"
    git("add", "m/a.onnx")
    assert re.search(r"'m/a.onnx'.*\n.*'m/w.bin' is not staged\n.*`git add`", hook("m/a.onnx", status=1))
    assert "no problems" not in hook("m/a.onnx", status=1)
    assert UNSTAGED in hook("--quiet", "m/a.onnx", status=1)
    write(".gitignore", "*.bin")
    assert re.search(r"is ignored by Git\n.*`git add --force`", hook("m/a.onnx", status=1))
    git("add", "--force", "m/w.bin")
    assert "no problems in 1 file" in hook("m/a.onnx")


@pytest.mark.parametrize(
    ("name", "content"),
    [(".gitattributes", "*.bin -onnxcheck-data"), ("m/.gitattributes", "a.onnx -onnxcheck-data"), (".dvc/config", "")],
)
@pytest.mark.usefixtures("data")
def test_data_that_is_kept_out_on_purpose(write, git, hook, name, content):
    write(".gitignore", "*.bin")
    write(name, content)
    git("add", "-A")
    assert "no problems" in hook("m/a.onnx")


def test_an_excluded_model_stays_unchecked(write, data, git, commit, hook):
    data.write_bytes(b"")
    git("add", "-A")
    assert not hook("--")
    write(".gitattributes", "m/** -onnxcheck-data")
    commit()
    data.write_bytes(b"1")
    git("add", "-A")
    assert not hook("--")


def test_a_model_that_lfs_has_not_fetched_is_passed_over(write, git, commit, hook):
    write("a.onnx", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n")
    commit()
    write("notes.txt")
    git("add", "-A")
    assert not hook("--")


def test_data_in_a_submodule(write_model, write, git, hook):
    write_model(with_data("weights/w.bin"))
    write("weights/w.bin")
    for command in (("init",), ("add", "-A"), ("commit", "-m", "Test")):
        git("-C", "weights", *command)
    git("add", "-A")
    assert "no problems" in hook("model.onnx")


def test_a_link_needs_what_it_leads_to(data, git, hook):
    data.rename(data.with_name("blob"))
    data.symlink_to("blob")
    git("add", "m/a.onnx", "m/w.bin")
    assert "'m/blob' is not staged" in hook("m/a.onnx", status=1)
    git("add", "-A")
    assert UNSTAGED not in hook("m/a.onnx")


def test_names_cannot_act_on_a_terminal_or_runner(write_model, write, git, hook):
    write_model(with_data(r"\x1b\n##[error]"))
    write("\x1b\n##[error]")
    git("add", "model.onnx")
    assert r"'\x1b\n\x23#[error]' is not staged" in hook("model.onnx", status=1)


@pytest.mark.parametrize("options", [("--strict",), ("--interface", "m/a.onnx"), ("-qj", "1"), ("-j1", "--deep", "--")])
def test_options_are_not_taken_for_models(data, git, commit, hook, options):
    commit()
    assert not hook(*options)
    data.write_bytes(b"")
    git("add", "-A")
    assert "m/a.onnx" in hook(*options, status=1)


def test_the_hook_knows_which_options_take_a_value(onnxcheck):
    operands = runpy.run_path(str(HOOK))["operands"]
    usage = onnxcheck("--help").stdout + onnxcheck("check", "--help").stdout
    options = re.findall(r"^  (?:(-\w), )?(--[\w-]+)( \S+)?  ", usage, re.MULTILINE)
    assert len(options) > 20
    for letter, name, value in options:
        for option in filter(None, (letter, name)):
            assert operands([option, "a", "b"]) == (["b"] if value else ["a", "b"]), option


@pytest.mark.usefixtures("git", "data")
def test_trouble_has_status_2(hook, tmp_path):
    assert "unknown option" in hook("--strikt", "--", "m/a.onnx", status=2)
    assert "no program 'git' on PATH" in hook("m/a.onnx", status=2, PATH=str(tmp_path))
