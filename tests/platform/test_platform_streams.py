"""Pipes, terminals, and files that are replaced."""

import contextlib
import json
import os
import pty
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest
from platform_support import FOREIGN, GOOD, IS_WINDOWS, UNSORTED, names_in, typed

from harness import parse_model, program

# What text mode would change, or take for the end.
FRAGILE = b"\r\n\n\x1a\x00\r\xff\n"


def with_weights(text, repeats=1):
    model = parse_model(text)
    model.graph.initializer.add(name=b"w", data_type=2, dims=[len(FRAGILE) * repeats], raw_data=FRAGILE * repeats)
    model.graph.output.add(name=b"w").type.CopyFrom(
        parse_model(f"g (uint8[{len(FRAGILE) * repeats}] w) => () {{}}").graph.input[0].type
    )
    return model.SerializeToString()


@pytest.mark.parametrize("repeats", [1, 1 << 18], ids=["in memory", "through a temporary file"])
def test_a_model_passes_through_pipes_unharmed(repeats, onnxcheck):
    result = onnxcheck("fix", "-", "--save=-", input=with_weights(UNSORTED, repeats))
    assert result.stdout_bytes == with_weights(GOOD, repeats)
    assert "sort the nodes" in result.stderr


def test_standard_streams_that_are_files(write_model, onnxcheck, tmp_path):
    with write_model(with_weights(UNSORTED)).open("rb") as source, (tmp_path / "out.onnx").open("wb") as sink:
        assert onnxcheck("fix", "-", "--save=-", stdin=source, stdout=sink).returncode == 0
    assert (tmp_path / "out.onnx").read_bytes() == with_weights(GOOD)


def test_a_piped_report_is_plain_utf8(write_model, onnxcheck):
    write_model(UNSORTED, f"{FOREIGN}.onnx")
    report = onnxcheck(f"{FOREIGN}.onnx").stdout
    assert FOREIGN in report
    assert not {"\r", "\033"} & set(report)
    assert "\033[1;31m" in onnxcheck("--color=always", f"{FOREIGN}.onnx").stdout


def test_streams_and_the_null_device_by_name(write_model, onnxcheck, tmp_path):
    write_model(UNSORTED)
    assert json.loads(onnxcheck("--format=json", "-o", "/dev/stderr", "model.onnx").stderr)["summary"]["errors"] == 1
    assert onnxcheck("--format=json", "-o", "/dev/stdout", "model.onnx").rules == ["unsorted-nodes"]
    assert onnxcheck("-o", "NUL" if IS_WINDOWS else "/dev/null", "model.onnx").returncode == 1
    assert "it is a device" in onnxcheck("NUL" if IS_WINDOWS else "/dev/null").stderr
    assert names_in(tmp_path) == ["model.onnx"]


def test_a_closed_pipe_is_a_failed_write(onnxcheck):
    reader, writer = os.pipe()
    os.close(reader)
    result = onnxcheck("rules", stdout=writer)
    os.close(writer)
    assert result.returncode == 2
    assert "cannot write to standard output" in result.stderr


def on_terminal(folder, *arguments, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = program.ENVIRONMENT | {"LC_ALL": "C.UTF-8", "TERM": "xterm"} | variables
    seen = b""
    with subprocess.Popen([*program.COMMAND, *arguments], cwd=folder, env=environment, **streams):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal ends
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    return seen.decode()


def test_a_terminal_gets_colour_and_unicode(write_model, tmp_path):
    write_model(UNSORTED, "éж模型.onnx")
    screen = on_terminal(tmp_path, "éж模型.onnx")
    assert "éж模型.onnx" in screen
    # Wine's console shows the sequence without acting on it.
    assert "[1;31m" in screen
    assert "[1;31m" not in on_terminal(tmp_path, "éж模型.onnx", NO_COLOR="1")


def test_a_terminal_neither_gives_nor_takes_a_model(write_model, tmp_path):
    write_model(UNSORTED)
    assert "terminal" in on_terminal(tmp_path, "-")
    assert "terminal" in on_terminal(tmp_path, "fix", "model.onnx", "--save=-")


def test_fix_puts_a_new_file_in_place_and_leaves_no_other(write_model, onnxcheck, tmp_path):
    path = write_model(with_weights(UNSORTED), f"{FOREIGN}.onnx")
    with path.open("rb") as old:
        assert onnxcheck("fix", "--in-place", path.name).returncode == 0
        assert old.read() == with_weights(UNSORTED)
    assert path.read_bytes() == with_weights(GOOD)
    assert names_in(tmp_path) == [path.name]


def test_a_report_replaces_a_longer_one_at_once(write_model, onnxcheck, tmp_path):
    write_model(UNSORTED)
    report = tmp_path / f"{FOREIGN}.json"
    report.write_text("old\n" * 1000)
    with report.open() as old:
        assert onnxcheck("--format=json", "-o", report.name, "model.onnx").returncode == 1
        assert old.read() == "old\n" * 1000
    assert json.loads(report.read_text())["summary"]["errors"] == 1
    assert names_in(tmp_path) == ["model.onnx", report.name]


def test_a_report_keeps_its_hard_links(write_model, onnxcheck, tmp_path):
    write_model(UNSORTED)
    (tmp_path / "r.json").write_text("old\n" * 1000)
    (tmp_path / "link.json").hardlink_to(tmp_path / "r.json")
    onnxcheck("--format=json", "-o", "r.json", "model.onnx")
    assert json.loads((tmp_path / "link.json").read_text())["summary"]["errors"] == 1


def test_a_report_never_replaces_the_model(write_model, onnxcheck):
    path = write_model(GOOD)
    result = onnxcheck("-o", typed(path), "model.onnx")
    assert "would overwrite" in result.stderr
    assert path.read_bytes() == parse_model(GOOD).SerializeToString()


def test_runs_at_the_same_time_all_add_to_a_baseline(write_model, onnxcheck, tmp_path):
    names = [write_model(UNSORTED, f"{number}.onnx").name for number in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        results = list(pool.map(lambda name: onnxcheck("--write-baseline=b.json", name), names))
    assert [result.stderr for result in results] == [""] * len(names)
    assert [finding["path"] for finding in json.loads((tmp_path / "b.json").read_text())["findings"]] == names
    assert names_in(tmp_path) == [*names, "b.json"]
