"""The client's end of a worker."""

import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}


@dataclass(frozen=True)
class Launch:
    command: list[str | Path]
    environment: dict[str, str]


class Crash(Exception):
    def __init__(self, stage: str) -> None:
        self.stage = stage


def clean_up(child: subprocess.Popen[bytes], scratch: Path) -> None:
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    with suppress(BrokenPipeError), child:  # closes the pipes, and waits
        pass
    shutil.rmtree(scratch, ignore_errors=True)


class Process:
    def __init__(self, launch: Launch) -> None:
        scratch = Path(tempfile.mkdtemp(prefix="onnxcheck-worker-"))
        # Whatever a runtime saves goes away with it.
        folders = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(scratch))
        self.log = scratch / "log"
        with self.log.open("a+b") as log:
            self.child = subprocess.Popen(
                launch.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=scratch,
                env={**os.environ, **ENVIRONMENT, **folders, **launch.environment},
                process_group=0,
            )
        self.close = weakref.finalize(self, clean_up, self.child, scratch)
        self.serial = 0
        self.unread = b""
        self.is_usable = True

    def next_reply(self, deadline: float) -> Any:
        """None if the worker has ended or the time is up."""
        assert self.child.stdout
        pipe = self.child.stdout.fileno()
        while b"\n" not in self.unread:
            is_ready = select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]
            if not is_ready or not (chunk := os.read(pipe, 1 << 16)):
                return None
            self.unread += chunk
        line, self.unread = self.unread.split(b"\n", 1)
        # The WebAssembly build writes some warnings straight to standard output.
        return json.loads(line) if line[:1] in b'{"' and line else self.next_reply(deadline)

    def ask(self, question: dict[str, Any], seconds: float) -> dict[str, Any]:
        assert self.child.stdin
        self.serial += 1
        with suppress(BrokenPipeError):
            self.child.stdin.write(json.dumps({**question, "serial": self.serial}).encode() + b"\n")
            self.child.stdin.flush()
        stage, deadline = "load", time.monotonic() + seconds
        while (reply := self.next_reply(deadline)) not in (None, "died"):
            if reply == "loaded":
                stage = "run"
            elif reply["serial"] == self.serial:
                self.is_usable = not reply["spent"]
                return dict(reply)
        self.is_usable = reply == "died"
        raise Crash(stage)
