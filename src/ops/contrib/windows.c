// Convolutions and pools that are fused, quantised, or laid out with their channels last or in blocks.
#include "ops/blocks.h"
#include "ops/channels.h"
#include "ops/contrib/common.h"
#include "ops/convolution.h"
#include "ops/pooling.h"
#include "ops/quantization.h"

enum { X, W, BIAS, ADDEND };

static bool is_channels_last(const Op *op) {
  return op_int(op, "channels_last") != 0;
}

// The first input and output, as the standard operators lay them out.
static Shape image_of(Op *op, bool is_last) {
  return is_last ? channels_to_front(op, op_shape(op, X)) : op_shape(op, X);
}

static void set_image(Op *op, bool is_last, Shape image) {
  op_set_shape(op, 0, is_last ? channels_to_back(op, image) : image);
}

static void convolve(Op *op, bool is_last, Shape weights) {
  Shape result = convolution_shape(op, image_of(op, is_last), weights);
  set_image(op, is_last, result);
  // Some providers broadcast it.
  if (op_has_input(op, ADDEND))
    op_require_broadcast_to(op, UNRUNNABLE, ADDEND, is_last ? channels_to_back(op, result) : result,
                            "the result's");
  convolution_require_bias(op, BIAS, result);
}

static void fused_conv(Op *op) {
  convolve(op, false, op_shape(op, W));
}

// Of all these operators, only NhwcConv has its weights' channels last too.
static void nhwc_conv_and_weights(Op *op) {
  convolve(op, true, channels_to_front(op, op_shape(op, W)));
}

static void nhwc_conv(Op *op) {
  convolve(op, true, op_shape(op, W));
}

enum { X_SCALE = 1, QUANTIZED_W = 3, W_SCALE, W_ZERO_POINT, Y_SCALE, QUANTIZED_BIAS = 8 };

static void convolve_quantized(Op *op, bool is_last) {
  Shape result = convolution_shape(op, image_of(op, is_last), op_shape(op, QUANTIZED_W));
  contrib_require_quantized(op, X_SCALE);
  quantization_require_per_channel(op, W_SCALE, shape_dim(result, 1));
  quantization_require_per_channel(op, W_ZERO_POINT, shape_dim(result, 1));
  contrib_require_quantized(op, Y_SCALE);
  convolution_require_bias(op, QUANTIZED_BIAS, result);
  set_image(op, is_last, result);
}

static void quantized_conv(Op *op) {
  convolve_quantized(op, is_channels_last(op));
}

static void nhwc_quantized_conv(Op *op) {
  convolve_quantized(op, true);
}

static void nhwc_conv_transpose(Op *op) {
  Shape weights = op_shape(op, op_is(op, "ConvTranspose") ? W : QUANTIZED_W);
  set_image(op, true, convolution_transposed_shape(op, image_of(op, true), weights));
}

static void conv_transpose_with_dynamic_pads(Op *op) {
  enum { PADS = 2 };
  Shape result = convolution_transposed_shape(op, op_shape(op, X), op_shape(op, W));
  Dims pads = op_integers(op, PADS);
  int axes = result.rank - 2;
  bool is_explicit = op_string_is(op, "auto_pad", "NOTSET") && (int64_t)pads.count == 2 * (int64_t)axes;
  for (int i = 0; pads.is_present && i < axes; i++) {
    Dim cut = op_add(op, dims_at(pads, (size_t)i), dims_at(pads, (size_t)axes + (size_t)i));
    result = op_with_dim(op, result, 2 + i,
                         is_explicit ? op_subtract(op, shape_dim(result, 2 + i), cut) : dim_unknown());
  }
  op_set_shape(op, 0, result);
}

static void pool_in(Op *op, bool is_last) {
  set_image(op, is_last, pooling_shape(op, image_of(op, is_last)));
}

static void pool(Op *op) {
  pool_in(op, is_channels_last(op));
}

static void nhwc_pool(Op *op) {
  pool_in(op, true);
}

static void global_pool_in(Op *op, bool is_last) {
  set_image(op, is_last, pooling_global_shape(op, image_of(op, is_last)));
}

static void global_pool(Op *op) {
  global_pool_in(op, is_channels_last(op));
}

static void nhwc_global_pool(Op *op) {
  global_pool_in(op, true);
}

static void nhwc_depth_to_space(Op *op) {
  Shape image = channels_to_front(op, contrib_ranked(op, UNRUNNABLE, X, 4));
  set_image(op, true, blocks_depth_to_space(op, image, op_size_attribute(op, UNRUNNABLE, "blocksize")));
}

static void nhwc_space_to_depth(Op *op) {
  Shape image = channels_to_front(op, contrib_ranked(op, UNRUNNABLE, X, 4));
  set_image(op, true, blocks_space_to_depth(op, image, op_size_attribute(op, UNRUNNABLE, "blocksize")));
}

