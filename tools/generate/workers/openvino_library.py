"""The worker for OpenVINO's C API, on its CPU device. Its argument is the library."""

from __future__ import annotations

import sys
from base64 import b64decode
from contextlib import ExitStack, suppress
from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_int64, c_size_t, c_void_p, memmove, string_at
from os import fsencode
from typing import Any

from workers.serving import CannotCarry, Question, Worker, serve

DEVICE = b"CPU"
# The default precision depends on the processor.
PROPERTIES = {b"INFERENCE_NUM_THREADS": b"1", b"ENABLE_CPU_PINNING": b"NO", b"INFERENCE_PRECISION_HINT": b"f32"}


class Shape(Structure):
    _fields_ = (("rank", c_int64), ("dims", POINTER(c_int64)))


class OpenVino(Worker):
    def __init__(self) -> None:
        self.library = CDLL(sys.argv[1])
        self.library.ov_get_last_err_msg.restype = c_void_p
        self.core = self.result_of("ov_core_create")
        for key, value in PROPERTIES.items():
            self.call("ov_core_set_property", self.core, DEVICE, key, value, None)
        self.held = ExitStack()
        self.compiled = c_void_p()

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            text = c_void_p(self.library.ov_get_last_err_msg())
            message = string_at(text).decode(errors="replace") if text else f"{name} returned {status}"
            self.library.ov_free(text)
            raise RuntimeError(message)

    def result_of(self, name: str, *arguments: object) -> c_void_p:
        result = c_void_p()
        self.call(name, *arguments, byref(result))
        return result

    def hold(self, kind: str, name: str, *arguments: object) -> c_void_p:
        """An object that lives until the model is unloaded."""
        created = self.result_of(name, *arguments)
        self.held.callback(getattr(self.library, f"ov_{kind}_free"), created)
        return created

    def load(self, model: str | bytes, level: str) -> None:
        if isinstance(model, str):
            read = self.hold("model", "ov_core_read_model", self.core, fsencode(model), None)
        else:
            size = c_size_t(len(model))
            read = self.hold("model", "ov_core_read_model_from_memory_buffer", self.core, model, size, None)
        self.compiled = self.hold("compiled_model", "ov_core_compile_model", self.core, read, DEVICE, c_size_t(0))

    def fill(self, tensor: c_void_p, feed: dict[str, Any]) -> None:
        dims = feed["dims"]
        self.call("ov_tensor_set_shape", tensor, Shape(len(dims), (c_int64 * len(dims))(*dims)))
        if "strings" in feed:
            strings = [text.encode() for text in feed["strings"]]
            self.call("ov_tensor_set_string_data", tensor, (c_char_p * len(strings))(*strings), c_size_t(len(strings)))
            return
        data = b64decode(feed["data"])
        if len(data) != (self.result_of("ov_tensor_get_byte_size", tensor).value or 0):
            raise CannotCarry
        if data:
            memmove(self.result_of("ov_tensor_data", tensor), data, len(data))

    def input_tensors(self, request: c_void_p, names: list[str]) -> dict[str, c_void_p]:
        """OpenVINO drops an input that nothing reads, and may rename one that an output repeats."""
        count = self.result_of("ov_compiled_model_inputs_size", self.compiled).value or 0
        tensors = {}
        for name in names:
            with suppress(RuntimeError):
                tensors[name] = self.hold("tensor", "ov_infer_request_get_tensor", request, name.encode())
        if len(tensors) >= count:
            return tensors
        if len(names) != count:
            raise CannotCarry
        by_index = "ov_infer_request_get_input_tensor_by_index"
        return {name: self.hold("tensor", by_index, request, c_size_t(index)) for index, name in enumerate(names)}

    def run(self, question: Question) -> None:
        request = self.hold("infer_request", "ov_compiled_model_create_infer_request", self.compiled)
        feeds = {feed["name"]: feed for feed in question["tensors"]}
        for name, tensor in self.input_tensors(request, [*feeds]).items():
            self.fill(tensor, feeds[name])
        self.call("ov_infer_request_infer", request)

    def unload(self) -> None:
        self.held.close()


if __name__ == "__main__":
    serve(OpenVino)
