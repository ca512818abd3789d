"""A process for the peers to crash, hang or run out of memory in."""

import multiprocessing
import os
import resource
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

Result = TypeVar("Result")
SECONDS = 5
MEMORY_BYTES = 3 << 30


def serve(connection: Connection, parents_end: Connection) -> None:
    parents_end.close()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    while True:
        function, arguments = connection.recv()
        connection.send(function(*arguments))


class Worker:
    def __init__(self) -> None:
        self.process: Any = None

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result | None:
        """None if the process did not survive the call."""
        if self.process is None:
            context = multiprocessing.get_context("fork")
            self.connection, other_end = context.Pipe()
            self.process = context.Process(target=serve, args=(other_end, self.connection), daemon=True)
            self.process.start()
            other_end.close()
        try:
            self.connection.send((function, arguments))
            if self.connection.poll(SECONDS):
                result: Result = self.connection.recv()
                return result
        except (EOFError, OSError):
            pass
        self.stop()
        return None

    def stop(self) -> None:
        """The next call gets a new process, with no memory that a bad node has spoilt."""
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.connection.close()
            self.process = None
