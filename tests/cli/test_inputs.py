"""Files, folders and pipes, and checking many at once."""

import json
import os
import pty
import subprocess

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults


def paths(result):
    return [file["path"] for file in result.json["files"]]


def in_bash(binary, folder, arguments):
    return subprocess.run(["bash", "-c", f'"$0" {arguments}', binary], cwd=folder, capture_output=True, timeout=60)


def test_a_folder_yields_its_models_in_sorted_order(write_model, onnxcheck):
    names = ["m/.hidden/e.onnx", "m/B.ONNX", "m/a.onnx", "m/a/z.Onnx", "m/d.onnx/inner.onnx"]
    for name in [*reversed(names), "m/a.onnx.data", "m/onnx"]:
        write_model(CLEAN, name)
    assert paths(onnxcheck("--format=json", "m")) == names
    assert paths(onnxcheck("--format=json", "./m/")) == ["./" + name for name in names]


def test_arguments_keep_their_order_and_spelling(write_model, onnxcheck):
    write_model(CLEAN, "a.bin")
    write_model(CLEAN, "b.onnx")
    assert paths(onnxcheck("--format=json", "b.onnx", ".//a.bin", "b.onnx")) == ["b.onnx", ".//a.bin", "b.onnx"]


def test_links_are_followed_but_no_folder_is_visited_twice(write_model, onnxcheck, tmp_path):
    write_model(CLEAN, "m/real/a.onnx")
    write_model(CLEAN, "store/b.onnx")
    for name, target in {"m/alias": "real", "m/real/up": "..", "m/self": "self", "m/out": "../store"}.items():
        (tmp_path / name).symlink_to(target)
    result = onnxcheck("--format=json", "m")
    assert (result.returncode, paths(result)) == (0, ["m/out/b.onnx", "m/real/a.onnx"])


def test_bad_paths_are_reported_and_the_others_are_checked(write_model, onnxcheck, tmp_path):
    write_model(BROKEN, "m/z.onnx")
    (tmp_path / "empty").mkdir()
    (tmp_path / "m/dangling.onnx").symlink_to("nowhere")
    (tmp_path / "m/loop.onnx").symlink_to("loop.onnx")
    os.mkfifo(tmp_path / "m/pipe.onnx")
    result = onnxcheck("--format=json", "missing.onnx", "empty", "m")
    assert (result.returncode, result.rules) == (2, ["undefined-name"])
    failed = [file for file in result.json["files"] if "error" in file]
    assert len(failed) == 5
    assert all(f"'{file['path']}'" in file["error"] for file in failed)
    assert result.stderr.splitlines() == [f"onnxcheck: {file['error']}" for file in failed]
    assert result.json["summary"] == {"files": 6, "errors": 1, "warnings": 0, "unchecked": 5}


def test_sizes_that_fit_only_some_models_fail_only_the_others(write_model, onnxcheck):
    write_model("g (float[m] x) => (float[m] y) { y = Relu(x) }", "a.onnx")
    write_model(BROKEN, "b.onnx")
    result = onnxcheck("--format=json", "--dim=n=2", "-j1", ".")
    assert (result.returncode, result.rules) == (2, ["undefined-name"])
    assert "'./a.onnx'" in result.stderr


def test_standard_input_is_read_once(write_model, onnxcheck):
    model = write_model(BROKEN).read_bytes()
    result = onnxcheck("--format=json", "-", input=model)
    assert (result.returncode, paths(result), result.rules) == (1, ["-"], ["undefined-name"])
    assert "only once" in onnxcheck("-", "-", input=model).stderr


def test_a_terminal_is_not_waited_for(onnxcheck):
    terminal, device = pty.openpty()
    result = onnxcheck("-", stdin=device)
    os.close(terminal)
    os.close(device)
    assert result.returncode == 2
    assert "standard input is a terminal" in result.stderr


@pytest.mark.parametrize(
    ("redirection", "words"),
    [("<.", b"it is a folder"), ("0>written", b"Bad file descriptor")],
    ids=["a folder", "open for writing"],
)
def test_standard_input_that_cannot_be_read(binary, tmp_path, redirection, words):
    done = in_bash(binary, tmp_path, f"- {redirection}")
    assert done.returncode == 2
    assert words in done.stderr


def test_a_non_blocking_pipe_is_read_to_its_end(write_model, binary):
    """The model is many times what a pipe holds."""
    content = write_model(f'<doc_string: "{"a" * 500_000}"> {CLEAN}').read_bytes()
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([binary, "-"], stdin=reading, stdout=subprocess.PIPE) as process:
        os.close(reading)
        with open(writing, "wb", buffering=0) as pipe:
            for start in range(0, len(content), 16):
                pipe.write(content[start : start + 16])
        assert process.stdout.read() == b"no problems in 1 file\n"


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any file")
def test_a_model_without_read_permission(write_model, onnxcheck):
    write_model(CLEAN).chmod(0)
    result = onnxcheck("model.onnx")
    assert result.returncode == 2
    assert "Permission denied" in result.stderr


def test_process_substitution_and_fifos(write_model, binary, tmp_path):
    write_model(BROKEN)
    os.mkfifo(tmp_path / "fifo")
    done = in_bash(binary, tmp_path, "--format=json <(cat model.onnx) fifo & cat model.onnx >fifo; wait $!")
    assert json.loads(done.stdout)["summary"] == {"files": 2, "errors": 2, "warnings": 0}


def test_a_piped_setting_serves_every_worker(write_model, binary, tmp_path):
    write_model("g (float[n,3] x) => (float[n,3] y, float[n,3] z) { y = Relu(x) z = Abs(x) }", "old")
    for number in range(8):
        write_model(CLEAN, f"{number}.onnx")
    done = in_bash(binary, tmp_path, "--format=json -j4 --interface <(cat old) .")
    assert json.loads(done.stdout)["summary"] == {"files": 8, "errors": 8, "warnings": 0}


@pytest.mark.parametrize("command", ["--format=text", "--format=sarif", "--format=junit", "shapes", "info"])
def test_output_is_the_same_for_any_number_of_jobs(write_model, onnxcheck, command):
    models = [write_model(text, "seed").read_bytes() for text in (with_faults(300), CLEAN, BROKEN, WARNED)]
    for number in range(60):
        write_model([*models, b"junk"][number % 5], f"m/{number}.onnx")
    results = [onnxcheck(command, f"-j{jobs}", "m", "missing", "m") for jobs in (1, 2, 7, 0, 10**9)]
    assert len({(result.returncode, result.stdout, result.stderr) for result in results}) == 1
    assert "m/59.onnx" in results[0].stdout
