"""External data where the layout around the model's folder, or the way that the model arrives, matters."""

import hashlib
import os

import pytest

MODEL = 'g () => (float[2] w) <float[2] w = ["location": "w.bin"]> {}'
OPTIONS = ("--format=json", "--ignore=lint")


def findings(result):
    return [(d["severity"], d["rule"]) for d in result.diagnostics]


@pytest.fixture
def cache(write_model, tmp_path):
    """A download cache: the model's folder holds only links into a folder of blobs."""
    write_model(MODEL, name="blobs/1111")
    (tmp_path / "blobs/2222").write_bytes(bytes(8))
    snapshot = tmp_path / "snapshots/main"
    snapshot.mkdir(parents=True)
    (snapshot / "model.onnx").symlink_to("../../blobs/1111")
    return snapshot


def test_a_download_cache_is_only_a_warning(cache, onnxcheck):
    (cache / "w.bin").symlink_to("../../blobs/2222")
    result = onnxcheck(*OPTIONS, cache / "model.onnx")
    assert findings(result) == [("warning", "external-file-linked")]
    assert result.returncode == 0


def test_the_size_of_a_linked_file_is_that_of_its_target(cache, onnxcheck, tmp_path):
    (tmp_path / "blobs/2222").write_bytes(bytes(7))
    (cache / "w.bin").symlink_to("../../blobs/2222")
    assert "external-file-too-short" in onnxcheck(*OPTIONS, cache / "model.onnx").rules


@pytest.mark.parametrize("target", ["blobs-other/2222", "snapshots/main-other/2222", "2222"])
def test_a_link_beside_the_trusted_folders_is_refused(cache, onnxcheck, tmp_path, target):
    (tmp_path / target).parent.mkdir(exist_ok=True)
    (tmp_path / target).write_bytes(bytes(8))
    (cache / "w.bin").symlink_to(tmp_path / target)
    assert findings(onnxcheck(*OPTIONS, cache / "model.onnx")) == [("error", "external-file-outside-folder")]


SHARED_MODEL, SHARED_DATA = "blobs/1a/" + "1a" * 32, "blobs/2b/" + "2b" * 32
OWN_MODEL, OWN_DATA = "models--me--net/blobs/1111", "models--me--net/blobs/2222"


@pytest.mark.parametrize(
    ("model", "data", "is_the_cause"),
    [
        (SHARED_MODEL, SHARED_DATA, True),
        (OWN_MODEL, SHARED_DATA, True),
        (SHARED_MODEL, OWN_DATA, True),
        (SHARED_MODEL, "elsewhere/w.bin", False),
        (OWN_MODEL, "models--me--other/blobs/2222", False),
        (OWN_MODEL, "blobs/2b/w.bin", False),
        (OWN_MODEL, "blobs/3c/" + "2b" * 32, False),
        (OWN_MODEL, "blobs/zz/" + "zz" * 32, False),
        (OWN_MODEL, "objects/2b/" + "2b" * 32, False),
    ],
)
def test_the_help_names_shared_blobs_where_they_show(write_model, onnxcheck, tmp_path, model, data, is_the_cause):
    write_model(MODEL, name=model)
    snapshot = tmp_path / "models--me--net/snapshots/main"
    for folder in (snapshot, (tmp_path / data).parent, (tmp_path / OWN_DATA).parent):
        folder.mkdir(parents=True, exist_ok=True)
    (tmp_path / data).write_bytes(bytes(8))
    for name, own, real in [("model.onnx", OWN_MODEL, model), ("w.bin", OWN_DATA, data)]:
        (snapshot / name).symlink_to(f"../../../{own}")
        if real != own:
            (tmp_path / own).symlink_to(f"../../{real}")
    result = onnxcheck(*OPTIONS, snapshot / "model.onnx")
    assert findings(result) == [("error", "external-file-outside-folder")]
    assert ("HF_HUB_DISABLE_SHARED_BLOBS=1" in result.diagnostics[0]["help"]) == is_the_cause


def test_a_hard_link_is_only_a_warning(write_model, onnxcheck, tmp_path):
    path = write_model(MODEL + "\nfile original.bin: zeros 8")
    os.link(tmp_path / "original.bin", tmp_path / "w.bin")
    result = onnxcheck(*OPTIONS, path)
    assert findings(result) == [("warning", "external-file-linked")]
    assert "hard link" in result.diagnostics[0]["message"]


def test_a_folder_reached_through_a_link_is_the_models_own(write_model, onnxcheck, tmp_path):
    write_model(MODEL.replace("w.bin", "data/w.bin") + "\nfile data/w.bin: zeros 8", name="real/model.onnx")
    (tmp_path / "alias").symlink_to("real")
    assert onnxcheck(*OPTIONS, "alias/model.onnx").rules == []


def test_a_location_is_relative_to_the_model_and_not_to_the_working_folder(write_model, onnxcheck, tmp_path):
    path = write_model(MODEL, name="sub/model.onnx")
    (tmp_path / "w.bin").write_bytes(bytes(8))
    assert onnxcheck(*OPTIONS, path).rules == ["external-file-missing"]


@pytest.mark.parametrize("location", ["../outside.bin", "link.bin"])
def test_a_file_outside_the_folder_is_never_read(write_model, onnxcheck, tmp_path, location):
    # Read, its size, its NaN or its checksum would each add a finding.
    (tmp_path / "outside.bin").write_bytes(b"\xff" * 4)
    entries = f'"location": "{location}", "checksum": "{hashlib.sha1(b"").hexdigest()}"'
    text = f"g () => (float[1] a, float[2] b) <float[1] a = [{entries}], float[2] b = [{entries}]> {{}}"
    path = write_model(text + "\nfile link.bin: link ../outside.bin", name="sub/model.onnx")
    assert onnxcheck(*OPTIONS, "--deep", path).rules == ["external-file-outside-folder"]


@pytest.mark.fails("external-files-unchecked")
def test_a_piped_model_says_once_that_its_files_went_unchecked(write_model, onnxcheck):
    path = write_model(
        """g () => (float[2] a, float[2] b, float[2] c)
          <float[2] a = ["location": "a.bin"], float[2] b = ["location": "b.bin", "length": "4"],
           float[2] c = ["location": "../c.bin"]> {}"""
    )
    result = onnxcheck(*OPTIONS, "-", input=path.read_bytes())
    assert result.rules == ["external-files-unchecked", "external-length-mismatch", "external-file-outside-folder"]


def test_a_piped_model_finds_its_data_in_the_folder_that_is_named(write_model, onnxcheck, tmp_path):
    path = write_model(
        """g () => (float[2] a, float[2] b, float[2] c)
          <float[2] a = ["location": "a.bin"], float[2] b = ["location": "b.bin"],
           float[2] c = ["location": "../c.bin"]> {}""",
        "in/model.onnx",
    )
    for name in ("in/a.bin", "c.bin"):
        (tmp_path / name).write_bytes(bytes(8))
    for folder in ("in", "in/"):
        result = onnxcheck(*OPTIONS, "-", "--data-folder", folder, input=path.read_bytes())
        assert result.rules == ["external-file-missing", "external-file-outside-folder"]
    result = onnxcheck("-", "--data-folder=c.bin", input=path.read_bytes())
    assert (result.returncode, result.stderr) == (
        2,
        "onnxcheck: cannot look for external data in 'c.bin': it is no folder\n",
    )
