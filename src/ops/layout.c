// Operators that add, drop, merge or reorder axes.
#include <inttypes.h>

#include "ops/operators.h"

// onnx.checker does not see that a 0 settles it.
static Dim merged_size(Op *op, Shape part) {
  Dim size = op_product(op, part);
  return dim_is(size, 0) && !dims_are_numbers(dims_of_shape(part)) ? op_unless_reference(op, size) : size;
}

static void flatten(Op *op) {
  Shape shape = op_shape(op, 0);
  int64_t axis = op_int(op, "axis");
  if (shape.rank == RANK_UNKNOWN) {
    op_reference_skips_shapes(op);
    op_set_shape(op, 0, SHAPE(axis ? dim_unknown() : dim_of(1), dim_unknown()));
    return;
  }
  int lowest = op_version(op) < 11 ? 0 : -shape.rank;
  if (axis < lowest || axis > shape.rank) {
    op_fail(op, REJECTED, RULE_AXIS_OUT_OF_RANGE, "cannot split the %d dimension%s of %s at axis %" PRId64,
            shape.rank, PLURAL(shape.rank), op_input_text(op, 0), axis);
    op_help(op, "use an axis from %d to %d%s", lowest, shape.rank,
            axis < 0 && op_version(op) < 11 ? "; a negative one needs opset 11" : "");
    return;
  }
  op_set_shape(op, 0,
               SHAPE(merged_size(op, shape_slice(shape, 0, axis)), merged_size(op, shape_from(shape, axis))));
}

// Before opset 11 runtimes count a negative axis from the end, but onnx.checker passes over it.
static bool require_axes_from_front(Op *op, Dims axes) {
  for (size_t i = 0; op_version(op) < 11 && i < axes.count; i++) {
    if (axes.at[i].number < 0) {
      op_fail(op, TOLERATED, RULE_INVALID_ATTRIBUTE_VALUE,
              "has the axis %" PRId64 ", but a negative one needs opset 11", axes.at[i].number);
      op_help(op, "count the axis from the front, or move to opset 11");
      return false;
    }
  }
  return true;
}

static Shape without_axes(Op *op, Shape shape, Axes axes) {
  Dim *dims = axes.is_known ? op_copy_dims(op, shape) : NULL;
  int rank = 0;
  for (int i = 0; dims && i < shape.rank; i++)
    if (!axes_have(axes, i))
      dims[rank++] = shape.dims[i];
  return dims ? (Shape){dims, rank} : shape_unknown();
}

// Unknown if a size may or may not be 1.
static Axes axes_of_size_one(Op *op, Shape shape) {
  Axes axes = {.is_known = true};
  for (int i = 0; i < shape.rank; i++) {
    if (dim_is(shape.dims[i], 1))
      axes.set |= UINT64_C(1) << i;
    else
      axes.is_known &= dim_is_number(shape.dims[i]) ||
                       (!op_is_reference(op) && op_always_differs(op, shape.dims[i], dim_of(1)));
  }
  return axes;
}

static void require_size_one(Op *op, Breach breach, Shape shape, Axes axes) {
  for (int i = 0; i < shape.rank; i++) {
    Breach broken = axes_have(axes, i) ? op_require(op, breach, op_equal(op, shape.dims[i], dim_of(1))) : 0;
    if (broken) {
      op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot remove dimension %d of %s, whose size is %s", i,
              op_input_text(op, 0), op_dim_text(op, shape.dims[i]));
      op_help(op, "only a dimension of size 1 can be removed; correct the axes, or Gather one index");
    }
  }
}

// ONNX Runtime reads an empty list as none at all, and onnx.checker as nothing to remove.
static void squeeze_empty_list(Op *op, Shape shape) {
  Axes axes = axes_of_size_one(op, shape);
  op_set_shape(op, 0, op_disputed_shape(op, without_axes(op, shape, axes), shape));
  if (axes.set) {
    op_fail(op, TOLERATED, RULE_INVALID_OPERAND, "has an empty list of axes");
    op_help(op, "ONNX Runtime then removes every dimension of size 1, but onnx.checker expects none to go; "
                "list the axes, or leave the list out");
  }
}

// Before opset 11, onnx.checker stops at the first axis that is not above the one before it.
static Axes ascending_start(Dims listed) {
  Axes axes = {.is_known = true};
  for (size_t i = 0; i < listed.count && listed.at[i].number > (i ? listed.at[i - 1].number : -1) &&
                     listed.at[i].number < LIMIT_RANK;
       i++)
    axes.set |= UINT64_C(1) << listed.at[i].number;
  return axes;
}

