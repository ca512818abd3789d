// DepthToSpace and SpaceToDepth.
#include "ops/blocks.h"

#include "ops/operators.h"

Shape blocks_depth_to_space(Op *op, Shape image, Dim side) {
  Dim channels = op_require_multiple(op, UNRUNNABLE, shape_dim(image, 1), "the channels",
                                     op_multiply(op, side, side), "blocksize squared");
  Dim height = op_multiply(op, shape_dim(image, 2), side), width = op_multiply(op, shape_dim(image, 3), side);
  return op_join(op, SHAPE(shape_dim(image, 0), channels), SHAPE(height, width));
}

Shape blocks_space_to_depth(Op *op, Shape image, Dim side) {
  Dim height = op_require_multiple(op, UNRUNNABLE, shape_dim(image, 2), "the height", side, "blocksize");
  Dim width = op_require_multiple(op, UNRUNNABLE, shape_dim(image, 3), "the width", side, "blocksize");
  Dim channels = op_multiply(op, shape_dim(image, 1), op_multiply(op, side, side));
  return op_join(op, SHAPE(shape_dim(image, 0), channels), SHAPE(height, width));
}

static void rearrange(Op *op, Shape (*result)(Op *op, Shape image, Dim side)) {
  Dim side = op_size_attribute(op, REJECTED, "blocksize");
  op_require_rank(op, REJECTED, 0, 4);
  op_set_shape(op, 0, result(op, op_shape(op, 0), side));
}

static void depth_to_space(Op *op) {
  rearrange(op, blocks_depth_to_space);
}

static void space_to_depth(Op *op) {
  rearrange(op, blocks_space_to_depth);
}

static const Operator operators[] = {
    {"DepthToSpace", 13, depth_to_space},
    {"SpaceToDepth", 13, space_to_depth},
};

const Family blocks_family = {"", operators, COUNT_OF(operators)};
