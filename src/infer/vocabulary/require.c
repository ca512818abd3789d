// Requirements on the ranks, dimensions and values of inputs.
#include <inttypes.h>

#include "infer/inference.h"

// Notes whether the condition holds, and needs symbols to. Only the last condition counts for a fault.
static bool concluded(Op *op, bool holds, Dim a, Dim b) {
  op->rests_on_symbols = holds && (!dim_is_number(a) || !dim_is_number(b));
  return holds;
}

bool op_differ(Op *op, Dim a, Dim b) {
  return concluded(op, dim_is_known(a) && dim_is_known(b) && !dim_same(a, b) && op_always_differs(op, a, b),
                   a, b);
}

bool op_less(Op *op, Dim a, Dim b) {
  return concluded(op, op_always_less(op, a, b), a, b);
}

bool op_indivisible(Op *op, Dim dividend, Dim divisor) {
  Dim rest = op_modulo(op, dividend, divisor);
  return concluded(op, dim_is_number(rest) && rest.number != 0, dividend, divisor);
}

bool op_outside(Op *op, Dim value, Dim lowest, Dim highest) {
  return (dim_is_known(lowest) && op_less(op, value, lowest)) ||
         (dim_is_known(highest) && op_less(op, highest, value));
}

bool op_outside_axis(Op *op, Dim index, Dim size) {
  if (dim_is_number(index) && dim_is_number(size) && index.number >= 0 && index.number < size.number)
    return false;
  return op_outside(op, index, op_subtract(op, dim_of(0), size), op_subtract(op, size, dim_of(1)));
}

bool op_find_outside(Op *op, Dims values, Dim lowest, Dim highest, Dim *found) {
  for (size_t i = 0; i < values.count; i++) {
    if (op_outside(op, values.at[i], lowest, highest)) {
      *found = values.at[i];
      return true;
    }
  }
  return false;
}

bool op_require_rank_between(Op *op, size_t input, int lowest, int highest) {
  int rank = op_rank(op, input);
  if (rank == RANK_UNKNOWN || lowest < 0 || (rank >= lowest && rank <= highest))
    return true;
  const char *bound = lowest == highest ? "" : rank < lowest ? "at least " : "at most ";
  int needed = rank < lowest ? lowest : highest;
  op_fail(op, RULE_RANK_MISMATCH, "needs input %s to have %s%d dimension%s, but %s has %d",
          op_input_role(op, input), bound, needed, PLURAL(needed), op_input_text(op, input), rank);
  op_help(op, "%s or Reshape it first, or check that the inputs are in the right order",
          rank < lowest ? "Unsqueeze" : "Squeeze");
  return false;
}

bool op_require_rank(Op *op, size_t input, int rank) {
  return op_require_rank_between(op, input, rank, rank);
}

bool op_require_rank_at_least(Op *op, size_t input, int lowest) {
  return op_require_rank_between(op, input, lowest, LIMIT_RANK);
}

bool op_require_single(Op *op, size_t input) {
  Shape shape = op_shape(op, input);
  for (int i = 0; i < shape.rank; i++) {
    if (op_differ(op, shape.dims[i], dim_of(1))) {
      op_fail(op, RULE_SHAPE_MISMATCH, "needs input %s to hold exactly one element, but it is %s",
              op_input_role(op, input), op_input_text(op, input));
      op_help(op, "pass a scalar");
      return false;
    }
  }
  return true;
}

void op_require_scalar(Op *op, size_t input) {
  Breach before = op->breach;
  op_faults_are(op, UNRUNNABLE);
  op_require_single(op, input);
  op_faults_are(op, TOLERATED);
  op_require_rank(op, input, 0);
  op_faults_are(op, before);
}

void op_require_vector(Op *op, size_t input, Breach if_scalar, Breach if_higher) {
  Breach before = op->breach;
  op_faults_are(op, op_rank(op, input) == 0 ? if_scalar : if_higher);
  op_require_rank(op, input, 1);
  op_faults_are(op, before);
}

