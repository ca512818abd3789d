"""--schemas: custom operators get the built-in checks, and a bad file gets its line, column and cause."""

import json
import re

import pytest

from harness import ROOT

MANUAL = (ROOT / "docs/custom-operators.md").read_text()
EXAMPLE = re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def run(tmp_path, write_model, onnxcheck):
    """Runs a command on a model of one node, with the manual's schema file or another."""

    def run(node, schemas=EXAMPLE, command="check"):
        (tmp_path / "ops.json").write_bytes(schemas if isinstance(schemas, bytes) else schemas.encode())
        model = write_model(
            '<opset_import: ["": 22, "com.example": 2]> '
            f"g (float[n,3] x, float16[3] half, int64[3] whole) => (float[n,3] y) {{ t = {node} y = Relu(t) }}"
        )
        return onnxcheck(command, "--format=json", "--ignore=lint", "--schemas=ops.json", model)

    return run


def test_a_custom_operator_gives_its_type_and_shape(run):
    result = run('com.example.Scale<factor=2.0, mode="exact">(x, _)', command="shapes")
    assert (result.returncode, result.rules) == (0, [])
    value = next(value for value in result.json["files"][0]["values"] if value["name"] == "t")
    assert (value["type"], value["shape"]) == ("tensor(float)", ["n", 3])


@pytest.mark.parametrize(
    ("custom", "built_in"),
    [
        ("Scale(x)", "Cast(x)"),
        ("Scale<factor=2>(x)", "Elu<alpha=2>(x)"),
        ("Scale<factor=2.0, mood=1>(x)", "Elu<mood=1>(x)"),
        ('Scale<factor=2.0, mode="slow">(x)', 'Gelu<approximate="slow">(x)'),
        ("Scale<factor=2.0>(x, x, x)", "Add(x, x, x)"),
        ("Scale<factor=2.0>(x, half)", "Add(x, half)"),
        ("Scale<factor=2.0>(whole)", "Elu(whole)"),
    ],
)
def test_a_custom_operator_fails_as_a_built_in_one_does(run, custom, built_in):
    result = run(f"com.example.{custom}")
    assert (result.returncode, len(result.rules)) == (1, 1)
    assert result.rules == run(built_in).rules


@pytest.mark.parametrize("tolerated", ['["slow"]', "true"])
def test_a_tolerated_value_is_no_error(run, tolerated):
    schemas = EXAMPLE.replace('"values":', f'"tolerated": {tolerated}, "values":')
    assert run('com.example.Scale<factor=2.0, mode="slow">(x)', schemas).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_from_windows_is_read(run, encoding):
    result = run("com.example.Scale(x)", EXAMPLE.replace("\n", "\r\n").encode(encoding))
    assert result.returncode == 1
    assert "'factor'" in result.diagnostics[0]["message"]


def test_the_manual_shows_a_real_message(run):
    result = run("Relu(x)", EXAMPLE.replace('"tensor(float)"', '"float"'))
    assert re.search(r"^ops\.json:.*", MANUAL, re.MULTILINE)[0] in result.stderr


