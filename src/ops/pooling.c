// Pools over windows, whole images and regions.
#include "ops/pooling.h"

#include "ops/channels.h"
#include "ops/operators.h"
#include "ops/window.h"

static void require_something_to_pool(Op *op, Shape image) {
  Condition is_filled = known_to(true);
  for (int axis = 1; axis < image.rank; axis++)
    is_filled = op_both(op, is_filled, op_at_most(op, dim_of(1), image.dims[axis]));
  Breach broken = condition_is_met(is_filled)
                      ? 0
                      : op_require(op, limited_by(KERNEL_EMPTY_POOL),
                                   op_either(op, is_filled, op_is_empty(op, shape_slice(image, 0, 1))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has the empty input %s", op_input_text(op, 0));
    op_help(op, "use a larger input, so that something is left to pool");
  }
}

Shape pooling_shape(Op *op, Shape image) {
  // onnx.checker looks at nothing without the input's rank.
  bool is_ranked = image.rank != RANK_UNKNOWN;
  if (!is_ranked)
    op_reference_skips_shapes(op);
  channels_require_image(op, rejected_if(is_ranked), image);
  Window window = window_read(op, shape_from(image, 2).rank, shape_unknown(), is_ranked);
  window.rounds_up = op_int(op, "ceil_mode") == 1;
  window.may_overhang = true;
  window_require_steps(op, rejected_if(is_ranked), &window);
  window_require_pads(op, &window);

  window_require_one_padding(op, TOLERATED, &window);
  require_something_to_pool(op, image);
  bool is_flag = op_require_flag(op, "ceil_mode");
  // From opset 22 onnx.checker is right about 1, but rounds up for other numbers too, which runtimes read as
  // 0.
  window.is_overcounted = op_version(op) < 22 ? window.rounds_up : !is_flag;
  return op_join(op, SHAPE(shape_dim(image, 0), shape_dim(image, 1)),
                 window_positions(op, UNRUNNABLE, &window, shape_from(image, 2)));
}

static void pool(Op *op) {
  Shape result = pooling_shape(op, op_shape(op, 0));
  op_set_shape(op, 0, result);
  op_set_shape(op, 1, result);
}

Shape pooling_global_shape(Op *op, Shape image) {
  channels_require_image(op, image.rank < 2 ? UNRUNNABLE : TOLERATED, image);
  require_something_to_pool(op, image);
  Shape result = shape_slice(image, 0, 2);
  for (int axis = 2; axis < image.rank; axis++)
    result = op_append(op, result, dim_of(1));
  return result;
}

static void global_pool(Op *op) {
  op_set_shape(op, 0, pooling_global_shape(op, op_shape(op, 0)));
}

static void require_indices_below(Op *op, size_t input, Dim limit, const char *limit_name) {
  Dim index;
  Breach broken = op_require(op, UNRUNNABLE,
                             op_all_within(op, op_integers_or_extremes(op, input, 1), dim_of(0),
                                           op_subtract(op, limit, dim_of(1)), &index));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the index %s in %s, but %s is %s", op_dim_text(op, index),
            op_input_text(op, input), limit_name, op_dim_text(op, limit));
    op_help(op, "each index must be at least 0 and below %s", limit_name);
  }
}

