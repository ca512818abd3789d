"""The worker for ONNX Runtime's C API. Its argument is the library."""

from __future__ import annotations

import sys
from base64 import b64decode
from ctypes import CDLL, CFUNCTYPE, POINTER, byref, c_char_p, c_size_t, c_void_p, cast, string_at
from os import fsencode
from typing import Any

from workers.serving import CannotCarry, Question, Worker, serve

API_VERSION = 16
FATAL = 4
MOST_FEEDERS = 256
LEVELS = {"disabled": 0, "basic": 1, "extended": 2, "all": 99}
# Each function's place in OrtApi, and its number of parameters. All of them are passed as words.
FUNCTIONS = {
    "GetErrorMessage": (2, 1),
    "CreateEnv": (3, 3),
    "DisableTelemetryEvents": (6, 1),
    "CreateSession": (7, 4),
    "CreateSessionFromArray": (8, 5),
    "Run": (9, 8),
    "CreateSessionOptions": (10, 1),
    "SetSessionLogSeverityLevel": (22, 2),
    "SetSessionGraphOptimizationLevel": (23, 2),
    "SetIntraOpNumThreads": (24, 2),
    "SetInterOpNumThreads": (25, 2),
    "SessionGetOutputCount": (31, 2),
    "SessionGetOutputName": (37, 4),
    "AllocatorFree": (76, 2),
    "GetAllocatorWithDefaultOptions": (78, 1),
    "ReleaseStatus": (93, 1),
    "ReleaseSession": (95, 1),
    "ReleaseValue": (96, 1),
}

Values = dict[bytes, int]


def functions_of(library: str) -> dict[str, Any]:
    get_base = CDLL(library).OrtGetApiBase
    get_base.restype = POINTER(c_void_p)
    table = cast(CFUNCTYPE(c_void_p, c_size_t)(get_base()[0])(API_VERSION), POINTER(c_void_p))
    return {name: CFUNCTYPE(c_void_p, *[c_void_p] * count)(table[slot]) for name, (slot, count) in FUNCTIONS.items()}


class OnnxRuntime(Worker):
    def __init__(self) -> None:
        self.api = functions_of(sys.argv[1])
        self.environment = self.create("CreateEnv", FATAL, b"onnxcheck")
        self.call("DisableTelemetryEvents", self.environment)
        self.allocator = self.create("GetAllocatorWithDefaultOptions")
        self.options = {level: self.new_options(number) for level, number in LEVELS.items()}
        self.session = c_void_p()
        self.fed: dict[str, Values] = {}

    def call(self, name: str, *arguments: object) -> None:
        if status := self.api[name](*arguments):
            message = string_at(self.api["GetErrorMessage"](status)).decode(errors="replace")
            self.api["ReleaseStatus"](status)
            raise RuntimeError(message)

    def create(self, name: str, *arguments: object) -> c_void_p:
        created = c_void_p()
        self.call(name, *arguments, byref(created))
        return created

    def new_options(self, level: int) -> c_void_p:
        options = self.create("CreateSessionOptions")
        self.call("SetSessionLogSeverityLevel", options, FATAL)
        self.call("SetSessionGraphOptimizationLevel", options, level)
        self.call("SetIntraOpNumThreads", options, 1)
        self.call("SetInterOpNumThreads", options, 1)
        return options

    def new_session(self, model: str | bytes, level: str) -> c_void_p:
        if isinstance(model, str):
            return self.create("CreateSession", self.environment, fsencode(model), self.options[level])
        return self.create("CreateSessionFromArray", self.environment, model, len(model), self.options[level])

    def output_name(self, session: c_void_p, index: int) -> bytes:
        text = self.create("SessionGetOutputName", session, index, self.allocator)
        name = string_at(text)
        self.call("AllocatorFree", self.allocator, text)
        return name

    def outputs_of(self, session: c_void_p, inputs: Values) -> Values:
        count = self.create("SessionGetOutputCount", session).value or 0
        names = [*dict.fromkeys(self.output_name(session, index) for index in range(count))]
        outputs = (c_void_p * len(names))()
        given = (c_char_p * len(inputs))(*inputs), (c_void_p * len(inputs))(*inputs.values()), len(inputs)
        self.call("Run", session, None, *given, (c_char_p * len(names))(*names), len(names), outputs)
        return {name: outputs[index] or 0 for index, name in enumerate(names)}

    def release(self, values: Values) -> None:
        for value in values.values():
            self.api["ReleaseValue"](value)

    def values_from(self, feeder: str) -> Values:
        if feeder not in self.fed:
            if len(self.fed) == MOST_FEEDERS:
                self.release(self.fed.pop(next(iter(self.fed))))
            session = c_void_p()
            try:
                session = self.new_session(b64decode(feeder), "disabled")
                self.fed[feeder] = self.outputs_of(session, {})
            except RuntimeError as error:
                raise CannotCarry from error
            finally:
                self.api["ReleaseSession"](session)
        return self.fed[feeder]

    def load(self, model: str | bytes, level: str) -> None:
        self.session = self.new_session(model, level)

    def run(self, question: Question) -> None:
        self.release(self.outputs_of(self.session, self.values_from(question["feeder"]) if question["feeder"] else {}))

    def unload(self) -> None:
        self.api["ReleaseSession"](self.session)
        self.session = c_void_p()


if __name__ == "__main__":
    serve(OnnxRuntime)
