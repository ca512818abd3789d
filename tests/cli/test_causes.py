"""Findings that are folded for one cause."""

LAYERS = "g (float[4] x, float[5] w) => (float[4] x) {{ {} }}"


def layers(*names):
    return LAYERS.format(" ".join(f"[{name}] {name}_out = Add(x, w)" for name in names))


def test_a_folded_finding_lists_each_node(write_model, onnxcheck):
    (found,) = onnxcheck("--format=json", "--ignore=lint", write_model(layers("first", "second"))).diagnostics
    assert [place["node"] for place in found["occurrences"]] == ["first", "second"]


def test_a_baseline_does_not_hide_the_same_fault_in_a_new_node(write_model, onnxcheck):
    onnxcheck("--ignore=lint", "--write-baseline=known.json", write_model(layers("first", "second")))
    path = write_model(layers("first", "second", "third"))
    found = onnxcheck("--format=json", "--ignore=lint", "--baseline=known.json", path).diagnostics
    assert [each["location"]["node"] for each in found] == ["third"]


def test_no_opset_is_offered_where_none_has_the_type(write_model, onnxcheck):
    path = write_model("g (float[2] x, float16[1] scales) => (float[?] y) { y = Resize(x, _, scales) }")
    (found,) = onnxcheck("--format=json", path).diagnostics
    assert found["help"] == "at opset 22 it takes float; Cast the input"
