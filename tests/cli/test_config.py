"""Configuration files."""

import json
import re

import jsonschema
import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults

from harness import ROOT


@pytest.fixture
def configure(write_model):
    return lambda settings, folder=".": write_model(json.dumps(settings).encode(), f"{folder}/.onnxcheck.json")


def rules_by_path(result):
    return {file["path"]: [entry["rule"] for entry in file["diagnostics"]] for file in result.json["files"]}


def test_each_model_gets_the_nearest_file_alone(write_model, configure, onnxcheck, tmp_path):
    for name in ("a/deep/m.onnx", "b/m.onnx"):
        write_model(BROKEN, name)
    configure({"ignore": "undefined-name"})
    configure({}, "b")
    assert rules_by_path(onnxcheck("--format=json", "a", "b")) == {"a/deep/m.onnx": [], "b/m.onnx": ["undefined-name"]}
    assert onnxcheck("../a/deep/m.onnx", cwd=tmp_path / "b").returncode == 0
    assert onnxcheck(tmp_path / "a", cwd="/").returncode == 0
    assert onnxcheck("-", input=(tmp_path / "b/m.onnx").read_bytes()).returncode == 0
    assert onnxcheck("--no-config", "a").returncode == 1
    assert onnxcheck("--config=b/.onnxcheck.json", "a").returncode == 1


def test_a_linked_folder_keeps_the_configuration_of_the_project(write_model, configure, onnxcheck, tmp_path):
    write_model(BROKEN, "store/m.onnx")
    project = configure({"ignore": ["graph"]}, "project").parent
    (project / "models").symlink_to(tmp_path / "store")
    assert onnxcheck("models", "models/m.onnx", cwd=project).returncode == 0


def test_a_path_through_a_missing_folder_is_reported_beside_the_others(write_model, configure, onnxcheck):
    write_model(BROKEN)
    configure({"ignore": "undefined-name"})
    result = onnxcheck("--format=json", "missing/../model.onnx", "model.onnx")
    assert (result.returncode, result.rules) == (2, [])
    assert ["error" in file for file in result.json["files"]] == [True, False]


def test_flags_win(write_model, configure, onnxcheck):
    write_model(BROKEN)
    configure({"ignore": ["undefined-name"], "format": "gitlab", "dim": {"n": 2}, "interface": "missing.onnx"})
    flags = ["--error=graph", "--format=json", "--dim=n=5", "--interface=model.onnx"]
    assert onnxcheck(*flags, "model.onnx").rules == ["undefined-name"]
    assert onnxcheck("shapes", *flags, "model.onnx").json["files"][0]["values"][0]["shape"] == [5, 3]


@pytest.mark.parametrize("sizes", [{"dim": ["n=4"]}, {"input-shape": {"x": [4, 3]}}, {"input-shape": {"x": "4x3"}}])
def test_sizes(write_model, configure, onnxcheck, sizes):
    configure(sizes)
    assert "float[4,3]" in onnxcheck("shapes", write_model(CLEAN)).stdout


@pytest.mark.parametrize(
    ("settings", "flag"),
    [
        ({"dim": {"n": 2}}, "--input-shape=x=5,3"),
        ({"input-shape": {"x": [2, 3]}}, "--dim=n=5"),
        ({"no-infer": True}, "--dim=n=5"),
        ({"no-infer": True}, "--input-shape=x=5,3"),
    ],
)
def test_sizes_on_the_command_line_win(write_model, configure, onnxcheck, settings, flag):
    configure(settings)
    write_model("g (float[n,3] x, float[5,3] w) => (float[5,3] y) { y = Add(x, w) }")
    assert [onnxcheck(given, "model.onnx").returncode for given in (flag, flag.replace("5", "4"))] == [0, 1]


@pytest.mark.parametrize("sizes", [{"dim": {"n": 4}}, {"input-shape": {"x": [4, 3]}}])
def test_a_model_that_lacks_a_configured_size_is_still_checked(write_model, configure, onnxcheck, sizes):
    configure(sizes)
    write_model("g (float[n,3] x, float[5,3] w) => (float[5,3] y) { y = Add(x, w) }", "has.onnx")
    write_model("g (float[m] a) => (float[n] b) { b = Relu(gone) }", "lacks.onnx")
    result = onnxcheck("--format=json", ".")
    assert rules_by_path(result) == {"./has.onnx": ["shape-mismatch"], "./lacks.onnx": ["undefined-name"]}
    assert (result.returncode, result.stderr) == (1, "")
    assert "fits no model that was checked" in onnxcheck("lacks.onnx").stderr
    assert onnxcheck("--dim=n=4", "lacks.onnx").returncode == 2


