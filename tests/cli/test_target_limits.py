"""Limits, devices, releases without a profile, and whether a target runs a model."""

import json
import re

import pytest

CONV = 'y = Conv<auto_pad="SAME_UPPER", dilations=[1,2]>(x, w)'
GRAPH = f"""<ir_version: 8, opset_import: ["": 18]>
    g (float[n,2,8,8] image) => (float[?,?,?,?] y) <float[1,2,1,1] w = {{3, 5}}> {{ x = Relu(image) {CONV} }}"""


def one_node(body, opset=18, ir=8, element="float", result="float[2,2]"):
    return f'<ir_version: {ir}, opset_import: ["": {opset}]> g ({element}[2,2] x) => ({result} y) {{ {body} }}'


@pytest.fixture
def profile(tmp_path):
    def write(limits, operators=None, **keys):
        operators = operators or {"Conv": True, "Relu": True}
        content = {"version": 1, "name": "npu", "operators": {"ai.onnx": operators}, "limits": {"ai.onnx": limits}}
        (tmp_path / "npu.json").write_text(json.dumps(content | keys, indent=1))
        return tmp_path / "npu.json"

    return write


@pytest.fixture
def verdict(onnxcheck, write_model):
    def of(text, target, *options):
        result = onnxcheck(
            "targets", "--format=json", *(["--target", target] * bool(target)), *options, write_model(text)
        )
        targets = result.json["files"][0]["targets"]
        return targets[0] if target else {each["name"]: each for each in targets}

    return of


TRUE = [
    "auto_pad == 'SAME_UPPER'",
    "auto_pad in ('SAME_LOWER', 'SAME_UPPER') and auto_pad not in ('VALID',)",
    "group == 1 and not has(group) and has(dilations) and not has(B)",
    "max(dilations) > 1 and min(dilations) == 1 and len(dilations) == 2 and dilations[-1] == 2",
    "any(dilations >= 2) and not any(dilations > dilations * 2)",
    "type(X) == 'float' and rank(X) == 4 and shape(X)[1] == 2 and size(W) == 2",
    "constant(W) and not constant(X) and static(W) and not static(X)",
    "W[0] == 3 and max(W) - min(W) == 2 and W[1] > 4.5",
    "1 + 2 * 3 == 7 and (1 + 2) * 3 == 9 and -1 % 4 == 3 and 5 - 2 - 1 == 2",
    "op(X) == 'Relu' and op(W) == '' and op(X.X) == '' and readers(X) == 1 and declared(X.X)",
    "opset() == 18 and not nested() and not faulty() and not outer(W) and not external(W)",
    "shape(X)[0] == 1 or group == 1",
    "not (shape(X)[0] == 1 and group == 2)",
    "not rank(B) == 1",
]
NOT_TRUE = [
    "auto_pad == 'VALID'",
    "shape(X)[0] == 1",
    "shape(X)[0] != 1",
    "not shape(X)[0] == 1",
    "size(X) > 0",
    "max(X) > 0 or not max(X) > 0",
    "rank(B) != 1",
    "type(B) not in ('float',)",
    "max(pads) > 0 or max(pads) <= 0",
    "dilations[2] == 1",
    "dilations",
    "1 % 0 == 0",
    "auto_pad == 1",
    "rank(W.X) == 1",
]


@pytest.mark.parametrize("when", TRUE + NOT_TRUE)
def test_a_limit_counts_only_where_its_predicate_is_known_to_hold(verdict, profile, when):
    found = verdict(GRAPH, profile({"Conv": [{"when": when, "fails": "run"}]}))
    assert (found["verdict"], found["runs"]) == ("loads", "no" if when in TRUE else "yes")


