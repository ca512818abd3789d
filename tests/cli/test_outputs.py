"""Where reports go, and what happens when they cannot."""

import json
import os
import pty
import resource
import select
import signal
import struct
import subprocess
import termios

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults

from harness import parse_model


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_text_still_goes_to_standard_output(write_model, onnxcheck, tmp_path):
    result = onnxcheck("--format=json", "-o", "out", write_model(with_faults(30)), env={"FORCE_COLOR": "1"})
    assert "5 more" in result.stdout
    assert len(json.loads((tmp_path / "out").read_text())["files"][0]["diagnostics"]) == 30
    assert names_in(tmp_path) == ["model.onnx", "out"]


def test_links_and_permissions_are_kept(write_model, onnxcheck, tmp_path):
    model, real = write_model(CLEAN), write_model(b"old", "folder/real")
    real.chmod(0o640)
    (tmp_path / "soft").symlink_to("folder/real")
    (tmp_path / "dangling").symlink_to("folder/new")
    os.link(write_model(b"old" * 100, "hard"), tmp_path / "twin")
    for name in ("soft", "dangling", "hard"):
        assert onnxcheck("-o", name, model, umask=0o027).returncode == 0
    for name in ("folder/real", "folder/new", "twin"):
        assert (tmp_path / name).read_text() == "no problems in 1 file\n"
    assert real.stat().st_mode == (tmp_path / "folder/new").stat().st_mode == 0o100640


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_gets_the_report_alone(write_model, onnxcheck, tmp_path, name):
    model = write_model(BROKEN)
    assert onnxcheck("--format=json", "-o", name, model).rules == ["undefined-name"]
    with write_model(b"before\n", "log").open("ab") as log:
        onnxcheck("--format=json", "-o", name, model, stdout=log)
    first, report = (tmp_path / "log").read_text().split("\n", 1)
    assert (first, json.loads(report)["summary"]["errors"]) == ("before", 1)


