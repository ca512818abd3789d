"""`fix` as a command: its report, its exit status, and the files that it writes or leaves alone."""

import json
import os
import resource
import stat

import pytest
from wire_bytes import LENGTH, graph, integer, model, node, tag, varint

from harness import parse_model

HEAD = "g (float[n,4] x) => (float[n,4] y)"
UNSORTED, SORTED = f"{HEAD} {{ y = Relu(h) h = Neg(x) }}", f"{HEAD} {{ h = Neg(x) y = Relu(h) }}"
OLD, NEW = (parse_model(text).SerializeToString() for text in (UNSORTED, SORTED))
WRONG_OUTPUT = "g (float[n,4] x) => (float[n,5] y) { y = Relu(h) h = Neg(x) }"
EXTERNAL = (
    f'{HEAD} <float[4] w = ["location": "data/w.bin"]> {{ y = Add(h, w) h = Neg(x) }}\n'
    "file data/w.bin: tensor float[4]{1,2,3,4}"
)
EVEN = "g (float[n] x) => (float[?,2] y) <int64[2] s = {-1,2}> { y = Reshape(x, s) }"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_check_counts_and_marks_what_can_be_fixed(write_model, onnxcheck):
    path = write_model(WRONG_OUTPUT)
    text = onnxcheck(path).stdout
    assert "   = fix: sort the nodes\n" in text
    assert "1 finding can be fixed with `onnxcheck fix`, and 1 more with --unsafe\n" in text
    assert [each["fix"] for each in onnxcheck("--format=json", path).diagnostics] == [
        {"message": "sort the nodes", "safe": True},
        {"message": "correct the output's shape", "safe": False},
    ]
    assert "fix" not in onnxcheck(write_model(SORTED).name).stdout


def test_with_no_destination_it_lists_and_the_errors_stay(write_model, onnxcheck, tmp_path):
    write_model(OLD)
    result = onnxcheck("fix", "model.onnx")
    assert result.stdout == (
        "model.onnx: --in-place or --save FILE would\n  sort the nodes  [unsorted-nodes]\n\n"
        "no problems would be left in 1 file\n"
    )
    assert (result.returncode, files_in(tmp_path)) == (1, {"model.onnx": OLD})


def test_the_status_tells_whether_an_error_is_left(write_model, onnxcheck):
    path = write_model(WRONG_OUTPUT)
    result = onnxcheck("fix", "--in-place", "--format=json", path)
    [report] = result.json["files"]
    assert (result.returncode, result.rules, report["saved"]) == (1, ["declared-shape-mismatch"], str(path))
    assert report["fixes"] == [{"rule": "unsorted-nodes", "message": "sort the nodes", "safe": True, "count": 1}]
    assert onnxcheck("fix", "--in-place", "--unsafe", path).returncode == 0
    assert path.read_bytes() == NEW


