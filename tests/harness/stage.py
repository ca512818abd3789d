"""What the `opset` and `options` lines of a file set for the cases that follow."""

import re
from typing import NamedTuple

from .scanner import CaseError

LATEST_IR_VERSION = 13


class Stage(NamedTuple):
    imports: tuple = (("", 22),)
    ir_version: int = LATEST_IR_VERSION
    options: tuple = ()

    def with_opsets(self, text):
        versions = {}
        for item in text.partition("#")[0].split(","):
            match = re.fullmatch(r"\s*(?:(\S+)\s+)?(-?\d+)\s*", item)
            if not match:
                raise CaseError(f"expected a domain and a version, found {item!r}")
            versions[match[1] or ""] = int(match[2])
        ir_version = versions.pop("ir", LATEST_IR_VERSION)
        return self._replace(imports=tuple(versions.items()), ir_version=ir_version)

    def add_imports(self, model):
        for domain, version in self.imports:
            model.opset_import.add(domain=domain.encode(), version=version)
