// Tensors laid out as [N, C, D1, ...], and operands that hold a value for each channel.
#pragma once

#include "ops/op.h"

// [N, D1, ..., C] as [N, C, D1, ...], and back.
Shape channels_to_front(Op *op, Shape shape);
Shape channels_to_back(Op *op, Shape shape);

// The rank of [N, C, D1, ...]; false after a fault.
bool require_image(Op *op, Shape image);
// Whether every runtime must find another count of elements in the input than `count`.
bool count_differs(const Op *op, size_t input, Dim count);
// A vector of that length. What can be broadcast in its place is tolerated. Changes the class of faults.
void require_per_channel(Op *op, size_t input, Dim channels, const char *meaning);
