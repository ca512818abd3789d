"""The hooks, under the real pre-commit. tests/cli/test_hook.py has the finer points of external data."""

import os
import shutil

import pytest
from installing import BROKEN, HEALTHY, commit_all, example, run

from harness import parse_model

WITH_DATA = 'g (float[2] x) => (float[2] y) <float[2] w = ["location": "weights"]> { y = Add(x, w) }'


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture(scope="module")
def configuration(source):
    revision = run("git", "rev-parse", "HEAD", cwd=source).strip()
    return example("yaml", "repos:").replace("GIT_URL", str(source)).replace("COMMIT", revision)


@pytest.fixture(scope="module")
def installed(configuration, tools, wheelhouse, home, tmp_path_factory):
    """The `bin` folder of the one environment that pre-commit builds. It stands in for an installed wheel too."""
    folder = tmp_path_factory.mktemp("first")
    (folder / ".pre-commit-config.yaml").write_text(configuration)
    commit_all(folder)
    run(tools / "pre-commit", "install-hooks", env=wheelhouse | {"PRE_COMMIT_HOME": home}, cwd=folder)
    (program,) = home.glob("repo*/py_env*/bin/onnxcheck")
    return program.parent


@pytest.fixture(params=["onnxcheck", "onnxcheck-system", "onnxcheck-python"])
def pre_commit(request, configuration, installed, tools, home, tmp_path, tmp_path_factory):
    configuration = configuration.replace("id: onnxcheck", f"id: {request.param}")
    environment = {"PRE_COMMIT_HOME": home}
    if request.param == "onnxcheck-system":
        configuration = configuration.partition("        args:")[0]
        program_alone = tmp_path_factory.mktemp("bin")
        (program_alone / "onnxcheck").symlink_to(installed / "onnxcheck")
        environment["PATH"] = f"{program_alone}{os.pathsep}{os.environ['PATH']}"
    elif request.param == "onnxcheck-python":
        environment["PATH"] = f"{installed}{os.pathsep}{os.environ['PATH']}"
    (tmp_path / ".pre-commit-config.yaml").write_text(configuration)
    return lambda *arguments, status=0: run(
        tools / "pre-commit", "run", "--verbose", *arguments, status=status, env=environment, cwd=tmp_path
    )


def test_the_manifest_is_valid(source, tools, home):
    run(tools / "pre-commit", "validate-manifest", source / ".pre-commit-hooks.yaml", env={"PRE_COMMIT_HOME": home})


def test_models(pre_commit, tmp_path):
    (tmp_path / "notes.txt").write_text("no model")
    shutil.copy(HEALTHY, tmp_path / "-a model.onnx")
    commit_all(tmp_path)
    assert "no problems in 1 file" in pre_commit("--all-files")
    shutil.copy(BROKEN, tmp_path / "BROKEN.ONNX")
    run("git", "add", "-A", cwd=tmp_path)
    assert "/stem/conv" in pre_commit(status=1)


def test_external_data(pre_commit, tmp_path):
    (tmp_path / "model.onnx").write_bytes(parse_model(WITH_DATA).SerializeToString())
    commit_all(tmp_path)
    (tmp_path / "weights").write_bytes(bytes(8))
    assert "'weights' is not staged" in pre_commit("--all-files", status=1)
    commit_all(tmp_path)
    (tmp_path / "weights").write_bytes(b"")
    run("git", "add", "-A", cwd=tmp_path)
    assert "external-file-too-short" in pre_commit(status=1)
    run("git", "rm", "-f", "weights", cwd=tmp_path)
    assert "external-file-missing" in pre_commit(status=1)
