// Convolutions, for the operators that quantise or fuse one. Shapes are channels first: see channels.h.
#pragma once

#include "infer/op.h"

// The result's shape, with the requirements on the attributes and on the weights, [M, C/group, K1, ...].
Shape convolution_shape(Op *op, Shape image, Shape weights);
// The same for ConvTranspose, whose weights are [C, M/group, K1, ...].
Shape convolution_transposed_shape(Op *op, Shape image, Shape weights);
// The optional bias of a convolution with that result.
void convolution_require_bias(Op *op, size_t bias, Shape result);
