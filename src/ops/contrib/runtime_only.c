// Operators of the default domain that only ONNX Runtime knows: its own, and experiments that ONNX dropped.
#include "ops/contrib/common.h"
#include "ops/normalization.h"

static void copy(Op *op) {
  op_set_type(op, 0, op_type(op, 0));
  op_keep_elements(op, 0, 0);
}

static void simplified_layer_normalization(Op *op) {
  Shape x = op_shape(op, 0), statistics = normalization_statistics(op, x);
  normalization_require_factor(op, 1, x);
  normalization_set_stash(op, 1, statistics);
  op_set_shape(op, 0, x);
}

static void image_scaler(Op *op) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 4);
  Dim channels = op_dim(op, 0, 1);
  if (dim_is_number(channels) && op_list(op, "bias").count)
    op_require_length(op, UNRUNNABLE, "bias", channels.number, "a value for each channel");
  op_set_shape(op, 0, contrib_ranked(op, TOLERATED, 0, 4));
}

static void crop(Op *op) {
  enum { LEFT, TOP, RIGHT, BOTTOM };
  Shape image = contrib_ranked(op, UNRUNNABLE, 0, 4);
  op_require_length(op, UNRUNNABLE, "border", 4, "the left, top, right and bottom borders");
  Dims border = op_attribute_dims(op, "border"), size = op_attribute_dims(op, "scale");
  Dim height = dims_at(size, 0), width = dims_at(size, 1);
  if (!size.count) {
    height = op_subtract(op, shape_dim(image, 2), op_add(op, dims_at(border, TOP), dims_at(border, BOTTOM)));
    width = op_subtract(op, shape_dim(image, 3), op_add(op, dims_at(border, LEFT), dims_at(border, RIGHT)));
  }
  op_set_shape(op, 0, SHAPE(shape_dim(image, 0), shape_dim(image, 1), height, width));
}

static void given_tensor_fill(Op *op) {
  if (op_has_attribute(op, "shape") && !op_has_input(op, 0))
    op_set_shape(op, 0, op_shape_of(op, op_attribute_dims(op, "shape")));
}

// The rest stand for plugins of TensorRT.

static void efficient_nms(Op *op) {
  Dim batch = op_dim(op, 0, 0), boxes = op_size_attribute(op, UNRUNNABLE, "max_output_boxes");
  op_set_shape(op, 0, SHAPE(batch, dim_of(1)));
  op_set_shape(op, 1, SHAPE(batch, boxes, dim_of(4)));
  op_set_shape(op, 2, SHAPE(batch, boxes));
  op_set_shape(op, 3, SHAPE(batch, boxes));
}

static void pyramid_regions(Op *op) {
  enum { BOXES, FEATURES };
  Dim side = op_size_attribute(op, UNRUNNABLE, "pooled_size");
  op_set_shape(op, 0, SHAPE(op_dim(op, BOXES, 0), op_dim(op, BOXES, 1), op_dim(op, FEATURES, 1), side, side));
}

static const Operator operators[] = {
    {"Affine", 10, op_keep_shape},
    {"Crop", 10, crop},
    {"DisentangledAttention_TRT", 1, op_keep_shape},
    {"EfficientNMS_TRT", 1, efficient_nms},
    {"GRUUnit", 10, op_keep_shape},
    {"GivenTensorFill", 10, given_tensor_fill},
    {"ImageScaler", 10, image_scaler},
    {"MemcpyFromHost", 1, copy},
    {"MemcpyToHost", 1, copy},
    {"MultilevelCropAndResize_TRT", 1, pyramid_regions},
    {"ParametricSoftplus", 10, op_keep_shape},
    {"PyramidROIAlign_TRT", 1, pyramid_regions},
    {"Scale", 10, op_keep_shape},
    {"ScaledTanh", 10, op_keep_shape},
    {"SimplifiedLayerNormalization", 1, simplified_layer_normalization},
};

const Family contrib_runtime_only_family = {"", operators, COUNT_OF(operators)};
