// Operators that work along axes of one tensor.
#include "ops/reduction.h"

#include "ops/operators.h"

// The specification gives a meaning to 1 and 0 alone; runtimes read any other number as 0.
static bool is_set(const Op *op, const char *flag) {
  return op_int(op, flag) == 1;
}

// onnx.checker does not look at the axes of older versions, and runtimes take any axis of a scalar.
static Breach breach_of_bad_axis(const Op *op) {
  bool is_scalar = op_rank(op, 0) == 0;
  if (op_version(op) >= (op_is(op, "ReduceMax") || op_is(op, "ReduceMin") ? 12 : 11))
    return is_scalar ? REJECTED_IF_SEEN : REJECTED;
  return is_scalar ? TOLERATED : UNRUNNABLE;
}

static Shape reduced_along_unknown_axes(Op *op, Shape shape, Dims axes) {
  op_reference_skips_shapes(op);
  if (!is_set(op, "keepdims"))
    return axes.count == 1 ? op_without_dim(op, shape, AXIS_UNKNOWN) : shape_unknown();
  for (int axis = 0; axis < shape.rank; axis++)
    if (!dim_is(shape.dims[axis], 1))
      shape = op_with_dim(op, shape, axis, dim_unknown());
  return shape;
}

Shape reduction_shape(Op *op, Breach breach, Shape shape, Dims axes) {
  bool takes_all = !axes.is_present || (axes.is_counted && !axes.count), keeps = is_set(op, "keepdims");
  if (shape.rank == RANK_UNKNOWN) {
    op_reference_skips_shapes(op);
    return takes_all && !keeps ? shape_scalar() : shape;
  }
  Axes reduced = op_axes(op, breach, axes, shape.rank);
  if (!takes_all && !reduced.is_known && shape.rank)
    return reduced_along_unknown_axes(op, shape, axes);
  for (int axis = shape.rank - 1; axis >= 0; axis--)
    if (takes_all || axes_have(reduced, axis))
      shape = keeps ? op_with_dim(op, shape, axis, dim_of(1)) : op_without_dim(op, shape, axis);
  return shape;
}

static void reduce(Op *op) {
  Dims axes = op_operand(op, "axes", 1);
  Shape shape = op_shape(op, 0);
  // onnx.checker takes any number but 0 for a 1.
  if (!op_int(op, "noop_with_empty_axes") || (axes.is_present && dims_length(axes) != 0))
    shape = reduction_shape(op, breach_of_bad_axis(op), shape, axes);
  else if (!is_set(op, "noop_with_empty_axes"))
    shape = op_disputed_shape(op, reduction_shape(op, breach_of_bad_axis(op), shape, axes), shape);
  op_set_shape(op, 0, shape);
  op_reference_needs_constant(op, 1);
  if (!op_require_rank(op, TOLERATED, 1, 1) && op_rank(op, 1) > 1 && !dims_are_numbers(axes))
    op_set_shape(op, 0, shape_unknown());
  op_require_flag(op, "keepdims");
  op_require_flag(op, "noop_with_empty_axes");
}

static void locate_extreme(Op *op) {
  Shape shape = op_shape(op, 0);
  int axis = op_axis(op, breach_of_bad_axis(op), op_int(op, "axis"), shape.rank);
  bool keeps = is_set(op, "keepdims") || !shape.rank;
  op_set_shape(op, 0, keeps ? op_with_dim(op, shape, axis, dim_of(1)) : op_without_dim(op, shape, axis));
  if (op_require_size(op, UNRUNNABLE, shape_dim(shape, axis), 1)) {
    op_fail(op, UNRUNNABLE, RULE_SHAPE_MISMATCH, "has nothing to choose from: axis %d of %s is empty", axis,
            op_input_text(op, 0));
    op_help(op, "correct 'axis', or keep the input from being empty along it");
  }
  op_require_flag(op, "keepdims");
}

static void accumulate(Op *op) {
  op_keep_shape(op);
  op_require_single(op, UNRUNNABLE, 1);
  op_axes(op, UNRUNNABLE, op_integers(op, 1), op_rank(op, 0));
  op_require_flag(op, "exclusive");
  op_require_flag(op, "reverse");
}

static void normalize_along_axis(Op *op) {
  int rank = op_rank(op, 0);
  int64_t axis = op_int(op, "axis");
  op_keep_shape(op);
  // onnx's evaluator takes an absent axis for the last one in every version.
  bool runs = !op_has_attribute(op, "axis") && rank == 1;
  op_axis(op, op_version(op) >= 11 ? REJECTED : runs ? TOLERATED : UNRUNNABLE, axis, rank);
}

static void top_k(Op *op) {
  Shape shape = op_shape(op, 0);
  int axis = op_axis(op, REJECTED, op_int(op, "axis"), shape.rank);
  Dim k = dims_at(op_operand(op, "k", 1), 0), size = shape_dim(shape, axis);
  op_require_at_least(op, REJECTED, "k", 1);
  Breach breach = rejected_if(op_version(op) >= 10 && dim_is_number(k));
  op_require_shape(op, breach, 1, SHAPE(dim_of(1)), "[1]");
  Breach broken = op_require(op, breach, op_at_most(op, k, size));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "cannot take %s of the %s elements along axis %d",
            op_dim_text(op, k), op_dim_text(op, size), axis);
    op_help(op, "lower k, or limit it to the size of the axis with Min");
  }
  // onnx.checker gives more than the rank only if it can compare k with the axis.
  bool is_vague = op_is_reference(op) && op_version(op) >= 10 && !(dim_is_number(k) && dim_is_number(size));
  shape = is_vague ? op_any_shape(op, shape.rank) : op_with_dim(op, shape, axis, k);
  op_set_shape(op, 0, shape);
  op_set_shape(op, 1, shape);
}

static const Operator operators[] = {
    {"ArgMax", 13, locate_extreme},
    {"ArgMin", 13, locate_extreme},
    {"CumProd", 26, accumulate},
    {"CumSum", 14, accumulate},
    {"Hardmax", 13, normalize_along_axis},
    {"LogSoftmax", 13, normalize_along_axis},
    {"ReduceL1", 18, reduce},
    {"ReduceL2", 18, reduce},
    {"ReduceLogSum", 18, reduce},
    {"ReduceLogSumExp", 18, reduce},
    {"ReduceMax", 20, reduce},
    {"ReduceMean", 18, reduce},
    {"ReduceMin", 20, reduce},
    {"ReduceProd", 18, reduce},
    {"ReduceSum", 13, reduce},
    {"ReduceSumSquare", 18, reduce},
    {"Softmax", 13, normalize_along_axis},
    {"TopK", 24, top_k},
};

const Family reduction_family = {"", operators, COUNT_OF(operators)};
