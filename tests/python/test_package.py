"""`import onnxcheck`."""

import ast
import io
import json
import locale
import pickle
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from python_package import FOLDER, package

from harness import ROOT, onnx, parse_model

DATA = ROOT / "testdata"
BROKEN, HEALTHY, EDITED = (DATA / f"{name}.onnx" for name in ("broken", "healthy", "edited"))
EXTERNAL = 'g (float[2] x) => (float[2] y) <float[2] w = ["location": "w.bin"]> { y = Neg(t) t = Add(x, w) }'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rules(report):
    return [diagnostic.rule for diagnostic in report.diagnostics]


@pytest.mark.parametrize("command", ["check", "shapes", "sizes", "info", "targets", "fix", "diff"])
@pytest.mark.parametrize("path", [BROKEN, HEALTHY, EDITED], ids=lambda path: path.stem)
def test_a_function_is_its_command(command, path, onnxcheck):
    paths = [HEALTHY, path] if command == "diff" else [path]
    report, shown = getattr(package, command)(*paths), onnxcheck(command, *paths)
    assert (f"{report}\n", report.ok, bool(report)) == (shown.stdout, not shown.returncode, not shown.returncode)
    assert report.json == onnxcheck(command, *paths, "--format=json").json


@pytest.mark.parametrize("form", [bytes, bytearray, memoryview, onnx.ModelProto.FromString])
def test_a_model_in_memory(form):
    report = package.check(form(BROKEN.read_bytes()))
    assert report.diagnostics == package.check(BROKEN).diagnostics != []
    assert "--> <model>: graph.node[0]" in str(report)


def test_bytes_that_are_no_model_fail():
    assert [package.check(data).ok for data in (b"", b"model.onnx")] == [False, False]


def test_keys_are_attributes():
    first = package.check(BROKEN).diagnostics[0]
    assert (first.rule, first.severity, first.location.node, first.fix) == (
        "shape-mismatch",
        "error",
        "/stem/conv",
        None,
    )
    assert package.shapes(HEALTHY).values[0].name == "image"
    assert package.sizes(DATA / "detector.onnx").sizes.example["height"] % 32 == 0
    assert package.diff(HEALTHY.read_bytes(), DATA / "changed.onnx").changes[0].fails
    for holder in (first, package.check(HEALTHY)):
        with pytest.raises(AttributeError, match="'rul'"):
            _ = holder.rul


def test_a_report_goes_between_processes():
    report = package.check(BROKEN)
    copy = pickle.loads(pickle.dumps(report))
    assert (str(copy), copy.diagnostics[0].location.op) == (str(report), "Conv")


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"dim": {"seq": range(1, 514), "past": 0}}, ["--dim=seq=1..513", "--dim=past=0"]),
        ({"dim": {"seq": range(1, 513), "past": 0}}, ["--dim=seq=1..512", "--dim=past=0"]),
        ({"target": ["onnxruntime-1.16", "opencv-5.0"]}, ["--target=onnxruntime-1.16", "--target=opencv-5.0"]),
        ({"budget": {"nodes": 1, "weights": "1MB"}, "warn": "budget"}, ["--budget=nodes=1", "--warn=budget"]),
        ({"notes": True, "strict": False, "baseline": None}, ["--notes"]),
        ({"interface": HEALTHY, "format": "markdown"}, [f"--interface={HEALTHY}", "--format=markdown"]),
        ({"max_diagnostics": 0, "color": "always"}, ["--max-diagnostics=0", "--color=always"]),
    ],
)
def test_keywords_are_options(settings, options, onnxcheck):
    path = DATA / "decoder.onnx"
    assert f"{package.check(path, **settings)}\n" == onnxcheck(path, *options).stdout


def test_shapes_and_values_of_inputs():
    model = parse_model(
        "g (float[a,b] x, bool[] c) => (float[?,?] y)"
        " { y = If<then_branch = t () => (float[?,?] p) { p = Transpose(x) },"
        " else_branch = e () => (float[?,?] q) { q = Neg(x) }>(c) }"
    )
    report = package.shapes(model, input_shape={"x": (2, 3)}, input_value={"c": True})
    assert [value.shape for value in report.values if value.name == "y"] == [[3, 2]]


@pytest.fixture
def decimal_comma(tmp_path, monkeypatch):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True, check=False).returncode:
        pytest.skip("needs localedef and the sources of the locales")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "de_DE")
    yield
    locale.setlocale(locale.LC_NUMERIC, before)


@pytest.mark.usefixtures("decimal_comma")
def test_numbers_do_not_follow_the_locale(write_model, tmp_path):
    for number in range(32):
        write_model("g (float[2] x) => (float[2] y) { y = LeakyRelu<alpha=0.5>(z) }", f"{number}.onnx")
    assert str(package.check(tmp_path, jobs=4)).count("alpha=0.5") == 32
    assert locale.str(0.5) == "0,5"


