"""Options, their mistakes, and everything that the option table generates."""

import re
import shutil
import subprocess
import sys

import pytest
from cli_models import BROKEN, CLEAN, WARNED

from harness import ROOT


def long_options(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


@pytest.fixture
def helps(onnxcheck):
    """The --help of each command, and under "" that of the program."""
    whole = onnxcheck("--help").stdout
    commands = re.findall(r"^  (\w+) ", whole.split("Commands\n")[1].split("\n\n")[0], re.MULTILINE)
    return {"": whole} | {command: onnxcheck(command, "--help").stdout for command in commands}


@pytest.fixture
def all_options(helps):
    return long_options("".join(helps.values()))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "PATH is missing"),
        (["shape", "model.onnx"], "did you mean 'shapes'"),
        (["help"], "did you mean '--help'"),
        (["--stirct", "model.onnx"], "did you mean '--strict'"),
        (["--max-diag=3", "model.onnx"], "did you mean '--max-diagnostics'"),
        (["--no", "model.onnx"], "unknown option '--no'"),
        (["-strict", "model.onnx"], "did you mean '--strict'"),
        (["-Z", "model.onnx"], "unknown option '-Z'; `onnxcheck check --help` lists"),
        (["fix", "-Z", "model.onnx"], "`onnxcheck fix --help` lists"),
        (["--format=jsno", "model.onnx"], "did you mean 'json'"),
        (["--format=yaml", "model.onnx"], "text, json, sarif, github, gitlab, junit"),
        (["--ignore=undefined-nmae", "model.onnx"], "did you mean 'undefined-name'"),
        (["--ignore=", "model.onnx"], "--ignore takes"),
        (["--target=nothing", "model.onnx"], "'nothing'"),
        (["explain", "undefined-nmae"], "did you mean 'undefined-name'"),
        (["explain"], "RULE is missing"),
        (["explain", "a", "b"], "'b' is one argument too many"),
        (["schema", "Reul"], "Relu"),
        (["--no-infer", "--dim=n=8", "model.onnx"], "--no-infer turns off"),
        (["generate", "bsah"], "did you mean 'bash'"),
        (["model.onnx", "--format"], "--format needs a value"),
        (["model.onnx", "-o"], "--output needs a value"),
        (["--strict=yes", "model.onnx"], "--strict takes no value"),
        (["-j", "-1", "model.onnx"], "whole number"),
        (["--max-diagnostics=99999999999999999999", "model.onnx"], "whole number"),
        (["--dim", "n", "model.onnx"], "batch=8"),
        (["--dim", "n=8,", "model.onnx"], "batch=8"),
        (["--input-shape", "x=1,,3", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "1,3,y.z", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x:", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x=[1,3", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x=1,-1", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "=1,3", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x=1,3,", "model.onnx"], "1,3,224,224"),
        (["--input-shape", "x=" + "1," * 64 + "1", "model.onnx"], "at most 64"),
        (["--opset=3", "model.onnx"], "'check' has no option --opset"),
        (["info", "--format=sarif", "model.onnx"], "text, json and markdown"),
        (["--config=a", "--no-config", "model.onnx"], "contradict"),
        (["--schemas=missing.json", "model.onnx"], "missing.json"),
        (["--schemas=", "model.onnx"], "--schemas takes FILE"),
    ],
)
def test_a_mistake_is_named(write_model, onnxcheck, arguments, words):
    write_model(CLEAN)
    result = onnxcheck(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("model", "arguments", "status"),
    [
        (CLEAN, ["--strict"], 0),
        (BROKEN, [], 1),
        (BROKEN, ["check"], 1),
        (BROKEN, ["shapes"], 1),
        (BROKEN, ["info"], 0),
        (BROKEN, ["--warn=undefined-name"], 0),
        (BROKEN, ["--ignore=lint,graph", "--strict"], 0),
        (BROKEN, ["--ignore=all", "--error=undefined-name"], 1),
        (BROKEN, ["--error=undefined-name", "--ignore=all"], 0),
        (WARNED, [], 0),
        (WARNED, ["--strict"], 1),
        (WARNED, ["--error=unused-input"], 1),
        (b"not a model", [], 1),
        (b"not a model", ["info"], 1),
        (b"not a model", ["--ignore=all", "--error=undefined-name"], 1),
        (b"not a model", ["--warn=all"], 1),
        (b"not a model", ["--ignore=not-a-model"], 0),
    ],
)
def test_exit_status(write_model, onnxcheck, model, arguments, status):
    assert onnxcheck(*arguments, write_model(model)).returncode == status


