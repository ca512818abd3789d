"""A model's text with the directives that shape its files: merge, clear and file."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any

from google.protobuf import text_format

from .elements import NUMBERED, raw_bytes
from .parser import Parser
from .proto import onnx
from .scanner import CaseError
from .stage import Stage

DIRECTIVE = re.compile(r"^(!|->|(?:merge|clear|file|passes|lints|options|exit)(?=\s|$))", re.MULTILINE)


def resolve(model, path):
    """The message at a location path. An index one past the end adds an item."""
    message = model
    for name, index in re.findall(r"(\w+)(?:\[(\d+)\])?", re.sub(r"^model\b", "", path)):
        message = getattr(message, name)
        if index:
            message = message.add() if int(index) == len(message) else message[int(index)]
    return message


def merge(model, argument):
    path, _, text = argument.partition(":")
    message = resolve(model, path.strip())
    message.SetInParent()
    text_format.Merge(text, message)


def clear(model, argument):
    path, _, last = argument.split()[0].rpartition(".")
    name, _, index = last.rstrip("]").partition("[")
    if index:
        del getattr(resolve(model, path), name)[int(index)]
    else:
        resolve(model, path).ClearField(name)


def tensor_bytes(parser):
    tensor = onnx.TensorProto()
    parser.tensor(tensor)
    element = NUMBERED[tensor.data_type]
    return tensor.raw_data or raw_bytes(element, getattr(tensor, element.field))


def side_file(content, stage):
    """A function that makes the file at a path."""
    parser = Parser(content)
    kind = "string" if parser.sees('"') else parser.need(r"[a-z]+", "a file's content")
    body = content.partition(kind)[2].lstrip(" ").removeprefix("\n")
    match kind:
        case "folder":
            return Path.mkdir
        case "fifo":
            return os.mkfifo
        case "link":
            return lambda path: path.symlink_to(body.split()[0])
        case "string":
            data = b"".join(parser.strings())
        case "zeros":
            data = bytes(parser.number())
        case "hex":
            data = bytes.fromhex(re.sub(r"#.*", "", body))
        case "text":
            data = textwrap.dedent(re.sub(r"(?m)^#.*", "", body)).rstrip().encode() + b"\n"
        case "tensor":
            data = tensor_bytes(parser)
        case "model":
            data = ModelText(textwrap.dedent(body), stage).model.SerializeToString()
        case _:
            raise CaseError(f"unknown kind of file {kind!r}")
    return lambda path: path.write_bytes(data)


class ModelText:
    """`expectations` holds the other directives, as pairs of keyword and argument."""

    def __init__(self, text, stage):
        model_text, *parts = DIRECTIVE.split(text)
        self.model = Parser(model_text).model(stage)
        self.files = {}
        self.expectations = []
        for keyword, argument in zip(parts[::2], parts[1::2], strict=True):
            if keyword == "merge":
                merge(self.model, argument)
            elif keyword == "clear":
                clear(self.model, argument)
            elif keyword == "file":
                name, _, content = argument.partition(":")
                self.files[name.strip()] = side_file(content, stage)
            else:
                self.expectations.append((keyword, argument))


def write_files(path, model, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.name not in files:
        path.write_bytes(model.SerializeToString())
    for name, make in files.items():
        (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
        make(path.parent / name)


def parse_model(text: str) -> Any:
    return ModelText(textwrap.dedent(text), Stage()).model


def write_model(text: str, path: Path) -> None:
    """Writes the model and its side files."""
    parsed = ModelText(textwrap.dedent(text), Stage())
    write_files(path, parsed.model, parsed.files)
