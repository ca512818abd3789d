// Scales and zero points, for the operators that work on quantised tensors.
#pragma once

#include "infer/op.h"

// The scale and zero point of QuantizeLinear's or DequantizeLinear's input, under `axis` and `block_size`.
void quantization_require_linear(Op *op, Shape shape, size_t scale, size_t zero_point);
// A scale or zero point with one value for the whole tensor...
void quantization_require_per_tensor(Op *op, size_t input);
// ...or else one for each output channel of a convolution, or for each column of a matrix.
void quantization_require_per_channel(Op *op, size_t input, Dim channels);
void quantization_require_per_column(Op *op, size_t input, Shape matrix);
