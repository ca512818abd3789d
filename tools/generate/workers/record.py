"""Answers kept on disk, a line each: a key, a tab and JSON."""

import json
from pathlib import Path
from typing import Any


class Record:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.path = path
        # An entry is parsed only when it is wanted. One that was cut short has no final tab.
        with path.open() as file:
            self.entries = {fields[0]: fields[1] for line in file if len(fields := line.split("\t")) == 3}

    def get(self, key: str) -> Any:
        return json.loads(self.entries.get(key, "null"))

    def put(self, key: str, value: object) -> None:
        self.entries[key] = json.dumps(value)
        with self.path.open("ab", buffering=0) as file:  # one write, so that processes can share the file
            file.write(f"\n{key}\t{self.entries[key]}\t".encode())
