"""Runs the program under test."""

import functools
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

from .proto import ROOT

BINARY = Path(os.environ.get("ONNXCHECK", ROOT / "build" / "onnxcheck")).resolve()
# What runs a program of another platform, such as `wine`.
COMMAND = [*shlex.split(os.environ.get("ONNXCHECK_RUNNER", "")), BINARY]
IS_SANITIZED = BINARY.exists() and bool(re.search(rb"__[at]san_init", BINARY.read_bytes()))
STATUSES = (0, 1, 2)
HANG_SECONDS = 120

# By default a sanitizer exits with 1, which also means that a model has errors.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "FORCE_COLOR")},
    "ASAN_OPTIONS": "exitcode=99:allocator_may_return_null=1",
    "TSAN_OPTIONS": "exitcode=99:halt_on_error=1",
    "UBSAN_OPTIONS": "exitcode=99:halt_on_error=1:print_stacktrace=1",
}


class ProgramError(Exception):
    """The program crashed, hung or gave no report."""


class Result:
    def __init__(self, process):
        self.returncode = process.returncode
        self.stdout_bytes = process.stdout or b""
        self.stdout = self.stdout_bytes.decode(errors="replace")
        self.stderr = (process.stderr or b"").decode(errors="replace")

    def __repr__(self):
        return f"<exit status {self.returncode}, stdout {self.stdout[:2000]!r}, stderr {self.stderr[:2000]!r}>"

    @functools.cached_property
    def json(self):
        try:
            return json.loads(self.stdout_bytes.decode())
        except ValueError as error:
            raise ProgramError(f"the output is not JSON ({error}): {self}") from None

    @property
    def diagnostics(self):
        return [diagnostic for file in self.json["files"] for diagnostic in file["diagnostics"]]

    @property
    def rules(self):
        return [diagnostic["rule"] for diagnostic in self.diagnostics]


def run(*arguments, env=None, **options):
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": HANG_SECONDS}
    if "stdin" not in options:
        defaults["input"] = b""
    command = [*COMMAND, *(word if isinstance(word, bytes) else str(word) for word in arguments)]
    try:
        result = Result(subprocess.run(command, env=ENVIRONMENT | (env or {}), check=False, **defaults | options))
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError(f"cannot run the program: {error}") from None
    if result.returncode not in STATUSES:
        raise ProgramError(f"the program crashed with status {result.returncode}\n{result.stderr}")
    return result


@functools.cache
def rules():
    return {rule["name"]: rule for rule in run("rules", "--format=json").json["rules"]}