def test_in_place_mends_a_folder_and_leaves_healthy_files_untouched(write_model, onnxcheck):
    broken = [write_model(OLD, f"models/{i}.onnx") for i in range(5)]
    healthy = write_model(NEW, "models/healthy.onnx")
    before = healthy.stat()
    result = onnxcheck("fix", "--in-place", "models")
    assert (result.returncode, {path.read_bytes() for path in broken}) == (0, {NEW})
    assert "models/healthy.onnx: nothing to fix\n" in result.stdout
    assert onnxcheck("fix", healthy, "--save", healthy).returncode == 0
    assert (healthy.stat().st_ino, healthy.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_save_always_leaves_a_model_there(write_model, onnxcheck, tmp_path):
    assert onnxcheck("fix", write_model(NEW), "--save=copy.onnx").returncode == 0
    assert (tmp_path / "copy.onnx").read_bytes() == NEW


def test_links_and_permissions(write_model, onnxcheck, tmp_path):
    real = write_model(OLD, "store/real.onnx")
    real.chmod(0o640)
    os.link(real, tmp_path / "other")
    (tmp_path / "model.onnx").symlink_to("store/real.onnx")
    assert onnxcheck("fix", "--in-place", "model.onnx").returncode == 0
    assert ((tmp_path / "model.onnx").is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)
    assert files_in(tmp_path) == {"model.onnx": NEW, "store/real.onnx": NEW, "other": OLD}


def test_pipes(onnxcheck):
    result = onnxcheck("fix", "-", "--save=-", input=OLD)
    assert (result.returncode, result.stdout_bytes, "sort the nodes" in result.stderr) == (0, NEW, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.onnx --save=c.onnx --in-place", "contradict"),
        ("a.onnx b.onnx --save=c.onnx", "--save takes one model"),
        ("- --in-place", "use --save"),
        ("a.onnx --save=c.onnx -o c.onnx", "the same file"),
        ("a.onnx --save=b.onnx --interface=b.onnx", "an input of this run"),
        ("a.onnx --save=missing/c.onnx", "cannot write 'missing/c.onnx'"),
        ("a.onnx --save=.", "cannot write '.'"),
        ("a.onnx --in-place --dim=n=1..8", "'n' is given a range"),
        ("a.onnx --in-place --dim=m=8", "no input dimension named 'm'"),
        ("a.onnx --in-place --input-shape=x=2,5", "fixed at 4"),
        ("a.onnx --in-place --input-shape=x=2,width", "fixed at 4"),
    ],
)
def test_a_bad_request_changes_nothing(arguments, words, write_model, onnxcheck, tmp_path):
    write_model(OLD, "a.onnx")
    write_model(OLD, "b.onnx")
    result = onnxcheck("fix", *arguments.split(), input=OLD)
    assert (result.returncode, files_in(tmp_path)) == (2, {"a.onnx": OLD, "b.onnx": OLD})
    assert words in result.stderr


def test_a_file_that_is_no_model_is_not_saved(write_model, onnxcheck, tmp_path):
    result = onnxcheck("fix", write_model(OLD[:-9]), "--save=out.onnx")
    assert (result.returncode, (tmp_path / "out.onnx").exists()) == (1, False)


def test_sizes_that_the_model_does_not_accept_are_refused(write_model, onnxcheck, tmp_path):
    result = onnxcheck("fix", write_model(EVEN), "--dim=n=7", "--save=out.onnx")
    assert (result.returncode, (tmp_path / "out.onnx").exists()) == (1, False)
    assert "would not pass with these sizes" in result.stdout
    assert "at n=7" in result.stdout


def test_a_configured_size_is_not_written(write_model, onnxcheck):
    write_model(json.dumps({"dim": {"n": 8}}).encode(), ".onnxcheck.json")
    path = write_model("g (float[n,4] x) => (y) { y = Relu(h) h = Neg(x) }")
    assert onnxcheck("fix", "--in-place", path).returncode == 0
    assert path.read_bytes() == NEW


def test_external_data_goes_along_to_another_folder(write_model, onnxcheck, tmp_path):
    write_model(EXTERNAL, "from/model.onnx")
    (tmp_path / "to").mkdir()
    before = files_in(tmp_path / "from")
    for _ in range(2):
        assert onnxcheck("fix", "from/model.onnx", "--save=to/m.onnx").returncode == 0
    assert files_in(tmp_path / "from") == before
    assert files_in(tmp_path / "to")["data/w.bin"] == before["data/w.bin"]
    assert onnxcheck("--strict", "to/m.onnx").returncode == 0


@pytest.mark.parametrize(
    ("destination", "words"),
    [
        ("from/data/w.bin", "is the model's external data"),
        ("taken/m.onnx", "another file is there"),
        ("-", "only as a file"),
    ],
)
def test_no_data_file_is_changed_or_left_behind(destination, words, write_model, onnxcheck, tmp_path):
    write_model(EXTERNAL, "from/model.onnx")
    write_model(bytes(16), "taken/data/w.bin")
    before = files_in(tmp_path)
    result = onnxcheck("fix", "from/model.onnx", "--save", destination)
    assert (result.returncode, files_in(tmp_path), words in result.stderr) == (2, before, True)


