"""Target names, profile files and `onnxcheck targets`. tests/rules/target.cases has the rules."""

import json
import re

import pytest

from harness import ROOT

PROFILES = ROOT / "src" / "runtime" / "profiles"
ACCELERATOR = {
    "version": 1,
    "name": "npu",
    "opsets": {"ai.onnx": [11, 18]},
    "elements": ["float", "int8", "int64"],
    "operators": {
        "ai.onnx": {
            "Neg": True,
            "Relu": {"types": {"T": ["int8"]}},
            "Softmax": [{"since": 13, "types": {"input": ["tensor(float)"]}, "refuses": {"axis": [0]}}],
        }
    },
}


def model(body, element="float", opset=18, ir=8):
    header = f'<ir_version: {ir}, opset_import: ["": {opset}, "com.example": 1, "com.microsoft": 1]>'
    return f"{header} g ({element}[2,2] x) => ({element}[2,2] y) {{ {body} }}"


def with_function(call, body):
    """The model has a function local.F, with an attribute k."""
    header = '<ir_version: 8, opset_import: ["": 18, "local": 1, "com.microsoft": 1]>'
    return f'{header} g (float[2] x) => (float[2] y) {{ y = {call} }} <domain: "local"> F <k> (a) => (b) {{ {body} }}'


@pytest.fixture
def write_profile(tmp_path):
    def write(profile):
        path = tmp_path / "profile.json"
        path.write_text(profile if isinstance(profile, str) else json.dumps(profile, indent=1))
        return path

    return write


def verdicts(result):
    return {target["name"]: target["verdict"] for target in result.json["files"][0]["targets"]}


def test_every_profile_is_built_in_and_listed(onnxcheck):
    targets = onnxcheck("targets", "--format=json").json["targets"]
    assert sorted(target["name"] for target in targets) == sorted(path.stem for path in PROFILES.glob("*.json"))
    assert (targets[0]["ir"], targets[0]["opsets"]["ai.onnx"], targets[0]["release"]) == (9, [1, 19], "1.16.3")
    assert [target["name"] for target in targets if not target["verified"]] == ["tensorrt-10.0", "tensorrt-11.0"]
    text = onnxcheck("targets").stdout
    assert re.search(r"^onnxruntime-1\.26 +13 +1-26 ", text, re.MULTILINE)
    assert re.search(r"^tensorrt-10\.0 .*not verified by loading", text, re.MULTILINE)


@pytest.mark.parametrize("path", sorted(PROFILES.glob("*.json")), ids=lambda path: path.stem)
def test_a_built_in_profile_is_valid_as_a_users_file(onnxcheck, path):
    assert onnxcheck("targets", "--target", path).stdout == onnxcheck("targets", "--target", path.stem).stdout != ""


@pytest.mark.parametrize(
    "name",
    [
        "onnxruntime-1.22",
        "onnxruntime-1.22.2",
        "onnxruntime-1.22.0",
        "ONNXRuntime-1.22",
        "onnxruntime==1.22.1",
        "onnxruntime 1.22",
    ],
)
def test_a_patch_release_goes_by_its_series(onnxcheck, name):
    assert [t["name"] for t in onnxcheck("targets", "--format=json", "--target", name).json["targets"]] == [
        "onnxruntime-1.22"
    ]


