// The elements of operators that only move them.
#include "ops/elements/view.h"
#include "ops/operators.h"
#include "ops/slicing.h"

static void keep(Op *op) {
  op_keep_elements(op, 0, 0);
}

static void repeat(Op *op) {
  View view = view_of(op, 0);
  view_copy(op, &view, 0);
}

static void transpose(Op *op) {
  View view = view_of(op, 0);
  Track *before = view.rank ? arena_copy(op_scratch(op), view.tracks, view.rank, sizeof(Track)) : NULL;
  Ints perm = op_ints(op, "perm");
  if (view.rank && !before)
    return;
  for (int i = 0; i < view.rank; i++)
    view.tracks[i] = before[ints_at(perm, i, view.rank - 1 - i)];
  view_copy(op, &view, 0);
}

static void slice(Op *op) {
  View view = view_of(op, 0);
  SliceOperands operands = slice_operands(op);
  if (!view.rank || !dims_are_numbers(operands.axes))
    return;
  for (size_t i = 0; i < operands.axes.count; i++) {
    Track *track = &view.tracks[dims_axis_at(operands.axes, i, view.rank)];
    Stretch stretch = slice_stretch(op, &operands, i, dim_of(track->size));
    if (!dim_is_number(stretch.first) || !dim_is_number(stretch.step) || !dim_is_number(stretch.count))
      return;
    track->first = stretch.first.number;
    track->step = stretch.step.number;
  }
  view_copy(op, &view, 0);
}

static void split(Op *op) {
  View view = view_of(op, 0);
  if (!view.rank)
    return;
  int axis = op_axis(op, REJECTED, op_int(op, "axis"), view.rank);
  for (size_t i = 0; i < op_output_count(op); i++) {
    Dim size = shape_dim(output_shape(op, i), axis);
    Track *track = &view.tracks[axis];
    if (!dim_is_number(size) || size.number > track->size - track->first)
      return;
    view_copy(op, &view, i);
    track->first += size.number;
  }
}

// How many elements lie in the axes from `axis` on, of a small tensor that is not empty.
static size_t count_from(Shape shape, int axis) {
  size_t count = 1;
  for (int i = axis; i < shape.rank; i++)
    count *= (size_t)shape.dims[i].number;
  return count;
}

static void concat(Op *op) {
  Scalars result = op_new_scalars(op, 0);
  if (!result.count)
    return;
  Shape shape = output_shape(op, 0);
  int axis = op_axis(op, REJECTED, op_int_or(op, "axis", 1), shape.rank);
  size_t row = count_from(shape, axis), inner = count_from(shape, axis + 1), column = 0;
  for (size_t input = 0; input < op_input_count(op); input++) {
    Dim size = op_dim(op, input, axis);
    // A later input's formula may be negative, and so make the result shorter than this input.
    if (!dim_is_number(size) || (size_t)size.number > (row - column) / inner)
      return;
    Scalars part = op_scalars(op, input);
    size_t width = (size_t)size.number * inner;
    for (size_t start = column, next = 0; start < result.count; start += row)
      for (size_t i = 0; i < width; i++)
        result.at[start + i] = scalars_at(part, next++);
    column += width;
  }
  op_set_scalars(op, 0, result);
}

// Counted from the front; false unless it is a number within the axis.
static bool place_of_index(Dim index, size_t size, size_t *place) {
  *place = (size_t)index.number + (index.number < 0 ? size : 0);
  return dim_is_number(index) && *place < size;
}

static void gather(Op *op) {
  Scalars data = op_scalars(op, 0);
  Shape shape = op_shape(op, 0);
  if (!data.count || shape.rank <= 0)
    return;
  Scalars result = op_new_scalars(op, 0);
  Dims indices = op_integers(op, 1);
  int axis = op_axis(op, REJECTED, op_int(op, "axis"), shape.rank);
  size_t size = (size_t)shape.dims[axis].number, inner = count_from(shape, axis + 1), place;
  for (size_t i = 0; indices.count && i < result.count; i++) {
    size_t slab = i / inner;
    if (place_of_index(indices.at[slab % indices.count], size, &place))
      result.at[i] = scalars_at(data, (slab / indices.count * size + place) * inner + i % inner);
  }
  op_set_scalars(op, 0, result);
}

static void gather_in_vector(Op *op) {
  if (op_rank(op, 0) == 1)
    gather(op);
}

// Replacing members of a shape, which ScatterND and ScatterElements do alike.
static void scatter_in_vector(Op *op) {
  bool has_single_indices = !op_is(op, "ScatterND") || dim_is(op_dim(op, 1, -1), 1);
  bool replaces = !op_has_attribute(op, "reduction") || op_string_is(op, "reduction", "none");
  Dims indices = op_integers(op, 1);
  if (op_rank(op, 0) != 1 || !has_single_indices || !replaces || !indices.is_counted)
    return;
  Scalars data = op_scalars(op, 0), updates = op_scalars(op, 2), result = op_new_scalars(op, 0);
  bool is_written[LIMIT_COMPUTED_ELEMENTS] = {false};
  for (size_t i = 0; i < result.count; i++)
    result.at[i] = scalars_at(data, i);
  for (size_t i = 0, place; i < indices.count; i++) {
    if (!place_of_index(indices.at[i], result.count, &place))
      return;
    // The order of the writes is not specified.
    result.at[place] = is_written[place] ? scalar_unknown() : scalars_at(updates, i);
    is_written[place] = true;
  }
  op_set_scalars(op, 0, result);
}

static void constant_of_shape(Op *op) {
  const Tensor *value = op_tensor(op, "value");
  Scalar fill = value ? op_tensor_scalar(op, value) : scalar_of_real(0);
  view_copy(op, &(View){.source = {&fill, 1}}, 0);
}

static const Operator operators[] = {
    {"Concat", 13, concat},
    {"ConstantOfShape", 25, constant_of_shape},
    {"Expand", 13, repeat},
    {"Flatten", 25, keep},
    {"Gather", 13, gather},
    {"GatherElements", 13, gather_in_vector},
    {"Identity", 25, keep},
    {"Reshape", 25, keep},
    {"Scatter", 11, scatter_in_vector},
    {"ScatterElements", 18, scatter_in_vector},
    {"ScatterND", 18, scatter_in_vector},
    {"Slice", 13, slice},
    {"Split", 18, split},
    {"Squeeze", 25, keep},
    {"Tile", 13, repeat},
    {"Transpose", 25, transpose},
    {"Unsqueeze", 25, keep},
};

const Family movement_family = {"", operators, COUNT_OF(operators)};
