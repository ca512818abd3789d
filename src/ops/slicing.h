// What Slice takes from each axis.
#pragma once

#include "infer/op.h"

typedef struct {
  Dims starts, ends, axes, steps; // `axes` has its default filled in
} SliceOperands;

// `count` indices, from `first` on, `step` apart.
typedef struct {
  Dim first, step, count;
} Stretch;

SliceOperands slice_operands(Op *op);
// What the operands' member at `index` takes from an axis of that size.
Stretch slice_stretch(const Op *op, const SliceOperands *operands, size_t index, Dim size);