static void squeeze(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims listed = op_operand(op, "axes", 1);
  op_reference_needs_constant(op, 1);
  if (!listed.is_present) {
    op_set_shape(op, 0, without_axes(op, shape, axes_of_size_one(op, shape)));
    return;
  }
  if (dims_length(listed) == 0) {
    squeeze_empty_list(op, shape);
    return;
  }
  Axes axes = op_axes(op, rejected_if(op_version(op) >= 13), listed, shape.rank);
  bool is_checked = op_version(op) >= 11 || dims_are_ascending(listed);
  require_size_one(op, rejected_if(is_checked), shape, axes);
  op_require_rank(op, UNRUNNABLE, 1, 1);
  require_axes_from_front(op, listed);
  if (axes.is_known) {
    Shape result = without_axes(op, shape, axes);
    op_set_shape(op, 0,
                 is_checked
                     ? result
                     : op_disputed_shape(op, result, without_axes(op, shape, ascending_start(listed))));
  } else if (listed.is_counted && shape.rank != RANK_UNKNOWN) {
    op_reference_skips_shapes(op);
    op_set_shape(op, 0, op_any_shape(op, shape.rank - dims_length(listed)));
  }
}

// There are fewer different axes than twice the limit, so a longer list need not be read to its end.
static bool has_equal_members(Dims axes) {
  for (size_t i = 0; i < axes.count && i <= 2 * (size_t)LIMIT_RANK; i++)
    for (size_t j = 0; j < i; j++)
      if (dim_same(axes.at[i], axes.at[j]))
        return true;
  return false;
}

static void unsqueeze(Op *op) {
  Shape shape = op_shape(op, 0);
  Dims listed = op_operand(op, "axes", 1);
  int64_t rank =
      shape.rank == RANK_UNKNOWN || !listed.is_counted ? RANK_UNKNOWN : shape.rank + dims_length(listed);
  Shape result = op_any_shape(op, rank);
  Axes axes = op_axes(op, rejected_if(op_version(op) >= 11), listed, result.rank);
  if (axes.has_repeats) {
    op_reference_skips_shapes(op);
    // Until opset 13, onnx.checker finds a repeat only where it is spelt the same.
    op_distinct_axes(op,
                     rejected_if(op_version(op) >= 13 || (op_version(op) >= 11 && has_equal_members(listed))),
                     listed, result.rank);
  }
  // The specification rules out a scalar only from opset 23.
  if (op_rank(op, 1) != 0 || op_version(op) >= 23)
    op_require_vector(op, 1, TOLERATED, UNRUNNABLE);
  op_reference_needs_constant(op, 1);
  bool is_from_front = require_axes_from_front(op, listed);
  Dim *dims = axes.is_known ? op_copy_dims(op, result) : NULL;
  if (dims) {
    for (int i = 0, next = 0; i < result.rank; i++)
      dims[i] = axes_have(axes, i) ? dim_of(1) : shape_dim(shape, next++);
    result.dims = dims;
  } else {
    op_reference_skips_shapes(op);
  }
  op_set_shape(op, 0, is_from_front ? result : op_disputed_shape(op, result, shape));
}

static bool require_permutation(Op *op, Breach breach, Ints perm, int rank) {
  uint64_t seen = 0;
  for (size_t i = 0; i < perm.count; i++) {
    int64_t axis = perm.at[i];
    bool is_axis = axis >= 0 && axis < rank;
    if (!is_axis || (seen >> axis & 1)) {
      op_fail(op, breach, is_axis ? RULE_INVALID_ATTRIBUTE_VALUE : RULE_AXIS_OUT_OF_RANGE,
              "has perm=%s, which names axis %" PRId64 "%s", op_dims_text(op, op_attribute_dims(op, "perm")),
              axis, is_axis ? " twice" : ", and the input has no such axis");
      op_help(op, "for %s, 'perm' must list each number from 0 up to its rank, %d, once",
              op_input_text(op, 0), rank);
      return false;
    }
    seen |= UINT64_C(1) << axis;
  }
  if (perm.count == (size_t)rank)
    return true;
  op_fail_on(op, UNRUNNABLE, RULE_RANK_MISMATCH, "perm", "has %zu ax%s in 'perm', but %s has %d", perm.count,
             perm.count == 1 ? "is" : "es", op_input_text(op, 0), rank);
  op_help(op, "'perm' must list every axis of the input once");
  return false;
}

static void transpose(Op *op) {
  Shape shape = op_shape(op, 0);
  bool has_perm = op_has_attribute(op, "perm");
  Ints perm = op_ints(op, "perm");
  if (has_perm && shape.rank == RANK_UNKNOWN) {
    op_reference_skips_shapes(op);
    shape = op_any_shape(op, (int64_t)perm.count);
  }
  if (!shape.rank && op_version(op) < 13)
    op_reference_skips_shapes(op);
  Dim *dims = op_copy_dims(op, shape);
  if (!dims ||
      (has_perm && !require_permutation(op, rejected_if(op_rank(op, 0) != RANK_UNKNOWN), perm, shape.rank)))
    return;
  for (int i = 0; i < shape.rank; i++)
    dims[i] = shape_dim(shape, ints_at(perm, i, -1 - i));
  op_set_shape(op, 0, (Shape){dims, shape.rank});
}

static const Operator operators[] = {
    {"Flatten", 25, flatten},
    {"Squeeze", 25, squeeze},
    {"Transpose", 25, transpose},
    {"Unsqueeze", 25, unsqueeze},
};

const Family layout_family = {"", operators, COUNT_OF(operators)};
