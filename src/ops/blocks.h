// Blocks of pixels that become channels, and back. Shapes are channels first: see channels.h.
#pragma once

#include "infer/op.h"

// The result's shape, for an image of 4 dimensions and square blocks with that side.
Shape blocks_depth_to_space(Op *op, Shape image, Dim side);
Shape blocks_space_to_depth(Op *op, Shape image, Dim side);
