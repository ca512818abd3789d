"""The worker for OpenCV's dnn module, with its default engine."""

from __future__ import annotations

import re
from base64 import b64decode
from typing import Any

import cv2
import numpy as np

from workers.serving import CannotCarry, Question, Worker, printed, serve

INTEGERS = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
DTYPES = {"float": "float32", "double": "float64", **{name: name for name in ("float16", "bool", *INTEGERS)}}


def array_of(feed: dict[str, Any]) -> Any:
    if feed["type"] not in DTYPES:
        raise CannotCarry
    return np.frombuffer(b64decode(feed["data"]), DTYPES[feed["type"]]).reshape(feed["dims"]).copy()


class OpenCv(Worker):
    def __init__(self) -> None:
        self.net: Any = None
        cv2.setNumThreads(1)

    def load(self, model: str | bytes, level: str) -> None:
        if isinstance(model, str):
            self.net = cv2.dnn.readNetFromONNX(model)
        else:
            self.net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
        if self.net.empty():
            log = re.sub(r"(?m)^\[ ?\w+:\d+@[\d.]+\] ", "", printed())  # without the time of each line
            raise RuntimeError(f"the net is empty\n{log}".strip())

    def run(self, question: Question) -> None:
        for name, array in [(feed["name"], array_of(feed)) for feed in question["tensors"]]:
            self.net.setInput(array, name)
        self.net.forward(self.net.getUnconnectedOutLayersNames())

    def unload(self) -> None:
        self.net = None


if __name__ == "__main__":
    serve(OpenCv)
