"""Times onnxcheck beside onnx's full check, native and from Python. docs/performance.md gives the method."""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parent
PEERS = Path(sys.prefix)  # the environment that has libonnx too
CACHE = Path.home() / ".cache/onnxcheck/benchmark"
NATIVE, MODELS = CACHE / "reference", CACHE / "models"
FROM_PYTHON = "import onnx, sys\nfor path in sys.argv[1:]: onnx.checker.check_model(path, full_check=True)"
LOAD_AND_SAVE = "import onnx, sys\nonnx.save(onnx.load(sys.argv[1]), sys.argv[2])"

Command = list[str | Path]


class Goal(NamedTuple):
    speed_up: int
    mebibytes: int


GOALS = {
    "tiny": Goal(15, 4),
    "decoder-torchscript": Goal(15, 12),
    "encoder-dynamo": Goal(15, 12),
    "transformer": Goal(10, 20),
    "transformer-x10": Goal(10, 140),
    "nested": Goal(8, 20),
    "functions": Goal(8, 14),
    "forest": Goal(3, 48),
    "weights": Goal(500, 8),
    "external": Goal(15, 8),
    "fleet": Goal(10, 16),
}


def build_native_checker() -> None:
    if not NATIVE.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        flags = ["-O2", "-std=c++17", "-DONNX_ML=1", "-DONNX_NAMESPACE=onnx", f"-I{PEERS}/include"]
        libraries = [f"-L{PEERS}/lib", f"-Wl,-rpath,{PEERS}/lib", "-lonnx", "-lonnx_proto", "-lprotobuf"]
        subprocess.run(["c++", *flags, SOURCES / "reference.cc", "-o", NATIVE, *libraries], check=True)


def files_of(workload: str) -> list[Path]:
    written = MODELS / f"{workload}.written"
    if not written.exists():
        subprocess.run([sys.executable, "-BP", "-m", "benchmarking.workloads", MODELS, workload], check=True)
        written.touch()
    return sorted((MODELS / workload).glob("*.onnx")) or [MODELS / f"{workload}.onnx"]


def milliseconds(command: Command) -> float:
    start = time.perf_counter()
    if subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode:
        sys.exit(f"{command[0]} rejects the valid workload {command[-1]}")
    return 1000 * (time.perf_counter() - start)


def mebibytes(command: Command) -> float:
    # A child of this process would count this process's memory too.
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(done.stderr.split()[-1]) / 1024


def measure(program: str, workload: str) -> bool:
    """Prints the workload's row, and returns whether it meets its goal."""
    files = files_of(workload)
    commands: list[Command] = [
        [program, *files],
        [NATIVE, "--full", *files],
        [sys.executable, "-c", FROM_PYTHON, *files],
    ]
    peaks = [mebibytes(command) for command in commands]
    round_count = 3 if workload in ("weights", "transformer-x10") else 9
    rounds = [[milliseconds(command) for command in commands] for _ in range(round_count)]
    ours, native, python = (statistics.median(column) for column in zip(*rounds, strict=True))
    speed_up = statistics.median(times[1] / times[0] for times in rounds)
    cells = [workload, f"{ours:.1f}", f"{native:.0f}", f"{python:.0f}", f"{speed_up:.1f}x"]
    print(f"| {' | '.join(cells)} | {peaks[0]:.1f} | {peaks[1]:.0f} | {peaks[2]:.0f} |", flush=True)
    return speed_up >= GOALS[workload].speed_up and peaks[0] <= GOALS[workload].mebibytes


def measure_fixing(program: str) -> bool:
    """The same for mending the 1 GB model, with its nodes in reverse, beside a copy and Python."""
    (model,) = files_of("unsorted-weights")
    saved = CACHE / "saved.onnx"
    commands: list[Command] = [
        [program, "fix", model, "--save", saved],
        [shutil.which("cp") or "cp", model, saved],
        [sys.executable, "-c", LOAD_AND_SAVE, model, saved],
    ]

    def afresh(measured: Callable[[Command], float], command: Command) -> float:
        try:
            return measured(command)
        finally:
            saved.unlink(missing_ok=True)

    peaks = [afresh(mebibytes, command) for command in commands]
    rounds = [[afresh(milliseconds, command) for command in commands] for _ in range(5)]
    print("\n| Writing the 1 GB model | ms | MiB |\n| --- | ---: | ---: |")
    names = ["`onnxcheck fix --save`", "`cp`", "`onnx.load` and `onnx.save`"]
    for name, times, peak in zip(names, zip(*rounds, strict=True), peaks, strict=True):
        print(f"| {name} | {statistics.median(times):.0f} | {peak:.1f} |", flush=True)
    return statistics.median(times[0] / times[1] for times in rounds) <= 1.5 and peaks[0] <= 16


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/benchmark", description=__doc__)
    parser.add_argument("program", help="such as build/onnxcheck")
    parser.add_argument(
        "workloads", nargs="*", metavar="workload", help=f"of {', '.join(GOALS)} and fix; all by default"
    )
    options = parser.parse_args()
    for unknown in set(options.workloads) - {*GOALS, "fix"}:
        parser.error(f"there is no workload '{unknown}'")
    build_native_checker()
    print("| Workload | onnxcheck ms | libonnx ms | Python ms | Speed-up | onnxcheck MiB | libonnx MiB | Python MiB |")
    print("| --- |" + " ---: |" * 7)
    chosen = options.workloads or [*GOALS, "fix"]
    short = [workload for workload in chosen if workload in GOALS and not measure(options.program, workload)]
    short += ["fix"] if "fix" in chosen and not measure_fixing(options.program) else []
    print(f"\nshort of their goals: {', '.join(short)}" if short else "\nevery goal is met")
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main())