# Each edit of the example: the old text, the new text with ^ before what is blamed, and words of the cause.
MISTAKES = [
    ('"version": 1', '"version": ^2', "upgrade onnxcheck"),
    ('"operators"', '^"operator"', "did you mean 'operators'?"),
    ('"operators": [', '"operators": [^null,', "must be an object"),
    ('"operators": [\n    {', '"operators": [{"domain": "com.example", "name": "Scale"}, ^{', "defined twice"),
    ('{\n      "domain": "com.example",', "^{", "'domain' is missing"),
    ('"name": "Scale"', '"name": ^""', "'name' is empty"),
    ('"since": 1', '"since": ^0', "must be from 1 to"),
    ('"since": 1', '"since": ^"1"', "must be an integer, not a string"),
    ('"since": 1', '"since": 1, ^"since": 2', "occurs twice"),
    ('"since": 1,', '"since": 1, ^// first', "no comments"),
    ('"since": 1', '"min_inputs": ^3', "from 0 to 2"),
    ('"since": 1', '"max_inputs": ^0', "from 1 to 2"),
    ('"since": 1', '"input_counts": [1, ^3]', "from 1 to 2"),
    ('"since": 1', '"input_counts": ^[]', "is empty"),
    ('"since": 1', '"input_counts": ^2', "'input_counts' must be a list"),
    ('"since": 1', '"since": ^true', "must be an integer, not true"),
    (
        '"operators": [',
        '"operators": [{"domain": "d", "name": "Op", "attributes": ^{}},',
        "'attributes' must be a list",
    ),
    ('{"T": ["tensor(float)", "tensor(float16)"]}', '^["tensor(float)"]', "'types' must be an object"),
    ('{"name": "X", "type": "T"}', '^{"name": "X"}', "'type' is missing"),
    ('"optional"', "^true", "'option' must be a string"),
    ('"required": true', '"values": [0.5, 2], "default": ^1.5', "not among"),
    ('["tensor(float)", "tensor(float16)"]', '^"tensor(float)"', "must be a list"),
    ('"tensor(float16)"', '^"tensor(flaot16)"', "did you mean 'tensor(float16)'?"),
    ('"tensor(float16)"', '^"tensor(float32)"', "'tensor(float)'"),
    ('"tensor(float16)"', "^10", "must be a string"),
    ('"tensor(float16)"', '"tensor(float16)"^,', "trailing comma"),
    ('{"T":', "{" + "".join(f'"T{i}": ["tensor(bool)"], ' for i in range(32)) + '"U": ^["tensor(bool)"], "T":', "32"),
    ('{"name": "X", "type": "T"}', '^"X"', "must be an object"),
    ('"inputs": [', '"inputs": ^[' + "0, " * 254, "the limit is 255"),
    ('"X", "type": "T"', '"X", "type": ^"U"', "neither a key"),
    ('"X", "type": "T"', '"X", "type": "T", "option": ^"variadic"', "only the last"),
    ('"X", "type": "T"', '"X", "type": "T", "heterogeneous": ^true', "variadic"),
    ('"X", "type": "T"', '"X", "type": "T", ^"shape": "B"', "unknown key 'shape'"),
    ('"name": "B"', '"name": ^"X"', "occurs twice"),
    ('"optional"', '^"Optional"', "did you mean 'optional'?"),
    ('"shape": "X"', '"shape": ^"Y"', "write 'X' or 'B'"),
    ('"type": "float"', '"type": ^"FLOAT"', "did you mean 'float'?"),
    ('"type": "float"', '"type": ^"\\u001b[2J"', "'\\x1b[2J'"),
    ('"required": true', '"required": ^1', "true or false"),
    ('"required": true', '"required": true, "default": ^1', "cannot have a default"),
    ('"required": true', '"default": ^1e39', "fits a float"),
    ('"required": true', '"tolerated": ^true', "needs 'values'"),
    ('"string", "default": "fast", "values": [', '"graph", "values": ^[', "only for the types"),
    ('"string", "default": ', '"strings", "default": ^', "must be a list"),
    ('"default": "fast"', '"default": ^"slow"', "not among"),
    ('"exact"', "^1", "must be a string"),
    ('["fast", "exact"]', "^[]", "is empty"),
]


@pytest.mark.parametrize(("old", "new", "cause"), MISTAKES, ids=[cause for _, _, cause in MISTAKES])
def test_a_mistake_gets_its_place_and_cause(run, old, new, cause):
    before, after = EXAMPLE.replace(old, new, 1).split("^")
    lines = before.split("\n")
    result = run("Relu(x)", before + after)
    assert result.returncode == 2
    assert f"ops.json:{len(lines)}:{len(lines[-1]) + 1}: " in result.stderr
    assert cause in result.stderr


def test_a_file_can_come_through_a_pipe(onnxcheck):
    result = onnxcheck(
        "schema", "--schemas=/dev/stdin", "--domain=com.example", "--format=json", input=EXAMPLE.encode()
    )
    [scale] = result.json["operators"]
    [written] = json.loads(EXAMPLE)["operators"]
    assert (scale["inputs"], scale["outputs"]) == (written["inputs"], written["outputs"])


def schema_file(*operators):
    return json.dumps({"version": 1, "operators": [{"domain": "com.example"} | each for each in operators]})


def test_a_file_without_operators_changes_nothing(run):
    assert run("com.example.Scale(x)", schema_file()).rules == ["unchecked-operator"]


