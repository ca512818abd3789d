// Operators that read or write a tensor at given indices.
#include <inttypes.h>

#include "infer/extents.h"
#include "ops/operators.h"

enum { DATA, INDICES, UPDATES };

static void fail_index(Op *op, Breach broken, Dim index, int axis) {
  Dim size = op_dim(op, DATA, axis), lowest = op_subtract(op, dim_of(0), size),
      last = op_subtract(op, size, dim_of(1));
  const char *indices = op_input_text(op, INDICES);
  op_fail_on(op, broken, RULE_INVALID_OPERAND, op_input_name(op, INDICES),
             "has the index %s in %s, but dimension %d of %s has size %s", op_dim_text(op, index), indices,
             axis, op_input_text(op, DATA), op_dim_text(op, size));
  if (dim_is(size, 0))
    op_help(op, "an empty dimension has no valid index");
  else
    op_help(op, "an index must be from %s to %s", op_dim_text(op, lowest), op_dim_text(op, last));
}

static Breach require_listed(Op *op, Dims indices, int member, int width, Dim size, Dim *culprit) {
  Dims own = {indices.at, indices.count / (size_t)width, true, true};
  Dim *copy = width > 1 ? ARENA_NEW(op_scratch(op), Dim, own.count) : NULL;
  for (size_t i = 0; copy && i < own.count; i++)
    copy[i] = indices.at[i * (size_t)width + (size_t)member];
  own.at = copy ? copy : own.at;
  if (op_follows_sizes(op, INDICES) && dims_have_unknown(own))
    op_leave_gap(op, GAP_VALUES);
  return op_require(
      op, UNRUNNABLE,
      op_all_within(op, own, op_subtract(op, dim_of(0), size), op_subtract(op, size, dim_of(1)), culprit));
}

// The indices are tuples of `width` members, for the axes of the data from `first` on.
static void require_indices(Op *op, int first, int width) {
  if (first < 0 || width <= 0)
    return;
  bool has_elements = op_has_elements(op, INDICES);
  Dims indices = has_elements ? op_integers_or_extremes(op, INDICES, (size_t)width) : (Dims){0};
  for (int member = 0; member < width && !op_has_failed(op); member++) {
    Dim size = op_dim(op, DATA, first + member), index;
    Breach broken = has_elements
                        ? require_listed(op, indices, member, width, size, &index)
                        : op_require_extents(op, INDICES, (size_t)member, (size_t)width, size, &index);
    if (broken)
      fail_index(op, broken, index, first + member);
  }
  if (has_elements || op_always_at_least(op, op_dim(op, DATA, first), dim_of(1)))
    return;
  Breach broken = op_require(op, UNRUNNABLE,
                             op_either(op, op_at_most(op, dim_of(1), op_dim(op, DATA, first)),
                                       op_at_most(op, op_count(op, INDICES), dim_of(0))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot index dimension %d of %s, because it is empty", first,
            op_input_text(op, DATA));
    op_help(op, "an empty dimension has no valid index");
  }
}

static void gather(Op *op) {
  Shape data = op_shape(op, DATA), indices = op_shape(op, INDICES);
  op_require_rank_at_least(op, rejected_if(indices.rank != RANK_UNKNOWN), DATA, 1);
  int axis = op_axis(op, rejected_if(indices.rank != RANK_UNKNOWN), op_int(op, "axis"), data.rank);
  require_indices(op, axis, 1);
  if (axis != AXIS_UNKNOWN)
    op_set_shape(op, 0, op_with_dims(op, data, axis, indices));
}

// One index for each element: along the other axes, an index stands for its own place in the data.
static void require_element_indices(Op *op) {
  Shape data = op_shape(op, DATA), indices = op_shape(op, INDICES);
  op_require_rank_at_least(op, UNRUNNABLE, DATA, 1);
  op_require_rank_at_least(op, UNRUNNABLE, INDICES, 1);
  op_require_rank(op, UNRUNNABLE, INDICES, data.rank);
  int axis =
      op_axis(op, UNRUNNABLE, op_int(op, "axis"), data.rank == RANK_UNKNOWN ? indices.rank : data.rank);
  for (int i = 0; i < data.rank; i++) {
    Breach broken =
        i == axis ? 0 : op_require(op, UNRUNNABLE, op_at_most(op, shape_dim(indices, i), data.dims[i]));
    if (broken) {
      const char *indices_text = op_input_text(op, INDICES);
      op_fail_on(op, broken, RULE_SHAPE_MISMATCH, op_input_name(op, INDICES),
                 "has the indices %s, whose dimension %d is %s, but that of %s is only %s", indices_text, i,
                 op_dim_text(op, shape_dim(indices, i)), op_input_text(op, DATA),
                 op_dim_text(op, data.dims[i]));
      op_help(
          op,
          "but for 'axis', no dimension of the indices may be larger than the data's; nothing is broadcast");
    }
  }
  require_indices(op, axis, 1);
}

static void gather_elements(Op *op) {
  require_element_indices(op);
  op_set_shape(op, 0, op_shape(op, INDICES));
}

static void scatter_elements(Op *op) {
  require_element_indices(op);
  op_require_shape(op, UNRUNNABLE, UPDATES, op_shape(op, INDICES), "that of the indices");
  op_set_shape(op, 0, op_shape(op, DATA));
}

