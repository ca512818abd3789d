"""Names of files in arguments, configurations, reports and baselines."""

import json

import pytest
from platform_support import FOREIGN, GOOD, UNSORTED, only_windows, paths_in, shown, typed

from harness import parse_model


def sarif_uri(result):
    return result.json["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def test_unicode_in_a_path_and_in_a_folder_that_is_searched(write_model, onnxcheck):
    name = f"{FOREIGN}/{FOREIGN}.onnx"
    write_model(GOOD, name)
    assert paths_in(onnxcheck("--format=json", typed(name))) == [name]
    assert paths_in(onnxcheck("--format=json", FOREIGN)) == [name]


def test_unicode_in_an_option(write_model, onnxcheck):
    write_model(f'g (float["{FOREIGN}"] x) => (float[?] y) {{ y = Relu(x) }}')
    result = onnxcheck("shapes", f"--dim={FOREIGN}=7", "model.onnx")
    assert result.returncode == 0
    assert "float[7]" in result.stdout


def test_a_path_of_more_than_260_characters(write_model, onnxcheck):
    folder = "/".join(["a" * 100] * 4)
    path = write_model(UNSORTED, f"{folder}/m.onnx")
    assert paths_in(onnxcheck("--format=json", "a" * 100)) == [f"{folder}/m.onnx"]
    assert onnxcheck("fix", "--in-place", typed(path)).returncode == 0
    assert path.read_bytes() == parse_model(GOOD).SerializeToString()


def test_a_folder_is_searched_in_the_order_of_bytes(write_model, onnxcheck):
    names = ["m/B.onnx", "m/a.onnx", "m/sub/c.ONNX", "m/é.onnx"]
    for name in names:
        write_model(GOOD, name)
    assert paths_in(onnxcheck("--format=json", "--jobs=3", typed("m/"))) == names


def test_a_missing_file(onnxcheck):
    result = onnxcheck(typed("no/such.onnx"))
    assert result.returncode == 2
    assert "cannot read 'no/such.onnx': No such file or directory" in result.stderr


@only_windows
def test_wildcards_are_expanded(write_model, onnxcheck):
    for name in ("m/a1.onnx", "m/a2.onnx", "m/b.onnx"):
        write_model(GOOD, name)
    assert paths_in(onnxcheck("--format=json", r"m\a*.onnx")) == ["m/a1.onnx", "m/a2.onnx"]


@pytest.mark.parametrize(
    "spell",
    [
        pytest.param(lambda path: typed("sub/m.onnx"), id="relative"),
        pytest.param(lambda path: typed("./sub/../sub/m.onnx"), id="with dots"),
        pytest.param(typed, id="absolute"),
        pytest.param(str, id="from the root"),
        pytest.param(lambda path: "z" + typed(path)[1:], id="small drive letter", marks=only_windows),
        pytest.param(lambda path: r"Z:sub\m.onnx", id="from the drive's folder", marks=only_windows),
        pytest.param(lambda path: "\\\\?\\" + typed(path), id="long form", marks=only_windows),
    ],
)
def test_a_baseline_is_the_same_on_every_platform(spell, write_model, onnxcheck, tmp_path):
    path = write_model(UNSORTED, "sub/m.onnx")
    assert onnxcheck("--write-baseline", typed(tmp_path / "b.json"), spell(path)).returncode == 0
    written = (tmp_path / "b.json").read_bytes()
    assert b"\r" not in written
    [finding] = json.loads(written)["findings"]
    assert (finding["path"], finding["identity"]) == ("sub/m.onnx", "55ff8bed837a85bb")
    assert onnxcheck("--baseline", typed("../b.json"), "m.onnx", cwd=path.parent).returncode == 0


def test_a_fingerprint_is_the_same_on_every_platform(write_model, onnxcheck, tmp_path):
    (tmp_path / ".git").mkdir()
    write_model(UNSORTED, "models/sub/m.onnx")
    [issue] = onnxcheck("--format=gitlab", typed("sub/m.onnx"), cwd=tmp_path / "models").json
    assert issue["location"]["path"] == "models/sub/m.onnx"
    assert issue["fingerprint"] == "f5e8e08e8778d556:1"


def test_the_workspace_of_a_runner_is_the_repository(write_model, onnxcheck, tmp_path):
    path = write_model(UNSORTED, f"{FOREIGN}/sub/m.onnx")
    workspace = {"GITHUB_WORKSPACE": typed(tmp_path / FOREIGN)}
    assert sarif_uri(onnxcheck("--format=sarif", "m.onnx", cwd=path.parent, env=workspace)) == "sub/m.onnx"


def test_a_model_outside_the_repository_has_a_file_uri(write_model, onnxcheck, tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    path = write_model(UNSORTED, "a b.onnx")
    result = onnxcheck("--format=sarif", typed(path), cwd=tmp_path / "project")
    assert sarif_uri(result) == "file:///" + shown(tmp_path).lstrip("/") + "/a%20b.onnx"


def test_a_configuration_is_found_above_and_names_files(write_model, onnxcheck, tmp_path):
    write_model(UNSORTED, "a/b/m.onnx")
    (tmp_path / "ci").mkdir()
    onnxcheck("--write-baseline=ci/b.json", "a")
    (tmp_path / ".onnxcheck.json").write_text(json.dumps({"baseline": typed("ci/b.json")}), newline="\r\n")
    assert onnxcheck("--format=json", "m.onnx", cwd=tmp_path / "a/b").json["summary"]["baselined"] == 1


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("a*.onnx", {"a1", "a2", "ab", "a["}),
        ("*1*", {"a1", "sub/b1"}),
        ("a?.onnx", {"a1", "a2", "ab", "a["}),
        ("a[1-9].onnx", {"a1", "a2"}),
        ("a[!]1b].onnx", {"a2", "a["}),
        ("a[[:alpha:]].onnx", {"ab"}),
        ("a[.onnx", {"a["}),
        (r"a\[.onnx", {"a["}),
        ("A*", set()),
        ("sub/**", {"sub/b1"}),
    ],
)
def test_patterns_match_alike_on_every_platform(pattern, excluded, write_model, onnxcheck, tmp_path):
    names = {"a1", "a2", "ab", "a[", "c", "sub/b1"}
    for name in names:
        write_model(GOOD, f"{name}.onnx")
    (tmp_path / ".onnxcheck.json").write_text(json.dumps({"exclude": [pattern]}))
    assert set(paths_in(onnxcheck("--format=json", "."))) == {f"./{name}.onnx" for name in names - excluded}


