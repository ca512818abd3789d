"""A real runtime in a process of its own, which may crash or hang without harm."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import onnx.parser
from workers.catalogue import ENTRIES
from workers.installation import CACHE
from workers.placement import operators_on_cpu
from workers.process import Crash, Process
from workers.questions import question_for
from workers.record import Record

NAMES: list[str] = [entry.name for entry in ENTRIES]
RELEASES = [entry.name for entry in ENTRIES if entry.family == "onnxruntime"]  # of the CPU provider, oldest first
CRASH = "the runtime crashed or hung"
LEVELS = ("disabled", "basic", "extended", "all")
MOST_CHARACTERS = 1000
QUESTIONS_PER_WORKER = 10_000
START_SECONDS = 120
SMALL_MODEL_BYTES = 16 << 10
SMALL_MODEL_SECONDS = 5
LARGE_MODEL_SECONDS = 120
# Every runtime loads this, and every device takes its node.
PROBE = '<ir_version: 8, opset_import: ["": 13]> probe (float[2,3] x) => (float[2,3] y) { y = Relu(x) }'


@dataclass(frozen=True)
class Answer:
    stage: str = ""  # "load" or "run" if that failed
    message: str = ""
    has_run: bool = False  # a run was tried
    on_cpu: tuple[str, ...] = ()  # for a device, the operator of each node that it left to the CPU


def key_of(model: Path | bytes, content: bytes, feeds: Sequence[onnx.TensorProto] | None, level: str) -> str:
    path = os.fsencode(model.absolute()) if isinstance(model, Path) else b""
    run = [] if feeds is None else [b"run", *(feed.SerializeToString() for feed in feeds)]
    digest = hashlib.sha256()
    for part in (path, content, level.encode(), *run):
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return digest.hexdigest()[:32]


class Runtime:
    """Each answer is kept in a file under CACHE / `record`, so no question is asked twice."""

    def __init__(self, name: str, record: str) -> None:
        self.entry = ENTRIES[NAMES.index(name)]
        self.name = name
        self.release = self.entry.release
        self.record = Record(CACHE / record / f"{self.entry.family}-{self.release}.answers")
        self.worker: Process | None = None
        self.is_fresh = True

    def registry(self) -> dict[str, Any] | None:
        """Its schemas, and the kernels of its own provider."""
        if not self.entry.has_registry:
            return None
        file = self.record.path.with_suffix(".registry")
        if not file.exists():
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_text(json.dumps(self.ready_worker().ask({"registry": True}, START_SECONDS)["registry"]))
            partial.replace(file)
        return dict(json.loads(file.read_text()))

    def ask(self, model: Path | bytes, feeds: Sequence[onnx.TensorProto] | None = None, level: str = "all") -> Answer:
        """Loads the model and, given a tensor for each input, runs it. `level` is ONNX Runtime's optimisation."""
        if level not in LEVELS:
            raise ValueError(f"there is no optimisation level {level!r}")
        feeds = None if self.entry.is_device else feeds
        level = level if self.entry.has_levels else "all"
        content = model.read_bytes() if isinstance(model, Path) else model
        key = key_of(model, content, feeds, level)
        if (fields := self.record.get(key)) is None:
            is_small = isinstance(model, bytes) and len(model) < SMALL_MODEL_BYTES
            question = question_for(self.entry, model, content, feeds, level)
            reply = self.reply_to(question, SMALL_MODEL_SECONDS if is_small else LARGE_MODEL_SECONDS)
            message = reply.get("message", "")[:MOST_CHARACTERS]
            on_cpu = operators_on_cpu(reply.get("placement", []), content)
            fields = [reply.get("stage", ""), message, reply.get("has_run", False), on_cpu]
            self.record.put(key, fields)
        return Answer(fields[0], fields[1], fields[2], tuple(fields[3]))

    def refusal(self, model: Path | bytes) -> str:
        """Why the model does not load; empty if it does."""
        return self.ask(model).message

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None

    def reply_to(self, question: dict[str, Any], seconds: float) -> dict[str, Any]:
        """A crash counts only in a fresh worker, since an earlier model may have damaged the heap."""
        while True:
            worker = self.ready_worker()
            was_fresh, self.is_fresh = self.is_fresh, False
            try:
                return worker.ask(question, seconds)
            except Crash as crash:
                self.is_fresh = True
                if was_fresh:
                    return {"stage": crash.stage, "message": CRASH, "has_run": crash.stage == "run"}

    def ready_worker(self) -> Process:
        if self.worker and self.worker.is_usable and self.worker.serial < QUESTIONS_PER_WORKER:
            return self.worker
        self.close()
        self.worker, self.is_fresh = Process(self.entry.launch(self.release)), True
        if fault := self.fault_of(self.worker):
            sys.exit(f"{self.name} cannot start: {fault}\n{self.worker.log.read_text(errors='replace')[-2000:]}")
        return self.worker

    def fault_of(self, worker: Process) -> str:
        """A runtime that cannot start must not pass for one that refuses everything."""
        model = onnx.parser.parse_model(PROBE).SerializeToString()
        feeds = (
            None if self.entry.is_device else [onnx.helper.make_tensor("x", onnx.TensorProto.FLOAT, [2, 3], [0] * 6)]
        )
        try:
            reply = worker.ask(question_for(self.entry, model, model, feeds, "all"), START_SECONDS)
        except Crash:
            return CRASH
        if reply.get("stage"):
            return str(reply["message"])
        if self.entry.is_device:
            return "" if reply["placement"] and not operators_on_cpu(reply["placement"], model) else "it has no device"
        return "" if reply.get("has_run") else "it takes no feeds"
