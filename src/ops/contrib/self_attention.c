// Attention that projects its own queries, keys and values from one input.
#include "ops/attention.h"
#include "ops/contrib/common.h"
#include "ops/contrib/scores.h"
#include "ops/quantization.h"

enum { INPUT, WEIGHTS, BIAS };

// The hidden size of the values, whose weights follow those of the queries and the keys.
static Dim split_columns(Op *op, Dim columns) {
  Dims sizes = op_attribute_dims(op, "qkv_hidden_sizes");
  if (!sizes.count)
    return op_require_multiple(op, UNRUNNABLE, columns, "the weights' columns", dim_of(3),
                               "the number of projections");
  op_require_length(op, UNRUNNABLE, "qkv_hidden_sizes", 3, "a size for each of Q, K and V");
  op_require_at_least(op, UNRUNNABLE, "qkv_hidden_sizes", 0);
  Dim queries = op_unify(op, UNRUNNABLE, dims_at(sizes, 0), dims_at(sizes, 1), "the hidden sizes of Q and K");
  Dim values = dims_at(sizes, 2);
  attention_head_size(op, UNRUNNABLE, queries, "num_heads");
  attention_head_size(op, UNRUNNABLE, values, "num_heads");
  op_unify(op, UNRUNNABLE, columns, op_add(op, op_add(op, queries, queries), values),
           "the weights' columns and the sum of qkv_hidden_sizes");
  return values;
}

// Returns the hidden size of the values.
static Dim project(Op *op) {
  Shape weights = op_require_shape(op, UNRUNNABLE, WEIGHTS, SHAPE(op_dim(op, INPUT, -1), dim_unknown()),
                                   "[input_hidden_size, the hidden sizes of Q, K and V together]");
  return split_columns(op, contrib_require_vector(op, UNRUNNABLE, BIAS, shape_dim(weights, 1),
                                                  "a vector's as long as the weights' dimension 1"));
}

// Sets the outputs. The cache in `past` holds both keys and values.
static Scores attend(Op *op, size_t mask, size_t past) {
  Shape x = contrib_ranked(op, UNRUNNABLE, INPUT, 3);
  Dim heads = op_size_attribute(op, UNRUNNABLE, "num_heads"), hidden = project(op);
  Dim head_size = op_floor_divide(op, hidden, heads);
  Shape cache = op_require_shape(op, UNRUNNABLE, past,
                                 SHAPE(dim_of(2), shape_dim(x, 0), heads, dim_unknown(), head_size),
                                 "[2, batch_size, num_heads, past_sequence_length, head_size]");
  Scores scores = {shape_dim(cache, 1), heads, shape_dim(x, 1), shape_dim(x, 1)};
  op_appends_to(op, shape_dim(cache, 3));
  // Only some providers keep to a shared buffer; the others append to it.
  if (op_has_input(op, past))
    scores.keys = op_int(op, "past_present_share_buffer") ? dim_unknown()
                                                          : op_add(op, shape_dim(cache, 3), scores.queries);
  scores_require_mask(op, mask, scores);
  op_set_shape(op, 0, SHAPE(scores.batch, scores.queries, hidden));
  op_set_shape(op, 1, op_with_dim(op, cache, 3, scores.keys));
  return scores;
}

static void attention(Op *op) {
  enum { MASK = 3, PAST, ATTENTION_BIAS };
  scores_require_bias(op, ATTENTION_BIAS, attend(op, MASK, PAST));
}

static void quantized_attention(Op *op) {
  enum { INPUT_SCALE = 3, WEIGHT_SCALE, MASK, INPUT_ZERO_POINT, WEIGHT_ZERO_POINT, PAST };
  attend(op, MASK, PAST);
  quantization_require_per_tensor(op, INPUT_SCALE);
  quantization_require_per_tensor(op, INPUT_ZERO_POINT);
  op_require_broadcast_to(op, TOLERATED, WEIGHT_SCALE, SHAPE(op_dim(op, WEIGHTS, 1)), "the weights' columns");
  op_require_broadcast_to(op, TOLERATED, WEIGHT_ZERO_POINT, SHAPE(op_dim(op, WEIGHTS, 1)),
                          "the weights' columns");
}

// One step of decoding, which always writes into its cache.
static void decoder_masked_self_attention(Op *op) {
  enum { MASK = 3, PAST };
  attend(op, MASK, PAST);
  op_set_shape(op, 1, contrib_ranked(op, UNRUNNABLE, PAST, 5));
}

static void packed_attention(Op *op) {
  enum { TOKEN_OFFSET = 3, CUMULATIVE_LENGTHS, ATTENTION_BIAS };
  Shape x = contrib_ranked(op, UNRUNNABLE, INPUT, 2),
        padded = contrib_ranked(op, UNRUNNABLE, TOKEN_OFFSET, 2);
  Dim heads = op_size_attribute(op, UNRUNNABLE, "num_heads"), batch = shape_dim(padded, 0),
      length = shape_dim(padded, 1);
  op_set_shape(op, 0, SHAPE(shape_dim(x, 0), project(op)));
  contrib_require_vector(op, UNRUNNABLE, CUMULATIVE_LENGTHS, op_add(op, batch, dim_of(1)),
                         "[batch_size + 1]");
  scores_require_bias(op, ATTENTION_BIAS, (Scores){batch, heads, length, length});
}

static void longformer_attention(Op *op) {
  enum { MASK = 3, GLOBAL = 6 };
  Shape x = contrib_ranked(op, UNRUNNABLE, INPUT, 3), tokens = shape_slice(x, 0, 2);
  attention_head_size(op, UNRUNNABLE, shape_dim(x, 2), "num_heads");
  op_require_multiple(op, UNRUNNABLE, shape_dim(x, 1), "the sequence length",
                      op_multiply(op, op_size_attribute(op, UNRUNNABLE, "window"), dim_of(2)),
                      "twice the window");
  op_require_shape(op, UNRUNNABLE, MASK, tokens, "[batch_size, sequence_length]");
  op_require_shape(op, UNRUNNABLE, GLOBAL, tokens, "[batch_size, sequence_length]");
  op_set_shape(op, 0, x);
}

static void ordered_attention(Op *op) {
  enum { V_BIAS = 13 };
  op_set_shape(op, 0, contrib_with_last(op, contrib_ranked(op, UNRUNNABLE, INPUT, 3), op_count(op, V_BIAS)));
}

static const Operator operators[] = {
    {"Attention", 1, attention},
    {"DecoderMaskedSelfAttention", 1, decoder_masked_self_attention},
    {"LongformerAttention", 1, longformer_attention},
    {"PackedAttention", 1, packed_attention},
    {"QAttention", 1, quantized_attention},
    {"QOrderedAttention", 1, ordered_attention},
    {"QOrderedLongformerAttention", 1, op_keep_shape},
};

const Family contrib_self_attention_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