// How many axes an index tuple has, after `batch` axes of the data; negative if it is unknown.
static int tuple_width(Op *op, Breach breach, int batch) {
  op_require_rank_at_least(op, breach, DATA, 1);
  op_require_rank_at_least(op, breach, INDICES, 1);
  Dim width = op_dim(op, INDICES, -1);
  int rank = op_rank(op, DATA);
  if (rank == RANK_UNKNOWN || !dim_is_number(width))
    return -1;
  if (width.number <= rank - batch)
    return (int)width.number;
  const char *indices = op_input_text(op, INDICES);
  op_fail_on(op, breach, RULE_SHAPE_MISMATCH, op_input_name(op, INDICES),
             "has tuples of %" PRId64 " indices in %s, but %s has %d dimension%s%s", width.number, indices,
             op_input_text(op, DATA), rank - batch, PLURAL(rank - batch), batch ? " after 'batch_dims'" : "");
  op_help(op, "the last dimension of the indices says how many of the data's axes each tuple addresses");
  return -1;
}

static void require_same_batches(Op *op, int batch) {
  Dim of_data = op_product(op, shape_slice(op_shape(op, DATA), 0, batch));
  Dim of_indices = op_product(op, shape_slice(op_shape(op, INDICES), 0, -1));
  // ONNX Runtime only needs to share the tuples out evenly.
  Dim rest = op_modulo(op, of_indices, of_data);
  Breach breach = dim_is_number(rest) && !dim_is(rest, 0) ? UNRUNNABLE : TOLERATED;
  op_require_rank_at_least(op, breach, INDICES, batch + 1);
  for (int i = 0; i < batch; i++)
    op_require_dim(op, breach, INDICES, i, op_dim(op, DATA, i), "the data's, as it is one of 'batch_dims'");
}

static void gather_nd(Op *op) {
  Shape data = op_shape(op, DATA), indices = op_shape(op, INDICES);
  int64_t batch = op_int(op, "batch_dims");
  if (!op_require_between(op, rejected_if(batch > 0), "batch_dims", 0,
                          data.rank > 0 ? data.rank - 1 : LIMIT_RANK))
    return;
  int width =
      tuple_width(op, rejected_if(data.rank != RANK_UNKNOWN && indices.rank != RANK_UNKNOWN), (int)batch);
  require_indices(op, (int)batch, width);
  require_same_batches(op, (int)batch);
  if (width >= 0)
    op_set_shape(op, 0, op_join(op, shape_slice(indices, 0, -1), shape_from(data, batch + width)));
  if (indices.rank == 1 && width == data.rank)
    op_reference_skips_shapes(op);
}

static void scatter_nd(Op *op) {
  Shape data = op_shape(op, DATA);
  int width = tuple_width(op, UNRUNNABLE, 0);
  if (width >= 0)
    op_require_shape(
        op, UNRUNNABLE, UPDATES,
        op_join(op, shape_slice(op_shape(op, INDICES), 0, -1), shape_from(data, width)),
        "the indices' but for the last dimension, then the data's that a tuple does not address");
  require_indices(op, 0, width);
  op_set_shape(op, 0, data);
}

enum { CACHE, UPDATE, WRITE_INDICES };

static void require_room_in_cache(Op *op, int axis) {
  Dim room = op_dim(op, CACHE, axis), length = op_dim(op, UPDATE, axis);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, length, room));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot write a sequence of %s into a cache of %s",
            op_dim_text(op, length), op_dim_text(op, room));
    op_help(op, "along 'axis', the update must be no longer than the cache");
  }
  Dims starts = op_integers_or_extremes(op, WRITE_INDICES, 1);
  bool is_linear = op_string_is(op, "mode", "linear");
  for (size_t i = 0; is_linear && i < starts.count && !op_has_failed(op); i++) {
    broken = op_require(op, UNRUNNABLE,
                        op_both(op, op_at_most(op, dim_of(0), starts.at[i]),
                                op_at_most(op, op_add(op, starts.at[i], length), room)));
    if (broken) {
      op_fail(op, broken, RULE_INVALID_OPERAND, "cannot write a sequence of %s at index %s of a cache of %s",
              op_dim_text(op, length), op_dim_text(op, starts.at[i]), op_dim_text(op, room));
      op_help(op, "in mode 'linear' the update must lie within the cache; mode 'circular' wraps around");
    }
  }
}

static void tensor_scatter(Op *op) {
  Shape cache = op_shape(op, CACHE);
  Breach breach = rejected_if(cache.rank != RANK_UNKNOWN && op_rank(op, UPDATE) != RANK_UNKNOWN);
  op_require_rank(op, breach, UPDATE, cache.rank);
  int axis = op_axis(op, breach, op_int(op, "axis"), cache.rank);
  if (axis == 0) {
    op_fail(op, breach, RULE_AXIS_OUT_OF_RANGE, "has axis %" PRId64 ", which is the batch dimension",
            op_int(op, "axis"));
    op_help(op, "set 'axis' to the sequence dimension");
  }
  Shape update = op_require_shape(op, breach, UPDATE, op_with_dim(op, cache, axis, dim_unknown()),
                                  "that of the cache, but for 'axis'");
  op_require_rank(op, breach, WRITE_INDICES, 1);
  op_require_dim(op, breach, WRITE_INDICES, 0, shape_dim(update, 0), "the batch size");
  require_room_in_cache(op, axis);
  op_set_shape(op, 0, op_is_reference(op) ? cache : op_with_dim(op, update, axis, shape_dim(cache, axis)));
}

static const Operator operators[] = {
    {"Gather", 13, gather},
    {"GatherElements", 13, gather_elements},
    {"GatherND", 13, gather_nd},
    {"Scatter", 11, scatter_elements},
    {"ScatterElements", 18, scatter_elements},
    {"ScatterND", 18, scatter_nd},
    {"TensorScatter", 24, tensor_scatter},
};

const Family indexing_family = {"", operators, COUNT_OF(operators)};
