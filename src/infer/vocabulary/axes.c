// Axes, and lists of them.
#include <inttypes.h>

#include "infer/op.h"

int op_axis(Op *op, Breach breach, int64_t axis, int rank) {
  if (rank < 0)
    return axis >= 0 && axis < LIMIT_RANK ? (int)axis : AXIS_UNKNOWN;
  if (axis >= -rank && axis < rank)
    return (int)(axis < 0 ? axis + rank : axis);
  op_fail(op, breach, RULE_AXIS_OUT_OF_RANGE, "has axis %" PRId64 ", which a tensor of rank %d does not have",
          axis, rank);
  if (rank)
    op_help(op, "use an axis from %d to %d", -rank, rank - 1);
  else
    op_help(op, "a scalar has no axes; Unsqueeze it first");
  return AXIS_UNKNOWN;
}

Axes op_axes(Op *op, Breach breach, Dims axes, int rank) {
  Axes result = {.is_known = axes.is_counted && rank >= 0};
  for (size_t i = 0; i < axes.count; i++) {
    int axis = dim_is_number(axes.at[i]) ? op_axis(op, breach, axes.at[i].number, rank) : AXIS_UNKNOWN;
    if (axis < 0 || axis >= LIMIT_RANK) {
      result.is_known = false;
      continue;
    }
    result.has_repeats |= axes_have(result, axis);
    result.set |= UINT64_C(1) << axis;
  }
  return result;
}

Axes op_distinct_axes(Op *op, Breach breach, Dims axes, int rank) {
  Axes result = op_axes(op, breach, axes, rank);
  if (result.has_repeats) {
    op_fail(op, breach, RULE_INVALID_OPERAND, "has the axes %s, which name one axis twice",
            op_dims_text(op, axes));
    op_help(op, "list each axis once; a negative axis counts from the end");
  }
  return result;
}

Dims op_axes_or_first(Op *op, Dims axes, int64_t count) {
  if (axes.is_present || count < 0)
    return axes;
  Dim *at = ARENA_NEW(op_scratch(op), Dim, (size_t)count);
  for (int64_t i = 0; at && i < count; i++)
    at[i] = dim_of(i);
  return at ? (Dims){at, (size_t)count, false, true} : axes;
}

bool dims_are_ascending(Dims axes) {
  for (size_t i = 0; i < axes.count; i++)
    if (axes.at[i].number <= (i ? axes.at[i - 1].number : -1))
      return false;
  return true;
}
