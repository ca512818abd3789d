// Matrix products, for the operators that quantise or fuse one.
#pragma once

#include "infer/op.h"

// The shape of a product as numpy.matmul defines it, with its requirements.
Shape matrix_product(Op *op, Shape a, Shape b);
// The shape of Gemm's product of two inputs, under the attributes transA and transB.
Shape matrix_general_product(Op *op, size_t a, size_t b);
void matrix_require_square(Op *op, size_t input);