@pytest.mark.parametrize(
    "name", ["optional(tensor(int64))", "optional(seq(tensor(float)))", "sparse_tensor(float)", "seq(tensor(bool))"]
)
def test_an_output_that_allows_one_type_has_it(write_model, onnxcheck, name):
    write_model(schema_file({"name": "Make", "outputs": [{"name": "Y", "type": name}]}).encode(), "ops.json")
    path = write_model(
        '<opset_import: ["": 22, "com.example": 1]> g (bool[] x) => (bool[] x) { y = com.example.Make() }'
    )
    values = onnxcheck("shapes", "--format=json", "--schemas=ops.json", path).json["files"][0]["values"]
    assert (values[-1]["name"], values[-1]["type"]) == ("y", name)


def test_limits_and_defaults_are_written_as_they_were_read(onnxcheck):
    inputs = [{"name": "X", "type": "tensor(float)", "option": "variadic"}]
    attributes = [{"name": "f", "type": "float", "values": [0.1, 2], "default": 0.1}]
    text = schema_file({"name": "Join", "inputs": inputs, "max_inputs": 4, "attributes": attributes})
    [join] = onnxcheck("schema", "Join", "--schemas=/dev/stdin", "--format=json", input=text.encode()).json["operators"]
    assert (join["max_inputs"], join["attributes"][0]["default"]) == (4, 0.1)


@pytest.mark.parametrize(("name", "domain"), [("Relu", ""), ("FastGelu", "com.example")])
def test_a_name_alone_means_onnx_and_then_the_users_operator(onnxcheck, name, domain):
    text = schema_file({"name": name})
    found = onnxcheck("schema", name, "--schemas=/dev/stdin", "--format=json", input=text.encode()).json["operators"]
    assert {schema["domain"] for schema in found} == {domain}


def test_an_opset_before_a_domains_first_is_named(onnxcheck):
    text = schema_file({"name": "Late", "since": 3})
    result = onnxcheck("schema", "--domain=com.example", "--opset=2", "--schemas=/dev/stdin", input=text.encode())
    assert result.returncode == 2
    assert "opset 2 has no operators; the first are in opset 3" in result.stderr


def test_our_own_output_changes_no_finding(run, onnxcheck):
    everything = onnxcheck("schema", "--format=json").stdout
    assert run("ArgMax<axis=5>(x)").rules == run("ArgMax<axis=5>(x)", everything).rules != []
    assert onnxcheck("schema", "--format=json", "--schemas=ops.json").stdout == everything


def test_a_restated_schema_keeps_its_shape_rules_in_any_order_of_keys(run, onnxcheck):
    restated = onnxcheck("schema", "Gather", "--opset=22", "--format=json").json
    [gather] = restated["operators"]
    gather["types"] = {name: types[::-1] for name, types in reversed(gather["types"].items())}
    assert run("Gather<axis=5>(x, whole)", json.dumps(restated)).rules == ["axis-out-of-range"]


def test_help_names_a_command_that_works(run, onnxcheck):
    (found,) = run("com.example.Scale(x)").diagnostics
    command = re.search("`onnxcheck (.*)`", found["help"])[1]
    assert "factor" in onnxcheck(*command.replace("FILE", "ops.json").split()).stdout


def test_the_allowed_values_of_a_float_attribute(write_model, onnxcheck):
    attributes = [{"name": "f", "type": "float", "values": [0.1, 2]}, {"name": "fs", "type": "floats", "values": [0.1]}]
    operator = {
        "domain": "d",
        "name": "Op",
        "outputs": [{"name": "Y", "type": "tensor(float)"}],
        "attributes": attributes,
    }
    schemas = write_model(json.dumps({"version": 1, "operators": [operator]}).encode(), "ops.json")
    for given, rules in [
        ("f=0.1, fs=[0.1]", []),
        ("f=0.2", ["invalid-attribute-value"]),
        ("fs=[0.1,2.0]", ["invalid-attribute-value"]),
    ]:
        model = write_model(f'<opset_import: ["": 22, "d": 1]> g () => (float[1] y) {{ y = d.Op<{given}>() }}')
        assert onnxcheck("--format=json", "--ignore=lint", "--schemas", schemas, model).rules == rules
