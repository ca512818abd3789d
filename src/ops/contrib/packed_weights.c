// Operators whose weights are packed: in quantised blocks, by expert, or transposed for a recurrent cell.
#include <inttypes.h>

#include "ops/contrib/common.h"
#include "ops/matrix.h"
#include "ops/recurrent.h"

enum { SMALLEST_BLOCK = 16, BYTE_BITS = 8 };

static const char each_block[] = "a value for each block of the weights";

static Dim read_block_size(Op *op) {
  int64_t size = op_int(op, "block_size");
  if (size >= SMALLEST_BLOCK && !(size & (size - 1)))
    return dim_of(size);
  op_fail(op, size > 0 ? TOLERATED : UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE,
          "has block_size=%" PRId64 ", which is %s", size,
          size < SMALLEST_BLOCK ? "too small" : "no power of two");
  op_help(op, "use a power of two from %d up", SMALLEST_BLOCK);
  return dim_unknown();
}

static Dim bytes_of(const Op *op, Dim count, int64_t bits) {
  return op_ceil_divide(op, op_multiply(op, count, dim_of(bits)), dim_of(BYTE_BITS));
}

// Multiplies the first input by weights that unpack to [rows, columns].
static void multiply_unpacked(Op *op, Dim rows, Dim columns, const char *rows_name) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);
  op_require_dim(op, UNRUNNABLE, 0, -1, rows, rows_name);
  op_set_shape(op, 0, contrib_with_last(op, op_shape(op, 0), columns));
}

// Kernels read as much as the attributes say: they overlook a surplus, and fail or read past the end of less.
static void require_enough(Op *op, size_t input, Dim count, const char *meaning) {
  op_require_count(op, op_always_less(op, op_count(op, input), count) ? UNRUNNABLE : TOLERATED, input, count,
                   meaning);
}

static void matmul_n_bits(Op *op) {
  enum { B = 1, SCALES, ZERO_POINTS, BIAS = 5 };
  Dim rows = op_size_attribute(op, UNRUNNABLE, "K"), columns = op_size_attribute(op, UNRUNNABLE, "N");
  multiply_unpacked(op, rows, columns, "the attribute K");
  op_require_between(op, UNRUNNABLE, "bits", 2, BYTE_BITS);
  op_require_count(op, UNRUNNABLE, BIAS, columns, "a value for each of the N columns");
  Dim block_size = read_block_size(op), blocks = op_ceil_divide(op, rows, block_size);
  // The layout is then one provider's own.
  if (op_int(op, "weight_prepacked"))
    return;
  int64_t bits = op_int_or(op, "bits", 4);

  // Tools shape these differently, so only their sizes count.
  Dim all_blocks = op_multiply(op, columns, blocks),
      bytes = op_multiply(op, all_blocks, bytes_of(op, block_size, bits));
  static const char packed[] = "[N, ceil(K / block_size), block_size * bits / 8] bytes";
  // Providers repack constant weights without a look at their size.
  bool has_surplus = op_is_constant(op, B) && !op_always_less(op, op_count(op, B), bytes);
  op_require_count(op, has_surplus ? TOLERATED : UNRUNNABLE, B, bytes, packed);
  op_require_count(op, UNRUNNABLE, SCALES, all_blocks, each_block);
  if (op_element(op, ZERO_POINTS) == ELEMENT_UINT8)
    op_require_count(op, UNRUNNABLE, ZERO_POINTS, op_multiply(op, columns, bytes_of(op, blocks, bits)),
                     "[N, ceil(ceil(K / block_size) * bits / 8)] bytes");
  else if (op_element(op, ZERO_POINTS))
    op_require_count(op, UNRUNNABLE, ZERO_POINTS, all_blocks, each_block);
}

static void matmul_bnb4(Op *op) {
  enum { B = 1, LARGEST };
  Dim k = op_size_attribute(op, UNRUNNABLE, "K"), n = op_size_attribute(op, UNRUNNABLE, "N"),
      count = op_multiply(op, k, n);
  if (op_int_or(op, "transB", 1))
    multiply_unpacked(op, k, n, "the attribute K");
  else
    multiply_unpacked(op, n, k, "the attribute N, as transB=0");
  Dim block_size = read_block_size(op);
  require_enough(op, B, bytes_of(op, count, 4), "ceil(N * K / 2) bytes");
  require_enough(op, LARGEST, op_ceil_divide(op, count, block_size), each_block);
}

static void matmul_fp_q4(Op *op) {
  enum { A, B_SHAPE = 2 };
  contrib_require_vector(op, UNRUNNABLE, B_SHAPE, dim_of(2), "[2]");
  op_set_shape(op, 0, matrix_product(op, op_shape(op, A), op_shape_of(op, op_integers(op, B_SHAPE))));
}

// Bytes hold several values of the last axis each.
static Shape unpacked(Op *op, size_t input) {
  Shape shape = op_shape(op, input);
  Element element = op_element(op, input);
  if (element && element != ELEMENT_UINT8)
    return shape;
  Dim each = element ? op_floor_divide(op, dim_of(BYTE_BITS), op_size_attribute(op, UNRUNNABLE, "bits"))
                     : dim_unknown();
  return contrib_with_last(op, shape, op_multiply(op, shape_dim(shape, -1), each));
}