def test_a_list_of_targets_is_split_unless_it_names_a_file(onnxcheck, write_model):
    def names(typed):
        return [target["name"] for target in onnxcheck("targets", "--format=json", "--target", typed).json["targets"]]

    write_model(b'{"version": 1, "name": "mine", "operators": {}}', "a,b.json")
    assert names("onnxruntime==1.20.1 , TensorRT-10.0") == ["onnxruntime-1.20", "tensorrt-10.0"]
    assert names("a,b.json") == ["mine"]
    write_model(b'{"target": "../a,b.json"}', "sub/.onnxcheck.json")
    assert "mine has no operator Neg" in onnxcheck(write_model(model("y = Neg(x)"), "sub/m.onnx")).stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("onnxruntime-1.160", "the built-in ones are onnxruntime-1.16, "),
        ("onnxruntime-1", "the built-in ones are onnxruntime-1.16, "),
        ("onnxruntime", "the built-in ones are onnxruntime-1.16, "),
        ("onnxrunime-1.26", "onnxruntime-1.31; or give the path"),
        ("tensorrt", "the built-in ones are tensorrt-10.0, tensorrt-11.0;"),
        ("missing.json", "No such file"),
    ],
)
def test_an_unknown_target_gets_advice(onnxcheck, write_model, name, words):
    result = onnxcheck("--target", name, write_model(model("y = Neg(x)")))
    assert result.returncode == 2
    assert name in result.stderr and words in result.stderr


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (model("y = Neg(x)"), []),
        (model("c = Constant<value_float=1.0>() y = Neg(x)"), []),
        (model("y = Relu(x)", "int8"), []),
        (model("y = Softmax<axis=1>(x)"), []),
        (model("y = Relu(x)"), ["target-missing-kernel"]),
        (model("y = Abs(x)"), ["target-missing-operator"]),
        (model("y = Softmax(x)", "double"), ["target-missing-kernel"]),
        (model("y = Softmax(x)", opset=12), ["target-missing-kernel"]),
        (model("y = Softmax<axis=0>(x)"), ["target-unsupported-node"]),
        (model("y = Neg(x)", "double"), ["target-unsupported-type"]),
        (model("y = Neg(x)", opset=10), ["target-opset-version"]),
        (model("y = Neg(h) h = Neg(x)"), ["unsorted-nodes"]),
    ],
)
def test_an_accelerator(onnxcheck, write_model, write_profile, text, rules):
    result = onnxcheck("--format=json", "--ignore=lint", "--target", write_profile(ACCELERATOR), write_model(text))
    assert (result.rules, result.returncode) == (rules, int(bool(rules)))


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (model("y = Neg(x)"), []),
        (model("y = Abs(x)"), [("target-missing-operator", "error")]),
        (model("y = Hardmax(x)", "double"), [("target-may-refuse", "warning")]),
        (model("y = com.example.Scale(x)"), [("unchecked-operator", "warning")]),
        (model("y = Neg(x)", opset=27), [("target-opset-version", "error")]),
        (model("y = Neg(x) unused = Neg(x)"), [("unused-node", "error")]),
    ],
)
def test_a_profile_extends_a_built_in_one(onnxcheck, write_model, write_profile, text, findings):
    profile = {
        "version": 1,
        "name": "ours",
        "extends": "onnxruntime-1.26",
        "faults": {"target-missing-kernel": "unsure", "unused-node": "refuses"},
        "operators": {"ai.onnx": {"Abs": False}, "com.example": {"Scale": True}},
    }
    result = onnxcheck("--format=json", "--target", write_profile(profile), write_model(text))
    assert [(each["rule"], each["severity"]) for each in result.diagnostics] == findings


def operator(name, entry):
    return {"operators": {"ai.onnx": {name: entry}}}


DETOUR = model("wide = Cast<to=DOUBLE>(x) y = Cast<to=FLOAT>(wide)")
DEAD_END = model("wide = Cast<to=DOUBLE>(x) y = Cast<to=FLOAT>(x)")
NEWER_GELU = {"operators": {"com.microsoft": {"Gelu": {"inputs": 2, "attributes": ["fast"]}}}}


@pytest.mark.parametrize(
    ("change", "text", "findings"),
    [
        (operator("Cast", True), DETOUR, ["error target-unsupported-type"]),
        (operator("Cast", True), DEAD_END, ["error target-unsupported-type"]),
        (operator("Cast", True) | {"prunes": ["dead-code"]}, DETOUR, ["error target-unsupported-type"]),
        (operator("Cast", True) | {"prunes": ["dead-code"]}, DEAD_END, ["warning target-may-refuse"]),
        (operator("Cast", True) | {"faults": {"target-unsupported-type": "loads"}}, DETOUR, []),
        (NEWER_GELU, model("y = com.microsoft.Gelu<fast=1>(x)"), ["warning vendor-schema-mismatch"]),
        (NEWER_GELU, model("y = com.microsoft.Gelu<slow=1>(x)"), ["error vendor-schema-mismatch"]),
        (NEWER_GELU, model("y = com.microsoft.Gelu(x, x)"), ["warning vendor-schema-mismatch"]),
        (NEWER_GELU, model("y = com.microsoft.Gelu(x, x, x)"), ["error vendor-schema-mismatch"]),
    ],
)
def test_a_profile_decides_the_severity(onnxcheck, write_model, write_profile, change, text, findings):
    path = write_profile(ACCELERATOR | change)
    result = onnxcheck("--format=json", "--ignore=lint", "--target", path, write_model(text))
    assert [f"{each['severity']} {each['rule']}" for each in result.diagnostics] == findings


