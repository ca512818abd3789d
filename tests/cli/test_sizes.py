"""`onnxcheck sizes`, and the options that give sizes and values. tests/sizes/ has what is found in which model."""

import itertools
import json
import keyword
import random
import re

import pytest

PAIRS = "g (float[n] x) => (float[?,2] y) <int64[2] pairs = {-1,2}> { [fold] y = Reshape(x, pairs) }"
STATIC = "g (float[3] x) => (float[3] y) { y = Neg(x) }"
FREE = "g (float[batch,seq] x) => (float[batch,seq] y) { y = Neg(x) }"
UNNAMED = "g (float[?,3,?] x) => (float[?,3,?] y) { y = Neg(x) }"
REFLECT = 'g (float[n] x) => (float[?] y) <int64[2] pads = {4,0}> { y = Pad<mode="reflect">(x, pads) }'
DETECTOR = """
g (float[batch,1,height,width] image) => (float[batch,1,?,?] y) <float[4] up = {1,1,32,32}, float[1,1,1,1] w = {1}> {
  small = Conv<strides=[32,32]>(image, w)
  large = Resize(small, _, up)
  [join] y = Add(image, large)
}"""
DECODER = """
g (float[seq] x, float[past] cache, float[total] mask) => (float[?] y, float[?] z)
  <int64[] zero = {0}, int64[] one = {1}, float[200] table = {0...}> {
  all = Concat<axis=0>(cache, x)
  [mask] y = Mul(all, mask)
  length = Size(all)
  places = Range(zero, length, one)
  [positions] z = Gather(table, places)
}"""
VALUES = """
g (float[24] x, int64[2] shape, bool[] flag, uint8[] byte, int64[?,?] grid) => (float[?,?] y) {
  y = If<then_branch = yes () => (p) { p = Reshape(x, shape) },
         else_branch = no () => (q) { one = Constant<value_ints=[1]>()  q = Unsqueeze(x, one) }>(flag)
}"""


def holds(conditions, point):
    return all(eval(condition, {"__builtins__": {}, "min": min, "max": max}, point) for condition in conditions)


def required(sizes):
    return [requirement["condition"] for requirement in sizes["requirements"]]


def accepted(conditions, name, candidates):
    return [size for size in candidates if holds(conditions, {name: size})]


def rows(result):
    """The cells of each line of the table."""
    table = result.stdout.split("\n\n")[0].splitlines()[1:]
    return [re.split(r"\s{2,}", line.strip()) for line in table]


def shape_of(result, name):
    assert result.returncode == 0, result
    return next(value["shape"] for value in result.json["files"][0]["values"] if value["name"] == name)


@pytest.fixture
def sizes_of(write_model, onnxcheck):
    def run(model, *options):
        return onnxcheck("sizes", "--format=json", *options, write_model(model)).json["files"][0]["sizes"]

    return run


@pytest.fixture
def shapes(write_model, onnxcheck):
    return lambda model, *options: onnxcheck("shapes", "--format=json", *options, write_model(model))


def test_the_table_of_a_detector(write_model, onnxcheck):
    result = onnxcheck("sizes", write_model(DETECTOR).name)
    assert result.returncode == 0
    assert result.stdout.startswith("model.onnx\n")
    assert rows(result) == [
        ["batch", "any"],
        ["height", "a multiple of 32", "Add 'join' combines tensors that must match; 100 fails, 96 and 128 work"],
        ["width", "the same"],
        ["For example batch=1, height=32, width=32. The rule is complete."],
    ]


