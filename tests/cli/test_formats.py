"""Each report format, through a real parser."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

import pytest
from cli_models import BROKEN, CLEAN, WARNED, with_faults

FORMATS = ["text", "json", "sarif", "github", "gitlab", "junit", "markdown"]
ODD_NAME = r"""::error::a\"'<&>%0A,\\ ]]> {0} [x](y) \x1b[2J\x00\r\n::stop-commands::x ##[error] ##vso[x] \xff\xc2\x9b\xef\xbf\xbfé"""  # noqa: E501
ODD_MODEL = f"""
<producer_name: "{ODD_NAME}">
g (float["{ODD_NAME}"] "{ODD_NAME}") => (float[1] y) {{ ["{ODD_NAME}"] y = Add("{ODD_NAME}", "no {ODD_NAME}") }}
"""
ODD_PATH = os.fsdecode(b'::a,b:%"<&\n::error::\x1b[2J##[error]\xff\xc3\xa9.onnx')


@pytest.fixture
def odd_report(write_model, onnxcheck):
    """The output for a model, and a missing file, whose names try to be something else."""
    write_model(ODD_MODEL, ODD_PATH)
    return lambda *arguments: onnxcheck(*arguments, ODD_PATH, "missing" + ODD_PATH)


def test_text(write_model, onnxcheck):
    write_model(BROKEN)
    lines = onnxcheck("model.onnx").stdout.splitlines()
    assert lines[0].startswith("error[undefined-name]: input 'hiden'")
    assert lines[1:3] == ["  --> model.onnx: graph.node[1].input[0] 'add'", "   |  y = Add(hiden, hidden)"]
    assert lines[-4:] == [
        "   = help: did you mean 'hidden'?",
        "",
        "for more about a rule, run: onnxcheck explain undefined-name",
        "1 error in 1 file",
    ]


def test_quiet_prints_only_findings(write_model, onnxcheck):
    assert onnxcheck("-q", write_model(CLEAN)).stdout == ""
    assert onnxcheck("-q", write_model(BROKEN)).stdout.endswith("'hidden'?\n\n")


def test_the_summary_says_why_a_strict_run_fails(write_model, onnxcheck):
    assert onnxcheck("--strict", write_model(WARNED)).stdout.endswith("warnings fail under --strict\n")


def test_the_cap_prefers_errors_and_changes_no_count(write_model, onnxcheck):
    arguments = [write_model(with_faults(errors=20, warnings=10)), "--warn=unknown-attribute"]
    text = onnxcheck(*arguments).stdout
    assert re.findall(r"^(\w+)\[", text, re.MULTILINE) == ["warning"] * 5 + ["error"] * 20
    assert "(5 warnings); --max-diagnostics=0 shows all" in text
    assert text.endswith("20 errors and 10 warnings in 1 file\n")
    assert onnxcheck(*arguments, "--max-diagnostics=0").stdout.count("-->") == 30
    assert len(onnxcheck(*arguments, "--format=json").rules) == 30
    capped = onnxcheck(*arguments, "--format=json", "--max-diagnostics=2")
    assert (capped.returncode, capped.rules, capped.json["files"][0]["omitted"]) == (1, ["undefined-name"] * 2, 28)
    assert capped.json["summary"] == {"files": 1, "errors": 20, "warnings": 10}


def test_json(write_model, onnxcheck):
    content = write_model(BROKEN).read_bytes()
    (diagnostic,) = onnxcheck("--format=json", "model.onnx").diagnostics
    assert set(diagnostic) == {"rule", "severity", "message", "help", "location"}
    assert 0 < diagnostic["location"].pop("offset") < content.index(b"hiden")
    assert diagnostic["location"] == {"path": "graph.node[1].input[0]", "node": "add", "op": "Add"}


@pytest.mark.parametrize(
    "arguments",
    [[f"--format={name}"] for name in FORMATS]
    + [[command, f"--format={name}"] for command in ("shapes", "info") for name in ("text", "json")],
)
def test_names_stay_text(odd_report, arguments):
    result = odd_report(*arguments)
    output = result.stdout_bytes.decode() + result.stderr
    assert result.returncode == 2
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|##\[|##vso\[", output)
    commands = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert all(re.match("::(error|warning) file=|::notice title=", line) for line in commands)
    assert bool(commands) == ("--format=github" in arguments)


