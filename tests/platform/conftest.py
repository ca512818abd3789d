"""A short suite for a program of any platform, which ONNXCHECK_RUNNER runs. See ../README.md."""

import subprocess

import pytest
from platform_support import IS_WINDOWS

from harness import program


@pytest.fixture(scope="session", autouse=True)
def running_emulator():
    """Wine starts its services with the first program, on that one's pipes, and stops them after the last."""
    if not IS_WINDOWS:
        yield
        return
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    program.run("--version", **quiet)
    with subprocess.Popen([*program.COMMAND, "-"], stdin=subprocess.PIPE, env=program.ENVIRONMENT, **quiet):
        yield


@pytest.fixture
def onnxcheck(tmp_path):
    def run(*arguments, env=None, **options):
        # Wine reads arguments and names in the locale's encoding.
        return program.run(*arguments, env={"LC_ALL": "C.UTF-8"} | (env or {}), **{"cwd": tmp_path} | options)

    return run
