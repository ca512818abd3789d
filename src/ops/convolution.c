// Convolutions, and Col2Im, which sums the same windows back into an image.
#include "ops/convolution.h"

#include <inttypes.h>

#include "ops/channels.h"
#include "ops/operators.h"
#include "ops/window.h"

static const char each_output_channel[] = "[M], a value for each output channel";

static void require_equal_ranks(Op *op, Breach breach, Shape image, Shape weights) {
  if (image.rank == RANK_UNKNOWN) {
    channels_require_image(op, breach, weights);
  } else if (weights.rank != RANK_UNKNOWN && weights.rank != image.rank) {
    op_fail(op, breach, RULE_RANK_MISMATCH, "has an input of %d dimensions, but weights of %d", image.rank,
            weights.rank);
    op_help(
        op,
        "both need the same spatial axes after their first two dimensions; does the input lack its batch?");
  }
}

// The requirements that onnx.checker shares, though it looks only where it knows both shapes.
static Window read_window(Op *op, Shape image, Shape weights) {
  bool is_ranked = image.rank != RANK_UNKNOWN && weights.rank != RANK_UNKNOWN;
  bool states_kernel = op_has_attribute(op, "kernel_shape");
  Shape kernel = shape_from(weights, 2);
  bool is_inferred = is_ranked && (states_kernel || dims_are_numbers(dims_of_shape(kernel)));
  if (!is_inferred)
    op_reference_skips_shapes(op);

  channels_require_image(op, rejected_if(is_ranked), image);
  if (!states_kernel)
    require_equal_ranks(op, rejected_if(is_ranked), image, weights);
  Window window = window_read(op, shape_from(image, 2).rank, kernel, is_ranked);
  window_require_steps(op, rejected_if(is_ranked), &window);
  window.is_checked = is_inferred;
  window_require_pads(op, &window);
  return window;
}

static void require_stated_kernel(Op *op, const Window *window, Shape image, Shape weights) {
  require_equal_ranks(op, UNRUNNABLE, image, weights);
  Shape kernel = shape_from(weights, 2);
  Condition is_same = known_to(kernel.rank == RANK_UNKNOWN || window->kernel.rank == RANK_UNKNOWN ||
                               kernel.rank == window->kernel.rank);
  for (int i = 0; i < kernel.rank; i++)
    is_same = op_both(op, is_same, op_equal(op, kernel.dims[i], shape_dim(window->kernel, i)));
  Breach broken = op_require(op, UNRUNNABLE, is_same);
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has kernel_shape=%s, but its weights' kernel is %s",
            op_shape_text(op, window->kernel), op_shape_text(op, kernel));
    op_help(op, "correct or remove 'kernel_shape': it repeats the weights' dimensions from the third on");
  }
}

static void require_channels(Op *op, Dim channels, Dim expected, const char *meaning) {
  Breach broken = op_require(op, UNRUNNABLE, op_equal(op, channels, expected));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "input has %s channel%s, but its weights expect %s",
            op_dim_text(op, channels), dim_plural(channels), op_dim_text(op, expected));
    op_help(op, "the channels must equal %s; is the input channels last, or 'group' wrong?", meaning);
  }
}

static Dim read_group(Op *op, const char *name) {
  int64_t group = op_int_or(op, name, 1);
  if (group < 1)
    op_require_at_least(op, UNRUNNABLE, name, 1);
  return dim_of(group);
}

static bool pads_nothing(const Window *window) {
  for (size_t i = 0; i < window->pads.count; i++)
    if (window->pads.at[i])
      return false;
  return true;
}

static Shape require_some_output(Op *op, Shape sizes) {
  for (int axis = 0; axis < sizes.rank; axis++) {
    Breach broken = dim_is_negative(sizes.dims[axis])
                        ? 0
                        : op_require_size(op, limited_by(KERNEL_EMPTY_CONVOLUTION), sizes.dims[axis], 1);
    if (broken) {
      op_fail(op, broken, RULE_SHAPE_MISMATCH, "has an output of size 0 along spatial axis %d", axis);
      op_help(op, "use a larger input");
    }
  }
  return sizes;
}