@pytest.mark.parametrize(
    "output",
    [
        typed("../r.txt"),
        typed("/no/such/r.txt"),
        *(pytest.param(name, marks=only_windows) for name in ("Z:r.txt", r"\no\r.txt", "r.txt:s", "NUL", ".. /r.txt")),
    ],
)
def test_a_configuration_cannot_write_outside_its_folder(output, write_model, onnxcheck, tmp_path):
    path = write_model(GOOD, "project/m.onnx")
    (path.parent / ".onnxcheck.json").write_text(json.dumps({"output": output}))
    result = onnxcheck("m.onnx", cwd=path.parent)
    assert result.returncode == 2
    assert "'output' must be in or below this file's folder" in result.stderr


def test_a_stack_trace_leads_to_no_file_outside_the_working_folder(write_model, onnxcheck, tmp_path):
    model = parse_model("g (float[2] a, float[3] b) => (float[2] y) { y = Add(a, b) }")
    trace = f'File "{typed(tmp_path / "net.py")}", line 42, in forward\n    return a + b\n'
    model.graph.node[0].metadata_props.add(key=b"pkg.torch.onnx.stack_trace", value=trace.encode())
    path = write_model(model, "project/m.onnx")
    (tmp_path / "net.py").touch()
    assert sarif_uri(onnxcheck("--format=sarif", "m.onnx", cwd=path.parent)) == "m.onnx"
    (path.parent / "net.py").touch()
    assert sarif_uri(onnxcheck("--format=sarif", "m.onnx", cwd=path.parent)) == "net.py"
