#!/usr/bin/env -S python3 -I
"""The pre-commit hook: `onnxcheck check`, and what only Git can tell about a model's external data.

It takes the arguments of `check`. The hook `onnxcheck-system` runs this file by its path, with no package
installed, so it imports the standard library alone.
"""

from __future__ import annotations

import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Sequence

ATTRIBUTE = "onnxcheck-data"
# The long options of `check` that take no value.
SWITCHES = frozenset(
    ("--no-infer", "--deep", "--notes", "--strict", "--no-strict", "--quiet", "--no-config", "--help", "--version")
)
# Windows takes 32,767 characters in a command.
MODELS_PER_COMMAND = 100


class HookError(Exception):
    """The check could not be done."""


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise HookError(f"there is no program '{name}' on PATH")
    return path


def git(*arguments: str, paths: Iterable[str] = (), may_fail: bool = False) -> list[str]:
    """The fields of the output. Those and `paths`, which go to standard input, end in NUL."""
    given = b"".join(os.fsencode(path) + b"\0" for path in paths)
    done = subprocess.run([find_program("git"), *arguments], input=given, capture_output=True, check=False)
    if done.returncode and not may_fail:
        raise HookError(f"`git {arguments[0]}` failed: {done.stderr.decode(errors='replace').strip()}")
    return [os.fsdecode(field) for field in done.stdout.split(b"\0")[:-1]]


def changed_paths() -> list[str]:
    """Unlike pre-commit's list, this has what is deleted."""
    diff = ("diff", "-z", "--name-only", "--relative", "--no-renames", "--no-ext-diff")
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not old or not new:
        return git(*diff, "--cached")
    try:
        return git(*diff, f"{old}...{new}", "--")
    except HookError:  # they have no common ancestor, as in a shallow clone
        return git(*diff, f"{old}..{new}", "--")


def lineage(path: str) -> list[str]:
    """The path, each folder above it, and the root, which is empty."""
    names = path.split("/")
    return ["/".join(names[:count]) for count in range(len(names), -1, -1)]


def git_name(path: str) -> str | None:
    """The path as Git spells it, unless it is one that Git cannot hold."""
    try:
        names = os.path.relpath(path).split(os.sep)
    except ValueError:  # on another drive
        return None
    return None if names[0] == ".." or ".git" in names else "/".join(names)


class Repository:
    def __init__(self) -> None:
        self.ignores_case = git("config", "-z", "--bool", "core.ignorecase", may_fail=True) == ["true"]
        self.files = git("ls-files", "-z")
        self.staged = self.keys(self.files)
        self.changed = self.keys(changed_paths())

    def key(self, path: str) -> str:
        """The same for two spellings that this file system takes for one file."""
        return unicodedata.normalize("NFC", path).lower() if self.ignores_case else path

    def keys(self, paths: Iterable[str]) -> set[str]:
        return {self.key(path) for path in paths}

    # A folder above the path is an entry of Git's if it is a submodule or a link.
    def holds(self, path: str) -> bool:
        return not self.staged.isdisjoint(lineage(self.key(path)))

    def changes(self, path: str) -> bool:
        return not self.changed.isdisjoint(lineage(self.key(path)))

    def has_dvc(self, path: str) -> bool:
        return any(posixpath.join(folder, ".dvc/config") in self.staged for folder in lineage(self.key(path)))


def operands(arguments: Sequence[str]) -> list[str]:
    """The paths among the arguments of `check`."""
    paths: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            paths += words
        elif re.fullmatch(r"--[^=]+|-[qhV]*[oj]", word) and word not in SWITCHES:
            next(words, None)
        elif word == "-" or not word.startswith("-"):
            paths.append(word)
    return paths


def data_paths(model: str, location: str) -> set[str]:
    """What a clone needs in order to find the location: the file, and what it links to."""
    path = os.path.join(os.path.dirname(model), location)
    if "\\x" in location and os.name != "nt" and not os.path.lexists(path):
        # That is how the JSON spells a byte which is not UTF-8.
        location = re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), location)
        path = os.path.join(os.path.dirname(model), location)
    # The check itself reports these.
    if "\0" in location or os.path.isabs(location) or os.path.normpath(location).split(os.sep)[0] == "..":
        return set()
    return {name for name in (git_name(path), git_name(os.path.realpath(path))) if name}