def test_the_table_of_a_decoder(write_model, onnxcheck):
    assert rows(onnxcheck("sizes", write_model(DECODER))) == [
        ["seq", "see below"],
        ["past", "see below; may be 0 (an empty cache)"],
        ["total = past + seq", "Mul 'mask' combines tensors that must match"],
        ["past + seq <= 200", "Gather 'positions' reads a table of 200 rows"],
        ["For example seq=1, past=1, total=2. The rule is complete."],
    ]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("<int64[2] s = {-1,2}> { y = Reshape(x, s) }", "even"),
        ("<int64[2] s = {-1,2}, int64[2] p = {0,1}> { t = Pad(x, p)  y = Reshape(t, s) }", "odd"),
        ("<int64[2] s = {-1,8}, int64[2] p = {0,5}> { t = Pad(x, p)  y = Reshape(t, s) }", "3 above a multiple of 8"),
        ("<int64[1] k = {5}> { y, i = TopK(x, k) }", "at least 5"),
        ("<float[9] traced = {0...}> { y = Add(x, traced) }", "only 9"),
        (
            "<int64[1] k = {9}, int64[2] s = {-1,4}> { y, i = TopK(x, k)  t = Reshape(x, s) }",
            "a multiple of 4, at least 12",
        ),
        ("<float[30] w = {0...}, int64[1] z = {0}> { s = Shape(x)  t = Slice(w, z, s)  y = Add(x, t) }", "at most 30"),
    ],
)
def test_the_rule_of_one_size_in_words(write_model, onnxcheck, body, rule):
    assert rows(onnxcheck("sizes", write_model(f"g (float[n] x) => (float[...] y) {body}")))[0][:2] == ["n", rule]


def test_a_variable_lists_each_of_its_places(sizes_of):
    sizes = sizes_of("g (float[n,n] x, float[2,n,?] z) => (float[2,n,?] y) { y = MatMul(x, z) }")
    assert sizes["variables"] == [
        {
            "name": "n",
            "symbol": "n",
            "places": [{"input": "x", "axis": 0}, {"input": "x", "axis": 1}, {"input": "z", "axis": 1}],
        },
        {"name": "z_dim2", "symbol": None, "places": [{"input": "z", "axis": 2}]},
    ]


def test_each_size_gets_an_identifier_of_its_own(sizes_of):
    symbols = ["batch size", "a-b", "a_b", "in", "min", "2d", "höhe", "past + 1", "x_dim8"]
    dims = ",".join(f'"{symbol}"' for symbol in symbols[:-1])
    sizes = sizes_of(
        f'g (float[{dims},?] x, float[x_dim8] z, float["?"] "input:0") => (float[?,2] y)'
        " <int64[2] pairs = {-1,2}> { y = Reshape(x, pairs) }"
    )
    names = [variable["name"] for variable in sizes["variables"]]
    assert [variable["symbol"] for variable in sizes["variables"]] == [*symbols[:-1], None, symbols[-1], None]
    assert len(set(names)) == len(names)
    assert all(name.isidentifier() and not keyword.iskeyword(name) and name not in ("min", "max") for name in names)
    assert (names[2], names[9]) == ("a_b", "x_dim8")
    ones = dict.fromkeys(names, 1)
    assert [name for name in names if holds(required(sizes), ones | {name: 2})] == names[:9]


def test_a_requirement_names_its_node(sizes_of):
    sizes = sizes_of(PAIRS)
    (requirement,) = sizes["requirements"]
    assert requirement["condition"] == "n % 2 == 0"
    assert requirement["location"].items() >= {"path": "graph.node[0]", "node": "fold", "op": "Reshape"}.items()
    assert (sizes["simple"], sizes["example"], sizes["complete"]) == (["n % 2 == 0"], {"n": 2}, True)
    assert "gap" not in sizes


def test_the_simple_rule_leaves_out_a_size_that_only_broadcasts(sizes_of):
    sizes = sizes_of(DECODER)
    for seq, past, total in itertools.product([1, 2, 100], [1, 100, 101], [1, 2, 3, 101, 200, 201]):
        point = {"seq": seq, "past": past, "total": total}
        assert holds(required(sizes), point) == (past + seq <= 200 and total in (1, past + seq)), point
        assert holds(sizes["simple"], point) == (past + seq <= 200 and total == past + seq), point
    assert holds(sizes["simple"], sizes["example"])


