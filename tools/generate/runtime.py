"""A real ONNX Runtime in a process of its own, which may crash or hang without harm."""

import hashlib
import json
import os
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

CACHE = Path.home() / ".cache" / "onnxcheck"
WORKER = Path(__file__).with_name("runtime_worker.py")
CRASH = "the runtime crashed or hung"
RELEASES: list[str] = tomllib.loads((Path(__file__).parents[1] / "pins").read_text())["target_releases"].split()


def target_name(release: str) -> str:
    return "onnxruntime-" + ".".join(release.split(".")[:2])


def python_with(release: str) -> Path:
    """The Python of an environment that has the release, which is installed if there is none."""
    peers = Path(os.environ.get("ONNXCHECK_PEERS", CACHE / "peers"))
    own = CACHE / f"onnxruntime-{release}"
    for prefix in (peers, own):
        if any(prefix.glob(f"conda-meta/onnxruntime-{release}-*")):
            return prefix / "bin" / "python"
    command = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    try:
        subprocess.run([*command, "--prefix", own, "python>=3.9", f"onnxruntime={release}=*cpu*"], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot install onnxruntime {release} with micromamba: {error}")
    return own / "bin" / "python"


class Runtime:
    """Each verdict is kept in a file under CACHE / `record`, so no model is loaded twice."""

    def __init__(self, release: str, record: str) -> None:
        self.release = release
        self.name = target_name(release)
        self.worker: subprocess.Popen[str] | None = None
        self.record = CACHE / record / f"{self.name}.jsonl"
        self.record.parent.mkdir(parents=True, exist_ok=True)
        self.record.touch()
        entries = map(json.loads, self.record.read_text().splitlines())
        self.verdicts: dict[tuple[str, str], str] = {(e["path"], e["sha256"]): e["refusal"] for e in entries}

    def ask(self, question: dict[str, Any]) -> Any:
        """The worker's answer, or None if it died."""
        if self.worker is None:
            self.worker = subprocess.Popen(
                [python_with(self.release), "-I", WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"},
            )
            if question:
                self.registry()  # a runtime that cannot start must not pass for one that crashes on every model
        assert self.worker.stdin and self.worker.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(question), file=self.worker.stdin, flush=True)
        if line := self.worker.stdout.readline():
            return json.loads(line)
        self.close()
        return None

    def registry(self) -> dict[str, Any]:
        """Its schemas and CPU kernels."""
        registry: dict[str, Any] | None = self.ask({})
        return registry or sys.exit(f"{python_with(self.release)} cannot import onnxruntime")

    def refusal(self, model: Path | bytes) -> str:
        """Why the model does not load on the CPU; empty if it does."""
        path, content = (str(model), model.read_bytes()) if isinstance(model, Path) else ("", model)
        key = (path, hashlib.sha256(content).hexdigest())
        if key not in self.verdicts:
            answer = self.ask({"path": path} if path else {"hex": content.hex()})
            self.verdicts[key] = CRASH if answer is None else answer[:1000]
            with self.record.open("a") as record:
                print(json.dumps({"path": path, "sha256": key[1], "refusal": self.verdicts[key]}), file=record)
        return self.verdicts[key]

    def runs(self, model: bytes, shapes: dict[str, list[int]]) -> bool:
        """Whether it runs on zeros of these shapes."""
        return bool(self.ask({"hex": model.hex(), "shapes": shapes}) == "")

    def close(self) -> None:
        if self.worker:
            self.worker.communicate()
        self.worker = None
