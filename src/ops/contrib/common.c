#include "ops/contrib/common.h"

#include "ops/quantization.h"

Shape contrib_ranked(Op *op, Breach breach, size_t input, int rank) {
  op_require_rank(op, breach, input, rank);
  return op_rank(op, input) == rank ? op_shape(op, input) : op_any_shape(op, rank);
}

Dim contrib_require_vector(Op *op, Breach breach, size_t input, Dim size, const char *meaning) {
  return shape_dim(op_require_shape(op, breach, input, SHAPE(size), meaning), 0);
}

void contrib_require_quantized(Op *op, size_t scale) {
  quantization_require_per_tensor(op, scale);
  quantization_require_per_tensor(op, scale + 1);
}

Shape contrib_with_last(Op *op, Shape shape, Dim last) {
  return op_append(op, shape_slice(shape, 0, -1), last);
}