@pytest.mark.parametrize(
    ("body", "gap"),
    [
        ("{ [here] y = vendor.Mystery(x) }", "Mystery 'here' could not be checked"),
        ("{ t = Compress(x, c)  [here] y = Add(x, t) }", "Add 'here' depends on values that are not known"),
        (
            "<int64[1] k = {3}> { [here] y = If<then_branch = a () => (p) { p, i = TopK(x, k) },"
            " else_branch = b () => (q) { q = Neg(x) }>(flag) }",
            "If 'here' may or may not run",
        ),
    ],
)
def test_an_incomplete_rule_names_the_node_in_the_way(write_model, onnxcheck, sizes_of, body, gap):
    model = f'<opset_import: ["": 22, "vendor": 1]> g (float[n] x, bool[n] c, bool[] flag) => (float[?] y) {body}'
    sizes = sizes_of(model)
    assert (sizes["complete"], sizes["gap"], sizes["requirements"]) == (False, gap, [])
    text = " ".join(onnxcheck("sizes", write_model(model)).stdout.split())
    assert f"There may be more requirements, since {gap}." in text
    assert "is complete" not in text


def test_only_a_cache_says_whether_it_may_be_empty(sizes_of):
    assert [variable.get("may_be_empty") for variable in sizes_of(DECODER)["variables"]] == [None, True, None]


def test_a_cache_whose_last_entry_is_read_may_not_be_empty(write_model, onnxcheck, sizes_of):
    model = """g (float[past] cache, float[seq] x) => (float[?] all, float[] y) <int64[] last = {-1}> {
      all = Concat<axis=0>(cache, x)
      y = Gather(cache, last)
    }"""
    assert sizes_of(model)["variables"][0]["may_be_empty"] is False
    assert rows(onnxcheck("sizes", write_model(model)))[0] == ["past", "any; not 0 (no empty cache)"]


def test_requirements_that_exclude_each_other_have_no_example(write_model, onnxcheck, sizes_of):
    model = """g (float[n] x) => (float[9] a, float[?,2] b) <int64[1] nine = {9}, int64[2] pairs = {-1,2}> {
      a = Reshape(x, nine)
      b = Reshape(x, pairs)
    }"""
    sizes = sizes_of(model)
    assert "example" not in sizes
    assert accepted(required(sizes), "n", range(1, 20)) == accepted(sizes["simple"], "n", range(1, 20)) == []
    result = onnxcheck("sizes", write_model(model))
    assert result.returncode == 1
    assert "No size is known to work." in result.stdout


def test_a_static_model_has_no_variables(write_model, onnxcheck, sizes_of):
    assert sizes_of(STATIC) == {"variables": [], "requirements": [], "simple": [], "example": {}, "complete": True}
    assert rows(onnxcheck("sizes", write_model(STATIC))) == [["Every size is fixed."]]


def test_the_rule_is_for_the_sizes_that_remain(sizes_of):
    sizes = sizes_of(DECODER, "--dim=past=150,total=1")
    assert [variable["name"] for variable in sizes["variables"]] == ["seq"]
    assert accepted(required(sizes), "seq", range(1, 300)) == list(range(1, 51))


def test_a_given_value_completes_the_rule(sizes_of):
    model = """g (float[n] x, int64[1] k) => (float[?] y) { y, places = TopK(x, k) }"""
    assert not sizes_of(model)["complete"]
    sizes = sizes_of(model, "--input-value=k=6")
    assert (required(sizes), sizes["complete"]) == (["n >= 6"], True)


def test_a_target_adds_the_limits_of_its_kernels(sizes_of):
    assert sizes_of(REFLECT)["requirements"] == []
    sizes = sizes_of(REFLECT, "--target=onnxruntime-1.26")
    assert (required(sizes), sizes["example"]) == (["n >= 5"], {"n": 5})


