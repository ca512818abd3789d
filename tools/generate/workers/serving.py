"""The loop of every Python worker."""

from __future__ import annotations

import json
import os
import resource
import sys
from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Callable
from typing import Any, TextIO

Question = dict[str, Any]

MOST_BYTES = 4 << 30
SPENT_KILOBYTES = 3 << 19
STDOUT, STDERR = 1, 2


class CannotCarry(Exception):
    """The binding has no way to pass these feeds, which says nothing about the model."""


class Worker(ABC):
    """A runtime refuses a model by raising an exception."""

    @abstractmethod
    def load(self, model: str | bytes, level: str) -> None: ...

    @abstractmethod
    def run(self, question: Question) -> None: ...

    @abstractmethod
    def unload(self) -> None: ...

    def registry(self) -> dict[str, Any] | None:
        return None

    def placement(self) -> list[str]:
        return []


def printed() -> str:
    """What the runtime has written during this question, to the file that the client gave as stderr."""
    return os.pread(STDERR, os.fstat(STDERR).st_size, 0).decode(errors="replace")


def send(reply: object, replies: TextIO) -> None:
    replies.write(json.dumps(reply) + "\n")
    replies.flush()


def try_model(worker: Worker, question: Question, replies: TextIO) -> dict[str, Any]:
    stage, placement = "load", []
    try:
        worker.load(question.get("path") or b64decode(question["model"]), question["level"])
        placement = worker.placement()
        if "feeder" in question or "tensors" in question:
            stage = "run"
            send("loaded", replies)
            worker.run(question)
    except CannotCarry:
        return {}
    except Exception as error:
        return {"stage": stage, "message": str(error) or type(error).__name__, "has_run": stage == "run"}
    finally:
        worker.unload()
    return {"has_run": stage == "run", "placement": placement}


def answer_all(worker: Worker, replies: TextIO) -> None:
    for line in sys.stdin:
        question = json.loads(line)
        os.ftruncate(STDERR, 0)
        reply = {"registry": worker.registry()} if "registry" in question else try_model(worker, question, replies)
        is_spent = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > SPENT_KILOBYTES
        send({**reply, "serial": question["serial"], "spent": is_spent}, replies)


def serve(new_worker: Callable[[], Worker]) -> None:
    """Answers in a child, so that a crash costs a fork and not the runtime's import."""
    replies = os.fdopen(os.dup(STDOUT), "w")
    os.dup2(STDERR, STDOUT)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while child := os.fork():
        _, status = os.waitpid(child, 0)
        if not os.WIFSIGNALED(status):
            return
        send("died", replies)
    answer_all(new_worker(), replies)
    os._exit(0)
