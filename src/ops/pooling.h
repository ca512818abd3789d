// Pools, for the operators that quantise one. Shapes are channels first: see channels.h.
#pragma once

#include "infer/op.h"

// The result's shape, with the requirements on the input and the attributes.
Shape pooling_shape(Op *op, Shape image);
Shape pooling_global_shape(Op *op, Shape image);
