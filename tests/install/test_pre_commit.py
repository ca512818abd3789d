"""The hooks, under the real pre-commit."""

import os
import shutil

import pytest
from installing import BROKEN, HEALTHY, commit_all, example, run


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


def test_the_manifest_is_valid(source, tools, home):
    run(tools / "pre-commit", "validate-manifest", source / ".pre-commit-hooks.yaml", env={"PRE_COMMIT_HOME": home})


def test_hooks(source, tools, wheelhouse, home, tmp_path):
    revision = run("git", "rev-parse", "HEAD", cwd=source).strip()
    configuration = example("yaml", "repos:").replace("GIT_URL", str(source)).replace("COMMIT", revision)
    (tmp_path / ".pre-commit-config.yaml").write_text(configuration)
    (tmp_path / "notes.txt").write_text("no model")
    shutil.copy(HEALTHY, tmp_path / "-a model.onnx")
    commit_all(tmp_path)

    def pre_commit(*arguments, status=0, **environment):
        environment |= wheelhouse | {"PRE_COMMIT_HOME": home}
        return run(tools / "pre-commit", "run", "--verbose", *arguments, status=status, env=environment, cwd=tmp_path)

    assert "no problems in 1 file" in pre_commit("--all-files")
    shutil.copy(BROKEN, tmp_path / "BROKEN.ONNX")
    run("git", "add", "-A", cwd=tmp_path)
    assert "/stem/conv" in pre_commit(status=1)

    # The program that the first hook built stands in for an installed one.
    (program,) = home.glob("repo*/py_env*/bin/onnxcheck")
    plain = configuration.replace("id: onnxcheck", "id: onnxcheck-system").partition("        args:")[0]
    (tmp_path / ".pre-commit-config.yaml").write_text(plain)
    run("git", "add", "-A", cwd=tmp_path)
    output = pre_commit("--all-files", status=1, PATH=f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    assert "/stem/conv" in output
    assert "2 files" in output