static void nhwc_grid_sample(Op *op) {
  enum { GRID = 1 };
  op_require_rank(op, UNRUNNABLE, GRID, op_rank(op, X));
  op_set_shape(op, 0, contrib_with_last(op, op_shape(op, GRID), op_dim(op, X, -1)));
}

// For operands that list sizes, in an order that depends on the provider.
static void keep_rank(Op *op) {
  op_set_shape(op, 0, op_any_shape(op, op_rank(op, X)));
}

// The channels are padded to whole blocks, whose size depends on the processor but divides this.
enum { LARGEST_CHANNEL_BLOCK = 16 };

static void reorder_input(Op *op) {
  Shape image = image_of(op, is_channels_last(op));
  channels_require_image(op, UNRUNNABLE, image);
  if (!dim_is(op_modulo(op, shape_dim(image, 1), dim_of(LARGEST_CHANNEL_BLOCK)), 0))
    image = op_with_dim(op, image, 1, dim_unknown());
  op_set_shape(op, 0, image);
}

static void reorder_output(Op *op) {
  Shape image = op_shape(op, X);
  Dim channels = op_size_attribute(op, UNRUNNABLE, "channels");
  channels_require_image(op, UNRUNNABLE, image);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, channels, shape_dim(image, 1)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot take %s channels from %s", op_dim_text(op, channels),
            op_input_text(op, X));
    op_help(op, "set 'channels' to their number before they were padded to whole blocks");
  }
  set_image(op, is_channels_last(op), op_with_dim(op, image, 1, channels));
}

static void blocked_upsample(Op *op) {
  Shape image = contrib_ranked(op, UNRUNNABLE, X, 4);
  op_require_length(op, UNRUNNABLE, "scales", 4, "a factor for each dimension");
  op_require_at_least(op, UNRUNNABLE, "scales", 1);
  Dims scales = op_attribute_dims(op, "scales");
  for (int i = 0; i < image.rank; i++)
    image = op_with_dim(op, image, i, op_multiply(op, image.dims[i], dims_at(scales, (size_t)i)));
  op_set_shape(op, 0, image);
}

static const Operator operators[] = {
    {"ConvTransposeWithDynamicPads", 1, conv_transpose_with_dynamic_pads},
    {"FusedConv", 1, fused_conv},
    {"MaxpoolWithMask", 1, pool},
    {"NhwcConv", 1, nhwc_conv_and_weights},
    {"NhwcFusedConv", 1, nhwc_conv},
    {"NhwcMaxPool", 1, nhwc_pool},
    {"QLinearAveragePool", 1, pool},
    {"QLinearConv", 1, quantized_conv},
    {"QLinearGlobalAveragePool", 1, global_pool},
};

static const Operator nchwc_operators[] = {
    {"AveragePool", 1, pool},
    {"Conv", 1, fused_conv},
    {"GlobalAveragePool", 1, global_pool},
    {"GlobalMaxPool", 1, global_pool},
    {"MaxPool", 1, pool},
    {"ReorderInput", 1, reorder_input},
    {"ReorderOutput", 1, reorder_output},
    {"Upsample", 1, blocked_upsample},
};

static const Operator nhwc_operators[] = {
    {"AveragePool", 19, nhwc_pool},
    {"BatchNormalization", 15, op_keep_shape},
    {"Conv", 11, nhwc_conv},
    {"ConvTranspose", 11, nhwc_conv_transpose},
    {"DepthToSpace", 13, nhwc_depth_to_space},
    {"GlobalAveragePool", 1, nhwc_global_pool},
    {"GlobalLpPool", 2, nhwc_global_pool},
    {"GlobalMaxPool", 1, nhwc_global_pool},
    {"GridSample", 20, nhwc_grid_sample},
    {"InstanceNormalization", 6, op_keep_shape},
    {"LRN", 13, op_keep_shape},
    {"LpPool", 18, nhwc_pool},
    {"MaxPool", 12, nhwc_pool},
    {"MaxUnpool", 11, keep_rank},
    {"QLinearAveragePool", 1, nhwc_pool},
    {"QLinearConv", 10, nhwc_quantized_conv},
    {"QLinearConvTranspose", 1, nhwc_conv_transpose},
    {"Resize", 19, keep_rank},
    {"SpaceToDepth", 13, nhwc_space_to_depth},
};

const Family contrib_windows_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
const Family contrib_nchwc_family = {"com.microsoft.nchwc", nchwc_operators, COUNT_OF(nchwc_operators)};
const Family contrib_nhwc_family = {"com.ms.internal.nhwc", nhwc_operators, COUNT_OF(nhwc_operators)};