def test_a_configured_shape_with_a_name_beats_one_without(write_model, configure, onnxcheck):
    configure({"input-shape": "7x7", "overrides": [{"paths": "m.onnx", "input-shape": {"a:0,b": [2, 4]}}]})
    path = write_model('g (float[?,?] "a:0,b") => (float[?,?] y) { y = Relu("a:0,b") }', "m.onnx")
    assert onnxcheck("shapes", "--format=json", path).json["files"][0]["values"][0]["shape"] == [2, 4]


def test_the_json_schema_has_the_keys_that_the_program_takes(write_model, configure, onnxcheck):
    schema = json.loads((ROOT / "docs/onnxcheck.schema.json").read_text())
    model = write_model(CLEAN)
    for settings, described in [({"?": 1}, schema), ({"overrides": [{"?": 1}]}, schema["definitions"]["override"])]:
        configure(settings)
        keys = onnxcheck(model).stderr.split("the keys here are ")[1].strip().split(", ")
        assert set(keys) == described["properties"].keys() - {"$schema"}

    example = re.search(
        r'```json\n(\{\n  "version": 1,\n  "strict".*?)```', (ROOT / "docs/command-line.md").read_text(), re.DOTALL
    )
    settings = json.loads(example[1]) | {"$schema": "onnxcheck.schema.json"}
    jsonschema.validate(settings, schema)
    configure(settings)
    assert onnxcheck(model).returncode == 0
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"strict": "yes"}, schema)


def test_no_infer(write_model, configure, onnxcheck):
    path = write_model("g (float[2] x, float[3] w) => (float[2] y) { y = Add(x, w) }")
    assert onnxcheck(path).returncode == 1
    configure({"no-infer": True})
    assert onnxcheck(path).returncode == 0


def test_max_diagnostics(write_model, configure, onnxcheck):
    configure({"max-diagnostics": 2})
    [file] = onnxcheck("--format=json", write_model(with_faults(5))).json["files"]
    assert (len(file["diagnostics"]), file["omitted"]) == (2, 3)


def test_shapes_infers_whatever_is_configured(write_model, configure, onnxcheck):
    configure({"no-infer": True})
    assert "y  float[n,3]" in onnxcheck("shapes", write_model(CLEAN)).stdout


@pytest.mark.parametrize("order", [list, reversed])
def test_the_narrower_severity_wins_in_any_order_of_keys(write_model, configure, onnxcheck, order):
    configure(dict(order([("error", "unused-input"), ("ignore", "lint"), ("warn", "all")])))
    path = write_model("g (float[1] x, float[1] spare) => (float[1] y) <float[1] w = {1}> { y = Relu<bad=1>(x) }")
    found = {entry["rule"]: entry["severity"] for entry in onnxcheck("--format=json", path).diagnostics}
    assert found == {"unused-input": "error", "unknown-attribute": "warning"}


def test_overrides_apply_in_order(write_model, configure, onnxcheck):
    for name in ("new.onnx", "old/a.onnx", "old/kept.onnx"):
        write_model(WARNED, name)
    overrides = [{"paths": ["old/**"], "strict": False}, {"paths": "kept.onnx", "strict": True}]
    configure({"overrides": overrides, "strict": True, "version": 1})
    assert [onnxcheck(name).returncode for name in ("new.onnx", "old/a.onnx", "old/kept.onnx")] == [1, 0, 1]


@pytest.mark.parametrize(
    ("key", "content"),
    [
        ("schemas", {"version": 1, "operators": []}),
        ("target", {"version": 1, "name": "t", "extends": "onnxruntime-1.26"}),
    ],
)
def test_a_file_is_read_once_however_the_settings_alternate(write_model, configure, onnxcheck, key, content):
    """A pipe has nothing left for a second reading."""
    configure({key: "/dev/stdin", "overrides": [{"paths": ["*1.onnx", "*3.onnx"], "strict": True}]})
    paths = [write_model(CLEAN, f"m{index}.onnx") for index in range(5)]
    result = onnxcheck("--format=json", *paths, input=json.dumps(content).encode())
    assert (result.returncode, result.stderr, len(result.json["files"])) == (0, "", 5)


def test_a_flag_undoes_strict(write_model, configure, onnxcheck):
    model = write_model(WARNED)
    configure({"strict": True})
    flags = [[], ["--no-strict"], ["--no-strict", "--strict"], ["--strict", "--no-strict"]]
    assert [onnxcheck(*some, model).returncode for some in flags] == [1, 0, 1, 0]
    assert onnxcheck("--no-strict", write_model(BROKEN)).returncode == 1


def test_a_folder_does_not_hide_the_target_of_its_name(write_model, configure, onnxcheck):
    write_model(b"", "p/onnxruntime-1.26/LICENSE")
    write_model(CLEAN, "p/m.onnx")
    configure({"target": "onnxruntime-1.26"}, "p")
    result = onnxcheck("p")
    assert (result.returncode, result.stderr) == (0, "")


