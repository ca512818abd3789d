"""A file that is no model is named for what it is, with what to do about it."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import struct
import tarfile
import zipfile

import pytest
from wire_bytes import FLOAT, INT64, RELU, UNKNOWN, X, declaration, field, graph, integer, model


def zipped(name, content=None):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(name, content or model())
    return archive.getvalue()


SAFETENSORS_HEADER = b'{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'
SAFETENSORS = struct.pack("<Q", len(SAFETENSORS_HEADER)) + SAFETENSORS_HEADER + bytes(4)
TENSORFLOW_NODE = field(1, field(1, "x"), field(2, "Placeholder"), field(4, "/cpu:0"), field(5, field(1, "dtype")))
TENSORFLOW_GRAPH = TENSORFLOW_NODE + field(2) + field(4, integer(1, 27))

# The content, words of the message, and words of the help.
KINDS = {
    "html": (b"\n\n<!DOCTYPE html>\n<html><body>model.onnx</body></html>", "HTML page", "raw"),
    "html with a BOM": (b"\xef\xbb\xbf<HTML><p>Sign in", "HTML page", "log in"),
    "xml error": (b'<?xml version="1.0"?><Error>AccessDenied</Error>', "XML", "download"),
    "json error": (b'{"error": "not found"}', "JSON document", "download"),
    "plain error": (b"Entry not found\n", "is text", "'Entry not found'"),
    "git-annex": (b"/annex/objects/SHA256E-s9--ab.onnx\n", "git-annex", "git annex get"),
    "text that starts like a field": (b"Bad gateway\n", "is text", "'Bad gateway'"),
    "zip": (zipped("model.onnx"), "zip archive", "unpack"),
    "pytorch": (zipped("archive/data.pkl"), "PyTorch checkpoint", "torch.onnx.export"),
    "old pytorch": (pickle.dumps(0x1950A86A20F9469CFC6C, 2), "a PyTorch checkpoint", "torch.onnx.export"),
    "keras": (zipped("metadata.json", '{"keras_version": "3.0.0"}'), "Keras model", "export"),
    "pickle": (pickle.dumps({"weights": [1.0]}, 4), "pickle", "skl2onnx"),
    "gzip": (gzip.compress(model()), "gzip", "gzip -dc"),
    "bzip2": (bz2.compress(model()), "bzip2", "bzip2 -dc"),
    "xz": (lzma.compress(model()), "xz", "xz -dc"),
    "tar": (tarfile.TarInfo("model.onnx").tobuf() + bytes(1024), "tar archive", "unpack"),
    "ort": (b"\x14\0\0\0ORTM" + bytes(24), "ORT format", ".onnx file"),
    "tflite": (b"\x1c\0\0\0TFL3" + bytes(24), "TFLite", "tf2onnx"),
    "safetensors": (SAFETENSORS, "safetensors", "export"),
    "gguf": (b"GGUF\3\0\0\0" + bytes(16), "GGUF", "export"),
    "hdf5": (b"\x89HDF\r\n\x1a\n" + bytes(16), "Keras", "export"),
    "tensorflow graph": (TENSORFLOW_GRAPH, "TensorFlow graph", "--graphdef"),
    "saved model": (integer(1, 1) + field(2, field(1), field(2, TENSORFLOW_GRAPH)), "SavedModel", "--saved-model"),
    "tensorflow text": (b'node {\n  name: "x"\n  op: "Placeholder"\n}\n', "TensorFlow", "tf2onnx"),
    "tensor": (integer(1, 2) + integer(2, FLOAT) + field(8, "w") + field(9, bytes(8)), "lone tensor", "load_tensor"),
    "scalar tensor": (integer(2, FLOAT) + field(9, bytes(4)), "lone tensor", "load_tensor"),
    "int64 tensor": (integer(1, 2) + integer(2, INT64) + field(7, b"\x08\x01"), "lone tensor", "load_tensor"),
    "graph": (RELU + field(2, "g") + field(11, X) + field(12, declaration("y")), "lone graph", "make_model"),
    "graph of nodes alone": (RELU, "lone graph", "make_model"),
    "protobuf text": (b'ir_version: 10\ngraph {\n  node { op_type: "Relu" }\n}\n', "protobuf text", '"textproto"'),
    "onnx text": (b'<\n  ir_version: 10,\n  opset_import: ["" : 18]\n>\ng () => () {}', "as text", '"onnxtxt"'),
    "onnx json": (b'{\n  "irVersion": "10",\n  "graph": {}\n}', "as JSON", '"json"'),
    "utf-16": (b"\xff\xfe" + model().decode("latin-1").encode("utf-16-le"), "UTF-16", "PowerShell"),
    "zeros": (bytes(4096), "bytes 00 00", "download"),
    "another protobuf": (integer(UNKNOWN, 1), "bytes 98 06", "download"),
    "raw weights": (struct.pack("<4f", 0.1, 0.2, 0.3, 0.4), "bytes cd cc", "external data"),
}


@pytest.fixture
def only_diagnostic(write_model, onnxcheck):
    def check(content):
        result = onnxcheck("--format=json", write_model(content))
        assert result.returncode == 1
        [diagnostic] = result.diagnostics
        return diagnostic

    return check


@pytest.mark.fails("not-a-model")
@pytest.mark.parametrize("kind", KINDS)
def test_another_format_is_named(only_diagnostic, kind):
    content, what, remedy = KINDS[kind]
    diagnostic = only_diagnostic(content)
    assert diagnostic["rule"] == "not-a-model"
    assert what in diagnostic["message"]
    assert remedy in diagnostic["help"]


@pytest.mark.fails("lfs-pointer")
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_git_lfs_pointer(only_diagnostic, newline):
    lines = [b"version https://git-lfs.github.com/spec/v1", b"oid sha256:" + b"0" * 64, b"size 102400", b""]
    diagnostic = only_diagnostic(newline.join(lines))
    assert diagnostic["rule"] == "lfs-pointer"
    assert "git lfs pull" in diagnostic["help"]


@pytest.mark.fails("empty-file")
def test_an_empty_file(only_diagnostic):
    assert only_diagnostic(b"")["rule"] == "empty-file"


def test_a_huge_file_of_another_format_is_named_too(write_model, onnxcheck):
    path = write_model(SAFETENSORS)
    os.truncate(path, 5 << 30)
    assert "safetensors" in onnxcheck("--format=json", path).diagnostics[0]["message"]


@pytest.mark.passes("not-a-model", "lfs-pointer", "empty-file")
@pytest.mark.parametrize(
    "content",
    [
        pytest.param(model(field(2, "ORTM"), graph()), id="a flatbuffer's identifier"),
        pytest.param(model(field(6, "<html> ir_version: 3"), graph()), id="markup in the doc string"),
        pytest.param(model(field(6, b"." * 252, "ustar"), graph()), id="tar's signature"),
        pytest.param(model(integer(2, INT64), graph()), id="the fields of a tensor"),
        pytest.param(field(2, field(2, TENSORFLOW_GRAPH)) + model(), id="the start of a SavedModel"),
    ],
)
def test_a_model_that_resembles_something_else_is_a_model(write_model, onnxcheck, content):
    result = onnxcheck("--format=json", write_model(content))
    assert (result.returncode, result.rules) == (0, [])
