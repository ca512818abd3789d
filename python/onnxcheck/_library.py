"""Calls the C library. The structures are those of src/binding/binding.h."""

from __future__ import annotations

import ctypes
import functools
import os
import sys
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from typing import NamedTuple

SUFFIX = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")


class Option(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class Operand(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("data", c_char_p), ("size", c_size_t))


class Request(ctypes.Structure):
    _fields_ = (
        ("command", c_char_p),
        ("options", POINTER(Option)),
        ("option_count", c_size_t),
        ("models", POINTER(Operand)),
        ("model_count", c_size_t),
    )


class Slice(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))


class RawReply(ctypes.Structure):
    _fields_ = (("parts", Slice * 4), ("status", c_int))


class Reply(NamedTuple):
    report: bytes
    json: bytes
    complaints: bytes
    fixed_model: bytes
    status: int


@functools.lru_cache(maxsize=None)
def load() -> ctypes.CDLL:
    """Its functions run without the GIL."""
    library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), f"libonnxcheck-python.{SUFFIX}"))
    library.onnxcheck_version.restype = c_char_p
    library.onnxcheck_binding_run.restype = POINTER(RawReply)
    library.onnxcheck_binding_free.restype = None
    return library


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"embedded null character in {text!r}")
    return os.fsencode(text)


def run(command: str, options: list[tuple[str, str | None]], models: list[tuple[str, bytes | None]]) -> Reply:
    """A model is a name with its bytes, or a path with None."""
    c_options = [Option(c_string(name), None if value is None else c_string(value)) for name, value in options]
    c_models = [Operand(c_string(name), data, len(data or b"")) for name, data in models]
    request = Request(
        c_string(command),
        (Option * len(options))(*c_options),
        len(options),
        (Operand * len(models))(*c_models),
        len(models),
    )
    reply = load().onnxcheck_binding_run(ctypes.byref(request))
    if not reply:
        raise MemoryError
    try:
        report, json, complaints, model = (ctypes.string_at(part.data, part.length) for part in reply.contents.parts)
        return Reply(report, json, complaints, model, reply.contents.status)
    finally:
        load().onnxcheck_binding_free(reply)


def main(words: list[str]) -> int:
    return int(load().onnxcheck_binding_main(len(words), (c_char_p * (len(words) + 1))(*map(c_string, words))))
