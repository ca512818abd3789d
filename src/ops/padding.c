// Pad and CenterCropPad, which extend or cut a tensor at the ends of its axes.
#include "ops/operators.h"

static void require_something_to_copy(Op *op, int axis, Dim padded) {
  if (op_string_is(op, "mode", "constant"))
    return;
  Breach broken = op_require(
      op, UNRUNNABLE,
      op_either(op, op_at_most(op, dim_of(1), op_dim(op, 0, axis)), op_at_most(op, padded, dim_of(0))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH,
            "cannot extend dimension %d of %s in mode '%s', because it is empty", axis, op_input_text(op, 0),
            op_slice_text(op, op_string(op, "mode")));
    op_help(op, "there is no element to copy; use mode 'constant'");
  }
}

// The specification reflects as often as it takes.
static void require_room_to_reflect(Op *op, int axis, Dim before, Dim after) {
  Dim zero = dim_of(0), pad = op_max(op, before, after);
  if (!op_string_is(op, "mode", "reflect") || op_always_at_least(op, zero, pad))
    return;
  Dim kept = op_add(op, op_dim(op, 0, axis), op_add(op, op_min(op, before, zero), op_min(op, after, zero)));
  Condition fits = op_either(op, op_at_most(op, op_add(op, pad, dim_of(1)), kept), op_at_most(op, pad, zero));
  Breach broken =
      op_require(op, limited_by(KERNEL_REFLECT_PADS), op_either(op, fits, op_is_empty(op, op_shape(op, 0))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "reflects %s elements from %s along dimension %d",
            op_dim_text(op, pad), op_dim_text(op, kept), axis);
    op_help(op, "use an input that is longer than the pad, or another mode");
  }
}

static Shape padded(Op *op, Shape shape, Dims axes, Dims pads) {
  Dim *dims = op_copy_dims(op, shape);
  for (size_t i = 0; dims && i < axes.count; i++) {
    int axis = dims_axis_at(axes, i, shape.rank);
    dims[axis] = op_add(op, dims[axis], op_add(op, dims_at(pads, i), dims_at(pads, axes.count + i)));
    require_something_to_copy(op, axis, dims[axis]);
    require_room_to_reflect(op, axis, dims_at(pads, i), dims_at(pads, axes.count + i));
  }
  return dims ? (Shape){dims, shape.rank} : shape_unknown();
}

static void pad(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims pads = op_operand(op, op_version(op) < 2 ? "paddings" : "pads", 1), listed = op_integers(op, 3);
  bool has_known_axes = shape.rank != RANK_UNKNOWN && (!listed.is_present || op_is_constant(op, 3));
  // onnx.checker overlooks axes that have no shape, and so keeps the rank.
  if (shape.rank == RANK_UNKNOWN || (!has_known_axes && op_rank(op, 3) != RANK_UNKNOWN))
    op_reference_skips_shapes(op);
  if (shape.rank == RANK_UNKNOWN && !listed.is_present && pads.is_counted)
    shape = op_any_shape(op, (int64_t)pads.count / 2);
  listed = op_axes_or_first(op, listed, shape.rank);
  Axes axes = op_distinct_axes(op, rejected_if(has_known_axes), listed, shape.rank);
  bool is_checked = has_known_axes && (op_version(op) == 2 || op_is_constant(op, 1));
  op_require_values(op, rejected_if(is_checked), pads, "pads", 2 * dims_length(listed),
                    "two values for each axis: those for all the beginnings, then those for all the ends");
  // ONNX Runtime takes pads of shape [1, n].
  Dim rows = op_dim(op, 1, 0);
  bool is_row = op_rank(op, 1) == 2 && (!dim_is_number(rows) || dim_is(rows, 1));
  op_require_rank(op, is_checked ? REJECTED : is_row ? TOLERATED : UNRUNNABLE, 1, 1);
  op_require_rank(op, UNRUNNABLE, 3, 1);
  op_require_single(op, UNRUNNABLE, 2);
  if (op_has_failed(op))
    return;
  bool is_known = axes.is_known && (is_checked || !op_is_reference(op));
  op_set_shape(op, 0, is_known ? padded(op, shape, listed, pads) : op_any_shape(op, shape.rank));
  if (has_known_axes && op_element(op, 3) == ELEMENT_INT32)
    op_reference_refuses(op, NULL, "has constant axes of type int32 in %s", op_input_text(op, 3));
}

static void center_crop_pad(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims sizes = op_integers(op, 1), listed = op_axes_or_first(op, op_attribute_dims(op, "axes"), shape.rank);
  bool is_constant = op_is_constant(op, 1) && shape.rank != RANK_UNKNOWN;
  if (!is_constant)
    op_reference_skips_shapes(op);
  Axes axes = op_distinct_axes(op, rejected_if(is_constant), listed, shape.rank);
  // The operator's definition broadcasts a single size.
  Breach breach = !is_constant && sizes.count == 1 ? TOLERATED : rejected_if(is_constant);
  bool fits = op_require_values(op, breach, sizes, "shape", dims_length(listed), "one size for each axis");
  op_require_vector(op, 1, TOLERATED, UNRUNNABLE);
  op_require_not_negative(op, TOLERATED, sizes, "shape");
  Dim *dims = axes.is_known && fits ? op_copy_dims(op, shape) : NULL;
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
};

const Family padding_family = {"", operators, COUNT_OF(operators)};
