// ONNX Runtime's other operators on tensors, most of them forerunners of standard ones.
#include "ops/attention.h"
#include "ops/contrib/common.h"
#include "ops/matrix.h"

static void expand_dims(Op *op) {
  enum { X, AXIS };
  Shape x = op_shape(op, X);
  Dim axis = op_integer(op, AXIS);
  op_require_single(op, UNRUNNABLE, AXIS);
  if (x.rank == RANK_UNKNOWN)
    return;
  op_set_shape(op, 0,
               dim_is_number(axis)
                   ? op_with_new_dim(op, x, op_axis(op, UNRUNNABLE, axis.number, x.rank + 1), dim_of(1))
                   : op_any_shape(op, x.rank + 1));
}

static void range(Op *op) {
  enum { START, LIMIT, DELTA };
  for (size_t input = START; input <= DELTA; input++)
    op_require_single(op, UNRUNNABLE, input);
  Dim delta = op_has_input(op, DELTA) ? op_integer(op, DELTA) : dim_of(1);
  Dim steps = op_ceil_divide(op, op_subtract(op, op_integer(op, LIMIT), op_integer(op, START)), delta);
  op_set_shape(op, 0, SHAPE(op_max(op, steps, dim_of(0))));
}

// Unlike the standard operator, it takes its pads as a row too.
static void pad(Op *op) {
  enum { DATA, PADS };
  Shape shape = op_shape(op, DATA);
  if (shape.rank == RANK_UNKNOWN)
    return;
  size_t rank = (size_t)shape.rank;
  op_require_count(op, UNRUNNABLE, PADS, dim_of(2 * (int64_t)rank),
                   "a beginning for each axis, then an end for each");
  Dims pads = op_integers(op, PADS);
  for (size_t i = 0; i < rank; i++) {
    Dim added = op_add(op, dims_at(pads, i), dims_at(pads, rank + i));
    shape = op_with_dim(op, shape, (int)i, op_add(op, op_dim(op, DATA, (int64_t)i), added));
  }
  op_set_shape(op, 0, shape);
}

static void unique(Op *op) {
  Shape distinct = SHAPE(dim_fresh(op_algebra(op)));
  op_set_shape(op, 0, distinct);
  op_set_shape(op, 1, contrib_ranked(op, UNRUNNABLE, 0, 1));
  op_set_shape(op, 2, distinct);
}

static void unfold(Op *op) {
  Shape x = op_shape(op, 0);
  int axis = op_axis(op, UNRUNNABLE, op_int(op, "dim"), x.rank);
  Dim size = op_size_attribute(op, UNRUNNABLE, "size"), step = op_size_attribute(op, UNRUNNABLE, "step"),
      length = shape_dim(x, axis);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, size, length));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot take slices of %s from dimension %d of %s",
            op_dim_text(op, size), axis, op_input_text(op, 0));
    op_help(op, "'size' must be at most the size of the dimension 'dim'");
  }
  Dim slices = op_add(op, op_floor_divide(op, op_subtract(op, length, size), step), dim_of(1));
  op_set_shape(op, 0, op_append(op, op_with_dim(op, x, axis, slices), size));
}

static void embedding(Op *op) {
  enum { WEIGHT, INDICES };
  op_set_shape(op, 0,
               op_append(op, op_shape(op, INDICES), shape_dim(contrib_ranked(op, UNRUNNABLE, WEIGHT, 2), 1)));
}

static void inverse(Op *op) {
  matrix_require_square(op, 0);
  op_keep_shape(op);
}

static void crop_and_resize(Op *op) {
  enum { X, ROIS, BATCH_INDICES, CROP_SIZE };
  Dim channels = shape_dim(contrib_ranked(op, UNRUNNABLE, X, 4), 1);
  Dim regions =
      shape_dim(op_require_shape(op, UNRUNNABLE, ROIS, SHAPE(dim_unknown(), dim_of(4)), "[num_rois, 4]"), 0);
  regions = contrib_require_vector(op, UNRUNNABLE, BATCH_INDICES, regions, "[num_rois]");
  Dims size = op_integers(op, CROP_SIZE);
  op_set_shape(op, 0, SHAPE(regions, channels, dims_at(size, 0), dims_at(size, 1)));
}

static const char complex_parts[] = "2, for the real and the imaginary part";

static void complex_multiply(Op *op) {
  op_require_dim(op, UNRUNNABLE, 0, -1, dim_of(2), complex_parts);
  op_require_dim(op, UNRUNNABLE, 1, -1, dim_of(2), complex_parts);
  op_set_shape(op, 0, op_broadcast(op, UNRUNNABLE, op_shape(op, 0), op_shape(op, 1)));
}