def test_a_fifo_is_written_directly(write_model, onnxcheck, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with subprocess.Popen(["cat", tmp_path / "fifo"], stdout=subprocess.PIPE) as reader:
        onnxcheck("--format=json", "-o", "fifo", write_model(CLEAN))
        assert json.load(reader.stdout)["summary"]["files"] == 1
    assert (tmp_path / "fifo").is_fifo()


@pytest.mark.parametrize("option", ["-o", "--write-baseline"])
@pytest.mark.parametrize(
    "arguments",
    [["a.bin", "./a.bin"], ["link", "a.bin"], ["b.onnx", "a.bin"], ["a.bin", "--interface=a.bin", "b.onnx"]],
)
def test_a_model_is_never_overwritten(write_model, onnxcheck, tmp_path, option, arguments):
    content = write_model(CLEAN, "a.bin").read_bytes()
    write_model(CLEAN, "b.onnx")
    (tmp_path / "link").symlink_to("a.bin")
    result = onnxcheck(option, *arguments)
    assert result.returncode == 2
    assert "would overwrite" in result.stderr
    assert (tmp_path / "a.bin").read_bytes() == (tmp_path / "b.onnx").read_bytes() == content


PRECIOUS = {
    "text with a comment": b"# proto-message: ModelProto\ngraph { name: 'g' }\nir_version: 8\n",
    "sorted JSON": b'{"graph": {}, "irVersion": "8"}',
    "weights": struct.pack("<4f", 1, 2, 3, 4),
    "zeros": bytes(64),
    "weights without a control byte": struct.pack("<f", 0.1) * 16,
    "weights that pass for UTF-16": struct.pack("<e", 1) * 16,
    "a model": parse_model(CLEAN).SerializeToString(),
    "a model as protobuf text": b"ir_version: 10\ngraph {}\n",
    "a model as JSON": b'{\n  "ir_version": "10"}',
    "a model as text": b"<\n  ir_version: 10\n>\ng () => () {}",
    "a pointer": b"version https://git-lfs.github.com/spec/v1\n",
}


@pytest.mark.parametrize("command", [["-o"], ["--write-baseline"], ["targets", "-o"]])
@pytest.mark.parametrize("kind", PRECIOUS)
def test_a_file_is_spared_for_what_it_holds(write_model, onnxcheck, command, kind):
    other = write_model(PRECIOUS[kind], "other.txt")
    result = onnxcheck(*command, other, write_model(CLEAN))
    assert (result.returncode, "would overwrite" in result.stderr, other.read_bytes()) == (2, True, PRECIOUS[kind])


@pytest.mark.parametrize("old", [b"", "\x1b[1m\u00e9\n".encode() * 9000, '{"version": 1}'.encode("utf-16")])
def test_an_old_report_is_replaced_whatever_its_name(write_model, onnxcheck, old):
    report = write_model(old, "report.onnx")
    assert onnxcheck("-o", report, write_model(CLEAN)).returncode == 0
    assert report.read_text() == "no problems in 1 file\n"


@pytest.mark.parametrize("option", ["-o", "--write-baseline"])
def test_external_data_that_reads_like_text_is_spared(write_model, onnxcheck, tmp_path, option):
    text = 'g (uint8[4] x) => (uint8[4] y) <uint8[4] w = ["location": "w"]> { y = Add(x, w) }\nfile w: "abcd"'
    result = onnxcheck(option, "w", write_model(CLEAN, "first.onnx"), write_model(text))
    assert (result.returncode, "external data" in result.stderr, (tmp_path / "w").read_text()) == (2, True, "abcd")


@pytest.mark.parametrize("arguments", [["--dim=absent=1", "model.onnx"], ["--interface=model.onnx", "new.onnx"]])
def test_the_data_of_a_model_without_a_report_is_spared(write_model, onnxcheck, tmp_path, arguments):
    write_model('g (uint8[4] x) => (uint8[4] y) <uint8[4] w = ["location": "w"]> { y = Add(x, w) }\nfile w: "abcd"')
    write_model(CLEAN, "new.onnx")
    result = onnxcheck("-o", "w", *arguments)
    assert (result.returncode, "external data" in result.stderr, (tmp_path / "w").read_text()) == (2, True, "abcd")


def test_a_model_on_standard_input_is_not_added_to(write_model, binary):
    other = write_model(CLEAN, "other.onnx")
    content = other.read_bytes()
    with other.open("rb") as stream:
        result = subprocess.run([binary, "-o", "/dev/stdin", write_model(CLEAN)], stdin=stream, capture_output=True)
    assert (result.returncode, other.read_bytes()) == (2, content)


def test_the_settings_of_a_later_model_are_spared(write_model, onnxcheck):
    schemas = write_model(b'{"version": 1, "operators": []}', "b/ops.json")
    write_model(b'{"schemas": "ops.json"}', "b/.onnxcheck.json")
    result = onnxcheck("-o", schemas, write_model(CLEAN), write_model(CLEAN, "b/m.onnx"))
    assert (result.returncode, "an input of this run" in result.stderr) == (2, True)


def closing(*descriptors):
    return {"preexec_fn": lambda: [os.close(descriptor) for descriptor in descriptors]}


@pytest.mark.parametrize("closed", [[1], [1, 2], [0, 1]])
def test_a_closed_standard_output_is_a_failed_write(write_model, onnxcheck, tmp_path, closed):
    model = write_model(WARNED)
    assert onnxcheck("--format=json", "-o", "out", model, **closing(*closed)).returncode == 2
    assert json.loads((tmp_path / "out").read_text())["summary"]["warnings"] == 1
    assert onnxcheck("--write-baseline=b.json", model, **closing(*closed)).returncode == 2
    assert names_in(tmp_path) == ["model.onnx", "out"]


def test_a_closed_standard_error_spoils_no_file(write_model, onnxcheck, tmp_path):
    assert onnxcheck("--format=json", "-o", "out", write_model(CLEAN), "gone.onnx", **closing(2)).returncode == 2
    assert json.loads((tmp_path / "out").read_text())["summary"]["unchecked"] == 1
    assert onnxcheck("-o", "/dev/null", "model.onnx", **closing(2)).returncode == 0


@pytest.mark.parametrize("name", ["missing/out", "model.onnx/out", ".", "/dev/full"])
def test_a_file_that_cannot_be_written(write_model, onnxcheck, name):
    result = onnxcheck("-o", name, write_model(CLEAN))
    assert result.returncode == 2
    assert f"cannot write '{name}'" in result.stderr


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write any file")
def test_a_read_only_file_is_not_replaced(write_model, onnxcheck):
    old = write_model(b"old", "out")
    old.chmod(0o444)
    result = onnxcheck("-o", "out", write_model(CLEAN))
    assert (result.returncode, old.read_text()) == (2, "old")
    assert "cannot write 'out': Permission denied" in result.stderr


def test_a_folder_that_takes_the_files_place_is_a_failed_write(write_model, binary, tmp_path):
    model = write_model(BROKEN).read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([binary, "-j1", "-o", "out", "model.onnx", "-"], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline().startswith(b"error")
        (tmp_path / "out").mkdir()
        _, complaint = process.communicate(model)
    assert (process.returncode, names_in(tmp_path)) == (2, ["model.onnx", "out"])
    assert b"cannot write 'out'" in complaint


def test_a_non_blocking_pipe_gets_the_whole_report(onnxcheck, binary):
    """The report is many times what a pipe holds."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with subprocess.Popen([binary, "schema"], stdout=writing) as process, open(reading, "rb", buffering=0) as pipe:
        os.close(writing)
        report = b"".join(iter(lambda: pipe.read(64), b""))
    assert (process.returncode, report) == (0, onnxcheck("schema").stdout_bytes)


def test_a_write_that_fails_halfway_loses_nothing(write_model, onnxcheck, tmp_path):
    old = write_model(b"old", "out")
    model = write_model(with_faults(50))
    result = onnxcheck("-o", old, model, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert (result.returncode, old.read_text(), names_in(tmp_path)) == (2, "old", ["model.onnx", "out"])


def test_a_run_that_is_killed_leaves_nothing_behind(write_model, binary, tmp_path):
    old = write_model(b"old", "out")
    write_model(BROKEN)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([binary, "-j1", "-o", old, "model.onnx", "-"], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline().startswith(b"error")
        process.send_signal(signal.SIGKILL)
    assert (old.read_text(), names_in(tmp_path)) == ("old", ["model.onnx", "out"])


@pytest.mark.parametrize("arguments", [["model.onnx"] * 9, ["schema"], ["--help"]])
def test_a_closed_pipe_is_a_failed_write(write_model, onnxcheck, arguments):
    write_model(BROKEN)
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        result = onnxcheck(*arguments, stdout=pipe)
    assert (result.returncode, result.stderr) == (2, "onnxcheck: cannot write to standard output: Broken pipe\n")


@pytest.mark.parametrize(
    ("arguments", "environment", "has_colour"),
    [
        ([], {}, False),
        ([], {"FORCE_COLOR": "1"}, True),
        ([], {"FORCE_COLOR": "0"}, False),
        ([], {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
        (["--color=always"], {"NO_COLOR": "1"}, True),
        (["--color=never"], {"FORCE_COLOR": "1"}, False),
        (["--color=always", "--format=json"], {}, False),
    ],
)
def test_colour(write_model, onnxcheck, arguments, environment, has_colour):
    assert ("\x1b[" in onnxcheck(*arguments, write_model(BROKEN), env=environment).stdout) == has_colour


def read_until(terminal, words):
    seen = b""
    while words not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return seen


@pytest.mark.parametrize(
    ("paths", "progress"), [(["-"], b"[1 s] checking -"), (["clean.onnx", "-"], b" s] checking 2 of 2: -")]
)
def test_a_terminal_gets_colour_and_a_progress_line_that_is_cleared(write_model, binary, tmp_path, paths, progress):
    model = write_model(BROKEN).read_bytes()
    write_model(CLEAN, "clean.onnx")
    terminal, device = pty.openpty()
    streams = {"stdin": subprocess.PIPE, "stdout": device, "stderr": device}
    with subprocess.Popen([binary, *paths], cwd=tmp_path, env={"TERM": "xterm"}, **streams) as process:
        read_until(terminal, progress)
        process.stdin.write(model)
        process.stdin.close()
        assert b"\r\x1b[K\x1b[1;31merror[undefined-name]" in read_until(terminal, b"1 error in ")
    os.close(terminal)
    os.close(device)


def test_a_narrow_terminal_gets_lines_broken_between_words(write_model, onnxcheck):
    terminal, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 44))
    write_model(BROKEN)
    onnxcheck("--color=never", "model.onnx", stdout=device)
    lines = read_until(terminal, b"1 error in 1 file").decode().splitlines()
    assert lines[:2] == ["error[undefined-name]: input 'hiden' is not", "      defined in this graph"]
    os.close(terminal)
    os.close(device)


@pytest.mark.parametrize("arguments", [["-o", ".onnxcheck.json"], ["-o", "same", "--write-baseline", "./same"]])
def test_a_report_replaces_no_settings(write_model, onnxcheck, arguments):
    config = write_model(b"{}", ".onnxcheck.json")
    result = onnxcheck(*arguments, write_model(CLEAN))
    assert (result.returncode, "would overwrite" in result.stderr, config.read_text()) == (2, True, "{}")
