"""An allocation, a read or a write that fails, at every point in turn. tests/faults/ has the programs for that."""

import json
import os
import signal
import socket
import subprocess

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults
from diff_models import NODES
from fix_models import SAFE, UNSAFE
from size_models import RARE_SIZES, SIZED

from harness import ROOT, cases, parse_model, program
from harness.model_text import write_files

HELPERS = program.BINARY.parent / "tests" / "faults"
NOT_STRUCK = 10
# Every case of the suite takes some minutes.
EVERY_NTH_CASE = int(os.environ.get("ONNXCHECK_FAULTS_STEP", "100" if program.IS_SANITIZED else "25"))
# A sanitized program takes ten times as long to start.
EVERY_NTH_ALLOCATION = 11 if program.IS_SANITIZED and EVERY_NTH_CASE > 1 else 1
EVERY_NTH_PAIR = 16 if program.IS_SANITIZED and EVERY_NTH_CASE > 1 else 1
# The helpers count their allocations, which is quicker than the sanitizer's search for leaks.
ENVIRONMENT = program.ENVIRONMENT | {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}

needs_helpers = pytest.mark.skipif(not (HELPERS / "faulty-program").exists(), reason="needs -Dunit_tests=enabled")

FOLD = {
    "domain": "com.example",
    "name": "Fold",
    "types": {"T": ["tensor(float)", "tensor(float16)"]},
    "inputs": [
        {"name": "X", "type": "T"},
        {"name": "sizes", "type": "tensor(int64)", "option": "optional"},
        {"name": "list", "type": "seq(tensor(float))", "option": "optional"},
    ],
    "outputs": [{"name": "Y", "type": "T", "shape": "X"}, {"name": "Z", "type": "T", "option": "optional"}],
    "attributes": [
        {"name": "factor", "type": "int", "default": 2, "description": "Longer than jansson's first buffer."},
        {"name": "gain", "type": "float", "default": 0.10000000149011612},
        {"name": "mode", "type": "string"},
        {"name": "axes", "type": "ints", "values": [1, 2]},
        {"name": "gains", "type": "floats"},
        {"name": "modes", "type": "strings", "default": ["p"]},
    ],
}
PROFILE = {
    "version": 1,
    "name": "chip",
    "opsets": {"ai.onnx": [9, 21]},
    "elements": ["float"],
    "operators": {"ai.onnx": {"Abs": {"types": {"T": ["float"]}}}},
}
EXTERNAL = """g (float[40000] x) => (float[40000] y, float[2,2] z)
  <float[40000] w = ["location": "w.bin"], float[40000] k = {raw: 0...}, float[4] v = {1,2,3,4},
   int64[2] s = ["location": "s.bin"]>
  { t = Add(x, w) y = Add(t, k) z = Reshape(v, s) }
file w.bin: zeros 160000
file s.bin: tensor int64[2]{2,2}"""

MENDABLE = """<opset_import: ["ai.onnx": 18, "ai.onnx": 18, "ai.onnx.ml": 3]>
g (float[n,6] x, float[2] w = {1,2}) => (y, float[2] z) <int64[3] s = {2,2,3}, float[9] h, float[9] gone>
  { [a] y = com.microsoft.Gelu(t) [a] t = Reshape(h, s) h = Neg(x) z = Neg(w) unused = Abs(x) }"""

TRACE = r"""
merge graph.node[1]: doc_string: "File \"/work/models/net.py\", line 4, in forward\n    return self.bert(x)\n"
  "File \"/env/site-packages/bert/model.py\", line 7, in forward"
"""


def schema_file(*operators):
    return json.dumps({"version": 1, "operators": operators})