static void real_fft(Op *op) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);
  Dim bins = op_add(op, op_floor_divide(op, op_dim(op, 0, -1), dim_of(2)), dim_of(1));
  op_set_shape(op, 0, op_append(op, contrib_with_last(op, op_shape(op, 0), bins), dim_of(2)));
}

// Signals of two lengths have as many bins.
static void inverse_real_fft(Op *op) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 2);
  op_require_dim(op, UNRUNNABLE, 0, -1, dim_of(2), complex_parts);
  op_set_shape(op, 0, op_append(op, shape_slice(op_shape(op, 0), 0, -2), dim_unknown()));
}

static void is_all_finite(Op *op) {
  op_set_shape(op, 0, shape_scalar());
}

static void dynamic_time_warping(Op *op) {
  op_require_rank_between(op, UNRUNNABLE, 0, 2, 3);
  op_set_shape(op, 0, SHAPE(dim_of(2), dim_fresh(op_algebra(op))));
}

// With a window, the states after each of the last few tokens are stacked on a new first axis.
static Shape windowed_state(Op *op, Shape state) {
  int64_t window = op_int(op, "state_window");
  return window > 0 ? op_with_new_dim(op, state, 0, dim_of(window)) : state;
}

// Unlike the standard operator, it takes any number of spatial axes, and carries over the last of them.
// With channels_last there is one, and the axes after it together hold the channels.
static void causal_conv_with_state(Op *op) {
  enum { INPUT, WEIGHT, BIAS, PAST };
  Shape x = op_shape(op, INPUT);
  op_require_rank_at_least(op, UNRUNNABLE, INPUT, 3);
  bool has_channels_last = op_int(op, "channels_last");
  Dim channels = has_channels_last ? op_product(op, shape_from(x, 2)) : shape_dim(x, 1);
  channels = op_require_dim(op, UNRUNNABLE, WEIGHT, 0, channels, "the input's channels");
  contrib_require_vector(op, UNRUNNABLE, BIAS, channels, "[channels]");
  op_require_at_least(op, UNRUNNABLE, "dilation", 1);
  Dim length =
      op_multiply(op, op_subtract(op, op_dim(op, WEIGHT, -1), dim_of(1)), dim_of(op_int(op, "dilation")));
  Shape state = has_channels_last ? op_with_dim(op, x, 1, length) : contrib_with_last(op, x, length);
  op_set_shape(op, 0, x);
  op_set_shape(
      op, 1,
      op_require_shape(op, UNRUNNABLE, PAST, windowed_state(op, state),
                       "the input's, with (kernel - 1) * dilation positions, after any state_window"));
}

// Unlike the standard operator, it may have more heads of keys than of queries.
static void linear_attention(Op *op) {
  enum { QUERY, KEY, VALUE, PAST };
  Shape query = contrib_ranked(op, UNRUNNABLE, QUERY, 3);
  Dim query_heads = op_size_attribute(op, UNRUNNABLE, "q_num_heads"),
      heads = op_size_attribute(op, UNRUNNABLE, "kv_num_heads");
  Dim key_size = attention_head_size(op, UNRUNNABLE, shape_dim(query, 2), "q_num_heads");
  op_require_rank(op, UNRUNNABLE, KEY, 3);
  Dim value_size = attention_head_size(op, UNRUNNABLE, shape_dim(contrib_ranked(op, UNRUNNABLE, VALUE, 3), 2),
                                       "kv_num_heads");
  Shape state = op_require_shape(op, UNRUNNABLE, PAST,
                                 windowed_state(op, SHAPE(shape_dim(query, 0), heads, key_size, value_size)),
                                 "[B, kv_num_heads, d_k, d_v], after any state_window");
  op_set_shape(op, 0,
               contrib_with_last(op, query, op_multiply(op, op_max(op, query_heads, heads), value_size)));
  op_set_shape(op, 1, state);
}

static const Operator operators[] = {
    {"CausalConvWithState", 1, causal_conv_with_state},
    {"ComplexMul", 1, complex_multiply},
    {"ComplexMulConj", 1, complex_multiply},
    {"CropAndResize", 1, crop_and_resize},
    {"DynamicTimeWarping", 1, dynamic_time_warping},
    {"ExpandDims", 1, expand_dims},
    {"Inverse", 1, inverse},
    {"Irfft", 1, inverse_real_fft},
    {"IsAllFinite", 1, is_all_finite},
    {"LinearAttention", 1, linear_attention},
    {"Pad", 1, pad},
    {"Range", 1, range},
    {"Rfft", 1, real_fft},
    {"SampleOp", 1, op_keep_shape},
    {"TorchEmbedding", 1, embedding},
    {"UnfoldTensor", 1, unfold},
    {"Unique", 1, unique},
};

const Family contrib_tensors_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