def test_the_typed_settings_are_the_options(onnxcheck):
    tree = ast.parse((FOLDER / "onnxcheck" / "_settings.py").read_text())
    settings = next(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    helps = "".join(onnxcheck(command, "--help").stdout for command in ("check", "fix", "diff", "info", "targets"))
    options = set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", helps, re.MULTILINE))
    assert {field.target.id.replace("_", "-") for field in settings.body} == options


@pytest.mark.parametrize(
    ("model", "settings", "kind", "words"),
    [
        ("absent.onnx", {}, package.Error, "cannot read 'absent.onnx'"),
        (HEALTHY, {"dims": {"batch": 1}}, package.Error, "did you mean '--dim'"),
        (HEALTHY, {"dim": {"bach": 1}}, package.Error, "bach"),
        (HEALTHY, {"dim": True}, package.Error, "needs a value"),
        (HEALTHY, {"strict": "no"}, package.Error, "takes no value"),
        (HEALTHY, {"in_place": True}, package.Error, "'check' has no option"),
        (HEALTHY, {"help": True}, package.Error, "--help"),
        (HEALTHY, {"dim": {"batch": range(0, 8, 2)}}, ValueError, "has a step"),
        (f"{HEALTHY}\0", {}, ValueError, "null character"),
        (HEALTHY, {"output": io.StringIO()}, TypeError, "cannot be StringIO"),
        (HEALTHY, {"input_shape": {"image": {1, 3}}}, TypeError, "cannot be set"),
        (None, {}, TypeError, "not NoneType"),
    ],
)
def test_trouble_raises_and_prints_nothing(model, settings, kind, words, capfd):
    with pytest.raises(kind, match=words):
        package.check(model, **settings)
    assert capfd.readouterr() == ("", "")


def test_the_configuration_applies_but_writes_no_file(tmp_path):
    config = {"version": 1, "ignore": ["lint"], "dim": {"absent": 1}, "format": "sarif", "output": "out.sarif"}
    (tmp_path / ".onnxcheck.json").write_text(json.dumps(config))
    with pytest.warns(UserWarning, match="'absent' fits no model"):
        report = package.check(EDITED.read_bytes())
    assert "unused-initializer" in set(rules(package.check(EDITED.read_bytes(), no_config=True))) - set(rules(report))
    assert str(report).startswith("error[") and not (tmp_path / "out.sarif").exists()


def test_a_report_may_also_go_to_a_file(tmp_path):
    report = package.check(BROKEN, format="sarif", output="out.sarif")
    assert len(json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]) == len(report.diagnostics)
    assert str(report).startswith("error[")


def test_the_folder_of_external_data(tmp_path):
    model = parse_model(EXTERNAL)
    assert "external-files-unchecked" in rules(package.check(model))
    assert "external-file-missing" in rules(package.check(model, data_folder=tmp_path))
    (tmp_path / "w.bin").write_bytes(bytes(8))
    assert rules(package.check(model, data_folder=tmp_path)) == ["unsorted-nodes"]

    (tmp_path / "out").mkdir()
    report = package.fix(model, data_folder=tmp_path, save="out/fixed.onnx")
    assert (report.ok, report.saved, report.model) == (True, "out/fixed.onnx", None)
    assert package.check("out/fixed.onnx").diagnostics == []
    with pytest.raises(package.Error, match="external data"):
        package.fix(model, data_folder=tmp_path, save="w.bin")


@pytest.mark.parametrize("form", [bytes, onnx.ModelProto.FromString])
def test_fix_gives_a_model_back_as_it_came(form):
    model = form(EDITED.read_bytes())
    report = package.fix(model)
    assert report.ok and report.fixes and "would" not in str(report)
    assert type(report.model) is type(model) and model == form(EDITED.read_bytes())
    assert package.check(report.model).diagnostics == []
    assert package.fix(report.model).model == report.model


def test_fix_gives_no_model_when_it_refuses():
    report = package.fix((DATA / "detector.onnx").read_bytes(), dim={"height": 100})
    assert (report.ok, report.model) == (False, None)


def test_a_model_in_memory_is_not_replaced(tmp_path):
    (tmp_path / "<model>").write_text("precious")
    with pytest.raises(package.Error, match="no file that could be replaced"):
        package.fix(EDITED.read_bytes(), in_place=True)


def test_none_keeps_a_size():
    report = package.shapes(HEALTHY, input_shape={"image": (2, 3, None, None)})
    assert report.values[0].shape == [2, 3, "height", "width"]


def test_a_limit_on_what_is_shown_hides_no_finding():
    report = package.check(BROKEN, max_diagnostics=1)
    assert (str(report).count("error["), len(report.diagnostics)) == (1, 3)


def test_threads_share_nothing():
    models = [path.read_bytes() for path in (BROKEN, HEALTHY, EDITED)] * 20
    with ThreadPoolExecutor(8) as pool:
        reports = list(pool.map(lambda model: str(package.check(model, target="onnxruntime-1.26")), models))
    assert reports == reports[:3] * 20 and len(set(reports)) == 3


def test_a_call_lets_other_threads_run(tmp_path):
    pipe = tmp_path / "pipe.onnx"
    subprocess.run(["mkfifo", pipe], check=True)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(package.check, pipe)
        pipe.write_bytes(HEALTHY.read_bytes())
        assert waiting.result().ok


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=FOLDER, capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [[BROKEN], ["--version"], ["--wrong"]])
def test_the_module_is_the_program(arguments, onnxcheck):
    module, program = python("-Bm", "onnxcheck", *arguments), onnxcheck(*arguments)
    assert (module.returncode, module.stdout, module.stderr) == (program.returncode, program.stdout, program.stderr)


def test_it_needs_only_the_standard_library(onnxcheck):
    result = python("-BSc", "import onnxcheck.checker; print('onnxcheck', onnxcheck.__version__)")
    assert result.stdout == onnxcheck("--version").stdout


def test_the_examples_of_the_manual(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL))
    loader = type("onnx", (), {"load": lambda path, **_: onnx.ModelProto.FromString((ROOT / path).read_bytes())})
    exec(examples.replace("import onnx\n", ""), {"onnx": loader})
    assert capsys.readouterr().out.count("error[") >= 2
