"""Models with dynamic sizes, for the injected faults, the fuzzers and `diff`."""

# It has requirements, a range that fails, costs, a node that a GPU leaves to the CPU, and something to fix.
SIZED = """g (float[n,4,4] x, float[m] cache, float[total] mask) => (float[?,?] y, float[?] z)
  <int64[2] s = {-1,%d}, float[9] gone> {
  p = MatMul(x, x) d = Det(p) y = Reshape(d, s) all = Concat<axis=0>(cache, d) z = Mul(all, mask)
}"""
# Some paths are taken by few models, which a sample of the cases would miss.
RARE_SIZES = {
    "a branch that the sizes decide": """g (float[n,m] x, float[4,4] w) => (float[?,?] y) <int64[] one = {1}> {
      s = Shape(x) k = Gather(s, one) c = Equal(k, one)
      t = If<then_branch = a () => (p) { at = Constant<value_ints=[1]>() p = Squeeze(x, at) },
             else_branch = b () => (q) { q = Identity(x) }>(c)
      y = Gemm(t, w)
    }""",
    "no size": """g (float[n] x) => (float[?,2] y) <int64[2] s = {-1,2}, float[1] k = {0}> {
      a = Reshape(x, s) b = Concat<axis=0>(x, k) y = Reshape(b, s)
    }""",
    "a cache": """g (float[1,2,past,4] past_key, float[1,2,seq,4] x) => (float[1,2,?,4] y) {
      y = Concat<axis=2>(past_key, x)
    }""",
    "a fixed count": "g (float[h,w] x) => (float[64] y) <int64[1] s = {64}> { y = Reshape(x, s) }",
    "a range that holds whatever the free size": "g (float[n] x, float[m] z) => (float[?] y) { y = Add(x, z) }",
    "a size that is declared too small": "g (float[n] x, float[n + 1] z) => (float[4] y) { y = Concat<axis=0>(x, z) }",
    "a symbol for two sizes": """g (float[n] x, float[n] z) => (float[?] y) <float[2] k = {0...}> {
      a = Concat<axis=0>(x, k, x) b = Concat<axis=0>(z, z) y = Add(a, b)
    }""",
    "a range that fails": SIZED % 2,
    "other sizes than the one before": SIZED % 3,
}