Shape convolution_shape(Op *op, Shape image, Shape weights) {
  Window window = read_window(op, image, weights);
  window_require_one_padding(
      op, window.padding == PADDING_VALID && pads_nothing(&window) ? TOLERATED : UNRUNNABLE, &window);

  require_stated_kernel(op, &window, image, weights);
  Dim group = read_group(op, "group"), features = shape_dim(weights, 0);
  require_channels(op, shape_dim(image, 1), op_multiply(op, shape_dim(weights, 1), group),
                   "the weights' dimension 1 times group");
  op_require_multiple(op, UNRUNNABLE, features, "the weights' dimension 0", group, "group");
  return op_join(op, SHAPE(shape_dim(image, 0), features),
                 require_some_output(op, window_positions(op, UNRUNNABLE, &window, shape_from(image, 2))));
}

void convolution_require_bias(Op *op, size_t bias, Shape result) {
  // ONNX Runtime reads as many values as there are channels, whatever the bias holds.
  op_require_shape(op, TOLERATED, bias, SHAPE(shape_dim(result, 1)), each_output_channel);
}

static void conv(Op *op) {
  Shape result = convolution_shape(op, op_shape(op, 0), op_shape(op, 1));
  convolution_require_bias(op, 2, result);
  op_set_shape(op, 0, result);
}

static void require_small_output_padding(Op *op, const Window *window, Ints extra) {
  for (size_t i = 0; i < extra.count; i++) {
    int64_t stride = ints_at(window->strides, i, 1), dilation = ints_at(window->dilations, i, 1);
    if (extra.at[i] >= stride && extra.at[i] >= dilation) {
      op_fail(op, TOLERATED, RULE_INVALID_ATTRIBUTE_VALUE,
              "has an output_padding of %" PRId64 ", with a stride of %" PRId64 " and a dilation of %" PRId64,
              extra.at[i], stride, dilation);
      op_help(op,
              "keep 'output_padding' below the stride or the dilation; Pad the result to enlarge it further");
      return;
    }
  }
}

static Shape stated_output_sizes(Op *op, Shape sizes, int axis_count) {
  Shape stated = op_shape_of(op, op_attribute_dims(op, "output_shape"));
  // ONNX Runtime also takes a whole shape.
  if (axis_count > 0)
    stated = shape_from(stated, -axis_count);
  // onnx.checker ends the shape at the first size that is smaller than the input's.
  int seen = stated.rank;
  for (int i = stated.rank - 1; i >= 0; i--) {
    int64_t size = shape_dim(stated, i).number;
    if (dim_is_number(shape_dim(sizes, i)) && size < shape_dim(sizes, i).number)
      seen = i;
    if (size < 0)
      stated = op_with_dim(op, stated, i, dim_unknown());
  }
  return op_disputed_shape(op, stated, shape_slice(stated, 0, seen));
}

Shape convolution_transposed_shape(Op *op, Shape image, Shape weights) {
  Window window = read_window(op, image, weights);
  if (weights.rank < 3)
    require_equal_ranks(op, REJECTED, image, weights);
  window_require_one_padding(op, REJECTED, &window);
  if (window.pads.count && op_has_attribute(op, "auto_pad") && op_string_is(op, "auto_pad", ""))
    op_reference_refuses(op, "auto_pad", "has 'pads' beside an empty auto_pad");
  Ints stated = window_list(op, &window, "output_shape", 1,
                            "a member for each spatial axis, and none for the batch or channels");
  Ints extra = window_list(op, &window, "output_padding", 1, "a member for each spatial axis");
  Breach breach = window.is_checked ? REJECTED_IF_SEEN : TOLERATED;
  op_require_at_least(op, breach, "output_shape", 0);
  op_require_at_least(op, breach, "output_padding", 0);

  require_stated_kernel(op, &window, image, weights);
  Dim group = read_group(op, "group");
  require_channels(op, shape_dim(image, 1), shape_dim(weights, 0), "the weights' dimension 0");
  op_require_multiple(op, UNRUNNABLE, op_better(op, shape_dim(weights, 0), shape_dim(image, 1)),
                      "the input's channels", group, "group");

  if (op_version(op) >= 11)
    require_small_output_padding(op, &window, extra);
  Shape sizes = shape_from(image, 2);
  sizes = stated.count ? stated_output_sizes(op, sizes, window.axis_count)
                       : window_coverage(op, &window, sizes, extra);
  return op_join(op, SHAPE(shape_dim(image, 0), op_multiply(op, shape_dim(weights, 1), group)),
                 require_some_output(op, sizes));
}

static void conv_transpose(Op *op) {
  Shape result = convolution_transposed_shape(op, op_shape(op, 0), op_shape(op, 1));
  op_require_shape(op, UNRUNNABLE, 2, SHAPE(shape_dim(result, 1)), each_output_channel);
  op_set_shape(op, 0, result);
}

