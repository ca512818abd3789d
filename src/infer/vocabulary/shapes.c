// Making shapes.
#include "base/checked.h"
#include "infer/inference.h"
#include "ir/place.h"

static int clamp_position(int64_t position, int rank) {
  position += position < 0 ? rank : 0;
  return position < 0 ? 0 : position > rank ? rank : (int)position;
}

Shape shape_slice(Shape shape, int64_t start, int64_t end) {
  if (shape.rank == RANK_UNKNOWN || start == AXIS_UNKNOWN || end == AXIS_UNKNOWN)
    return shape_unknown();
  int first = clamp_position(start, shape.rank), last = clamp_position(end, shape.rank);
  return first < last ? (Shape){shape.dims + first, last - first} : shape_scalar();
}

Shape shape_from(Shape shape, int64_t start) {
  return shape_slice(shape, start, LIMIT_RANK);
}

bool shape_is_small(Shape shape, size_t most, size_t *count) {
  int64_t product = 1;
  for (int i = 0; i < shape.rank; i++)
    if (!dim_is_number(shape.dims[i]) || !checked_multiply(product, shape.dims[i].number, &product))
      return false;
  *count = (size_t)product;
  return shape.rank != RANK_UNKNOWN && product <= (int64_t)most;
}

const Type *type_of_dims(Inference *inference, Element element, const int64_t *dims, size_t rank,
                         Place place) {
  if (rank > LIMIT_RANK) {
    fault_give_up(inference, GAVE_UP_RANK, place);
    return type_tensor(&inference->table->types, element, shape_unknown());
  }
  Dim sizes[LIMIT_RANK];
  for (size_t i = 0; i < rank; i++)
    sizes[i] = dims[i] < 0 ? dim_unknown() : dim_of(dims[i]);
  return type_tensor(&inference->table->types, element, (Shape){rank ? sizes : NULL, (int)rank});
}

// Uninitialised; NULL if the rank is negative or past the limit.
static Dim *new_dims(Op *op, int64_t rank) {
  if (rank > LIMIT_RANK)
    fault_give_up(op->inference, GAVE_UP_RANK, place_of_node(op->node));
  return rank < 0 || rank > LIMIT_RANK ? NULL : arena_allocate(op->scratch, (size_t)rank * sizeof(Dim));
}

Shape op_any_shape(Op *op, int64_t rank) {
  Dim *dims = new_dims(op, rank);
  return dims ? (Shape){memset(dims, 0, (size_t)rank * sizeof(Dim)), (int)rank} : shape_unknown();
}

Shape op_shape_of(Op *op, Dims dims) {
  if (!dims.is_counted || dims.count > LIMIT_RANK)
    return op_any_shape(op, dims.is_counted ? (int64_t)dims.count : RANK_UNKNOWN);
  return (Shape){dims.at, (int)dims.count};
}

Dim *op_copy_dims(Op *op, Shape shape) {
  return shape.rank < 0 ? NULL : arena_copy(op->scratch, shape.dims, (size_t)shape.rank, sizeof(Dim));
}

// `before`, `middle` and `after` in a row.
static Shape splice(Op *op, Shape before, Shape middle, Shape after) {
  if (before.rank == RANK_UNKNOWN || middle.rank == RANK_UNKNOWN || after.rank == RANK_UNKNOWN)
    return shape_unknown();
  Dim *dims = new_dims(op, before.rank + middle.rank + after.rank);
  if (!dims)
    return shape_unknown();
  int rank = 0;
  const Shape parts[] = {before, middle, after};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    for (int i = 0; i < parts[part].rank; i++)
      dims[rank++] = parts[part].dims[i];
  return (Shape){dims, rank};
}

Shape op_join(Op *op, Shape a, Shape b) {
  return splice(op, a, b, shape_scalar());
}

Shape op_append(Op *op, Shape shape, Dim dim) {
  return op_join(op, shape, SHAPE(dim));
}

// Replaces `removed` dimensions at `axis`, which counts from the end of the longer of the two shapes if
// negative.
static Shape edit(Op *op, Shape shape, int axis, int removed, Shape inserted) {
  if (shape.rank == RANK_UNKNOWN || inserted.rank == RANK_UNKNOWN)
    return shape_unknown();
  int positions = shape.rank + 1 - removed;
  axis += axis < 0 ? positions : 0;
  if (axis < 0 || axis >= positions)
    return op_any_shape(op, shape.rank - removed + inserted.rank);
  return splice(op, shape_slice(shape, 0, axis), inserted, shape_from(shape, axis + removed));
}

Shape op_with_dim(Op *op, Shape shape, int axis, Dim dim) {
  return edit(op, shape, axis, 1, SHAPE(dim));
}

Shape op_with_dims(Op *op, Shape shape, int axis, Shape dims) {
  return edit(op, shape, axis, 1, dims);
}

Shape op_without_dim(Op *op, Shape shape, int axis) {
  return edit(op, shape, axis, 1, shape_scalar());
}

Shape op_with_new_dim(Op *op, Shape shape, int axis, Dim dim) {
  return edit(op, shape, axis, 0, SHAPE(dim));
}
