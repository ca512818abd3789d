// Requirements on the ranks, dimensions and values of inputs.
#include <inttypes.h>

#include "infer/inference.h"

bool op_require_rank_between(Op *op, Breach breach, size_t input, int lowest, int highest) {
  int rank = op_rank(op, input);
  if (rank == RANK_UNKNOWN || lowest < 0 || (rank >= lowest && rank <= highest))
    return true;
  const char *bound = lowest == highest ? "" : rank < lowest ? "at least " : "at most ";
  int needed = rank < lowest ? lowest : highest;
  op_fail(op, breach, RULE_RANK_MISMATCH, "needs %s to have %s%d dimension%s, but %s has %d",
          op_role_text(op, input), bound, needed, PLURAL(needed), op_input_text(op, input), rank);
  op_help(op, "%s or Reshape it first, or check that the inputs are in the right order",
          rank < lowest ? "Unsqueeze" : "Squeeze");
  return false;
}

bool op_require_rank(Op *op, Breach breach, size_t input, int rank) {
  return op_require_rank_between(op, breach, input, rank, rank);
}

bool op_require_rank_at_least(Op *op, Breach breach, size_t input, int lowest) {
  return op_require_rank_between(op, breach, input, lowest, LIMIT_RANK);
}

bool op_require_single(Op *op, Breach breach, size_t input) {
  Shape shape = op_shape(op, input);
  Condition is_single = known_to(true);
  for (int i = 0; i < shape.rank; i++)
    is_single = op_both(op, is_single, op_equal(op, shape.dims[i], dim_of(1)));
  Breach broken = op_require(op, breach, is_single);
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs %s to hold exactly one element, but it is %s",
            op_role_text(op, input), op_input_text(op, input));
    op_help(op, "pass a scalar");
  }
  return !broken;
}

void op_require_scalar(Op *op, size_t input) {
  op_require_single(op, UNRUNNABLE, input);
  op_require_rank(op, TOLERATED, input, 0);
}

void op_require_vector(Op *op, size_t input, Breach if_scalar, Breach if_higher) {
  op_require_rank(op, op_rank(op, input) == 0 ? if_scalar : if_higher, input, 1);
}

void op_require_count(Op *op, Breach breach, size_t input, Dim count, const char *meaning) {
  Breach broken = op_require(op, breach, op_equal(op, op_count(op, input), count));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs %s element%s in %s", op_dim_text(op, count),
            dim_plural(count), op_input_text(op, input));
    op_help(op, "it must hold %s", meaning);
  }
}

void op_require_together(Op *op, Breach breach, size_t first, size_t second) {
  if (op_has_input(op, first) != op_has_input(op, second)) {
    op_fail(op, breach, RULE_INVALID_OPERAND, "has only one of %s and %s", op_input_role(op, first),
            op_input_role(op, second));
    op_help(op, "pass both or neither");
  }
}

Dim op_require_dim(Op *op, Breach breach, size_t input, int64_t axis, Dim expected, const char *meaning) {
  Dim actual = op_dim(op, input, axis);
  Breach broken = op_require(op, breach, op_equal(op, actual, expected));
  if (broken) {
    axis += axis < 0 ? op_rank(op, input) : 0;
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs dimension %" PRId64 " of %s to be %s, but it is %s", axis,
            op_input_text(op, input), op_dim_text(op, expected), op_dim_text(op, actual));
    op_help(op, "dimension %" PRId64 " of %s must equal %s", axis, op_role_text(op, input), meaning);
  }
  return op_better(op, expected, actual);
}

Shape op_require_shape(Op *op, Breach breach, size_t input, Shape expected, const char *meaning) {
  Shape actual = op_shape(op, input);
  if (expected.rank == RANK_UNKNOWN)
    return actual;
  Dim *merged = op_copy_dims(op, expected);
  if (!merged)
    return shape_unknown();
  if (actual.rank == RANK_UNKNOWN)
    return (Shape){merged, expected.rank};
  Condition fits = known_to(actual.rank == expected.rank);
  for (int i = 0; i < expected.rank && fits.refutation != REFUTED; i++) {
    fits = op_both(op, fits, op_equal(op, actual.dims[i], expected.dims[i]));
    merged[i] = op_better(op, expected.dims[i], actual.dims[i]);
  }
  Breach broken = op_require(op, breach, fits);
  if (broken) {
    op_fail(op, broken, actual.rank == expected.rank ? RULE_SHAPE_MISMATCH : RULE_RANK_MISMATCH,
            "needs %s to have the shape %s", op_input_text(op, input), op_shape_text(op, expected));
    op_help(op, "the shape of %s must be %s", op_role_text(op, input), meaning);
  }
  return (Shape){merged, expected.rank};
}

Dim op_unify(Op *op, Breach breach, Dim a, Dim b, const char *what) {
  Breach broken = op_require(op, breach, op_equal(op, a, b));
  if (broken)
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs %s to be equal, but they are %s and %s", what,
            op_dim_text(op, a), op_dim_text(op, b));
  return op_better(op, a, b);
}

Dim op_require_multiple(Op *op, Breach breach, Dim dividend, const char *what, Dim divisor,
                        const char *divisor_name) {
  Breach broken = op_require(op, breach, op_divides(op, divisor, dividend));
  if (broken)
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs %s (%s) to be a multiple of %s (%s)", what,
            op_dim_text(op, dividend), divisor_name, op_dim_text(op, divisor));
  return op_floor_divide(op, dividend, divisor);
}

bool op_require_values(Op *op, Breach breach, Dims values, const char *name, int64_t length,
                       const char *meaning) {
  if (!values.is_counted || length < 0 || dims_length(values) == length)
    return true;
  op_fail_on(op, breach, RULE_INVALID_OPERAND, name, "has %zu value%s in '%s', but needs %" PRId64,
             values.count, PLURAL(values.count), name, length);
  op_help(op, "'%s' must have %s", name, meaning);
  return false;
}

bool op_require_not_negative(Op *op, Breach breach, Dims values, const char *name) {
  Dim negative;
  Breach broken = op_require(op, breach, op_all_within(op, values, dim_of(0), dim_unknown(), &negative));
  if (!broken)
    return true;
  op_fail_on(op, broken, RULE_INVALID_OPERAND, name, "has the negative value %s in '%s' %s",
             op_dim_text(op, negative), name, op_dims_text(op, values));
  op_help(op, "each value must be 0 or more; only Reshape reads -1 as 'work it out'");
  return false;
}
