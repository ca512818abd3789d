"""What the work budget must count, in a model whose few functions stand for 2^29 distinct calls."""

LEVELS = 30


def test_empty_graphs_count_as_work(write_model, onnxcheck):
    graphs = ", ".join(["e () => () {}"] * 5000)
    lines = [
        '<opset_import: ["": 21, "local": 1, "vendor": 1]>',
        f"g (float[1] x) => (float[?] y) {{ y = local.F{LEVELS - 1}(x) }}",
        '<domain: "local"> F0 (x) => (y) {',
        f"  k = Constant<value_floats=[1.0]>() y = Concat<axis=0>(x, k) u = vendor.Many<graphs=[{graphs}]>(x) }}",
    ]
    for level in range(1, LEVELS):
        callee = f"local.F{level - 1}"
        lines.append(f'<domain: "local"> F{level} (x) => (y) {{ t = {callee}(x) y = {callee}(t) }}')
    result = onnxcheck("--format=json", write_model("\n".join(lines)))
    assert result.returncode == 0
    assert "analysis-limit" in result.rules
