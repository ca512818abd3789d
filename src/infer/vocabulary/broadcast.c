// Broadcasting.
#include "infer/op.h"

// `dim` is 1, or equal to `target`.
static Condition stretches(Op *op, Dim dim, Dim target) {
  return dim_same(dim, target) ? known_to(true)
                               : op_either(op, op_equal(op, dim, dim_of(1)), op_equal(op, dim, target));
}

static Dim broadcast_dims(Op *op, Dim a, Dim b) {
  if (dim_same(a, b) || dim_is(b, 1))
    return a;
  if (dim_is(a, 1))
    return b;
  if (dim_is_number(a) || dim_is_number(b))
    return dim_is_number(a) ? a : b;
  // Either may turn out to be 1. A formula over other symbols than the inputs' would tell nobody anything.
  Algebra *algebra = op_algebra(op);
  bool is_telling = dim_origin(algebra, a) == ORIGIN_INPUT && dim_origin(algebra, b) == ORIGIN_INPUT;
  if (is_telling && (op_always_differs(op, a, dim_of(1)) || op_always_differs(op, b, dim_of(1))))
    return op_always_differs(op, a, dim_of(1)) ? a : b;
  Dim larger = op_max(op, a, b);
  if (!is_telling)
    return dim_same(larger, a) || dim_same(larger, b) ? larger : dim_unknown();
  // 0 wins over 1.
  return op_multiply(op, larger, op_min(op, op_min(op, a, dim_of(1)), op_min(op, b, dim_of(1))));
}

Shape op_broadcast(Op *op, Breach breach, Shape a, Shape b) {
  if (a.rank == RANK_UNKNOWN || b.rank == RANK_UNKNOWN)
    return shape_unknown();
  if (!b.rank || (a.dims == b.dims && a.rank == b.rank))
    return a;
  Shape longer = a.rank < b.rank ? b : a;
  int shared = a.rank < b.rank ? a.rank : b.rank;
  Dim *dims = op_copy_dims(op, longer);
  if (!dims)
    return shape_unknown();
  for (int back = 1; back <= shared; back++) {
    Dim left = a.dims[a.rank - back], right = b.dims[b.rank - back];
    Breach broken =
        dim_same(left, right)
            ? 0
            : op_require(op, breach,
                         op_either(op, stretches(op, left, right), op_equal(op, right, dim_of(1))));
    if (broken) {
      op_fail(op, broken, RULE_SHAPE_MISMATCH,
              "cannot broadcast %s with %s: %s differs from %s, and neither is 1", op_shape_text(op, a),
              op_shape_text(op, b), op_dim_text(op, left), op_dim_text(op, right));
      op_help(op, "shapes are lined up from their last dimensions; Unsqueeze or Transpose an input so that "
                  "the sizes meet");
    }
    dims[longer.rank - back] = broadcast_dims(op, left, right);
  }
  return (Shape){dims, longer.rank};
}

bool op_require_broadcast_to(Op *op, Breach breach, size_t input, Shape target, const char *meaning) {
  Shape shape = op_shape(op, input);
  if (shape.rank == RANK_UNKNOWN || target.rank == RANK_UNKNOWN)
    return true;
  Condition fits = known_to(shape.rank <= target.rank);
  for (int back = 1; back <= shape.rank; back++)
    fits = op_both(op, fits, stretches(op, shape_dim(shape, -back), shape_dim(target, -back)));
  Breach broken = op_require(op, breach, fits);
  if (!broken)
    return true;
  op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot broadcast %s to %s", op_input_text(op, input),
          op_shape_text(op, target));
  op_help(op, "counting from the last, each dimension of %s must be 1 or match %s", op_role_text(op, input),
          meaning);
  return false;
}

Shape op_broadcast_target(Op *op, size_t input, Shape target) {
  for (int back = 1; back <= target.rank; back++) {
    Dim size = op_dim(op, input, -back);
    if (dim_is_number(size) && size.number != 1 && !dim_is_number(shape_dim(target, -back)))
      target = op_with_dim(op, target, -back, size);
  }
  return target;
}