void op_require_count(Op *op, size_t input, Dim count, const char *meaning) {
  if (op_differ(op, op_count(op, input), count)) {
    op_fail(op, RULE_SHAPE_MISMATCH, "needs %s element%s in %s", op_dim_text(op, count), dim_plural(count),
            op_input_text(op, input));
    op_help(op, "it must hold %s", meaning);
  }
}

void op_require_together(Op *op, size_t first, size_t second) {
  if (op_has_input(op, first) != op_has_input(op, second)) {
    op_fail(op, RULE_INVALID_OPERAND, "has only one of %s and %s", op_input_role(op, first),
            op_input_role(op, second));
    op_help(op, "pass both or neither");
  }
}

Dim op_require_dim(Op *op, size_t input, int64_t axis, Dim expected, const char *meaning) {
  Dim actual = op_dim(op, input, axis);
  if (op_differ(op, actual, expected)) {
    axis += axis < 0 ? op_rank(op, input) : 0;
    op_fail(op, RULE_SHAPE_MISMATCH, "needs dimension %" PRId64 " of %s to be %s, but it is %s", axis,
            op_input_text(op, input), op_dim_text(op, expected), op_dim_text(op, actual));
    op_help(op, "dimension %" PRId64 " of input %s must equal %s", axis, op_input_role(op, input), meaning);
  }
  return op_better(op, expected, actual);
}

Shape op_require_shape(Op *op, size_t input, Shape expected, const char *meaning) {
  Shape actual = op_shape(op, input);
  if (expected.rank == RANK_UNKNOWN)
    return actual;
  Dim *merged = op_copy_dims(op, expected);
  if (!merged)
    return shape_unknown();
  if (actual.rank == RANK_UNKNOWN)
    return (Shape){merged, expected.rank};
  bool differs = actual.rank != expected.rank;
  for (int i = 0; i < expected.rank && !differs; i++) {
    differs = op_differ(op, actual.dims[i], expected.dims[i]);
    merged[i] = op_better(op, expected.dims[i], actual.dims[i]);
  }
  if (differs) {
    op_fail(op, actual.rank == expected.rank ? RULE_SHAPE_MISMATCH : RULE_RANK_MISMATCH,
            "needs %s to have the shape %s", op_input_text(op, input), op_shape_text(op, expected));
    op_help(op, "the shape of input %s must be %s", op_input_role(op, input), meaning);
  }
  return (Shape){merged, expected.rank};
}

Dim op_unify(Op *op, Dim a, Dim b, const char *what) {
  if (op_differ(op, a, b))
    op_fail(op, RULE_SHAPE_MISMATCH, "needs %s to be equal, but they are %s and %s", what, op_dim_text(op, a),
            op_dim_text(op, b));
  return op_better(op, a, b);
}

Dim op_require_multiple(Op *op, Dim dividend, const char *what, Dim divisor, const char *divisor_name) {
  if (op_indivisible(op, dividend, divisor))
    op_fail(op, RULE_SHAPE_MISMATCH, "needs %s (%s) to be a multiple of %s (%s)", what,
            op_dim_text(op, dividend), divisor_name, op_dim_text(op, divisor));
  return op_floor_divide(op, dividend, divisor);
}

bool op_require_values(Op *op, Dims values, const char *name, int64_t length, const char *meaning) {
  if (!values.is_counted || length < 0 || dims_length(values) == length)
    return true;
  op_fail(op, RULE_INVALID_OPERAND, "has %zu value%s in '%s', but needs %" PRId64, values.count,
          PLURAL(values.count), name, length);
  op_help(op, "'%s' must have %s", name, meaning);
  return false;
}

bool op_require_not_negative(Op *op, Dims values, const char *name) {
  Dim negative;
  if (!op_find_outside(op, values, dim_of(0), dim_unknown(), &negative))
    return true;
  op_fail(op, RULE_INVALID_OPERAND, "has the negative value %s in '%s' %s", op_dim_text(op, negative), name,
          op_dims_text(op, values));
  op_help(op, "each value must be 0 or more; only Reshape reads -1 as 'work it out'");
  return false;
}
