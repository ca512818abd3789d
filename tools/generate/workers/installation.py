"""Installs packages under the cache, unless they are there."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path.home() / ".cache" / "onnxcheck"
PEERS = Path(sys.prefix)  # the tools run in that environment


def install(what: str, command: list[str | Path], environment: dict[str, str] | None = None) -> None:
    try:
        subprocess.run(command, check=True, stdout=sys.stderr, env={**os.environ, **(environment or {})})
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot install {what} with {command[0]}: {error}")


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH")


def has_package(prefix: Path, package: str, release: str) -> bool:
    return any(prefix.glob(f"conda-meta/{package}-{release}-*"))


def conda_environment(folder: str, specs: list[str], environment: dict[str, str] | None = None) -> Path:
    """The first spec is `package=release`, and may name a build too."""
    prefix = CACHE / folder
    package, release, *_ = specs[0].split("=")
    if not has_package(prefix, package, release):
        command = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        install(folder, [*command, "--prefix", prefix, *specs], environment)
    return prefix


def npm_package(package: str, release: str) -> Path:
    prefix = CACHE / f"npm-{package}-{release}"
    if not (prefix / "package-lock.json").exists():
        prefix.mkdir(parents=True, exist_ok=True)
        command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
        install(package, [*command, "--save-exact", "--prefix", prefix, f"{package}@{release}"])
    return prefix / "node_modules" / package


def shared_library(source: Path, soname: str) -> Path:
    library = CACHE / "libraries" / f"{source.stem}-{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}.so"
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        partial = library.with_suffix(f".{os.getpid()}")
        install(source.name, ["cc", "-std=c11", "-shared", "-fPIC", f"-Wl,-soname,{soname}", "-o", partial, source])
        partial.replace(library)
    return library