static void require_integer_blocks(Op *op, Shape data, int axis) {
  enum { DATA, SCALES = 2, ZERO_POINTS };
  Dim blocks = op_ceil_divide(op, shape_dim(data, axis), read_block_size(op));
  op_require_shape(op, UNRUNNABLE, SCALES, op_with_dim(op, data, axis, blocks),
                   "the unpacked data's, with a value for each block along 'quantize_axis'");
  op_require_rank(op, UNRUNNABLE, ZERO_POINTS, data.rank);
  Dim stored =
      op_element(op, DATA) == ELEMENT_UINT8 ? bytes_of(op, blocks, op_int_or(op, "bits", 4)) : blocks;
  op_require_shape(op, UNRUNNABLE, ZERO_POINTS, op_with_dim(op, data, axis, stored),
                   "that of the scales, packed as the data is");
}

// Floats may have one block for the whole axis, and scales that broadcast along the others.
static void require_float_blocks(Op *op, Shape data, int axis) {
  enum { SCALES = 2 };
  Dim blocks =
      op_int(op, "block_size") ? op_ceil_divide(op, shape_dim(data, axis), read_block_size(op)) : dim_of(1);
  op_require_rank(op, UNRUNNABLE, SCALES, data.rank);
  op_require_broadcast_to(op, UNRUNNABLE, SCALES, op_with_dim(op, data, axis, blocks),
                          "the data's, with a value for each block along 'quantize_axis'");
}

static void gather_block_quantized(Op *op) {
  enum { DATA, INDICES };
  op_require_rank_at_least(op, UNRUNNABLE, DATA, 1);
  Shape data = unpacked(op, DATA);
  int gathered = op_axis(op, UNRUNNABLE, op_int(op, "gather_axis"), data.rank);
  int quantized = op_axis(op, UNRUNNABLE, op_int(op, "quantize_axis"), data.rank);
  Element element = op_element(op, DATA);
  if (element == ELEMENT_UINT8 || element == ELEMENT_UINT4 || element == ELEMENT_INT4)
    require_integer_blocks(op, data, quantized);
  else
    require_float_blocks(op, data, quantized);
  if (gathered != AXIS_UNKNOWN)
    op_set_shape(op, 0, op_with_dims(op, data, gathered, op_shape(op, INDICES)));
}

// The other axes of an expert's weights have changed places between releases.
static void mix_experts(Op *op, size_t inputs_per_layer) {
  enum { INPUT, ROUTER, FIRST_WEIGHTS, LAYERS = 3 };
  op_require_rank_at_least(op, UNRUNNABLE, INPUT, 2);
  Dim experts = op_dim(op, ROUTER, -1);
  op_unify(op, UNRUNNABLE, op_product(op, shape_slice(op_shape(op, INPUT), 0, -1)),
           op_product(op, shape_slice(op_shape(op, ROUTER), 0, -1)),
           "the rows of the input and router_probs");
  for (size_t layer = 0; layer < LAYERS; layer++) {
    size_t weights = FIRST_WEIGHTS + layer * inputs_per_layer;
    op_require_rank_at_least(op, UNRUNNABLE, weights, 3);
    experts = op_require_dim(op, UNRUNNABLE, weights, 0, experts, "the number of experts in router_probs");
  }
  if (dim_is_number(experts))
    op_require_between(op, TOLERATED, "k", 1, experts.number);
  op_keep_shape(op);
}

static void mixture_of_experts(Op *op) {
  mix_experts(op, 2);
}

static void quantized_mixture_of_experts(Op *op) {
  mix_experts(op, 3);
}

static void dynamic_quantize_lstm(Op *op) {
  enum { X, W, R, GATES = 4 };
  Recurrence sizes = recurrent_cell(op, GATES, op_dim(op, R, 1));
  op_require_shape(op, TOLERATED, W, SHAPE(sizes.directions, op_dim(op, X, 2), sizes.rows),
                   "[num_directions, input_size, 4*hidden_size]" RECURRENT_HINT);
  op_require_shape(op, TOLERATED, R, SHAPE(sizes.directions, sizes.hidden, sizes.rows),
                   "[num_directions, hidden_size, 4*hidden_size]" RECURRENT_HINT);
}

static void attention_lstm(Op *op) {
  enum { R = 2, GATES = 4 };
  recurrent_cell(op, GATES, op_dim(op, R, 2));
}

static const Operator operators[] = {
    {"AttnLSTM", 1, attention_lstm},
    {"DynamicQuantizeLSTM", 1, dynamic_quantize_lstm},
    {"GatherBlockQuantized", 1, gather_block_quantized},
    {"MatMulBnb4", 1, matmul_bnb4},
    {"MatMulFpQ4", 1, matmul_fp_q4},
    {"MatMulNBits", 1, matmul_n_bits},
    {"MoE", 1, mixture_of_experts},
    {"QMoE", 1, quantized_mixture_of_experts},
};

const Family contrib_packed_weights_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
