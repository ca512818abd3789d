#include "ops/lists.h"

#include <inttypes.h>

bool list_require_vector(Op *op, size_t input, FaultClass if_scalar, FaultClass if_higher) {
  op_faults_are(op, op_rank(op, input) == 0 ? if_scalar : if_higher);
  return op_require_rank(op, input, 1);
}

bool list_require_length(Op *op, Dims list, const char *name, int64_t length, const char *meaning) {
  if (!list.is_counted || length < 0 || list_length(list) == length)
    return true;
  op_fail(op, RULE_INVALID_OPERAND, "has %zu value%s in '%s', but needs %" PRId64, list.count,
          PLURAL(list.count), name, length);
  op_help(op, "'%s' needs %s", name, meaning);
  return false;
}

bool list_require_sizes(Op *op, Dims list, const char *name) {
  for (size_t i = 0; i < list.count; i++) {
    if (op_less(op, list.at[i], dim_of(0))) {
      op_fail(op, RULE_INVALID_OPERAND, "has the negative value %s in '%s' %s", op_dim_text(op, list.at[i]),
              name, op_dims_text(op, list));
      op_help(op, "each value must be 0 or more; only Reshape reads -1 as 'work it out'");
      return false;
    }
  }
  return true;
}

Dims list_axes_or_first(Op *op, Dims axes, int64_t count) {
  if (axes.is_present || count < 0)
    return axes;
  Dim *at = ARENA_NEW(op_scratch(op), Dim, (size_t)count);
  for (int64_t i = 0; at && i < count; i++)
    at[i] = dim_of(i);
  return at ? (Dims){at, (size_t)count, false, true} : axes;
}

bool list_is_ascending(Dims axes) {
  for (size_t i = 0; i < axes.count; i++)
    if (axes.at[i].number <= (i ? axes.at[i - 1].number : -1))
      return false;
  return true;
}

bool list_has(Dims list, int64_t number) {
  for (size_t i = 0; i < list.count; i++)
    if (dim_is(list.at[i], number))
      return true;
  return false;
}
