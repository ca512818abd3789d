// Operators that pick, mask or mark elements by their values or places.
#include <inttypes.h>
#include <math.h>

#include "infer/scalars.h"
#include "ops/operators.h"

static void trilu(Op *op) {
  op_require_rank_at_least(op, REJECTED, 0, 2);
  op_require_scalar(op, 1);
  op_keep_shape(op);
}

// A float is truncated.
static Dim one_hot_depth(Op *op) {
  double real;
  if (element_is_float(op_element(op, 1)) && op_real(op, 1, &real))
    return fabs(real) < 0x1p53 ? dim_of((int64_t)real) : dim_unknown();
  return op_integer(op, 1);
}

static void one_hot(Op *op) {
  Shape indices = op_shape(op, 0);
  op_require_rank_between(op, REJECTED, 1, 0, 1);
  op_require_single(op, REJECTED, 1);
  op_require_rank(op, REJECTED, 2, 1);
  op_require_dim(op, REJECTED, 2, 0, dim_of(2), "2, for [off_value, on_value]");
  int axis = op_axis(op, REJECTED, op_int(op, "axis"),
                     indices.rank == RANK_UNKNOWN ? RANK_UNKNOWN : indices.rank + 1);
  Dim depth = one_hot_depth(op);
  op_require_not_negative(op, UNRUNNABLE, (Dims){&depth, 1, true, true}, "depth");
  // onnx.checker reads no depth of a narrower type.
  if (element_info(op_element(op, 1))->bits < 32)
    depth = op_unless_reference(op, depth);
  op_set_shape(op, 0, op_with_new_dim(op, indices, axis, depth));
  if (indices.rank == 0)
    op_reference_refuses(op, NULL, "has the scalar %s as its indices", op_input_text(op, 0));
}

// Before Range, PyTorch wrote arange(n) as the places of n ones.
static bool is_filled_with_nonzero(Op *op, size_t input) {
  Scalar fill = op_fill(op, input);
  return fill.is_real ? fill.real != 0 : dim_is_number(fill.integer) && fill.integer.number != 0;
}

// How many of an input's first `most` elements are not 0: a number if they are known, or else a new symbol.
static Dim count_nonzero(Op *op, size_t input, Dim most) {
  Reals reals = op_reals(op, input);
  if (dim_is(most, 0))
    return op_unless_reference(op, most);
  if (!reals.is_known || !dim_is_number(most))
    return dim_fresh(op_algebra(op));
  int64_t count = 0;
  for (size_t i = 0; i < reals.count && (int64_t)i < most.number; i++)
    count += reals.at[i] != 0;
  return op_unless_reference(op, dim_of(count));
}

static void compress(Op *op) {
  Shape shape = op_shape(op, 0);
  op_require_rank_at_least(op, op_version(op) >= 11 ? REJECTED_IF_SEEN : TOLERATED, 0, 1);
  if (op_has_attribute(op, "axis")) {
    int axis = op_axis(op, rejected_if(op_version(op) >= 11), op_int(op, "axis"), shape.rank);
    op_set_shape(op, 0, op_with_dim(op, shape, axis, count_nonzero(op, 1, shape_dim(shape, axis))));
  } else {
    op_set_shape(op, 0, SHAPE(count_nonzero(op, 1, op_count(op, 0))));
  }
  op_require_rank(op, TOLERATED, 1, 1);
}

static void non_zero(Op *op) {
  int rank = op_rank(op, 0);
  // A scalar has 0 coordinates by the specification, but 1 in ONNX Runtime.
  Dim coordinates = rank > 0 ? dim_of(rank) : dim_unknown(), all = op_count(op, 0);
  if (!rank)
    coordinates = op_disputed(op, coordinates, dim_of(0));
  op_set_shape(op, 0,
               SHAPE(coordinates, is_filled_with_nonzero(op, 0) ? op_unless_reference(op, all)
                                                                : count_nonzero(op, 0, all)));
}

static void unique(Op *op) {
  Shape shape = op_shape(op, 0);
  bool has_axis = op_has_attribute(op, "axis");
  int axis = has_axis ? op_axis(op, REJECTED, op_int(op, "axis"), shape.rank) : 0;
  Dim all = has_axis ? shape_dim(shape, axis) : op_count(op, 0), distinct = dim_fresh(op_algebra(op));
  op_set_shape(op, 0, has_axis ? op_with_dim(op, shape, axis, distinct) : SHAPE(distinct));
  op_set_shape(op, 1, SHAPE(distinct));
  op_set_shape(op, 2, SHAPE(op_unless_reference(op, all)));
  op_set_shape(op, 3, SHAPE(distinct));
  op_require_flag(op, "sorted");
}

static void require_sequence_lengths(Op *op, Dim longest) {
  Dims lengths = op_integers_or_extremes(op, 1, 1);
  op_require_not_negative(op, UNRUNNABLE, lengths, "sequence_lens");
  Dim length;
  Breach broken = op_require(op, UNRUNNABLE, op_all_within(op, lengths, dim_unknown(), longest, &length));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the length %s in %s, but the time axis has size %s",
            op_dim_text(op, length), op_input_text(op, 1), op_dim_text(op, longest));
    op_help(op, "correct the length, or check that 'time_axis' and 'batch_axis' are the right way round");
  }
}

static void reverse_sequence(Op *op) {
  op_keep_shape(op);
  Breach breach = rejected_if(op_rank(op, 0) != RANK_UNKNOWN && op_rank(op, 1) != RANK_UNKNOWN);
  op_require_rank_at_least(op, breach, 0, 2);
  op_require_rank(op, breach, 1, 1);
  int64_t batch = op_int(op, "batch_axis"), time = op_int(op, "time_axis");
  // ONNX Runtime takes any negative axis for the one that the other attribute leaves.
  bool runs = batch != time && batch <= 1 && time <= 1;
  if (!op_require_between(op, runs ? TOLERATED : UNRUNNABLE, "batch_axis", 0, 1) ||
      !op_require_between(op, runs ? TOLERATED : UNRUNNABLE, "time_axis", 0, 1))
    return;
  if (batch == time) {
    op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "batch_axis",
               "has %" PRId64 " as both 'batch_axis' and 'time_axis'", batch);
    op_help(op, "set one to 0 and the other to 1; the defaults are batch_axis=1 and time_axis=0");
  }
  op_require_dim(op, UNRUNNABLE, 1, 0, op_dim(op, 0, batch), "the size of 'batch_axis'");
  require_sequence_lengths(op, op_dim(op, 0, time));
}

static const Operator operators[] = {
    {"Compress", 11, compress}, {"NonZero", 13, non_zero},
    {"OneHot", 11, one_hot},    {"ReverseSequence", 10, reverse_sequence},
    {"Trilu", 14, trilu},       {"Unique", 11, unique},
};

const Family selection_family = {"", operators, COUNT_OF(operators)};