static void deform_conv(Op *op) {
  enum { X, W, OFFSET, BIAS, MASK };
  Shape result = convolution_shape(op, op_shape(op, X), op_shape(op, W));
  Dim groups = read_group(op, "offset_group");
  op_require_multiple(op, UNRUNNABLE, op_dim(op, X, 1), "the input's channels", groups, "offset_group");
  op_require_shape(op, UNRUNNABLE, BIAS, SHAPE(shape_dim(result, 1)), each_output_channel);

  Dim samples = op_multiply(op, groups, op_product(op, shape_from(op_shape(op, W), 2)));
  Dim coordinates = op_multiply(op, samples, dim_of(result.rank - 2));
  op_require_shape(op, UNRUNNABLE, OFFSET, op_with_dim(op, result, 1, coordinates),
                   "the output's, with offset_group * kernel elements * spatial axes as its channels");
  op_require_shape(op, UNRUNNABLE, MASK, op_with_dim(op, result, 1, samples),
                   "the output's, with offset_group * kernel elements as its channels");
  op_set_shape(op, 0, result);
}

static void causal_conv_with_state(Op *op) {
  enum { INPUT, WEIGHT, BIAS, PAST };
  if (op_rank(op, INPUT) == RANK_UNKNOWN)
    op_reference_skips_shapes(op);
  op_require_rank(op, REJECTED, INPUT, 3);
  Shape weight = op_require_shape(op, REJECTED, WEIGHT, SHAPE(op_dim(op, INPUT, 1), dim_of(1), dim_unknown()),
                                  "[channels, 1, kernel]");
  Dim channels =
      shape_dim(op_require_shape(op, REJECTED, BIAS, SHAPE(shape_dim(weight, 0)), "[channels]"), 0);
  Breach broken = op_require(op, REJECTED, op_at_most(op, dim_of(1), shape_dim(weight, 2)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has the empty kernel %s", op_input_text(op, WEIGHT));
    op_help(op, "the weight's last dimension must be at least 1");
  }
  Dim carried = op_subtract(op, shape_dim(weight, 2), dim_of(1));
  Shape state = op_require_shape(op, REJECTED, PAST, SHAPE(op_dim(op, INPUT, 0), channels, carried),
                                 "[batch, channels, kernel - 1]");
  op_set_shape(op, 0, SHAPE(shape_dim(state, 0), shape_dim(state, 1), op_dim(op, INPUT, 2)));
  op_set_shape(op, 1, state);
}

static void col2im(Op *op) {
  enum { COLUMNS, IMAGE_SHAPE, BLOCK_SHAPE };
  op_require_rank(op, REJECTED, COLUMNS, 3);
  op_require_rank(op, REJECTED, IMAGE_SHAPE, 1);
  op_require_rank(op, REJECTED, BLOCK_SHAPE, 1);
  op_require_dim(op, REJECTED, BLOCK_SHAPE, 0, op_dim(op, IMAGE_SHAPE, 0), "the length of image_shape");
  Shape image = op_shape_of(op, op_integers(op, IMAGE_SHAPE)),
        block = op_shape_of(op, op_integers(op, BLOCK_SHAPE));
  Window window = window_read(op, image.rank, block, true);
  size_t listed = window.strides.count     ? window.strides.count
                  : window.dilations.count ? window.dilations.count
                                           : window.pads.count / 2;
  int64_t axis_count = window.axis_count == RANK_UNKNOWN && listed ? (int64_t)listed : window.axis_count;

  window_require_steps(op, UNRUNNABLE, &window);
  // ONNX Runtime does not compare the columns with the blocks.
  op_require_at_least(op, TOLERATED, "pads", 0);
  Dim channels = op_require_multiple(op, TOLERATED, op_dim(op, COLUMNS, 1), "the input's dimension 1",
                                     op_product(op, block), "a block's elements");
  op_require_dim(op, TOLERATED, COLUMNS, 2, op_product(op, window_positions(op, TOLERATED, &window, image)),
                 "the number of blocks in the image");
  op_set_shape(op, 0,
               op_join(op, SHAPE(op_dim(op, COLUMNS, 0), channels),
                       image.rank == RANK_UNKNOWN ? op_any_shape(op, axis_count) : image));
}

static const Operator operators[] = {
    {"CausalConvWithState", 27, causal_conv_with_state},
    {"Col2Im", 18, col2im},
    {"Conv", 22, conv},
    {"ConvTranspose", 22, conv_transpose},
    {"DeformConv", 22, deform_conv},
};

const Family convolution_family = {"", operators, COUNT_OF(operators)};