def test_each_file_has_its_own_rule(write_model, onnxcheck):
    write_model(PAIRS, "models/a.onnx")
    write_model(b"not a model", "models/b.onnx")
    write_model(PAIRS.replace("2}", "3}").replace("?,2", "?,3"), "models/c.onnx")
    result = onnxcheck("sizes", "--format=json", "models")
    assert result.returncode == 1
    simple = [file.get("sizes", {}).get("simple") for file in result.json["files"]]
    assert simple == [["n % 2 == 0"], None, ["n % 3 == 0"]]
    assert re.search(
        r"models/a.onnx\n  n  even.*models/c.onnx\n  n  a multiple of 3", onnxcheck("sizes", "models").stdout, re.DOTALL
    )


def test_the_plain_check_has_no_rule_in_its_report(write_model, onnxcheck):
    assert "sizes" not in onnxcheck("--format=json", write_model(PAIRS)).json["files"][0]


def test_names_from_the_model_stay_text(write_model, onnxcheck, sizes_of):
    model = PAIRS.replace("[n]", r'["1/0 or \x1b[31m\n"]').replace("[fold]", r'["%s\x1b[2J\n\xff"]')
    sizes = sizes_of(model)
    (variable,) = sizes["variables"]
    assert variable["symbol"] == "1/0 or \x1b[31m\n"
    assert accepted(required(sizes), variable["name"], range(1, 6)) == [2, 4]
    for arguments in (["sizes"], ["--notes"], ["--input-shape=x=2..3"]):
        text = onnxcheck(*arguments, write_model(model)).stdout_bytes.decode()
        assert r"'%s\x1b[2J\n\xff'" in text
        assert "\x1b" not in text


def test_sizes_needs_inference(write_model, onnxcheck):
    result = onnxcheck("sizes", "--no-infer", write_model(PAIRS))
    assert result.returncode == 2
    assert "--no-infer" in result.stderr


def test_the_errors_of_one_size_list_their_nodes(write_model, onnxcheck):
    path = write_model(PAIRS.replace("pairs) }", "pairs)  z = Reshape(x, pairs) }").replace(" y)", " y, float[?,2] z)"))
    (error,) = onnxcheck("--format=json", "--dim=n=5", path).diagnostics
    assert [place["path"] for place in error["occurrences"]] == ["graph.node[0]", "graph.node[1]"]


@pytest.mark.parametrize(
    "option",
    [
        "--dim=n=4..9",
        "--dim=n = 4 .. 9",
        "--dim=n:4..9",
        "--input-shape=x=4..9",
        "--input-shape=x=[4..9]",
        "--input-shape=4..9",
    ],
)
def test_the_spellings_of_a_range(write_model, onnxcheck, option):
    result = onnxcheck("--format=json", option, write_model(PAIRS))
    assert result.returncode == 1
    assert result.diagnostics[0]["message"].startswith("at n=5, ")


@pytest.mark.parametrize(
    ("model", "options", "shape"),
    [
        (FREE, ["--dim=batch=4..4"], [4, "seq"]),
        (FREE, ["--dim=batch=1..8,seq=2"], ["batch", 2]),
        (FREE, ["--input-shape=x=?,5"], ["batch", 5]),
        (FREE, ["--input-shape=x=rows,?"], ["rows", "seq"]),
        (FREE, ["--input-shape=x=[side, side]"], ["side", "side"]),
        (UNNAMED, ["--input-shape=x=1..8,?,width"], ["x_dim0", 3, "width"]),
        (UNNAMED, ["--input-shape=x=2,3,width", "--dim=width=7"], [2, 3, 7]),
        (UNNAMED, ["--dim=x_dim2=7"], ["x_dim0", 3, 7]),
    ],
)
def test_sizes_ranges_and_symbols_in_one_shape(shapes, model, options, shape):
    assert shape_of(shapes(model, *options), "y") == shape