@pytest.mark.parametrize(
    ("limit", "rule", "words"),
    [
        ({"fails": "load"}, "target-unsupported-node", "npu does not support Conv where group == 1"),
        ({"fails": "run", "what": "one group"}, "target-cannot-run", "npu cannot run Conv with one group"),
        ({"fails": "run", "unsure": True}, "target-may-refuse", "so the model may not run"),
        (
            {"fails": "load", "level": "basic", "help": "split it"},
            "target-unsupported-node",
            "'basic', which avoids it; or split",
        ),
        ({"fails": "load", "at": "W"}, "target-unsupported-node", "graph.node[1].input[1]"),
    ],
)
def test_a_limits_keys_shape_its_finding(onnxcheck, write_model, profile, limit, rule, words):
    result = onnxcheck(
        "--format=json", "--target", profile({"Conv": [{"when": "group == 1", **limit}]}), write_model(GRAPH)
    )
    assert result.rules == [rule] and words in result.stdout


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"Conv": {"when": "group > 1"}}, "must be a list"),
        ({"Conv": ["group > 1"]}, "must be a list"),
        ({"Cnov": []}, "did you mean 'Conv'"),
        ({"Conv": [{"fails": "run"}]}, "'when'"),
        ({"Conv": [{"when": "group > 1"}]}, "'fails'"),
        ({"Conv": [{"when": "group > 1", "fails": "always"}]}, '"load", "run" or "device"'),
        ({"Conv": [{"when": "group > 1", "fails": "device"}]}, "'fallback'"),
        ({"Conv": [{"when": "group > 1", "fails": "run", "restriction": "no-empty-pool"}]}, "restriction"),
        *(
            ({"Conv": [{"when": when, "fails": "run"}]}, words)
            for when, words in [
                ("groups > 1", "no attribute or operand 'groups'"),
                ("", "at the end"),
                ("group >", "at the end"),
                ("group = 1", 'at "= 1"'),
                ("1 < group < 3", 'at "< 3"'),
                ("sum(pads) > 1", "a function such as"),
                ("rank(1) > 1", "the name of an attribute"),
                ("(group > 1", "expected ')'"),
                ("auto_pad == 'VALID", "a string that ends"),
                ("group in 1", "a tuple"),
                ("pads[x] > 1", "a number"),
                ("(" * 1000, "at the end"),
                ("not " * 300 + "group", "longer than 1024"),
            ]
        ),
    ],
)
def test_a_bad_limit_gets_its_place_and_cause(onnxcheck, profile, limits, words):
    result = onnxcheck("targets", "--target", profile(limits))
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search(r"npu\.json:\d+:\d+: ", result.stderr) and words in result.stderr


def test_limits_go_with_their_kernel(verdict, profile):
    assert verdict(GRAPH, profile({}, {"Relu": True}, extends="onnxruntime-1.26"))["runs"] == "no"
    assert verdict(GRAPH, profile({"Conv": []}, {"Relu": True}, extends="onnxruntime-1.26"))["runs"] == "yes"
    assert verdict(GRAPH, profile({}, {"Conv": True}, extends="onnxruntime-1.26"))["runs"] == "yes"


def test_a_named_restriction_counts_only_where_it_is_listed(verdict, profile):
    text = one_node("y = MaxPool<kernel_shape=[2], pads=[0,2]>(x)", result="float[?,?,?]").replace(
        "[2,2] x", "[1,1,4] x"
    )
    assert (
        verdict(text, profile({}, {"MaxPool": True}, restrictions=["pool-pads-below-kernel"]))["verdict"] == "refuses"
    )
    assert verdict(text, profile({}, {"MaxPool": True}))["verdict"] == "loads"


CALLS = """<ir_version: 8, opset_import: ["": 18, "local": 1]>
    g (float[2,2] x) => (float[2,2] y) {{ t = local.Outer<k=1>(x) y = {call} }}
    <domain: "local"> Outer <k> (a) => (b) {{ b = local.Inner<axis: int = @k>(a) }}
    <domain: "local"> Inner <axis> (a) => (b) {{ b = Softmax<axis: int = @axis>(a) }}"""


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        ("local.Outer<k=1>(t)", "loads"),
        ("local.Outer(t)", "loads"),
        ("local.Outer<k=0>(t)", "refuses"),
        ("local.Inner<axis=0>(t)", "refuses"),
    ],
)
@pytest.mark.parametrize("is_limit", [False, True])
def test_an_attribute_given_by_reference_is_matched(verdict, profile, call, answer, is_limit):
    limits = {"Softmax": [{"when": "axis == 0", "fails": "load"}] * is_limit}
    path = profile(limits, {"Softmax": is_limit or {"refuses": {"axis": [0]}}})
    assert verdict(CALLS.format(call=call), path)["verdict"] == answer


def test_a_users_stance_on_a_rule_holds_for_all_its_errors(verdict, profile):
    text = one_node("y = LpNormalization<p=7>(x)")
    assert (
        verdict(text, profile({}, extends="onnxruntime-1.26", faults={"invalid-attribute-value": "loads"}))["verdict"]
        == "loads"
    )


# Devices

DETOUR = one_node("a = Relu(x) b = Sin(a) c = Sin(b) d = Cos(a) e = Add(c, d) y = Add(e, c)")


def test_a_device_leaves_to_its_fallback_what_it_lacks(onnxcheck, write_model, verdict, profile):
    path = profile({}, {"Relu": True, "Add": True, "Cos": {"types": {"T": ["float16"]}}}, fallback="onnxruntime-1.26")
    found = verdict(DETOUR, path)
    assert (found["verdict"], found["runs"], found["nodes_on_device"], found["crossings"]) == ("loads", "yes", 3, 3)
    assert found["fallback"] == [
        {"path": "graph.node[1]", "op": "Sin", "reason": "no kernel"},
        {"path": "graph.node[2]", "op": "Sin", "reason": "no kernel"},
        {"path": "graph.node[3]", "op": "Cos", "reason": "no kernel for float input"},
    ]
    assert (
        "50% of the nodes on the device; on the CPU: Sin, Cos (3 crossings)"
        in onnxcheck("targets", "--target", path, write_model(DETOUR)).stdout
    )
    result = onnxcheck("--format=json", "--target", path, write_model(DETOUR))
    sines, cosine = result.diagnostics
    assert result.returncode == 0 and "2 times (2 nodes)" in sines["message"] and cosine["help"] == "make input float16"