def test_types_that_no_single_change_mends_get_general_advice(onnxcheck, write_model, write_profile):
    forms = [{"types": {key: [name] for key in ("T1", "T2", "T3")}} for name in ("float", "int8", "int64")]
    text = """<opset_import: ["": 18]>
        g (int64[2] at, int8[] depth, float[2] values) => (float[2,?] y) { y = OneHot(at, depth, values) }"""
    path = write_profile(ACCELERATOR | operator("OneHot", forms))
    [found] = onnxcheck("--format=json", "--target", path, write_model(text)).diagnostics
    assert "int64 indices and int8 depth and float values" in found["message"]
    assert found["help"] == "use other types"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "version"),
        ({"name": ""}, "'name' must not be empty"),
        ({"name": 1}, "'name' must be a string"),
        ({"opset": 3}, "did you mean 'opsets'"),
        ({"extends": "onnxruntime-2"}, "no built-in target"),
        ({"extends": ["onnxruntime-1.26"]}, "'extends' must be a string"),
        ({"ir": "9"}, "whole number"),
        ({"opsets": {"ai.onnx": [18, 11]}}, "[11, 17]"),
        ({"opsets": 18}, "'opsets' must be an object"),
        ({"elements": ["float32"]}, "'float32' is no element type"),
        ({"elements": [1]}, "must be a string"),
        ({"prunes": ["all"]}, "constants, dead-code"),
        ({"prunes": "constants"}, "'prunes' must be a list"),
        ({"faults": ["missing-shape"]}, "'faults' must be an object"),
        ({"faults": {"everything": "loads"}}, "`onnxcheck rules` lists them"),
        ({"faults": {"missing-shap": "loads"}}, "did you mean 'missing-shape'"),
        ({"faults": {"missing-shape": True}}, '"unsure"'),
        ({"operators": {"Relu": True}}, "holds domains"),
        ({"operators": {"Relu": {"since": 6}}}, "holds domains"),
        ({"operators": {"": {}, "ai.onnx": {}}}, "one domain"),
        (operator("Relu", "yes"), "must be true, false"),
        (operator("Relu", ["float"]), "a form is an object"),
        (operator("Rleu", False), "did you mean 'Relu'"),
        (operator("Relu", {"type": {}}), "did you mean 'types'"),
        (operator("Relu", {"since": 9, "until": 8}), "below 'since'"),
        (operator("Relu", {"since": "9"}), "'since' must be a whole number"),
        (operator("Relu", {"types": {"T1": ["float"]}}), "no type parameter or operand 'T1'"),
        (operator("Relu", {"types": {"T": ["fp16"]}}), "no type"),
        (operator("Relu", {"types": {"T": "float"}}), "'T'"),
        (operator("Relu", {"types": ["float"]}), "'types' must be an object"),
        (operator("Resize", {"refuses": ["mode"]}), "'refuses' must be an object"),
        (operator("Resize", {"refuses": {"mod": ["cubic"]}}), "no attribute 'mod'"),
        (operator("Resize", {"refuses": {"mode": [None]}}), "a number or a string"),
    ],
)
def test_a_bad_profile_gets_its_place_and_cause(onnxcheck, write_profile, change, words):
    result = onnxcheck("targets", "--target", write_profile(ACCELERATOR | change))
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search(r"profile\.json:\d+:\d+: ", result.stderr) and words in result.stderr


def test_a_profiles_words_stay_text(onnxcheck, write_model, write_profile):
    path = write_profile(ACCELERATOR | {"name": "n\x1b[2J\npu", "description": "\x1b]0;x\x07"})
    abs_model = write_model(model("y = Abs(x)"))
    for arguments in (["targets"], ["targets", abs_model], [abs_model]):
        output = onnxcheck(*arguments, "--target", path).stdout
        assert "pu" in output and "\x1b" not in output


