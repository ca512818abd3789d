// Slice.
#include "ops/slicing.h"

#include "ops/operators.h"

// A negative index counts from the end.
static Dim from_front(const Op *op, Dim index, Dim size) {
  // size - 1 is negative only for an empty axis, where it makes no difference.
  if (op_always_at_least(op, index, dim_of(0)) || dim_same(index, op_subtract(op, size, dim_of(1))))
    return index;
  if (op_always_at_least(op, dim_of(-1), index))
    return op_add(op, index, size);
  Dim is_negative = op_min(op, op_max(op, op_subtract(op, dim_of(0), index), dim_of(0)), dim_of(1));
  return op_add(op, index, op_multiply(op, is_negative, size));
}

static Stretch forward(const Op *op, Dim start, Dim end, Dim step, Dim size) {
  Dim zero = dim_of(0);
  start = op_always_at_least(op, zero, start) ? zero : start;
  end = op_always_at_least(op, end, size) ? size : end;
  if (op_always_at_least(op, start, end) || op_always_at_least(op, zero, end))
    return (Stretch){zero, step, zero};
  // This is min(end, size) - max(start, 0), spread out so that more of it cancels.
  Dim span = op_min(op, op_min(op, op_subtract(op, end, start), end),
                    op_min(op, op_subtract(op, size, start), size));
  span = op_max(op, span, zero);
  // The rest after a cut, in the terms of what comes before it, so that the two add up to the size.
  if (dim_same(end, size) && !dim_is_number(start) && !op_always_at_least(op, size, start))
    span = op_subtract(op, size, op_max(op, op_min(op, start, size), zero));
  Dim count =
      op_always_at_least(op, step, span) ? op_min(op, span, dim_of(1)) : op_ceil_divide(op, span, step);
  return (Stretch){op_max(op, start, zero), step, count};
}

static Stretch backward(const Op *op, Dim start, Dim end, Dim step, Dim size) {
  start = op_min(op, op_max(op, start, dim_of(0)), op_subtract(op, size, dim_of(1)));
  Dim span = op_max(op, op_subtract(op, start, op_max(op, end, dim_of(-1))), dim_of(0));
  return (Stretch){start, step, op_ceil_divide(op, op_subtract(op, dim_of(0), span), step)};
}

Stretch slice_stretch(const Op *op, const SliceOperands *operands, size_t index, Dim size) {
  Dim step = operands->steps.is_present ? dims_at(operands->steps, index) : dim_of(1);
  Dim start = from_front(op, dims_at(operands->starts, index), size);
  Dim end = from_front(op, dims_at(operands->ends, index), size);
  if (op_always_at_least(op, step, dim_of(0)))
    return forward(op, start, end, step, size);
  // Going backward to the largest integer takes nothing by the specification, but all in ONNX Runtime.
  if (op_always_at_least(op, dim_of(0), step) && !dim_is(end, INT32_MAX) && !dim_is(end, INT64_MAX))
    return backward(op, start, end, step, size);
  return (Stretch){0};
}

SliceOperands slice_operands(Op *op) {
  SliceOperands operands = {op_operand(op, "starts", 1), op_operand(op, "ends", 2), op_operand(op, "axes", 3),
                            op_integers(op, 4)};
  int64_t count = dims_length(operands.starts.is_counted ? operands.starts : operands.ends);
  operands.axes = op_axes_or_first(op, operands.axes, count);
  return operands;
}

// onnx.checker needs the starts, ends and axes.
static bool is_constant_slice(const Op *op) {
  for (size_t input = 1; input <= 3; input++)
    if (op_has_input(op, input) && !op_is_constant(op, input))
      return false;
  return op_rank(op, 0) != RANK_UNKNOWN;
}

static void require_steps(Op *op, Breach breach, const SliceOperands *operands) {
  for (size_t i = 0; i < operands->steps.count; i++)
    op_require_not_zero(op, operands->steps.at[i]);
  if (dims_have(operands->steps, 0)) {
    op_fail(op, breach, RULE_INVALID_OPERAND, "has a step of 0 in %s", op_dims_text(op, operands->steps));
    op_help(op,
            "use 1 to take every element; the inputs are data, starts, ends, axes and steps, in that order");
  }
}

// Before opset 10, onnx.checker works out only what runs forwards from a start inside the axis.
static bool runs_forwards(const SliceOperands *operands, size_t index, Dim size) {
  int64_t start = dims_at(operands->starts, index).number, end = dims_at(operands->ends, index).number;
  start += start < 0 ? size.number : 0;
  end += end < 0 ? size.number : 0;
  return start >= 0 && start <= end && start <= size.number;
}

static Shape sliced(Op *op, Shape shape, const SliceOperands *operands, bool is_constant) {
  Dim *dims = op_copy_dims(op, shape);
  if (!dims)
    return shape_unknown();
  bool is_checked = is_constant && (op_version(op) >= 10 || dims_are_ascending(operands->axes));
  for (size_t i = 1; op_version(op) < 10 && i < operands->axes.count; i++)
    if (operands->axes.at[i].number < operands->axes.at[i - 1].number)
      op_reference_skips_shapes(op);
  for (int i = 0; !is_checked && i < shape.rank; i++)
    dims[i] = op_unless_reference(op, dims[i]);
  for (size_t i = 0; i < operands->axes.count; i++) {
    Dim *size = &dims[dims_axis_at(operands->axes, i, shape.rank)];
    Dim taken = slice_stretch(op, operands, i, *size).count;
    // Only a slice backward to the largest integer is left open by numbers.
    if (!dim_is_known(taken) && is_constant && dim_is_number(*size) &&
        dim_is_negative(dims_at(operands->steps, i)))
      taken = op_disputed(op, taken, dim_of(0));
    bool is_seen = dim_is_number(*size) && (op_version(op) >= 10 || runs_forwards(operands, i, *size));
    *size = is_seen ? taken : op_unless_reference(op, taken);
  }
  return (Shape){dims, shape.rank};
}

static void slice(Op *op) {
  Shape shape = op_shape(op, 0);
  SliceOperands operands = slice_operands(op);
  bool is_constant = is_constant_slice(op);
  int64_t count = dims_length(operands.starts);
  op_require_values(op, rejected_if(is_constant), operands.ends, "ends", count, "as many values as 'starts'");
  op_require_values(op, rejected_if(is_constant), operands.axes, "axes", count, "as many values as 'starts'");
  op_require_values(op, rejected_if(is_constant), operands.steps, "steps", count,
                    "as many values as 'starts'");
  Axes axes =
      op_distinct_axes(op, rejected_if(is_constant && op_version(op) >= 10), operands.axes, shape.rank);
  require_steps(op, rejected_if(is_constant && op_version(op) >= 10), &operands);
  for (size_t input = 1; input < op_input_count(op); input++)
    op_require_vector(op, input, TOLERATED, UNRUNNABLE);
  if (!op_has_failed(op))
    op_set_shape(op, 0,
                 axes.is_known ? sliced(op, shape, &operands, is_constant) : op_any_shape(op, shape.rank));
}

static const Operator operators[] = {
    {"Slice", 13, slice},
};

const Family slicing_family = {"", operators, COUNT_OF(operators)};