def test_paths_are_relative_to_the_file(write_model, configure, onnxcheck, tmp_path):
    write_model(CLEAN, "p/m.onnx")
    write_model(CLEAN.replace("y", "z"), "p/old/previous")
    configure({"interface": "old/previous", "format": "json", "output": "report"}, "p")
    assert onnxcheck("p").returncode == 1
    assert "interface-renamed" in (tmp_path / "p/report").read_text()
    assert onnxcheck("info", "p").stdout.startswith("p/m.onnx\n")


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("a.onnx", {"a.onnx", "x/a.onnx", "x/y/a.onnx"}),
        ("/a.onnx", {"a.onnx"}),
        ("./a.onnx", {"a.onnx"}),
        ("x/*.onnx", {"x/a.onnx"}),
        ("y/", {"x/y/a.onnx", "x/y/b.onnx"}),
        ("x/**", {"x/a.onnx", "x/y/a.onnx", "x/y/b.onnx"}),
        ("x/**/a.onnx", {"x/a.onnx", "x/y/a.onnx"}),
        ("**/[b-c].onn?", {"x/y/b.onnx"}),
        ("y/a.onnx", set()),
        ("a" * 5000, set()),
        ("**/" * 500 + "z", set()),
    ],
    ids=lambda value: str(value)[:20],
)
def test_exclude(write_model, configure, onnxcheck, pattern, excluded):
    names = {"a.onnx", "x/a.onnx", "x/y/a.onnx", "x/y/b.onnx", "xy.onnx"}
    for name in names:
        write_model(CLEAN, "p/" + name)
    configure({"exclude": [pattern]}, "p")
    assert set(rules_by_path(onnxcheck("--format=json", "p"))) == {"p/" + name for name in names - excluded}


def test_excluding_is_never_a_silent_pass(write_model, configure, onnxcheck):
    write_model(BROKEN, "vendor/m.onnx")
    configure({"exclude": "vendor"})
    assert onnxcheck("vendor/m.onnx").returncode == 1
    write_model(b"not read", "vendor/.onnxcheck.json")
    result = onnxcheck(".")
    assert result.returncode == 2
    assert "does not exclude" in result.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"stirct": true', "did you mean 'strict'"),
        ('"max_diagnostics": 1', "did you mean 'max-diagnostics'"),
        ('"strict": "yes"', "true or false"),
        ('"jobs": -1', "whole number"),
        ('"ignore": ["undefined-nmae"]', "did you mean 'undefined-name'"),
        ('"ignore": [1]', "list of strings"),
        ('"format": "jsno"', "did you mean 'json'"),
        ('"format": ["json"]', "a string"),
        ('"dim": {"n": 1.5}', "whole number"),
        ('"input-shape": {"x": [1, -1]}', "its sizes"),
        ('"input-shape": {"x": [[1, 3]]}', "a list of whole numbers"),
        ('"input-shape": {"x": [1, null]}', "a list of whole numbers"),
        ('"exclude": [1]', "a list of patterns"),
        ('"exclude": [""]', "a list of patterns"),
        ('"exclude": ["!a"]', "negated"),
        ('"version": 2', "version"),
        ('"version": 0', "a positive integer"),
        ('"write-baseline": "b"', "on the command line"),
        ('"overrides": [{"strict": true}]', "'paths'"),
        ('"overrides": [{"paths": "a", "jobs": 1}]', "whole run"),
        ('"overrides": [{"paths": "a", "warn": "lnit"}]', "did you mean 'lint'"),
        ('"output": "../elsewhere"', "below this file's folder"),
        ('"output": "link/elsewhere"', "behind a link"),
        ('"strict": true,', "trailing comma"),
    ],
)
def test_a_mistake_is_named_with_its_line(write_model, onnxcheck, tmp_path, text, words):
    write_model(f"{{\n{text}\n}}".encode(), ".onnxcheck.json")
    (tmp_path / "link").symlink_to(".")
    result = onnxcheck(write_model(CLEAN))
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("onnxcheck: .onnxcheck.json:2:")
    assert words in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(write_model, onnxcheck, encoding):
    write_model('{\r\n"strict": true\r\n}\r\n'.encode(encoding), ".onnxcheck.json")
    assert onnxcheck(write_model(WARNED)).returncode == 1


def test_the_example_in_the_docs(write_model, onnxcheck):
    section = (ROOT / "docs/command-line.md").read_text().split("## Configuration")[1]
    write_model(re.search(r"```json\n(.*?)```", section, re.DOTALL)[1].encode(), ".onnxcheck.json")
    write_model(WARNED, "legacy/m.onnx")
    write_model(BROKEN, "third_party/m.onnx")
    assert onnxcheck(".").returncode == 0
    assert onnxcheck(write_model(WARNED)).returncode == 1