def test_the_table_says_which_targets_load_a_model(onnxcheck, write_model):
    path = write_model(model("y = Gelu(x)", opset=20, ir=10))
    result = onnxcheck("targets", path)
    assert result.returncode == 0
    assert re.search(
        r"onnxruntime-1\.16 +no +no +reads IR versions up to 9.*\n +supports 'ai.onnx' up to", result.stdout
    )
    assert re.search(r"onnxruntime-1\.18 to 1\.31 +yes +yes\n", result.stdout)
    assert re.search(r"tensorrt-10\.0 to 11\.0 +yes\* +yes\*\n +\* not verified by loading", result.stdout)
    refusing = onnxcheck("targets", "--format=json", path).json["files"][0]["targets"][1]
    assert (refusing["name"], refusing["verdict"]) == ("onnxruntime-1.17", "refuses")
    assert [(r["rule"], r["effect"], r["path"]) for r in refusing["reasons"]] == [
        ("target-ir-version", "refuses", "ir_version")
    ]


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        (model("y = Neg(h) h = Abs(x)"), "loads", "yes +despite unsorted-nodes"),
        (model("y = Neg(x)").replace("[2,2] y", "[...] y"), "loads", "yes +despite missing-shape"),
        (model("y = Neg(x)").replace("[2,2] y", "[2,3] y"), "loads", "yes +despite declared-shape-mismatch"),
        (model("y = Cos(x)", "int8"), "refuses", "no +type-not-allowed"),
        (model('y = Sum(x, "")'), "unsure", "maybe +empty-operand"),
        (model('y = Add(x, "")'), "refuses", "no +empty-operand"),
        (
            '<ir_version: 8, opset_import: ["": 18]> g () => () { c = Constant<value_int=1>() }',
            "unsure",
            "maybe +graph-w",
        ),
        (model("y = Neg(z)"), "refuses", "no +undefined-name"),
        (model("y = Neg(x) y = Abs(x)"), "refuses", "no +duplicate-definition"),
        (
            model("y = Add(x, w)").replace("{", "<float[1] w = {1}, float[1] w = {2}> {"),
            "unsure",
            "maybe +duplicate-definition",
        ),
        (model("y = Neg(x)").replace("float[2,2] y", "y"), "loads", "yes +despite missing-type"),
        (model("y = Neg(x)").replace("float[2,2] x", "x"), "unsure", "maybe +missing-type"),
        (model("top = Constant<value=double[]{1}>() y = Clip(x, _, top)"), "refuses", "no +type-mismatch"),
        (
            model("s = SequenceConstruct(x) d = Cast<to=DOUBLE>(x) t = SequenceInsert(s, d) y = Neg(x)"),
            "unsure",
            "maybe +type-mismatch",
        ),
        (model("y = com.microsoft.Gelu(x)", "int32"), "unsure", "maybe +vendor-schema-mismatch"),
        (with_function("Neg(x)", "b = Neg(z)"), "unsure", "maybe +undefined-name"),
        (
            with_function("local.F<k=1>(x)", "b = com.microsoft.Gelu<fast: int = @k>(a)"),
            "unsure",
            "maybe +vendor-schema-mismatch",
        ),
        (
            model("y = Neg(x)")
            + '\nmerge model: training_info { algorithm { name: "t" node { op_type: "Neg" input: "z" output: "u" } } }',
            "loads",
            "yes",
        ),
        (model("a = Det(x) b = Det(x) y = Neg(x)", "double"), "refuses", r"no +has no kernel for Det .*\(2 nodes\)"),
    ],
)
def test_the_verdict_follows_the_runtime(onnxcheck, write_model, text, verdict, words):
    arguments = ["targets", "--target=onnxruntime-1.20", write_model(text)]
    assert verdicts(onnxcheck(*arguments, "--format=json")) == {"onnxruntime-1.20": verdict}
    result = onnxcheck(*arguments)
    assert re.search(words.replace(" +", " +(?:yes|maybe|no) +", 1), result.stdout)
    assert result.returncode == int(verdict == "refuses")


def test_the_table_fails_if_a_named_target_or_every_target_refuses(onnxcheck, write_model):
    path = write_model(model("y = Neg(x)", ir=10))
    assert onnxcheck("targets", path).returncode == 0
    assert onnxcheck("targets", "--target=onnxruntime-1.16", "--target=onnxruntime-1.26", path).returncode == 1
    assert onnxcheck("targets", write_model(model("y = com.example.Scale(x)"))).returncode == 1


def test_a_row_shows_the_first_reasons(onnxcheck, write_model):
    body = " ".join(f"v{i} = com.example.Op{i}(x)" for i in range(5)) + " y = Neg(x)"
    output = onnxcheck("targets", "--target=onnxruntime-1.26", write_model(model(body))).stdout
    assert "'Op2'" in output and "'Op3'" not in output and "and 2 more" in output


def test_the_table_ignores_configured_targets_and_severities(onnxcheck, write_model, tmp_path):
    (tmp_path / ".onnxcheck.json").write_text('{"version": 1, "target": "onnxruntime-1.26", "ignore": "graph"}')
    found = verdicts(onnxcheck("targets", "--format=json", write_model(model("y = Neg(z)"))))
    assert found["onnxruntime-1.16"] == found["onnxruntime-1.26"] == "refuses"


def test_what_is_no_model_gets_its_diagnostic(onnxcheck, write_model):
    path = write_model(b"")
    result = onnxcheck("targets", "--format=json", path)
    assert (result.returncode, result.rules) == (1, ["empty-file"])
    assert "empty-file" in onnxcheck("targets", path).stdout


def test_the_documented_profiles_are_valid(onnxcheck, write_profile):
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs" / "profiles.md").read_text(), re.DOTALL)
    profiles = [block for block in blocks if '"operators"' in block]
    assert len(profiles) == 3
    for profile in profiles:
        assert onnxcheck("targets", "--target", write_profile(profile)).returncode == 0