def fail_in(helper, *arguments):
    """The number of allocations that were failed."""
    result = subprocess.run([HELPERS / helper, *arguments], env=ENVIRONMENT, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return int(result.stdout)


def fail_in_library(*arguments):
    return fail_in("faulty-library", *arguments)


@needs_helpers
def test_each_allocation_of_the_librarys_settings(write_model, onnxcheck):
    restated = onnxcheck("schema", "Relu", "--opset=14", "--format=json").json["operators"]
    schemas = write_model(schema_file(FOLD | {"name": "Other"}, *restated).encode(), "ops.json")
    profile = write_model(json.dumps(PROFILE).encode(), "chip.json")
    model = write_model((ROOT / "tests/unit/custom_operators.txt").read_text())
    assert onnxcheck("--schemas", schemas, "--target", profile, model).returncode == 1
    assert fail_in_library("settings", schemas, schema_file(FOLD), profile, model) > 1000


@needs_helpers
@pytest.mark.parametrize("path", sorted((ROOT / "tests").rglob("*.cases")), ids=lambda path: path.stem)
def test_each_allocation_of_a_check(path, tmp_path):
    models = []
    for case in list(cases.read_cases(path.read_text(encoding="utf-8")))[::EVERY_NTH_CASE]:
        models.append(tmp_path / str(case.line) / "models" / "model.onnx")
        write_files(models[-1], case.model, case.files)
    assert fail_in_library("results", "", "", "onnxruntime-1.26", *models) > 10 * len(models)


@needs_helpers
def test_each_allocation_of_a_fix(write_model):
    texts = [before for before, _ in [*SAFE.values(), *UNSAFE.values()]][::EVERY_NTH_PAIR]
    models = [write_model(text, f"{i}.onnx") for i, text in enumerate(texts)]
    assert fail_in_library("fixes", "", "", "onnxruntime-1.26", *models) > 10 * len(models)


@needs_helpers
@pytest.mark.parametrize("mode", ["results", "ranges"])
def test_each_allocation_of_solving_and_of_fallbacks(write_model, mode):
    models = [write_model(text, f"{i}.onnx") for i, text in enumerate(RARE_SIZES.values())]
    assert fail_in_library(mode, "", "", "onnxruntime-cuda-1.30", *models) > 100 * len(models)


@needs_helpers
def test_each_allocation_of_a_comparison(write_model):
    pairs = [(SIZED % 2, SIZED % 3), *(case[:2] for case in list(NODES.values())[::EVERY_NTH_PAIR])]
    target = write_model(json.dumps(PROFILE).encode(), "chip.json")
    for older, newer in pairs:
        assert fail_in_library("differences", "", "", target, write_model(older, "old.onnx"), write_model(newer)) > 100


@needs_helpers
@pytest.mark.parametrize(
    "command",
    [
        "check --dim=n=1..8 --budget=macs=1 new",
        "sizes --format=markdown new",
        "fix --dim=n=6 new",
        "diff --target=chip old new",
    ],
)
def test_each_allocation_of_the_python_binding(write_model, command):
    paths = {"old": write_model(SIZED % 2, "old.onnx"), "new": write_model(SIZED % 3)}
    paths["--target=chip"] = f"--target={write_model(json.dumps(PROFILE).encode(), 'chip.json')}"
    assert fail_in("faulty-binding", *(paths.get(word, word) for word in command.split()), "--no-config") > 100


def faulty_runs(kind, arguments, folder, prepare, piped=b""):
    """The run that the fault does not reach, and those with the fault at each point before. A run's `files` are
    what it left in the folder."""
    runs = []
    while True:
        point = len(runs) * (EVERY_NTH_ALLOCATION if kind in ("allocation", "memory") else 1)
        prepare()
        run = subprocess.run(
            [HELPERS / "faulty-program", *arguments],
            env=ENVIRONMENT | {"FAULT": kind, "FAULT_AT": str(point)},
            cwd=folder,
            input=piped,
            capture_output=True,
            timeout=program.HANG_SECONDS,
            check=False,
        )
        run.files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
        if run.returncode - NOT_STRUCK in program.STATUSES:
            run.returncode -= NOT_STRUCK
            assert runs
            return run, runs
        expected = [-signal.SIGINT] if kind == "interrupt" else program.STATUSES
        assert run.returncode in expected, (point, run.stderr.decode(errors="replace"))
        runs.append(run)


@pytest.fixture
def project(write_model, onnxcheck, tmp_path):
    """Writes a folder of models with settings. Returns a function that resets the file `out`."""
    write_model(BROKEN + TRACE, "models/a.onnx")
    write_model(b"", "models/net.py")
    write_model(WARNED, "models/sub/b.onnx")
    write_model(CLEAN, "old.onnx")
    write_model("g (float[n] x) => (y) { y = Relu(x) }", "mendable.onnx")
    write_model(SIZED % 2, "sized.onnx")
    write_model(schema_file(FOLD).encode(), "ops.json")
    write_model(json.dumps(PROFILE).encode(), "chip.json")
    onnxcheck("--write-baseline=known.json", "models/sub")
    config = {"exclude": ["x/"], "dim": {"n": 2}, "overrides": [{"paths": ["sub"], "baseline": "known.json"}]}
    write_model(json.dumps(config).encode(), "config.json")
    known = (tmp_path / "known.json").read_bytes()
    return lambda: (tmp_path / "out").write_bytes(known)


COMMANDS = [
    "models/a.onnx --interface=old.onnx --warn=lint,undefined-name --input-shape=x=2x3",
    "models --config=config.json --format=sarif -o out -j1",
    "models --write-baseline=out --format=gitlab -j1",
    "models --format=junit -j2",
    "models/a.onnx --format=github missing.onnx -j1",
    "sizes models/a.onnx old.onnx missing.onnx --format=markdown -j1",
    "shapes - --format=json",
    "shapes old.onnx",
    "fix mendable.onnx --dim=n=2 --save=out",
    "info old.onnx",
    "diff old.onnx mendable.onnx --deep --target=chip.json --budget=macs=1,memory=1",
    "diff old.onnx mendable.onnx --target=chip.json --format=markdown",
    "targets old.onnx --target=chip.json",
    "targets sized.onnx --target=onnxruntime-cuda-1.30 --format=markdown",
    "sizes sized.onnx",
    "sized.onnx --dim=n=3",
    "info sized.onnx --format=markdown",
    "diff sized.onnx old.onnx --target=chip.json --format=json",
    "schema Fold --schemas=ops.json",
    "explain undefined-name --format=json",
    "generate scdoc",
    "--help",
    "--strcit",
]


def outcome(run):
    return run.returncode, run.stdout, run.stderr, run.files


@needs_helpers
@pytest.mark.parametrize(("kind", "command"), [*(("allocation", words) for words in COMMANDS), ("memory", COMMANDS[1])])
def test_each_allocation_of_the_program(project, tmp_path, kind, command):
    project()
    old = (tmp_path / "out").read_bytes()
    whole, runs = faulty_runs(kind, command.split(), tmp_path, project, parse_model(BROKEN).SerializeToString())
    for point, run in enumerate(runs):
        if outcome(run) != outcome(whole):
            assert (run.returncode, b"memory" in run.stderr) == (2, True), (point, run)
            assert run.files.keys() == whole.files.keys()
            # A report is still written if it was one model's check that ran out, and then says so.
            assert run.files["out"] in (old, whole.files["out"]) or b"memory" in run.files["out"], (point, run)


@needs_helpers
@pytest.mark.parametrize(("kind", "words"), [("shrink", b"shrank while"), ("read", b"Input/output error")])
@pytest.mark.parametrize(
    "command",
    [
        "model.onnx --deep",
        "info model.onnx",
        "--interface=model.onnx model.onnx",
        "sizes model.onnx",
        "diff model.onnx model.onnx --deep",
        "fix model.onnx",
    ],
)
def test_each_read(write_model, tmp_path, kind, words, command):
    write_model(EXTERNAL)
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    whole, runs = faulty_runs(kind, command.split(), tmp_path, lambda: [p.write_bytes(b) for p, b in files.items()])
    assert whole.returncode == 0
    for point, run in enumerate(runs):
        assert (run.returncode, words in run.stderr) == (2, True), (point, run.stderr, run.stdout)


@needs_helpers
@pytest.mark.parametrize(
    "command",
    [
        "models",
        "models --format=json -o out",
        "models --write-baseline=out",
        "rules",
        "sizes sized.onnx --format=markdown -o out",
        "diff old.onnx sized.onnx --target=chip.json -o out",
    ],
)
def test_each_write_to_a_full_disk(project, tmp_path, command):
    project()
    old = (tmp_path / "out").read_bytes()
    whole, runs = faulty_runs("write", command.split(), tmp_path, project)
    for point, run in enumerate(runs):
        assert (run.returncode, b"No space left" in run.stderr) == (2, True), (point, run)
        assert run.files in (whole.files, whole.files | {"out": old})


@needs_helpers
@pytest.mark.parametrize("is_linked", [False, True])
def test_an_interrupt_at_each_write_leaves_the_old_file_or_the_new(write_model, tmp_path, is_linked):
    old = write_model(b"old", "out")
    if is_linked:
        os.link(old, tmp_path / "link")
    arguments = ["--format=json", "-o", old, write_model(with_faults(400))]
    whole, runs = faulty_runs("interrupt", arguments, tmp_path, lambda: old.write_bytes(b"old"))
    assert {run.files["out"] for run in runs} == {b"old", whole.files["out"]}
    assert [run.files.keys() for run in runs] == [whole.files.keys()] * len(runs)


@needs_helpers
@pytest.mark.parametrize("kind", ["write", "interrupt", "read", "change"])
def test_a_fix_that_fails_at_any_point_leaves_the_original(write_model, tmp_path, kind):
    model = parse_model(MENDABLE)
    model.doc_string = b" " * (600 << 10)
    old = model.SerializeToString()
    whole, runs = faulty_runs(kind, ["fix", "--in-place", "model.onnx"], tmp_path, lambda: write_model(old))
    original = {"model.onnx": old + b"\0" if kind == "change" else old}
    assert whole.files != original
    assert runs[0].files == original
    # The model is in place by the time that the report is written.
    assert all(run.files == original or (run.files == whole.files and kind != "change") for run in runs)
    assert {run.returncode for run in runs if run.files == original} == {-signal.SIGINT if kind == "interrupt" else 2}


@needs_helpers
@pytest.mark.parametrize("kind", ["allocation", "write", "read"])
def test_a_fix_that_fails_while_it_copies_the_data_leaves_no_partial_file(write_model, tmp_path, kind):
    write_model(EXTERNAL.replace("float[4] v", "float[9] gone, float[4] v"), "from/model.onnx")

    def prepare():
        for path in tmp_path.glob("*.*"):
            path.unlink()

    whole, runs = faulty_runs(kind, ["fix", "from/model.onnx", "--save=fixed.onnx"], tmp_path, prepare)
    assert whole.files.keys() == {"fixed.onnx", "w.bin", "s.bin"}
    for point, run in enumerate(runs):
        assert run.files.items() <= whole.files.items(), point
        assert run.files == whole.files or (run.returncode, "fixed.onnx" in run.files) == (2, False), point


@needs_helpers
def test_a_full_disk_while_a_long_pipe_is_kept(write_model, tmp_path):
    model = parse_model(CLEAN)
    model.doc_string = b" " * (3 << 20)
    _, runs = faulty_runs("write", ["-"], tmp_path, lambda: None, model.SerializeToString())
    assert b"temporary file" in runs[0].stderr
    assert {(run.returncode, b"No space left" in run.stderr) for run in runs} == {(2, True)}


@pytest.mark.parametrize("kind", ["fifo", "folder", "socket", "device", "loop"])
def test_external_data_that_is_no_file_is_never_opened(write_model, onnxcheck, tmp_path, monkeypatch, kind):
    model = write_model('g (float[2] x) => (float[2] y) <float[2] w = ["location": "w.bin"]> { y = Add(x, w) }')
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with socket.socket(socket.AF_UNIX) as listener:
        make = {
            "fifo": os.mkfifo,
            "folder": os.mkdir,
            "socket": listener.bind,
            "device": lambda name: os.symlink(os.devnull, name),
            "loop": lambda name: os.symlink(name, name),
        }
        make[kind]("w.bin")
        result = onnxcheck("--deep", "--format=json", model)
    [diagnostic] = result.diagnostics
    assert (result.returncode, diagnostic["rule"].startswith("external-")) == (1, True)
    assert "'w.bin'" in diagnostic["message"]


def test_a_link_loop_among_the_models_spares_the_others(write_model, onnxcheck, tmp_path):
    write_model(BROKEN, "models/c.onnx")
    (tmp_path / "models/a.onnx").symlink_to("b.onnx")
    (tmp_path / "models/b.onnx").symlink_to("a.onnx")
    result = onnxcheck("--format=json", "models")
    assert (result.returncode, result.rules) == (2, ["undefined-name"])
    assert result.stderr.count("symbolic link") + result.stderr.count("Symbolic link") == 2


def test_many_jobs_share_settings_and_reports(write_model, onnxcheck, project):
    """For ThreadSanitizer above all: every kind of setting, and files that fail, on more workers than cores."""
    for i in range(60):
        write_model([BROKEN, CLEAN, WARNED, b"no model"][i % 4], f"models/{['sub', 'more'][i % 3 % 2]}/{i}.onnx")
    options = ["--config=config.json", "--schemas=ops.json", "--interface=old.onnx", "--target=onnxruntime-1.26"]
    for command in (["check", "--deep", *options], ["shapes", "--format=json", *options], ["info"], ["targets"]):
        alone, together = (onnxcheck(*command, jobs, "models", "missing.onnx") for jobs in ("-j1", "-j8"))
        assert (together.returncode, together.stdout, together.stderr) == (2, alone.stdout, alone.stderr)
        assert "59.onnx" in alone.stdout