def test_a_piped_model_is_saved_only_beside_its_data(write_model, onnxcheck):
    piped = write_model(EXTERNAL, "from/model.onnx").read_bytes()
    assert onnxcheck("fix", "-", "--save=from/m.onnx", input=piped).returncode == 0
    result = onnxcheck("fix", "-", "--save=m.onnx", input=piped)
    assert (result.returncode, "'data/w.bin' is not there" in result.stderr) == (2, True)


def test_data_that_cannot_be_copied_keeps_the_model_in_its_folder(write_model, onnxcheck, tmp_path):
    write_model(EXTERNAL.replace("data/", "../"), "from/model.onnx")
    (tmp_path / "to/deep").mkdir(parents=True)
    result = onnxcheck("fix", "from/model.onnx", "--save=to/deep/m.onnx")
    assert (result.returncode, files_in(tmp_path / "to"), "'../w.bin'" in result.stderr) == (2, {}, True)


def test_a_full_disk_leaves_the_original_and_nothing_else(write_model, onnxcheck, tmp_path):
    path = write_model(OLD)
    result = onnxcheck("fix", "--in-place", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
    assert (result.returncode, files_in(tmp_path)) == (2, {"model.onnx": OLD})
    assert "cannot write" in result.stderr


def test_a_result_past_the_limit_is_refused(onnxcheck, tmp_path):
    """The file is sparse, and its padding is an unknown field."""
    named = integer(1, 10) + graph(node("Neg", ["x"], "h", b"\x1a\x01a"), node("Relu", ["h"], "y", b"\x1a\x01a"))
    head = model(named) + tag(99, LENGTH)
    size = 2**31 - 1
    with (tmp_path / "model.onnx").open("wb") as file:
        file.write(head + varint(size - len(head) - 5))
        file.truncate(size)
    result = onnxcheck("fix", "--in-place", "model.onnx")
    assert (result.returncode, "more than the 2 GiB" in result.stderr) == (2, True)
    assert [path.stat().st_size for path in tmp_path.iterdir()] == [size]


def test_an_outer_value_that_a_branch_lists_many_times_is_copied_in_one_round(write_model, onnxcheck):
    outputs = ", ".join(f"float[2] y{i}" for i in range(60))
    names, listed = ", ".join(f"y{i}" for i in range(60)), ", ".join(["float[2] x"] * 60)
    model = f"""g (float[2] x, bool[] c) => ({outputs}) {{
        {names} = If<then_branch = yes () => ({listed}) {{ }}, else_branch = no () => ({listed}) {{ }}>(c) }}"""
    path = write_model(model)
    assert onnxcheck("fix", "--in-place", path).returncode == 0
    assert onnxcheck("--format=json", path).rules == []


def test_a_symbol_that_looks_like_a_formula_is_not_written_into_another(write_model, onnxcheck):
    path = write_model('g (float[n,1,n] x, float[1,1,"-n"] w) => (float[?,?] y) { y = Conv(x, w) }')
    assert "withheld" not in onnxcheck("fix", "--unsafe", "--in-place", path).stdout
    assert onnxcheck("--format=json", path).rules == []


def test_an_outputs_number_that_its_formula_can_never_be_is_corrected(write_model, onnxcheck):
    path = write_model("g (float[n,k] x) => (float[n,3] y) { y = Concat<axis=1>(x, x) }")
    assert "symbol-mismatch" in onnxcheck("--format=json", path).rules
    assert "withheld" not in onnxcheck("fix", "--unsafe", "--in-place", "--ignore=pinned-dimension", path).stdout
    assert onnxcheck("--format=json", path).rules == []