def test_json_lists_the_places_of_a_folded_finding(write_model, onnxcheck):
    path = write_model("g (float[1] x, float[1] a, float[1] b) => (float[1] y) { y = Relu(x)  z = Neg(y) }")
    node, inputs = onnxcheck("--format=json", path).diagnostics
    assert [place["path"] for place in inputs["occurrences"]] == ["graph.input[1]", "graph.input[2]"]
    assert inputs["occurrences"][0] == inputs["location"]
    assert "occurrences" not in node


def test_json_lists_the_calls_that_lead_to_a_fault(write_model, onnxcheck):
    path = write_model("""
        <opset_import: ["": 22, "local": 1]>
        g (float[2] x, float[3] w) => (float[2] y) { y = local.Outer(x, w) }
        <domain: "local"> Outer (a, b) => (c) { c = local.Inner(a, b) }
        <domain: "local"> Inner (a, b) => (c) { c = Add(a, b) }""")
    [found] = onnxcheck("--format=json", path).diagnostics
    calls = [(place["relation"], place["path"]) for place in found["related"]]
    assert calls == [("call", "functions[0].node[0]"), ("call", "graph.node[0]")]


def test_json_keeps_odd_names(odd_report):
    file = odd_report("shapes", "--format=json").json["files"][0]
    assert file["path"] == os.fsencode(ODD_PATH).decode(errors="backslashreplace")
    name = file["values"][0]["name"]
    assert name.endswith("\x1b[2J\x00\r\n::stop-commands::x ##[error] ##vso[x] \\xff\x9b\uffffé")
    assert name in [diagnostic["location"].get("node") for diagnostic in file["diagnostics"]]


def test_a_name_in_the_list_of_fixes_is_no_command_to_a_runner(write_model, onnxcheck):
    path = write_model('g (float[2] x) => (float[2] y) <float[20] "##[error]a" = {1...}> { y = Relu(x) }')
    assert "remove the unused initializer: '\\x23#[error]a'" in onnxcheck("fix", path).stdout


def test_github(odd_report):
    *annotations, summary = odd_report("--format=github").stdout.splitlines()
    assert summary.startswith("::notice title=onnxcheck::1 error")
    parsed = [re.fullmatch(r"::(\w+) file=([^:,]*),line=1,title=([^:,]*)::(.*)", line) for line in annotations]
    level, path, _, message = next(match for match in parsed if "undefined-name" in match[3]).groups()
    assert level == "error"
    assert unquote(path).startswith('::a,b:%"<&\n')
    assert "%250A" in message
    assert "\nat graph.node[0].input[1] '" in unquote(message)


def test_github_has_no_annotation_for_a_clean_run(write_model, onnxcheck):
    assert onnxcheck("--format=github", write_model(CLEAN)).stdout == "onnxcheck: no problems in 1 file\n"
    assert onnxcheck("--format=github", "--quiet", "model.onnx").stdout == ""


def test_gitlab(odd_report):
    issues = odd_report("--format=gitlab").json
    assert {("undefined-name", "major"), ("not-checked", "blocker")} <= {
        (issue["check_name"], issue["severity"]) for issue in issues
    }
    assert all(issue["description"] and issue["location"]["lines"] == {"begin": 1} for issue in issues)


def test_junit(odd_report):
    model, missing = ElementTree.fromstring(odd_report("--format=junit").stdout_bytes)
    assert int(model.get("tests")) == len(model)
    assert [failure.get("type") for failure in model.iter("failure")] == ["undefined-name"]
    assert model.get("failures") == missing.get("errors") == "1"
    assert "<&>" in model.find("testcase/failure").text
    assert "No such file" in missing.find("testcase/error").get("message")