def test_notes_are_off_unless_asked_for_and_never_fail(write_model, onnxcheck):
    path = write_model('<opset_import: ["": 22, "ai.onnx.ml": 3]>' + CLEAN)
    assert onnxcheck("--format=json", path).rules == []
    result = onnxcheck("--format=json", "--notes", "--strict", path)
    assert (result.returncode, result.rules, result.json["summary"]["notes"]) == (0, ["unused-opset-import"], 1)


@pytest.mark.parametrize(
    "sizes",
    [f"--dim={typed}" for typed in ["n=8", "n=2,n=8", " n = 2, n=8 ", "n:8", "n=2; 'n'=8"]]
    + [
        f"--input-shape={typed}"
        for typed in [
            "x=8,3",
            "x=8x3",
            "x:8x3",
            "x=[8, 3]",
            "x = (8,3,)",
            "x=8X3",
            "x=8 \u00d7 3",
            "x[8,3]",
            "x:[8 3]",
            "8x3",
            "[8, 3]",
        ]
    ],
)
def test_sizes_reach_inference(write_model, onnxcheck, sizes):
    values = onnxcheck("shapes", write_model(CLEAN), "--format=json", sizes).json["files"][0]["values"]
    assert values[-1] == {"graph": "graph", "name": "y", "type": "tensor(float)", "shape": [8, 3]}


@pytest.mark.parametrize("typed", ["a:0=2,b:1=3,4", "'a:0':2,'b:1':3x4", "a:0:2, b:1:3x4", "a:0=(2,),b:1=[3, 4]"])
def test_a_list_of_shapes_whose_names_hold_colons(write_model, onnxcheck, typed):
    model = write_model('g (float[?] "a:0", float[?,?] "b:1") => (float[?] "a:0") {}')
    values = onnxcheck("shapes", model, "--format=json", "--input-shape", typed).json["files"][0]["values"]
    assert [value["shape"] for value in values] == [[2], [3, 4]]


def test_a_shape_without_a_name_needs_one_input(write_model, onnxcheck):
    result = onnxcheck("--input-shape=8x3", write_model(WARNED))
    assert (result.returncode, "write NAME=SIZES; it has 'x', 'spare'" in result.stderr) == (2, True)
    with_default = write_model("g (float[3] w = {1,2,3}, float[n,3] x) => (float[n,3] y) { y = Add(x, w) }")
    assert "float[8,3]" in onnxcheck("shapes", "--input-shape=8x3", with_default).stdout


def test_options_may_follow_paths_whatever_the_environment(write_model, onnxcheck):
    assert onnxcheck(write_model(WARNED), "--strict", env={"POSIXLY_CORRECT": "1"}).returncode == 1


def test_files_named_like_commands_and_options(write_model, onnxcheck):
    for name in ("info", "--strict", "shape"):
        write_model(CLEAN, name)
    report = onnxcheck("--format=json", "--", "info", "--strict").json
    assert [file["path"] for file in report["files"]] == ["info", "--strict"]
    assert onnxcheck("shape").returncode == 0


def test_a_word_that_resembles_no_command_is_a_path(onnxcheck):
    result = onnxcheck("resnet50")
    assert result.returncode == 2
    assert "'resnet50'" in result.stderr and "No such file" in result.stderr


def test_version(onnxcheck):
    assert re.fullmatch(r"onnxcheck \d+\.\d+\.\d+\n", onnxcheck("--version").stdout)


