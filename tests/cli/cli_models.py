"""Small models that the tests of the command line share."""

CLEAN = "g (float[n,3] x) => (float[n,3] y) { y = Relu(x) }"
BROKEN = "g (float[n,3] x) => (float[n,3] y) { hidden = Relu(x) [add] y = Add(hiden, hidden) }"
WARNED = "g (float[n,3] x, float[1] spare) => (float[n,3] y) { y = Relu(x) }"


def with_faults(errors, warnings=0):
    """The `warnings` are unknown attributes, for use with --warn. They come before the errors."""
    warned = [f"w{i} = Relu<bad=1>(x)" for i in range(warnings)]
    broken = [f"e{i} = Relu(missing_{i})" for i in range(errors)]
    names = [line.split()[0] for line in warned + broken]
    return f"g (float[1] x) => (float[1] y) {{ {' '.join(warned + broken)} y = Sum({', '.join(names)}) }}"