def test_a_symbol_in_a_list_of_shapes_is_not_taken_for_the_next_input(shapes):
    result = shapes(
        "g (float[?,?] x, float[?,?] z) => (float[?,?] y) { y = Concat<axis=0>(x, z) }",
        "--input-shape=x=2,width,z=3,width",
    )
    assert shape_of(result, "y") == [5, "width"]


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        (["flag=true", "shape=4,6"], [4, 6]),
        (["flag=True", "shape=[4, 6]"], [4, 6]),
        (["flag=1", "shape = -1, 2"], [12, 2]),
        (["flag=false"], [24, 1]),
        (["flag=0", "byte=255"], [24, 1]),
    ],
)
def test_the_spellings_of_a_value(shapes, options, shape):
    assert shape_of(shapes(VALUES, *(f"--input-value={option}" for option in options)), "y") == shape


@pytest.mark.parametrize(
    ("model", "option", "words"),
    [
        *((PAIRS, f"--dim=n={bad}", "as in batch=8 or seq=1..512") for bad in ("1..", "..8", "1...8", "1-8", "-1..8")),
        (PAIRS, "--dim=n=1..99999999999999999999", "as in batch=8 or seq=1..512"),
        (PAIRS, "--dim=n=8..2", "the range 8..2 for dimension 'n' is empty"),
        (PAIRS, "--dim=n=1..2147483648", "ends at 2147483648, and the limit is"),
        (PAIRS, "--input-shape=x=8..2", "the range 8..2 for input 'x' is empty"),
        (PAIRS, "--input-shape=x=1..", "an input and its sizes"),
        (FREE, "--dim=sqe=1..8", "did you mean 'seq'?"),
        (UNNAMED, "--input-shape=x=1,1..8,1", "dimension 1 of input 'x' is fixed at 3, so it cannot be 1..8"),
        *(
            (VALUES, f"--input-value={bad}", "an input and its values")
            for bad in ("flag", "flag=", "=1", "flag=yes", "shape=1.5", "shape=[4,6", "shape=4,")
        ),
        (VALUES, "--input-value=falg=true", "did you mean 'flag'?"),
        (VALUES, "--input-value=x=1", "no tensor of integers or booleans"),
        (VALUES, "--input-value=grid=1,2", "its shape is not fixed"),
        (VALUES, "--input-value=shape=24", "has 2 elements, but 1 is given"),
        (VALUES, "--input-value=flag=2", "bool, cannot hold"),
        (VALUES, "--input-value=byte=256", "uint8, cannot hold"),
        (VALUES, "--input-value=byte=-1", "uint8, cannot hold"),
    ],
    ids=lambda value: value if value.startswith("--") else "",
)
def test_a_bad_size_or_value_ends_the_check(write_model, onnxcheck, model, option, words):
    result = onnxcheck(option, write_model(model))
    assert result.returncode == 2
    assert words in result.stderr


def test_two_options_that_give_one_size_different_ranges(write_model, onnxcheck):
    result = onnxcheck("--dim=n=2..8", "--input-shape=x=2..4", write_model(PAIRS))
    assert result.returncode == 2
    assert "is 'n', which is set to 2..8, so it cannot be 2..4" in result.stderr


@pytest.mark.parametrize(
    ("model", "options", "name", "shape"),
    [
        (PAIRS, ["--dim=n=3", "--dim=n=8"], "n", [4, 2]),
        (PAIRS, ["--dim=n=3..5,n=8"], "n", [4, 2]),
        (PAIRS, ["--input-shape=x=3", "--input-shape=x=8"], "x", [4, 2]),
        (VALUES, ["--input-value=flag=true", "--input-value=flag=false"], "flag", [24, 1]),
    ],
)
def test_of_two_values_the_last_counts_with_a_warning(shapes, model, options, name, shape):
    result = shapes(model, *options)
    assert shape_of(result, "y") == shape
    assert result.stderr.count(f"gives '{name}' two values, and only the last is checked") == 1


def test_one_value_given_twice_gets_no_warning(shapes):
    result = shapes(PAIRS, "--dim=n=8", "--dim=n=8..8")
    assert (shape_of(result, "y"), result.stderr) == ([4, 2], "")


@pytest.fixture
def configure(tmp_path):
    return lambda settings: (tmp_path / ".onnxcheck.json").write_text(json.dumps(settings))