static void max_unpool(Op *op) {
  enum { X, INDICES, OUTPUT_SHAPE };
  Shape image = op_shape(op, X);
  op_require_rank_at_least(op, REJECTED, X, 2);
  Window window = window_read(op, shape_from(image, 2).rank, shape_unknown(), image.rank != RANK_UNKNOWN);
  bool is_stated = op_has_input(op, OUTPUT_SHAPE);
  if (is_stated && image.rank != RANK_UNKNOWN)
    op_require_shape(op, REJECTED, OUTPUT_SHAPE, SHAPE(dim_of(image.rank)), "[rank of X]");
  if (!is_stated)
    op_require_rank_at_least(op, rejected_if(image.rank != RANK_UNKNOWN), INDICES, 2);

  channels_require_image(op, UNRUNNABLE, image);
  window_require_steps(op, UNRUNNABLE, &window);
  // onnx.checker takes the channels from the indices, and the rest from X.
  Shape merged = op_require_shape(op, UNRUNNABLE, INDICES, image, "that of X");
  image = op_is_reference(op) ? op_with_dim(op, image, 1, op_dim(op, INDICES, 1)) : merged;
  Shape result = op_join(op, SHAPE(shape_dim(image, 0), shape_dim(image, 1)),
                         window_coverage(op, &window, shape_from(image, 2), (Ints){0}));
  if (is_stated) {
    Dims sizes = op_integers(op, OUTPUT_SHAPE);
    result = sizes.is_counted ? op_shape_of(op, sizes) : op_any_shape(op, result.rank);
  }
  if (is_stated || op_rank(op, X) == RANK_UNKNOWN)
    op_reference_skips_shapes(op);
  op_set_shape(op, 0, result);
  require_indices_below(op, INDICES, op_product(op, result), "the output's element count");

  op_require_at_least(op, TOLERATED, "pads", 0);
  op_unify(op, TOLERATED, shape_dim(image, 0), shape_dim(result, 0), "the batch sizes of X and output_shape");
  op_unify(op, TOLERATED, shape_dim(image, 1), shape_dim(result, 1), "the channels of X and output_shape");
}

static void max_roi_pool(Op *op) {
  enum { X, ROIS };
  op_require_rank_at_least(op, REJECTED, X, 4);
  op_require_rank(op, REJECTED, ROIS, 2);
  op_require_at_least(op, REJECTED, "pooled_shape", 1);
  op_require_length(op, rejected_if(op_rank(op, X) == 4), "pooled_shape", 2, "a height and a width");
  op_require_rank(op, op_rank(op, ROIS) == RANK_UNKNOWN ? TOLERATED : REJECTED_IF_SEEN, X, 4);
  op_require_dim(op, UNRUNNABLE, ROIS, 1, dim_of(5), "the length of a region, [batch index, x1, y1, x2, y2]");
  Dims pooled = op_attribute_dims(op, "pooled_shape");
  op_set_shape(op, 0, SHAPE(op_dim(op, ROIS, 0), op_dim(op, X, 1), dims_at(pooled, 0), dims_at(pooled, 1)));
}

static void roi_align(Op *op) {
  enum { X, ROIS, BATCH_INDICES };
  op_require_rank(op, REJECTED, X, 4);
  op_require_rank(op, REJECTED, ROIS, 2);
  op_require_rank(op, REJECTED, BATCH_INDICES, 1);
  Dim regions =
      op_require_dim(op, REJECTED, BATCH_INDICES, 0, op_dim(op, ROIS, 0), "the number of regions in rois");
  op_require_dim(op, UNRUNNABLE, ROIS, 1, dim_of(4), "the length of a region, [x1, y1, x2, y2]");
  op_require_at_least(op, UNRUNNABLE, "output_height", 0);
  op_require_at_least(op, UNRUNNABLE, "output_width", 0);
  require_indices_below(op, BATCH_INDICES, op_dim(op, X, 0), "the batch size");
  op_require_at_least(op, TOLERATED, "sampling_ratio", 0);
  op_set_shape(op, 0,
               SHAPE(regions, op_dim(op, X, 1), dim_of(op_int(op, "output_height")),
                     dim_of(op_int(op, "output_width"))));
}

static const Operator operators[] = {
    {"AveragePool", 22, pool},
    {"GlobalAveragePool", 22, global_pool},
    {"GlobalLpPool", 22, global_pool},
    {"GlobalMaxPool", 22, global_pool},
    {"LpPool", 22, pool},
    {"MaxPool", 22, pool},
    {"MaxRoiPool", 22, max_roi_pool},
    {"MaxUnpool", 22, max_unpool},
    {"RoiAlign", 22, roi_align},
};

const Family pooling_family = {"", operators, COUNT_OF(operators)};
