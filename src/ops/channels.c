#include "ops/channels.h"

Shape channels_to_front(Op *op, Shape shape) {
  return shape.rank < 3 ? shape : op_with_new_dim(op, shape_slice(shape, 0, -1), 1, shape_dim(shape, -1));
}

Shape channels_to_back(Op *op, Shape shape) {
  return shape.rank < 3 ? shape : op_append(op, op_without_dim(op, shape, 1), shape_dim(shape, 1));
}

bool channels_require_image(Op *op, Breach breach, Shape image) {
  if (image.rank == RANK_UNKNOWN || image.rank >= 3)
    return true;
  op_fail(op, breach, RULE_RANK_MISMATCH, "needs an input of at least 3 dimensions, but it has %d",
          image.rank);
  op_help(
      op,
      "it takes a batch, channels and one or more spatial axes; Unsqueeze the input to add what it lacks");
  return false;
}

void channels_require_vector(Op *op, size_t input, Dim channels, const char *meaning) {
  Shape shape = op_shape(op, input);
  if (shape.rank == RANK_UNKNOWN || (shape.rank == 1 && dim_same(shape.dims[0], channels)))
    return;
  bool cannot_broadcast = op_count_differs(op, input, channels) && op_count_differs(op, input, dim_of(1));
  op_require_shape(op, cannot_broadcast ? UNRUNNABLE : TOLERATED, input, SHAPE(channels), meaning);
}