def find_data(models: Sequence[str]) -> dict[str, set[str]]:
    """Each model's data files, but for those that the attribute sets aside."""
    data: dict[str, set[str]] = {}
    for start in range(0, len(models), MODELS_PER_COMMAND):
        batch = models[start : start + MODELS_PER_COMMAND]
        command = [find_program("onnxcheck"), "info", "--no-config", "--format=json", "--", *batch]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        try:
            entries = json.loads(done.stdout)["files"]
        except ValueError:
            raise HookError(f"`onnxcheck info` failed: {done.stderr.decode(errors='replace').strip()}") from None
        for index, model in enumerate(batch):
            locations = (file["location"] for file in entries[index].get("external_files", ()))
            data[model] = {path for location in locations for path in data_paths(model, location)}
    paths = set(data).union(*data.values())
    fields = git("check-attr", "-z", "--stdin", ATTRIBUTE, paths=paths) if any(data.values()) else []
    set_aside = {fields[at] for at in range(0, len(fields), 3) if fields[at + 2] == "unset"}
    return {model: files - set_aside for model, files in data.items() if model not in set_aside}


def models_near_changes(repository: Repository) -> list[str]:
    """Those that may have lost or changed their data, which is never above a model's folder."""
    folders = {folder for path in repository.changed for folder in lineage(path)}
    return [
        path
        for path in repository.files
        if path.lower().endswith(".onnx")
        and repository.key(posixpath.dirname(path)) in folders
        # pre-commit names a changed model itself, unless its configuration excludes it.
        and not repository.changes(path)
        and os.path.isfile(path)
        and not os.path.islink(path)
    ]


def say(line: str) -> None:
    """No name from a model may act on the terminal or a CI runner."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    print(re.sub(r"#(?=#(vso)?\[)", r"\\x23", shown), file=sys.stderr, flush=True)


def describe_unstaged(repository: Repository, model: str, files: set[str]) -> list[str]:
    """The lines of an error, or none. The check itself reports a file that does not exist."""
    unstaged = {path for path in files if os.path.isfile(path) and not repository.holds(path)}
    ignored = set(git("check-ignore", "-z", "--stdin", paths=unstaged, may_fail=True)) if unstaged else set()
    # DVC has Git ignore each file that it keeps.
    unstaged -= {path for path in ignored if repository.has_dvc(path)}
    if not unstaged:
        return []
    return [
        f"error: a fresh clone could not load '{model}', because Git does not have its external data",
        *(f"  --> '{path}' is {'ignored by Git' if path in ignored else 'not staged'}" for path in sorted(unstaged)),
        f"   = help: stage the data with `git add{' --force' if unstaged & ignored else ''}`",
        f"   = help: to keep it out of Git on purpose, give it the attribute `-{ATTRIBUTE}` in .gitattributes",
    ]


def run(arguments: Sequence[str]) -> int:
    # After a checkout, pre-commit sets the two refs though it checks no files.
    if "PRE_COMMIT_CHECKOUT_TYPE" in os.environ:
        return 0
    repository = Repository()
    given = operands(arguments)
    named = [name for name in map(git_name, given) if name and os.path.isfile(name)]
    others = sorted(set(models_near_changes(repository)).difference(named))
    data = find_data(named + others)
    affected = [model for model in others if any(map(repository.changes, data.get(model, ())))]
    if not given and not affected:
        return 0
    added = [f"./{model}" if model.startswith("-") else model for model in affected]
    in_git = filter(repository.holds, named + affected)
    errors = [line for model in in_git for line in describe_unstaged(repository, model, data.get(model, set()))]
    # The summary might say "no problems".
    quiet = ["--quiet"] if errors else []
    status = subprocess.run([find_program("onnxcheck"), "check", *quiet, *arguments, *added], check=False).returncode
    for model in affected if status else ():
        say(f"note: '{model}' was checked because its external data changed")
    for line in errors:
        say(line)
    return status or int(bool(errors))


def main() -> int:
    try:
        return run(sys.argv[1:])
    except (HookError, OSError) as error:
        say(f"onnxcheck: {error}")
        return 2


if __name__ == "__main__":
    sys.exit(main())