def test_a_limit_sends_a_node_to_the_fallback_and_its_limits(verdict, profile):
    found = verdict(GRAPH, profile({"Conv": [{"when": "group == 1", "fails": "device"}]}, fallback="onnxruntime-1.26"))
    assert (found["verdict"], found["runs"], found["fallback"][0]["reason"]) == (
        "loads",
        "no",
        "no kernel where group == 1",
    )
    assert verdict(GRAPH, profile({}, fallback="onnxruntime-1.26"))["runs"] == "yes"


def test_what_neither_provider_has_is_refused(verdict, profile):
    text = one_node("y = Hardmax(x)", element="double", result="double[2,2]")
    assert verdict(text, profile({}, fallback="onnxruntime-1.26"))["verdict"] == "refuses"
    assert verdict(text, profile({}, {"Hardmax": True}, fallback="onnxruntime-1.26"))["fallback"] == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"fallback": "onnxruntime-1.26", "extends": "onnxruntime-1.26"}, "not both"),
        ({"fallback": "onnxruntime-cuda-1.30"}, "name onnxruntime-1.30"),
    ],
)
def test_a_bad_fallback(onnxcheck, profile, keys, words):
    result = onnxcheck("targets", "--target", profile({}, **keys))
    assert result.returncode == 2 and words in result.stderr


def test_only_a_target_with_a_device_lists_fallbacks(verdict):
    assert {name for name, each in verdict(DETOUR, None).items() if "fallback" in each} == {
        "onnxruntime-cuda-1.30",
        "onnxruntime-webgpu-1.31",
    }


# Running

REFLECTION = """<ir_version: 8, opset_import: ["": 18]>
    g (float[n] x) => (float[?] y) <int64[2] pads = {4, 0}> { y = Pad<mode="reflect">(x, pads) }"""


def test_each_target_has_its_own_limits_at_some_sizes(verdict):
    found = verdict(REFLECTION, None, "--dim=n=2..9")
    assert (found["onnxruntime-1.26"]["verdict"], found["onnxruntime-1.26"]["runs"]) == ("loads", "no")
    assert [each["rule"] for each in found["onnxruntime-1.26"]["run_reasons"]] == ["target-cannot-run"]
    assert found["onnxruntime-1.16"]["runs"] == verdict(REFLECTION, "onnxruntime-1.26", "--dim=n=9")["runs"] == "yes"


def test_a_model_that_cannot_run_anywhere_runs_on_no_target(verdict):
    text = one_node("s = Constant<value_ints=[3,3]>() y = Reshape(x, s)", result="float[3,3]")
    assert {each["runs"] for each in verdict(text, None).values()} == {"no"}


# Releases without a profile


def test_a_release_without_a_profile_is_judged_by_its_neighbours(onnxcheck, write_model, verdict):
    found = verdict(one_node("y = Neg(x)"), "onnxruntime-1.28")
    assert (found["verdict"], found["verified"], found["judged_by"]) == (
        "loads",
        False,
        "onnxruntime-1.27 and onnxruntime-1.29",
    )
    paths = [write_model(one_node("y = Neg(x)"), name) for name in ("a.onnx", "b.onnx")]
    result = onnxcheck("--target=onnxruntime==1.28.1", *paths)
    assert result.returncode == 0 and result.stderr.count("judged by onnxruntime-1.27 and onnxruntime-1.29") == 1
    assert "judged by" in onnxcheck("targets", "--target=onnxruntime-1.28", paths[0]).stdout


@pytest.mark.parametrize(("release", "answer"), [("1.28", "refuses"), ("1.40", "unsure"), ("1.15", "refuses")])
def test_only_a_later_release_may_have_gained_a_kernel(verdict, release, answer):
    text = one_node("y = Hardmax(x)", element="double", result="double[2,2]")
    assert verdict(text, f"onnxruntime-{release}")["verdict"] == answer


def test_what_only_one_neighbour_refuses_is_a_maybe(verdict):
    text = one_node("y = DeformConv(x, x, x)", opset=19, result="float[?,?,?,?]").replace("[2,2] x", "[a,b,c,d] x")
    answers = [verdict(text, f"tensorrt-{release}")["verdict"] for release in ("10.0", "10.7", "11.0")]
    assert answers == ["refuses", "unsure", "loads"]