@pytest.mark.parametrize(
    "settings",
    [
        {"dim": {"n": "4..9"}},
        {"dim": "n=4..9"},
        {"input-shape": {"x": ["4..9"]}},
        {"input-shape": ["x=4..9"]},
        {"overrides": [{"paths": ["model.onnx"], "dim": {"n": "4..9"}}]},
    ],
)
def test_a_configured_range(write_model, onnxcheck, configure, settings):
    configure(settings)
    (error,) = onnxcheck("--format=json", write_model(PAIRS)).diagnostics
    assert error["message"].startswith("at n=5, ")


@pytest.mark.parametrize(
    ("model", "settings", "shape"),
    [
        (UNNAMED, {"input-shape": {"x": ["rows", 3, "?"]}}, ["rows", 3, "x_dim2"]),
        (VALUES, {"input-value": {"flag": True, "shape": [-1, 8]}}, [3, 8]),
        (VALUES, {"input-value": ["flag=true", "shape=3,8"]}, [3, 8]),
        (VALUES, {"input-value": {"flag": False}}, [24, 1]),
    ],
)
def test_configured_symbols_and_values(shapes, configure, model, settings, shape):
    configure(settings)
    assert shape_of(shapes(model), "y") == shape


def test_the_command_line_beats_the_configuration_without_a_warning(shapes, configure):
    configure({"dim": {"n": "3..5"}})
    result = shapes(PAIRS, "--dim=n=8")
    assert (shape_of(result, "y"), result.stderr) == ([4, 2], "")


def test_a_model_that_lacks_a_configured_input_is_checked_without_it(shapes, configure):
    configure({"input-value": {"flag": True}})
    result = shapes(STATIC)
    assert shape_of(result, "y") == [3]
    assert "'flag'" in result.stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"dim": {"n": "8..2"}}, "is empty"),
        ({"dim": {"n": "1.."}}, "seq=1..512"),
        ({"dim": {"n": True}}, "'n' must be"),
        ({"input-value": {"flag": 0.5}}, "'flag' must be true, false, or whole numbers"),
    ],
)
def test_a_mistake_in_the_configuration_is_located(write_model, onnxcheck, configure, settings, words):
    configure(settings)
    result = onnxcheck(write_model(PAIRS))
    assert result.returncode == 2
    assert re.search(r"\.onnxcheck\.json:1:\d+", result.stderr)
    assert words in result.stderr


def constant(*values):
    return f"Constant<value_ints={list(values)}>()"


