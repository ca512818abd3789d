// Operators that join or repeat tensors.
#include "ops/joining.h"

#include "ops/operators.h"

static void fail_to_join(Op *op, Breach breach, RuleId rule, size_t first, size_t input,
                         const char *difference) {
  const char *first_text = op_input_text(op, first);
  op_fail_on(op, breach, rule, op_input_name(op, first), "cannot join %s and %s: %s", first_text,
             op_input_text(op, input), difference ? difference : "");
  op_help(op, "the inputs must have the same rank, and the same sizes but for the axis that is joined");
}

static bool is_empty(Shape shape) {
  return dims_have(dims_of_shape(shape), 0);
}

// The input that the others are compared with: the first that has a rank, and elements if any has.
static size_t leading_input(const Op *op, size_t start, size_t step) {
  size_t count = op_input_count(op), leading = count;
  for (size_t i = start; i < count; i += step) {
    Shape shape = op_shape(op, i);
    if (shape.rank != RANK_UNKNOWN && !is_empty(shape))
      return i;
    if (shape.rank != RANK_UNKNOWN && leading == count)
      leading = i;
  }
  return leading;
}

// Adds an input to `dims`, which holds the result of joining `first` and some others.
static void join(Op *op, Dim *dims, int axis, size_t first, size_t input, bool is_checked) {
  Shape shape = op_shape(op, input);
  // ONNX Runtime does not compare the sizes of an empty input.
  bool is_ignored = is_empty(shape);
  Breach breach = !is_ignored ? rejected_if(is_checked) : is_checked ? REJECTED_IF_SEEN : TOLERATED;
  for (int i = 0; i < shape.rank; i++) {
    Breach broken = i == axis ? 0 : op_require(op, breach, op_equal(op, dims[i], shape.dims[i]));
    if (broken)
      fail_to_join(op, broken, RULE_SHAPE_MISMATCH, first, input,
                   arena_format(op_scratch(op), "dimension %d is %s and %s", i, op_dim_text(op, dims[i]),
                                op_dim_text(op, shape.dims[i])));
    if (i == axis && !is_ignored)
      op_appends_to(op, dims[i]);
    if (i == axis)
      dims[i] = op_add(op, dims[i], shape.dims[i]);
    else if (!is_ignored || !dim_is_known(dims[i]))
      dims[i] = op_better(op, dims[i], shape.dims[i]);
    else
      dims[i] = op_disputed(op, dims[i], op_better(op, dims[i], shape.dims[i]));
  }
}

void joining_concatenate(Op *op, size_t start, size_t step) {
  size_t count = op_input_count(op), first = leading_input(op, start, step);
  bool has_every_rank = true;
  for (size_t i = start; i < count; i += step)
    has_every_rank &= op_rank(op, i) != RANK_UNKNOWN;
  int64_t given = op_int_or(op, "axis", 1);
  bool is_checked = has_every_rank && op_version(op) >= (given < 0 ? 11 : 4);
  if (!is_checked)
    op_reference_skips_shapes(op);

  Shape shape = op_shape(op, first);
  int axis = op_axis(op, rejected_if(is_checked), given, shape.rank);
  Dim *dims = op_copy_dims(op, shape);
  if (!dims || axis == AXIS_UNKNOWN)
    return;
  for (size_t i = start; i < count && !op_has_failed(op); i += step) {
    if (i == first || op_rank(op, i) == RANK_UNKNOWN)
      continue;
    if (op_rank(op, i) == shape.rank)
      join(op, dims, axis, first, i, is_checked);
    else
      fail_to_join(op, rejected_if(is_checked), RULE_RANK_MISMATCH, first, i,
                   arena_format(op_scratch(op), "their ranks are %d and %d", shape.rank, op_rank(op, i)));
  }
  if (!has_every_rank)
    dims[axis] = dim_unknown();
  // Empty inputs say nothing of the sizes of the others.
  op_set_shape(op, 0,
               !has_every_rank && is_empty(shape) ? op_any_shape(op, shape.rank) : (Shape){dims, shape.rank});
}

static void concat(Op *op) {
  joining_concatenate(op, 0, 1);
}

static void expand(Op *op) {
  bool is_tolerated = op_version(op) >= 13 && op_is_constant(op, 1);
  op_require_rank(op, is_tolerated ? TOLERATED : REJECTED_IF_SEEN, 1, 1);
  Dims target = op_integers(op, 1);
  Shape shape = op_broadcast(op, REJECTED, op_shape(op, 0), op_shape_of(op, target));
  if (!op_require_not_negative(op, UNRUNNABLE, target, "shape"))
    op_help(op, "write 1 to keep a dimension as it is");
  op_set_shape(op, 0, shape);
}

// The first version repeats along one axis.
static void tile_along_axis(Op *op) {
  op_reference_skips_shapes(op);
  op_require_single(op, UNRUNNABLE, 1);
  op_require_single(op, UNRUNNABLE, 2);
  Shape shape = op_shape(op, 0);
  Dim given = op_integer(op, 2);
  int axis = dim_is_number(given) ? op_axis(op, UNRUNNABLE, given.number, shape.rank) : AXIS_UNKNOWN;
  op_require_not_negative(op, UNRUNNABLE, op_integers(op, 1), "tiles");
  op_set_shape(op, 0,
               op_with_dim(op, shape, axis, op_multiply(op, shape_dim(shape, axis), op_integer(op, 1))));
}

static void tile(Op *op) {
  if (op_version(op) < 6) {
    tile_along_axis(op);
    return;
  }
  Shape shape = op_shape(op, 0);
  Dims repeats = op_integers(op, 1);
  Breach breach = rejected_if(op_is_constant(op, 1) && shape.rank != RANK_UNKNOWN);
  op_require_rank(op, breach, 1, 1);
  op_require_values(op, breach, repeats, "repeats", shape.rank, "one count for each dimension of the input");
  op_require_not_negative(op, UNRUNNABLE, repeats, "repeats");
  if (shape.rank == RANK_UNKNOWN) {
    op_reference_skips_shapes(op);
    shape = op_any_shape(op, dims_length(repeats));
  }
  Dim *dims = op_copy_dims(op, shape);
  for (int i = 0; dims && i < shape.rank; i++)
    dims[i] = op_product(op, SHAPE(dims[i], dims_at(repeats, i)));
  if (dims)
    op_set_shape(op, 0, (Shape){dims, shape.rank});
}

static const Operator operators[] = {
    {"Concat", 13, concat},
    {"Expand", 13, expand},
    {"Tile", 13, tile},
};

const Family joining_family = {"", operators, COUNT_OF(operators)};
