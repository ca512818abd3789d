// Reductions, for the operators that quantise one.
#pragma once

#include "infer/op.h"

// What is left of `shape` after reducing these axes, under the attribute keepdims. No axes means all of them.
Shape reduction_shape(Op *op, Breach breach, Shape shape, Dims axes);
