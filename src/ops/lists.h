// Requirements on operands that list sizes, axes or indices.
#pragma once

#include "ops/op.h"

// onnx.checker looks at most lists only where they are constant.
static inline void faults_are_shared_if(Op *op, bool is_shared) {
  op_faults_are(op, is_shared ? FAULTS_SHARED : FAULTS_OURS);
}

// The input must have one dimension. The classes are those of a scalar, and of a higher rank.
bool list_require_vector(Op *op, size_t input, FaultClass if_scalar, FaultClass if_higher);
// `name` is the list's in the specification, and `meaning` completes "it needs ...". A negative length holds.
bool list_require_length(Op *op, Dims list, const char *name, int64_t length, const char *meaning);
bool list_require_sizes(Op *op, Dims list, const char *name);
// `axes` if the node gives them, or else the first `count` axes. Not counted if `count` is negative.
Dims list_axes_or_first(Op *op, Dims axes, int64_t count);

// Whether the axes count from the front and are in order, which the first versions of onnx.checker's rules
// rely on.
bool list_is_ascending(Dims axes);
bool list_has(Dims list, int64_t number);

// Negative if it is unknown.
static inline int64_t list_length(Dims list) {
  return list.is_counted ? (int64_t)list.count : -1;
}

// A copy of the shape's dimensions, to edit; NULL if the rank is unknown.
static inline Dim *dims_copy(Op *op, Shape shape) {
  return shape.rank < 0 ? NULL : arena_copy(op_scratch(op), shape.dims, (size_t)shape.rank, sizeof(Dim));
}

// A member of axes that op_axes() knows, counted from the front.
static inline int axis_at(Dims axes, size_t index, int rank) {
  int64_t axis = dims_at(axes, index).number;
  return (int)(axis < 0 ? axis + rank : axis);
}
