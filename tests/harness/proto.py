"""The message classes of proto/onnx.proto, in which every string is bytes."""

import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

from google.protobuf import descriptor_pb2, message_factory

ROOT = Path(__file__).resolve().parents[2]


def _compile() -> SimpleNamespace:
    with tempfile.NamedTemporaryFile() as descriptors:
        command = ["protoc", "--include_imports", f"--descriptor_set_out={descriptors.name}", "onnx.proto"]
        subprocess.run(command, cwd=ROOT / "proto", check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read()).file
    classes = message_factory.GetMessages(files)
    return SimpleNamespace(**{name.removeprefix("onnx."): class_ for name, class_ in classes.items()})


onnx = _compile()
