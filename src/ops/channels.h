// Tensors laid out as [N, C, D1, ...], and operands that hold a value for each channel.
#pragma once

#include "infer/op.h"

// [N, D1, ..., C] as [N, C, D1, ...], and back.
Shape channels_to_front(Op *op, Shape shape);
Shape channels_to_back(Op *op, Shape shape);

// The rank of [N, C, D1, ...]; false after a fault.
bool channels_require_image(Op *op, Breach breach, Shape image);
// A vector of that length. What can be broadcast in its place is tolerated.
void channels_require_vector(Op *op, size_t input, Dim channels, const char *meaning);