def test_help_fits_a_screen(helps):
    assert len(helps) == 12
    for command, text in helps.items():
        lines = text.splitlines()
        assert len(lines) <= (40 if command in ("check", "shapes", "sizes", "fix", "diff") else 24), command
        assert max(map(len, lines)) <= 80, command


def test_a_command_s_help_has_its_own_options_formats_and_examples(helps):
    assert "--opset" in helps["schema"] and "--deep" not in helps["schema"]
    assert "text, json, sarif, github, gitlab, junit or markdown\n" in helps["check"]
    assert "text, json or markdown\n" in helps["info"]
    assert "text or json\n" in helps["fix"]
    for command in helps.keys() - {"", "check"}:
        assert f"\n  onnxcheck {command} " in helps[command].split("\nExamples\n")[1]


def test_the_docs_have_every_option_and_command(helps, all_options):
    page = (ROOT / "docs/command-line.md").read_text()
    assert long_options(page) == all_options
    for command in filter(None, helps):
        assert re.search(rf"\| `onnxcheck \[?{command}", page)


def test_the_rule_reference_is_current(binary):
    generated = subprocess.check_output([sys.executable, ROOT / "tools/generate/rules.py", binary])
    is_current = generated == (ROOT / "docs/rules.md").read_bytes()
    assert is_current, "run: python3 tools/generate/rules.py build/onnxcheck > docs/rules.md"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@needs("scdoc")
def test_the_man_page_builds_and_has_every_option(onnxcheck, all_options):
    page = subprocess.check_output(["scdoc"], input=onnxcheck("generate", "scdoc").stdout, text=True)
    assert long_options(re.sub(r"\\f[A-Z]|\\", "", page)) == all_options


COMPLETIONS = [
    ("sha", {"shapes"}),
    ("--no-i", {"--no-infer"}),
    ("schema --op", {"--opset"}),
    ("schema --str", set()),
    ("--format gi", {"github", "gitlab"}),
    ("explain undefined-n", {"undefined-name"}),
    ("--ignore undefined-n", {"undefined-name"}),
    ("info mod", {"model.onnx"}),
]


@needs("bash")
@pytest.mark.parametrize(
    ("line", "expected"),
    [*COMPLETIONS, ("--color = ne", {"never"}), ("--warn lint,undefined-n", {"lint,undefined-name"})],
)
def test_bash_completes(write_model, onnxcheck, tmp_path, line, expected):
    write_model(CLEAN)
    script = onnxcheck("generate", "bash").stdout
    script += f'COMP_WORDS=(onnxcheck {line}); COMP_CWORD={len(line.split())}; _onnxcheck; echo "${{COMPREPLY[@]}}"'
    assert set(subprocess.check_output(["bash", "-c", script], cwd=tmp_path, text=True).split()) == expected


@needs("fish")
@pytest.mark.parametrize(("line", "expected"), COMPLETIONS)
def test_fish_completes(write_model, onnxcheck, tmp_path, line, expected):
    write_model(CLEAN)
    script = onnxcheck("generate", "fish").stdout + f"complete -C 'onnxcheck {line}'"
    offered = subprocess.check_output(["fish", "--no-config", "-c", script], cwd=tmp_path, text=True)
    assert {row.split("\t")[0] for row in offered.splitlines()} == expected


@needs("zsh")
def test_the_zsh_script_parses_and_has_every_option(onnxcheck, all_options):
    script = onnxcheck("generate", "zsh").stdout
    subprocess.run(["zsh", "-n"], input=script, text=True, check=True)
    assert long_options(script) == all_options


@pytest.mark.parametrize(("node", "is_advised"), [("Concat(x, x)", False), ("Resize(x, x)", True)])
def test_help_advises_no_opset_that_runtimes_have_dropped(write_model, onnxcheck, node, is_advised):
    path = write_model(f'<opset_import: ["": 11]> g (float[1] x) => (float[?] y) {{ y = {node} }}')
    (found,) = onnxcheck("--format=json", path).diagnostics
    assert ("or use opset" in found["help"]) == is_advised
