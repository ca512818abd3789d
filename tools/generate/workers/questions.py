"""Puts a model and its feeds into the form that a worker takes."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from onnx import TensorProto, helper, numpy_helper

from workers.catalogue import Entry


def encoded(data: bytes) -> str:
    return b64encode(data).decode()


def feeder(feeds: Sequence[TensorProto]) -> bytes:
    """A model whose outputs are the feeds, so ONNX Runtime itself makes values of any element type."""
    outputs = [helper.make_tensor_value_info(feed.name, feed.data_type, feed.dims) for feed in feeds]
    graph = helper.make_graph([], "feeder", [], outputs, feeds)
    model: bytes = helper.make_model(
        graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]
    ).SerializeToString()
    return model


def described(feed: TensorProto) -> dict[str, Any]:
    head = {"name": feed.name, "type": TensorProto.DataType.Name(feed.data_type).lower(), "dims": [*feed.dims]}
    if feed.data_type == TensorProto.STRING:
        return {**head, "strings": [text.decode(errors="replace") for text in feed.string_data]}
    return {**head, "data": encoded(feed.raw_data or numpy_helper.from_array(numpy_helper.to_array(feed)).raw_data)}


def tensors_in(message: Any) -> Iterator[TensorProto]:
    if isinstance(message, TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from tensors_in(each)


def data_files(model: Path | bytes, content: bytes) -> dict[str, str]:
    """The external data that exists, by the location that the model gives it."""
    if isinstance(model, bytes) or b"location" not in content:
        return {}
    try:
        tensors = tensors_in(onnx.ModelProto.FromString(content))
    except DecodeError:
        return {}
    locations = {entry.value for tensor in tensors for entry in tensor.external_data if entry.key == "location"}
    files = {location: model.absolute().parent / location for location in locations if isinstance(location, str)}
    return {location: str(file) for location, file in files.items() if file.is_file()}


def question_for(
    entry: Entry, model: Path | bytes, content: bytes, feeds: Sequence[TensorProto] | None, level: str
) -> dict[str, Any]:
    question: dict[str, Any] = {"path": str(model.absolute())} if isinstance(model, Path) else {"model": encoded(model)}
    question["level"] = level
    if entry.needs_data_files:
        question["data_files"] = data_files(model, content)
    if feeds is not None and entry.takes_feeder:
        question["feeder"] = encoded(feeder(feeds)) if feeds else ""
    elif feeds is not None:
        question["tensors"] = [described(feed) for feed in feeds]
    return question
