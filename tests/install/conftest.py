"""Each way to install, tried from outside the checkout. `.ci/run install` provides the tools and runs these."""

import os
import shutil
from pathlib import Path

import pytest
from installing import ROOT, commit_all, run

# Puts installed packages back into wheels, so that pip can isolate a build without an index.
REPACK = """
import importlib.metadata, pathlib, shutil, subprocess, sys
for name in ("meson", "meson-python", "packaging", "pyproject-metadata"):
    for file in importlib.metadata.files(name):
        if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in ("INSTALLER", "direct_url.json"):
            copy = pathlib.Path(name, file)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), copy)
    subprocess.run([sys.executable, "-m", "wheel", "pack", name], check=True)
"""


@pytest.fixture(scope="session")
def tools():
    """The folder with conda-forge's programs."""
    return Path(os.environ["ONNXCHECK_INSTALL_TOOLS"]) / "bin"


@pytest.fixture(scope="session", autouse=True)
def _environment(tools, tmp_path_factory):
    """Meson finds ccache among the tools, so each version of meson compiles the sources once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{tools}")
        patch.setenv("CCACHE_DIR", os.environ.get("CCACHE_DIR", str(tmp_path_factory.mktemp("ccache"))))
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_NO_CACHE_DIR", "1")
        yield


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A repository with the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("source") / "a clone"
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    commit_all(folder)
    return folder


@pytest.fixture(scope="session")
def wheelhouse(tools, tmp_path_factory):
    """The environment in which pip finds the build's requirements."""
    folder = tmp_path_factory.mktemp("wheelhouse")
    run(tools / "python", "-c", REPACK, cwd=folder)
    return {"PIP_FIND_LINKS": folder}


@pytest.fixture
def venv(tools, tmp_path):
    run(tools / "python", "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv"