# Each link turns the vector $x into $y. Its function gives the new length by the specification, or None if it fails.
LINKS = [
    lambda k: (
        f"$s = {constant(-1, k)}  $t = Reshape($x, $s)  $a = {constant(1)}  $y = ReduceSum<keepdims=0>($t, $a)",
        lambda n: None if n % k else n // k,
    ),
    lambda k: (f"$p = {constant(k, 0)}  $y = Pad($x, $p)", lambda n: n + k),
    lambda k: (f"$r = {constant(k)}  $y = Tile($x, $r)", lambda n: n * k),
    lambda k: (
        f"$k = {constant(k)}  $t, $i = TopK($x, $k)  $y = Concat<axis=0>($x, $t)",
        lambda n: n + k if n >= k else None,
    ),
    lambda k: (
        f"$z = {constant(0)}  $e = {constant(2**62)}  $k = {constant(k)}  $y = Slice($x, $z, $e, $z, $k)",
        lambda n: -(-n // k),
    ),
    lambda k: (
        f"$z = {constant(0)}  $k = {constant(8 * k)}  $t = Slice($x, $z, $k)  $y = Add($x, $t)",
        lambda n: n if n <= 8 * k else None,
    ),
]
LARGEST = 40


def random_chain(generator):
    """A model, and the sizes up to LARGEST at which it runs."""
    links = [generator.choice(LINKS)(generator.randint(2, 4)) for _ in range(generator.randint(2, 4))]
    nodes = [
        text.replace("$x", f"v{i}").replace("$y", f"v{i + 1}").replace("$", f"t{i}")
        for i, (text, _) in enumerate(links)
    ]
    lengths = {n: n for n in range(1, LARGEST + 1)}
    for _, link in links:
        lengths = {n: link(length) for n, length in lengths.items() if link(length) is not None}
    return f"g (float[n] v0) => (float[?] v{len(links)}) {{ {'  '.join(nodes)} }}", list(lengths)


def test_the_rule_and_the_verdicts_agree_on_random_chains(write_model, onnxcheck):
    generator = random.Random(1)
    chains = [random_chain(generator) for _ in range(40)]
    # A chain that fails at every size has an error that names no size.
    chains = [(model, working) for model, working in chains if working]
    assert sum(len(working) < LARGEST for _, working in chains) >= 20
    paths = [write_model(model, f"{index}.onnx") for index, (model, _) in enumerate(chains)]
    candidates = range(1, LARGEST + 1)

    def reports(*arguments):
        files = onnxcheck(*arguments, "--format=json", "--ignore=lint", *paths).json["files"]
        return [(*chain, file) for chain, file in zip(chains, files, strict=True)]

    for model, working, file in reports("sizes"):
        sizes = file["sizes"]
        assert sizes["complete"], model
        assert accepted(required(sizes), "n", candidates) == working, model
        assert set(accepted(sizes["simple"], "n", candidates)) <= set(working), model
        assert holds(sizes["simple"] + required(sizes), sizes["example"]), model

    for low, high in [*((n, n) for n in candidates), (1, LARGEST), (4, 9), (6, 24), (12, LARGEST), (24, 25)]:
        for model, working, file in reports(f"--dim=n={low}..{high}"):
            failing = [n for n in range(low, high + 1) if n not in working]
            found = [(d["severity"], d["message"].split(",")[0]) for d in file["diagnostics"]]
            assert found == [("error", f"at n={n}") for n in failing[:1]], (low, high, model)


def test_a_model_that_needs_an_empty_input_has_that_as_its_rule(write_model, onnxcheck):
    path = write_model(
        "g (float[4] x, float[p] past) => (float[2,2] y) <int64[2] s = {2,2}> "
        "{ c = Concat<axis=0>(x, past)  y = Reshape(c, s) }"
    )
    result = onnxcheck("sizes", "--format=json", path)
    sizes = result.json["files"][0]["sizes"]
    assert (result.returncode, sizes["simple"], sizes["example"]) == (0, ["p == 0"], {"p": 0})


def test_ignoring_one_rule_leaves_another_error_of_the_same_size(write_model, onnxcheck):
    path = write_model(
        "g (float[n] x) => (float[?] a, float[] b) <float[4] w = {0...}, int64[] i = {3}> "
        "{ a = Add(x, w)  b = Gather(x, i) }"
    )
    assert onnxcheck("--format=json", "--dim=n=2", "--ignore=shape-mismatch", path).rules == ["invalid-operand"]


@pytest.mark.parametrize("option", ["--budget=nodes=0", "--target=onnxruntime-1.16"])
def test_a_budget_or_a_target_that_refuses_the_model_leaves_its_example(write_model, onnxcheck, option):
    result = onnxcheck("sizes", "--format=json", option, write_model(PAIRS))
    assert (result.returncode, result.json["files"][0]["sizes"]["example"]) == (1, {"n": 2})


def test_a_pattern_whose_neighbours_reach_below_zero(write_model, onnxcheck):
    model = """g (float[n] x) => (float[?,3] y)
      <int64[1] zero = {0}, int64[1] end = {9223372036854775807}, int64[1] four = {4}, int64[2] s = {-1,3}>
      { t = Slice(x, zero, end, zero, four) y = Reshape(t, s) }"""
    [diagnostic] = onnxcheck("--format=json", "--dim=n=0..1000", write_model(model)).diagnostics
    assert "n % 12 == 0" in diagnostic["help"]
