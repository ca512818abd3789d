// The sizes and values that a checker is given.
#include <inttypes.h>

#include "api/checker.h"
#include "base/limits.h"

// It takes the place of an earlier one of that name, in the same memory if it can, so that a sweep over sizes
// takes no more. The caller fills in its dimensions. NULL when memory runs out.
static GivenDim *give(onnxcheck_checker *checker, Map *given, const char *name, size_t rank) {
  Arena *arena = &checker->arena;
  GivenSize *earlier = map_get(given, name, strlen(name));
  if (earlier && earlier->rank == rank) {
    earlier->is_optional = false;
    return earlier->dims;
  }
  GivenSize size = {arena_string(arena, slice_of(name)), ARENA_NEW(arena, GivenDim, rank), rank, false};
  void *copy = size.name && size.dims ? arena_copy(arena, &size, 1, sizeof size) : NULL;
  void **slot = copy ? map_slot(given, name, strlen(name)) : NULL;
  if (slot)
    *slot = copy;
  return slot ? size.dims : NULL;
}

static onnxcheck_status check_range(onnxcheck_checker *checker, const char *noun, const char *name,
                                    int64_t low, int64_t high) {
  if (low < 0)
    return checker_refuse(checker, "%s '%s' cannot have the negative size %" PRId64, noun, name, low);
  if (high < low)
    return checker_refuse(
        checker, "the range %" PRId64 "..%" PRId64 " for %s '%s' is empty; put the smaller size first", low,
        high, noun, name);
  if (high > low && high > ALGEBRA_LARGEST_SIZE)
    return checker_refuse(checker, "the range for %s '%s' ends at %" PRId64 ", and the limit is %d", noun,
                          name, high, ALGEBRA_LARGEST_SIZE);
  return ONNXCHECK_OK;
}

onnxcheck_status onnxcheck_set_dim_range(onnxcheck_checker *checker, const char *symbol, int64_t low,
                                         int64_t high) {
  onnxcheck_status status = check_range(checker, "dimension", symbol, low, high);
  if (status != ONNXCHECK_OK)
    return status;
  GivenDim *dim = give(checker, &checker->sizes.dims, symbol, 1);
  if (dim)
    *dim = (GivenDim){NULL, {low, high}};
  return checker_conclude(checker, ONNXCHECK_OK);
}

onnxcheck_status onnxcheck_set_dim(onnxcheck_checker *checker, const char *symbol, int64_t size) {
  return onnxcheck_set_dim_range(checker, symbol, size, size);
}

static onnxcheck_status refuse_rank(onnxcheck_checker *checker, const char *input, size_t rank) {
  return checker_refuse(checker, "the shape for input '%s' has rank %zu, and the limit is %d", input, rank,
                        LIMIT_RANK);
}

onnxcheck_status onnxcheck_set_input_ranges(onnxcheck_checker *checker, const char *input,
                                            const onnxcheck_range *dims, size_t rank) {
  if (rank > LIMIT_RANK)
    return refuse_rank(checker, input, rank);
  GivenDim kept[LIMIT_RANK];
  for (size_t i = 0; i < rank; i++) {
    onnxcheck_status status = dims[i].low == ONNXCHECK_UNKNOWN
                                  ? ONNXCHECK_OK
                                  : check_range(checker, "input", input, dims[i].low, dims[i].high);
    if (status != ONNXCHECK_OK)
      return status;
    bool has_symbol = dims[i].symbol && *dims[i].symbol;
    kept[i] = (GivenDim){has_symbol ? arena_string(&checker->arena, slice_of(dims[i].symbol)) : NULL,
                         {dims[i].low, dims[i].low < 0 ? dims[i].low : dims[i].high}};
  }
  GivenDim *given = checker->heap.exhausted ? NULL : give(checker, &checker->sizes.shapes, input, rank);
  for (size_t i = 0; given && i < rank; i++)
    given[i] = kept[i];
  return checker_conclude(checker, ONNXCHECK_OK);
}

onnxcheck_status onnxcheck_set_input_shape(onnxcheck_checker *checker, const char *input,
                                           const int64_t *sizes, size_t rank) {
  if (rank > LIMIT_RANK)
    return refuse_rank(checker, input, rank);
  onnxcheck_range dims[LIMIT_RANK];
  for (size_t i = 0; i < rank; i++) {
    if (sizes[i] < 0)
      return check_range(checker, "input", input, sizes[i], sizes[i]);
    dims[i] = (onnxcheck_range){NULL, sizes[i], sizes[i]};
  }
  return onnxcheck_set_input_ranges(checker, input, dims, rank);
}

onnxcheck_status onnxcheck_set_input_value(onnxcheck_checker *checker, const char *input,
                                           const int64_t *values, size_t count) {
  if (count > LIMIT_COMPUTED_ELEMENTS)
    return checker_refuse(checker, "input '%s' is given %zu values, and the limit is %d", input, count,
                          LIMIT_COMPUTED_ELEMENTS);
  GivenDim *given = give(checker, &checker->sizes.values, input, count);
  for (size_t i = 0; given && i < count; i++)
    given[i] = (GivenDim){NULL, {values[i], values[i]}};
  return checker_conclude(checker, ONNXCHECK_OK);
}

void onnxcheck_make_size_optional(onnxcheck_checker *checker, const char *name) {
  const Map *const maps[] = {&checker->sizes.dims, &checker->sizes.shapes, &checker->sizes.values};
  for (size_t i = 0; i < COUNT_OF(maps); i++) {
    GivenSize *size = map_get(maps[i], name, strlen(name));
    if (size)
      size->is_optional = true;
  }
}
