"""The runtimes of tools/pins, and how the worker of each is started."""

import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workers.installation import PEERS, conda_environment, has_package, npm_package, program, shared_library
from workers.process import Launch

HERE = Path(__file__).resolve().parent
PINS: dict[str, str] = tomllib.loads((HERE.parents[1] / "pins").read_text())


@dataclass(frozen=True)
class Entry:
    family: str
    release: str
    launch: Callable[[str], Launch]  # from the release, which it installs if need be
    has_registry: bool = False
    has_levels: bool = True
    is_device: bool = False  # it places nodes, and runs nothing
    takes_feeder: bool = False
    needs_data_files: bool = False  # it has no file system to find them in

    @property
    def name(self) -> str:
        return f"{self.family}-{'.'.join(self.release.split('.')[:2])}"


def python_worker(python: Path | str, module: str, *arguments: Path | str, **environment: str) -> Launch:
    return Launch(
        [python, "-sB", "-m", f"workers.{module}", *arguments], {"PYTHONPATH": str(HERE.parent), **environment}
    )


def conda_onnxruntime(release: str) -> Launch:
    prefix = PEERS
    if not has_package(prefix, "onnxruntime", release):
        prefix = conda_environment(f"onnxruntime-{release}", [f"onnxruntime={release}=*cpu*", "python>=3.9"])
    return python_worker(prefix / "bin/python", "onnxruntime_python", "CPUExecutionProvider")


def npm_onnxruntime(release: str) -> Launch:
    [library] = npm_package("onnxruntime-node", release).glob("bin/napi-*/linux/x64/libonnxruntime.so.1")
    return python_worker(sys.executable, "onnxruntime_library", library)


def cuda_build(release: str, provider: str = "CUDAExecutionProvider") -> Launch:
    cuda = PINS["cuda_version"]
    specs = [f"onnxruntime={release}=*cuda*", f"cuda-driver-dev_linux-64={cuda}"]
    prefix = conda_environment(f"onnxruntime-cuda-{release}", specs, {"CONDA_OVERRIDE_CUDA": cuda})
    # The provider opens cuDNN by name, so the stand-in bears that name.
    stand_in = shared_library(HERE / "cuda_stand_in.c", "libcudnn.so.9")
    driver = prefix / "targets/x86_64-linux/lib/stubs/libcuda.so"
    return python_worker(prefix / "bin/python", "onnxruntime_python", provider, LD_PRELOAD=f"{stand_in}:{driver}")


def cpu_of_cuda_build(release: str) -> Launch:
    return cuda_build(release, "CPUExecutionProvider")


def wasm(release: str) -> Launch:
    return Launch([program("node"), HERE / "onnxruntime_wasm.mjs", npm_package("onnxruntime-web", release)], {})


def webgpu(release: str) -> Launch:
    package = npm_package("onnxruntime-web", release)
    return Launch([program("node"), HERE / "onnxruntime_webgpu.mjs", package, program("chromium")], {})


def openvino(release: str) -> Launch:
    specs = [f"libopenvino-onnx-frontend={release}", f"libopenvino-intel-cpu-plugin={release}"]
    prefix = conda_environment(f"openvino-{release}", specs)
    return python_worker(sys.executable, "openvino_library", prefix / f"lib/libopenvino_c.so.{release}")


def opencv(release: str) -> Launch:
    prefix = conda_environment(f"opencv-{release}", [f"py-opencv={release}"])
    return python_worker(prefix / "bin/python", "opencv_python", OPENCV_OPENCL_RUNTIME="disabled")


def cpu_releases() -> list[Entry]:
    launches: dict[str, Callable[[str], Launch]] = {
        PINS["onnxruntime_cuda_release"]: cpu_of_cuda_build,
        **dict.fromkeys(PINS["onnxruntime_npm_releases"].split(), npm_onnxruntime),
        **dict.fromkeys(PINS["onnxruntime_conda_releases"].split(), conda_onnxruntime),
    }
    return [
        Entry("onnxruntime", release, launch, has_registry=launch is not npm_onnxruntime, takes_feeder=True)
        for release, launch in sorted(launches.items(), key=lambda pair: [*map(int, pair[0].split("."))])
    ]


ENTRIES = [
    *cpu_releases(),
    Entry("onnxruntime-cuda", PINS["onnxruntime_cuda_release"], cuda_build, has_registry=True, is_device=True),
    Entry("onnxruntime-web", PINS["onnxruntime_web_release"], wasm, needs_data_files=True),
    Entry("onnxruntime-webgpu", PINS["onnxruntime_web_release"], webgpu, is_device=True, needs_data_files=True),
    Entry("openvino", PINS["openvino_release"], openvino, has_levels=False),
    Entry("opencv", PINS["opencv_release"], opencv, has_levels=False),
]