@pytest.mark.parametrize(
    ("model", "arguments", "failures"), [(CLEAN, [], 0), (WARNED, [], 0), (WARNED, ["--strict"], 1)]
)
def test_junit_fails_when_the_run_does(write_model, onnxcheck, model, arguments, failures):
    (suite,) = ElementTree.fromstring(onnxcheck("--format=junit", *arguments, write_model(model)).stdout_bytes)
    assert (len(suite), len(suite.findall("testcase/failure"))) == (1, failures)


def test_sarif(odd_report):
    (run,) = odd_report("--format=sarif").json["runs"]
    result = next(result for result in run["results"] if result["ruleId"] == "undefined-name")
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == "undefined-name"
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    location = result["locations"][0]["physicalLocation"]
    assert unquote_to_bytes(location["artifactLocation"]["uri"]) == os.fsencode(ODD_PATH)
    assert "region" not in location
    assert r"{{0}} \[x\](y)" in result["message"]["text"]
    (invocation,) = run["invocations"]
    assert (invocation["executionSuccessful"], len(invocation["toolExecutionNotifications"])) == (False, 1)


def test_sarif_is_valid(odd_report, write_model, onnxcheck):
    jsonschema = pytest.importorskip("jsonschema")
    if "ONNXCHECK_SARIF_SCHEMA" not in os.environ:
        pytest.skip("set ONNXCHECK_SARIF_SCHEMA to the path of the SARIF 2.1.0 schema")
    schema = json.loads(Path(os.environ["ONNXCHECK_SARIF_SCHEMA"]).read_text())
    jsonschema.validate(odd_report("--format=sarif").json, schema)
    for model in (CLEAN, WARNED, b"junk", with_faults(3, 3)):
        jsonschema.validate(onnxcheck("--format=sarif", write_model(model)).json, schema)


KEYS = {
    "gitlab": lambda result: [issue["fingerprint"] for issue in result.json],
    "sarif": lambda result: [
        entry["partialFingerprints"]["primaryLocationLineHash"] for entry in result.json["runs"][0]["results"]
    ],
    "junit": lambda result: [test.get("name") for test in ElementTree.fromstring(result.stdout).iter("testcase")],
}


@pytest.mark.parametrize("name", KEYS)
def test_equal_findings_stay_distinct(write_model, onnxcheck, name):
    for path in ("a.onnx", "b.onnx"):
        write_model(with_faults(2, 2), path)
    keys = KEYS[name](onnxcheck(f"--format={name}", "a.onnx", "b.onnx", "./a.onnx", "a.onnx"))
    assert len(keys) == len(set(keys)) == 16


@pytest.mark.parametrize("name", ["gitlab", "sarif"])
def test_fingerprints_survive_an_added_node(write_model, onnxcheck, name):
    before = KEYS[name](onnxcheck(f"--format={name}", write_model(BROKEN)))
    write_model(BROKEN.replace("hidden = Relu(x)", "first = Abs(x) hidden = Relu(first)"))
    assert KEYS[name](onnxcheck(f"--format={name}", "model.onnx")) == before


def test_paths_start_at_the_repository(write_model, onnxcheck, tmp_path):
    inside, outside = write_model(BROKEN, "repo/models/m.onnx"), write_model(BROKEN, "other.onnx")

    def uris(**options):
        result = onnxcheck(
            "--format=sarif", "m.onnx", inside, "../models/./m.onnx", outside, cwd=inside.parent, **options
        )
        locations = [entry["locations"][0] for entry in result.json["runs"][0]["results"]]
        return [location["physicalLocation"]["artifactLocation"]["uri"] for location in locations]

    expected = ["models/m.onnx"] * 3 + [outside.as_uri()]
    assert uris(env={"CI_PROJECT_DIR": str(tmp_path / "repo")}) == expected
    (tmp_path / "repo/.git").mkdir()
    assert uris() == expected


def test_controls_in_a_well_formed_name_are_escaped_in_info(write_model, onnxcheck):
    model = write_model(r'<producer_name: "a\x7f\xc2\x9b2J\xe2\x80\xaeb">' + CLEAN)
    result = onnxcheck("info", "--format=json", model)
    assert result.json["files"][0]["producer"]["name"] == "a\x7f\x9b2J\u202eb"
    assert result.stdout.isascii()
    assert "\x7f" not in result.stdout
