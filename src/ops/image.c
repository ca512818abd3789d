// Sampling grids, boxes and encoded images.
#include "ops/channels.h"
#include "ops/operators.h"

static void grid_sample(Op *op) {
  enum { X, GRID };
  int rank = op_rank(op, X) == RANK_UNKNOWN ? op_rank(op, GRID) : op_rank(op, X);
  if (rank == RANK_UNKNOWN)
    return;
  if (op_rank(op, X) != op_rank(op, GRID))
    op_reference_skips_shapes(op);
  channels_require_image(op, REJECTED, op_shape(op, X));
  op_require_rank(op, REJECTED, GRID, rank);
  op_require_rank_at_least(op, REJECTED, GRID, 3);
  op_require_dim(op, REJECTED, GRID, -1, dim_of(rank - 2), "the number of spatial axes");
  Dim batch = op_require_dim(op, REJECTED, GRID, 0, op_dim(op, X, 0), "the batch size of X");
  if (op_version(op) < 20)
    op_require_rank(op, TOLERATED, X, 4);
  Shape grid = op_rank(op, GRID) == RANK_UNKNOWN ? op_any_shape(op, rank) : op_shape(op, GRID);
  op_set_shape(op, 0, op_join(op, SHAPE(batch, op_dim(op, X, 1)), shape_slice(grid, 1, -1)));
}

static void affine_grid(Op *op) {
  enum { THETA, SIZE };
  op_require_rank(op, REJECTED, SIZE, 1);
  Dims size = op_integers(op, SIZE);
  if (size.is_counted && size.count != 4 && size.count != 5) {
    op_fail(op, REJECTED, RULE_SHAPE_MISMATCH, "needs 4 or 5 elements in %s", op_input_text(op, SIZE));
    op_help(op, "the size is [N, C, H, W] or [N, C, D, H, W]");
  }
  op_require_rank(op, UNRUNNABLE, THETA, 3);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, dim_of(0), dims_at(size, 0)));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the size %s, whose batch is negative",
            op_dims_text(op, size));
    op_help(op, "give each size in full: -1 has no special meaning here");
  }
  Shape image = op_shape_of(op, size);
  if (image.rank == RANK_UNKNOWN)
    return;
  Shape theta = op_require_shape(op, UNRUNNABLE, THETA,
                                 SHAPE(shape_dim(image, 0), dim_of(image.rank - 2), dim_of(image.rank - 1)),
                                 "[N, 2, 3] for a size [N, C, H, W], or [N, 3, 4] for [N, C, D, H, W]");
  Dim batch = op_disputed(op, shape_dim(theta, 0), shape_dim(image, 0));
  op_set_shape(op, 0, op_append(op, op_join(op, SHAPE(batch), shape_from(image, 2)), dim_of(image.rank - 2)));
}

static void non_max_suppression(Op *op) {
  enum { BOXES, SCORES, MOST_BOXES, IOU_THRESHOLD, SCORE_THRESHOLD };
  Shape boxes = op_require_shape(op, UNRUNNABLE, BOXES, SHAPE(dim_unknown(), dim_unknown(), dim_of(4)),
                                 "[batch, boxes, 4]");
  op_require_shape(op, UNRUNNABLE, SCORES, SHAPE(shape_dim(boxes, 0), dim_unknown(), shape_dim(boxes, 1)),
                   "[batch, classes, boxes]");

  for (size_t input = MOST_BOXES; input <= SCORE_THRESHOLD; input++)
    op_require_single(op, TOLERATED, input);
  double threshold;
  if (op_real(op, IOU_THRESHOLD, &threshold) && !(threshold >= 0 && threshold <= 1)) {
    op_fail(op, TOLERATED, RULE_INVALID_OPERAND, "has an iou_threshold of %g, but it must be from 0 to 1",
            threshold);
    op_help(op, "it is the share of two boxes' union that they have in common");
  }
  if (op_version(op) < 11)
    op_reference_skips_shapes(op);
  op_set_shape(op, 0, SHAPE(dim_fresh(op_algebra(op)), dim_of(3)));
}

static void image_decoder(Op *op) {
  op_require_rank(op, REJECTED, 0, 1);
  Dim channels = dim_of(op_string_is(op, "pixel_format", "Grayscale") ? 1 : 3);
  op_set_shape(op, 0, SHAPE(dim_unknown(), dim_unknown(), op_unless_reference(op, channels)));
}

static const Operator operators[] = {
    {"AffineGrid", 20, affine_grid},
    {"GridSample", 22, grid_sample},
    {"ImageDecoder", 20, image_decoder},
    {"NonMaxSuppression", 11, non_max_suppression},
};

const Family image_family = {"", operators, COUNT_OF(operators)};
