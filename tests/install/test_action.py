"""The GitHub Action: linted, and its scripts run as a runner would run them. The cache's steps are left out."""

import json
import re
import shutil

import pytest
import yaml
from installing import BROKEN, HEALTHY, ROOT, example, run

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPTS = [step for step in ACTION["runs"]["steps"] if "run" in step]


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


@pytest.fixture
def action(source, runner_temp, tmp_path):
    for folder, model in (("good models", HEALTHY), ("bad", BROKEN)):
        (tmp_path / folder).mkdir()
        shutil.copy(model, tmp_path / folder)
    outputs = runner_temp / "output"
    runner = {
        "GITHUB_ACTION_PATH": source,
        "GITHUB_OUTPUT": outputs,
        "GITHUB_PATH": runner_temp / "path",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary.md",
        "GITHUB_WORKSPACE": tmp_path,
        "RUNNER_TEMP": runner_temp,
    }

    def use(status=0, **inputs):
        use.context = {f"inputs.{name}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()}
        for step in SCRIPTS:
            outputs.write_text("")
            variables = {name: use.context[value.strip("${ }")] for name, value in step.get("env", {}).items()}
            expected = status if step is SCRIPTS[-1] else 0
            log = run(
                "bash", "-eo", "pipefail", "-c", step["run"], status=expected, env=runner | variables, cwd=tmp_path
            )
            for line in outputs.read_text().splitlines():
                name, _, value = line.partition("=")
                use.context[f"steps.{step['id']}.outputs.{name}"] = value
        return log

    return use


def test_actionlint_accepts_the_documented_workflow(source, tools, tmp_path):
    shutil.copytree(source, tmp_path / ".github/actions/onnxcheck", ignore=shutil.ignore_patterns("build*", ".git"))
    run("git", "init", "-q", cwd=tmp_path)
    workflow = tmp_path / ".github/workflows/models.yml"
    workflow.parent.mkdir()
    workflow.write_text(example("yaml", "jobs:"))
    run(tools / "actionlint", cwd=tmp_path)
    # It does read action.yml.
    workflow.write_text(example("yaml", "jobs:").replace("paths:", "pathz:"))
    assert '"pathz" is not defined' in run(tools / "actionlint", status=1, cwd=tmp_path)


def test_the_scripts_pass_shellcheck(tools):
    run(tools / "shellcheck", "--external-sources", "tools/github-action", "tools/package", cwd=ROOT)


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in SCRIPTS if "${{" in step["run"]]


def test_by_default_all_models_are_annotated(action, runner_temp):
    assert re.search(r"^::error file=bad/broken\.onnx,", action(status=1), re.MULTILINE)
    folder = (runner_temp / "path").read_text().splitlines()[-1]
    run("onnxcheck", HEALTHY, env={"PATH": folder})


def test_the_program_is_built_again_only_for_another_source(action, source):
    def builds():
        action(paths="good models")
        return "steps.install.outputs.built" in action.context

    builds()
    assert not builds()
    (source / "src/new").write_text("")
    assert builds()
    (source / "src/new").unlink()


def test_inputs(action, tmp_path):
    action(paths="good models\n\nbad\n", args="--warn 'all'\n--max-diagnostics 1", format="json", output="a b.json")
    report = json.loads((tmp_path / "a b.json").read_text())
    assert [len(file["diagnostics"]) for file in report["files"]] == [0, 1]


def test_the_summary_changes_nothing_else(action, tmp_path):
    summary = tmp_path / "summary.md"
    log = action(status=1, summary="false")
    assert not summary.exists()
    assert action(status=1) == log
    assert "### `bad/broken.onnx`" in summary.read_text().replace("./", "")
    assert "```mermaid" in summary.read_text()


def test_the_summary_leaves_a_report_that_args_ask_for(action, tmp_path):
    action(paths="good models", args="--format json -o report.json")
    assert json.loads((tmp_path / "report.json").read_text())["files"]
    assert "no problems" in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize("words", ["--format github", "upload-sarif", "onnxcheck diff"])
def test_actionlint_accepts_the_recipes(tools, tmp_path, words):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    (workflow,) = (block for block in blocks if words in block)
    (tmp_path / "recipe.yml").write_text(workflow)
    assert not run(tools / "actionlint", f"-shellcheck={tools / 'shellcheck'}", "recipe.yml", cwd=tmp_path)


def test_no_action_is_of_a_major_that_runs_on_node_20():
    oldest = {"actions/checkout": 5, "actions/cache": 5, "github/codeql-action": 4}
    text = "".join(path.read_text() for path in (ROOT / "action.yml", ROOT / "README.md", *ROOT.glob("docs/*.md")))
    uses = re.findall(r"uses: ([\w-]+/[\w-]+)\S*@v(\d+)", text)
    assert {name for name, _ in uses} == set(oldest)
    assert not [(name, major) for name, major in uses if int(major) < oldest[name]]


def test_inputs_stay_text(action, tmp_path):
    name = "--$(echo a) `echo b` $HOME;*.onnx"
    shutil.copy(HEALTHY, tmp_path / name)
    action(paths=name, args=f'--write-baseline="{name}.json"', output=f"{name}.txt")
    assert {f"{name}.json", f"{name}.txt"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"args": "'open"}, "quote"),
        ({"paths": "absent"}, "absent"),
        ({"paths": ""}, "onnxcheck"),
        ({"summary": "no"}, "true or false"),
    ],
)
def test_bad_inputs_fail(action, inputs, words):
    assert words in action(status=2, **inputs)
