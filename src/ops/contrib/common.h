// What the rules of ONNX Runtime's own operators share.
//
// onnx.checker knows none of these operators, so REJECTED here means no more than UNRUNNABLE. They
// differ between execution providers: a rule demands only what all of them need, and leaves a size unknown
// where they disagree.
#pragma once

#include "ops/operators.h"

#define MICROSOFT_DOMAIN "com.microsoft"

// An input's shape, which must have that rank, and has it even if nothing is known.
Shape contrib_ranked(Op *op, Breach breach, size_t input, int rank);
// A vector with a value for each place along an axis of that size. Returns what is then known of the size.
Dim contrib_require_vector(Op *op, Breach breach, size_t input, Dim size, const char *meaning);
// The scale and, in the next input, the zero point of a tensor that is quantised as a whole.
void contrib_require_quantized(Op *op, size_t scale);
// `shape` with another last dimension.
Shape contrib_with_last(Op *op, Shape shape, Dim last);
