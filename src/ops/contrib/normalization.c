// Normalisations that are fused with a skip connection, an activation or embedding tables.
#include "ops/normalization.h"

#include "infer/extents.h"
#include "ops/contrib/common.h"

static const char each_feature[] = "[hidden_size]";

// ONNX Runtime converts a float16 constant when it loads the model, and then never looks at its shape.
static Breach breach_of(const Op *op, size_t input) {
  bool is_converted = op_element(op, input) == ELEMENT_FLOAT16 && op_is_constant(op, input);
  return is_converted ? TOLERATED : UNRUNNABLE;
}

static void skip_layer_normalization(Op *op) {
  enum { INPUT, SKIP, GAMMA, LAST_VECTOR = 4 };
  Shape x = op_shape(op, INPUT);
  op_require_rank_at_least(op, UNRUNNABLE, INPUT, 1);
  Dim hidden = shape_dim(x, -1);
  for (size_t input = GAMMA; input <= LAST_VECTOR && input < op_input_count(op); input++)
    hidden = contrib_require_vector(op, breach_of(op, input), input, hidden, each_feature);
  Breach breach = breach_of(op, SKIP);
  hidden = op_require_dim(op, breach, SKIP, -1, hidden, "the input's hidden size");
  op_require_rank_between(op, breach, SKIP, 0, x.rank == RANK_UNKNOWN ? LIMIT_RANK : x.rank);
  Dim rows = op_dim(op, SKIP, -2), length = shape_dim(x, -2);
  if (op_require(op, breach, op_either(op, op_equal(op, rows, length), op_equal(op, rows, dim_of(1)))))
    op_require_dim(op, breach, SKIP, -2, length, "the input's sequence length");
  // ONNX Runtime repeats the skip's batches, however many there are.
  op_require_broadcast_to(op, TOLERATED, SKIP, x, "the input's");

  if (!dim_same(hidden, shape_dim(x, -1)))
    x = contrib_with_last(op, x, hidden);
  op_set_shape(op, 0, x);
  op_set_shape(op, 3, x);
  for (size_t statistic = 1; statistic <= 2; statistic++)
    if (op_has_output(op, statistic))
      op_set_shape(op, statistic, contrib_with_last(op, x, dim_of(1)));
}

// Without position_ids, a token's position is its place in the sequence.
static void require_positions(Op *op, size_t table, size_t position_ids, Shape ids) {
  Dim rows = op_dim(op, table, 0), last = op_subtract(op, shape_dim(ids, 1), dim_of(1));
  Breach broken =
      op_is(op, "EmbedLayerNormalization") && op_has_input(op, position_ids)
          ? op_require_extents(op, position_ids, 0, 1, rows, &last)
          : op_require(op, UNRUNNABLE,
                       op_either(op, op_at_most(op, shape_dim(ids, 1), rows), op_is_empty(op, ids)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs the position %s, but %s has only %s rows",
            op_dim_text(op, last), op_input_text(op, table), op_dim_text(op, rows));
    op_help(op, "cut the input to the model's maximum length");
  }
}

static void embed_layer_normalization(Op *op) {
  enum { IDS, SEGMENT_IDS, WORDS, POSITIONS, SEGMENTS, GAMMA, BETA, MASK, POSITION_IDS };
  Shape ids = op_require_shape(op, UNRUNNABLE, SEGMENT_IDS, contrib_ranked(op, UNRUNNABLE, IDS, 2),
                               "that of input_ids");
  ids = op_require_shape(op, UNRUNNABLE, MASK, ids, "that of input_ids");
  Dim hidden = dim_unknown();
  for (size_t table = WORDS; table <= SEGMENTS; table++)
    hidden = shape_dim(
        op_require_shape(op, UNRUNNABLE, table, SHAPE(dim_unknown(), hidden), "[entries, hidden_size]"), 1);
  for (size_t input = GAMMA; input <= BETA; input++)
    hidden = contrib_require_vector(op, UNRUNNABLE, input, hidden, each_feature);

  require_positions(op, POSITIONS, POSITION_IDS, ids);
  Shape result = op_append(op, ids, hidden);
  op_set_shape(op, 0, result);
  op_set_shape(op, 1, shape_slice(ids, 0, 1));
  op_set_shape(op, 2, result);
  op_require_together(op, TOLERATED, SEGMENT_IDS, SEGMENTS);
  // The quantised form has its scales from there on.
  if (op_is(op, "EmbedLayerNormalization"))
    op_require_broadcast_to(op, TOLERATED, POSITION_IDS, ids, "input_ids");
}

static void group_norm(Op *op) {
  enum { X, GAMMA, BETA, SKIP, BIAS };
  op_require_rank_at_least(op, UNRUNNABLE, X, 3);
  Dim channels = op_dim(op, X, op_int(op, "channels_last") ? -1 : 1);
  channels = contrib_require_vector(op, UNRUNNABLE, GAMMA, channels, "[C]; is 'channels_last' right?");
  channels = contrib_require_vector(op, UNRUNNABLE, BETA, channels, "[C]");
  channels = contrib_require_vector(op, UNRUNNABLE, BIAS, channels, "[C]");
  normalization_require_groups(op, channels, "groups");
  if (op_rank(op, SKIP) == 2)
    op_require_shape(op, UNRUNNABLE, SKIP, SHAPE(op_dim(op, X, 0), channels),
                     "[N, C], if it has 2 dimensions");
  else
    op_require_broadcast_to(op, UNRUNNABLE, SKIP, op_shape(op, X), "X");
  op_keep_shape(op);
  op_set_shape(op, 1, op_shape(op, X));
}

static const Operator operators[] = {
    {"EmbedLayerNormalization", 1, embed_layer_normalization},
    {"GroupNorm", 1, group_norm},
    {"QEmbedLayerNormalization", 1, embed_layer_normalization},
    {"QOrderedLayerNormalization", 1, op_keep_shape},
    {"SkipGroupNorm", 1, group_norm},
    {"SkipLayerNormalization", 1, skip_layer_normalization},
    {"SkipSimplifiedLayerNormalization", 1, skip_layer_normalization},
};

const Family contrib_normalization_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
