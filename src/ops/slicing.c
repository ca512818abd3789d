// Operators that cut or extend a tensor at the ends of its axes.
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

static void require_steps(Op *op, const SliceOperands *operands) {
  if (dims_have(operands->steps, 0)) {
    op_fail(op, RULE_INVALID_OPERAND, "has a step of 0 in %s", op_dims_text(op, operands->steps));
    op_help(op,
            "use 1 to take every element; the inputs are data, starts, ends, axes and steps, in that order");
  }
}

static Shape sliced(Op *op, Shape shape, const SliceOperands *operands, bool is_constant) {
  Dim *dims = op_copy_dims(op, shape);
  if (!dims)
    return shape_unknown();
  bool is_shared = is_constant && (op_version(op) >= 10 || dims_are_ascending(operands->axes));
  for (int i = 0; !is_shared && i < shape.rank; i++)
    dims[i] = op_ours(op, dims[i]);
  for (size_t i = 0; i < operands->axes.count; i++) {
    Dim *size = &dims[dims_axis_at(operands->axes, i, shape.rank)];
    Dim taken = slice_stretch(op, operands, i, *size).count;
    *size = dim_is_number(*size) ? taken : op_ours(op, taken);
  }
  return (Shape){dims, shape.rank};
}

static void slice(Op *op) {
  Shape shape = op_shape(op, 0);
  SliceOperands operands = slice_operands(op);
  bool is_constant = is_constant_slice(op);
  op_faults_are_shared_if(op, is_constant);
  int64_t count = dims_length(operands.starts);
  op_require_values(op, operands.ends, "ends", count, "as many values as 'starts'");
  op_require_values(op, operands.axes, "axes", count, "as many values as 'starts'");
  op_require_values(op, operands.steps, "steps", count, "as many values as 'starts'");
  op_faults_are_shared_if(op, is_constant && op_version(op) >= 10);
  Axes axes = op_distinct_axes(op, operands.axes, shape.rank);
  require_steps(op, &operands);
  for (size_t input = 1; input < op_input_count(op); input++)
    op_require_vector(op, input, FAULTS_TOLERATED, FAULTS_OURS);
  if (!op_has_failed(op))
    op_set_shape(op, 0,
                 axes.is_known ? sliced(op, shape, &operands, is_constant) : op_any_shape(op, shape.rank));
}

static void require_something_to_copy(Op *op, int axis, Dim padded) {
  if (dim_is(op_dim(op, 0, axis), 0) && !op_string_is(op, "mode", "constant") &&
      op_less(op, dim_of(0), padded)) {
    op_fail(op, RULE_SHAPE_MISMATCH, "cannot extend dimension %d of %s in mode '%s', because it is empty",
            axis, op_input_text(op, 0), op_slice_text(op, op_string(op, "mode")));
    op_help(op, "there is no element to copy; use mode 'constant'");
  }
}

static Shape padded(Op *op, Shape shape, Dims axes, Dims pads) {
  Dim *dims = op_copy_dims(op, shape);
  for (size_t i = 0; dims && i < axes.count; i++) {
    int axis = dims_axis_at(axes, i, shape.rank);
    dims[axis] = op_add(op, dims[axis], op_add(op, dims_at(pads, i), dims_at(pads, axes.count + i)));
    require_something_to_copy(op, axis, dims[axis]);
  }
  return dims ? (Shape){dims, shape.rank} : shape_unknown();
}

static void pad(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims pads = op_operand(op, op_version(op) < 2 ? "paddings" : "pads", 1), listed = op_integers(op, 3);
  bool has_known_axes = shape.rank != RANK_UNKNOWN && (!listed.is_present || op_is_constant(op, 3));
  if (!has_known_axes)
    op_outputs_are_ours(op);
  if (shape.rank == RANK_UNKNOWN && !listed.is_present && pads.is_counted)
    shape = op_any_shape(op, (int64_t)pads.count / 2);
  listed = op_axes_or_first(op, listed, shape.rank);
  op_faults_are_shared_if(op, has_known_axes);
  Axes axes = op_distinct_axes(op, listed, shape.rank);
  bool is_shared = has_known_axes && (op_version(op) == 2 || op_is_constant(op, 1));
  op_faults_are_shared_if(op, is_shared);
  op_require_values(op, pads, "pads", 2 * dims_length(listed),
                    "two values for each axis: those for all the beginnings, then those for all the ends");
  // ONNX Runtime takes pads of shape [1, n].
  Dim rows = op_dim(op, 1, 0);
  bool is_row = op_rank(op, 1) == 2 && (!dim_is_number(rows) || dim_is(rows, 1));
  op_faults_are(op, is_shared ? FAULTS_SHARED : is_row ? FAULTS_TOLERATED : FAULTS_OURS);
  op_require_rank(op, 1, 1);
  op_faults_are(op, FAULTS_OURS);
  op_require_rank(op, 3, 1);
  op_require_single(op, 2);
  if (op_has_failed(op))
    return;
  op_set_shape(op, 0, axes.is_known ? padded(op, shape, listed, pads) : op_any_shape(op, shape.rank));
  if (has_known_axes && op_element(op, 3) == ELEMENT_INT32)
    op_reference_refuses(op, "has constant axes of type int32 in %s", op_input_text(op, 3));
}

static void center_crop_pad(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims sizes = op_integers(op, 1), listed = op_axes_or_first(op, op_attribute_dims(op, "axes"), shape.rank);
  bool is_constant = op_is_constant(op, 1) && shape.rank != RANK_UNKNOWN;
  op_faults_are_shared_if(op, is_constant);
  if (!is_constant)
    op_outputs_are_ours(op);
  Axes axes = op_distinct_axes(op, listed, shape.rank);
  op_require_values(op, sizes, "shape", dims_length(listed), "one size for each axis");
  op_require_vector(op, 1, FAULTS_TOLERATED, FAULTS_OURS);
  op_faults_are(op, FAULTS_TOLERATED);
  op_require_not_negative(op, sizes, "shape");
  Dim *dims = axes.is_known ? op_copy_dims(op, shape) : NULL;
  for (size_t i = 0; dims && i < listed.count; i++) {
    Dim size = dims_at(sizes, i);
    dims[dims_axis_at(listed, i, shape.rank)] = dim_is_negative(size) ? dim_unknown() : size;
  }
  if (dims)
    op_set_shape(op, 0, (Shape){dims, shape.rank});
}

static const Operator operators[] = {
    {"CenterCropPad", 18, center_crop_pad},
    {"Pad", 25, pad},
    {"Slice", 13, slice},
};

const Family slicing_family = {"", operators, COUNT_OF(operators)};
