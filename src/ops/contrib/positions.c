// What tells attention where its tokens are: rotations, relative biases, and the removal of padding.
#include "ops/attention.h"
#include "ops/contrib/common.h"

static void rotary_embedding(Op *op) {
  enum { INPUT, POSITIONS, COS_CACHE, SIN_CACHE };
  op_keep_shape(op);
  Shape cache = op_require_shape(op, UNRUNNABLE, SIN_CACHE, contrib_ranked(op, UNRUNNABLE, COS_CACHE, 2),
                                 "that of cos_cache");
  if (op_int(op, "is_packed_batching"))
    return;
  op_require_rank_between(op, UNRUNNABLE, INPUT, 3, 4);
  // A single position is that of the first token.
  op_require_broadcast_to(op, UNRUNNABLE, POSITIONS, SHAPE(op_dim(op, INPUT, 0), op_dim(op, INPUT, -2)),
                          "[batch_size, sequence_length]");
  attention_require_positions(op, POSITIONS, shape_dim(cache, 0));
  attention_require_whole_positions(op, POSITIONS, op_dim(op, INPUT, 0), op_dim(op, INPUT, -2),
                                    shape_dim(cache, 0));
  Dim pairs = shape_dim(cache, 1), rotated = op_add(op, pairs, pairs), last = op_dim(op, INPUT, -1);
  if (op_int(op, "rotary_embedding_dim") > 0)
    rotated = dim_of(op_int(op, "rotary_embedding_dim"));
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, rotated, last));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot rotate %s elements of %s", op_dim_text(op, rotated),
            op_input_text(op, INPUT));
    op_help(
        op,
        "'rotary_embedding_dim', or else twice the caches' last dimension, must be at most the head size");
  }
}

// Each token has a position in time, height and width, and each of the three turns a section of the pairs.
static void multimodal_rotary_embedding(Op *op) {
  enum { INPUT, POSITIONS, COS_CACHE, SIN_CACHE, STREAMS = 3 };
  op_keep_shape(op);
  op_require_length(op, UNRUNNABLE, "mrope_section", STREAMS, "for time, height and width");
  op_require_at_least(op, UNRUNNABLE, "mrope_section", 0);
  op_require_between(op, UNRUNNABLE, "mrope_layout", 0, 1);
  Shape cache = op_require_shape(op, UNRUNNABLE, SIN_CACHE, contrib_ranked(op, UNRUNNABLE, COS_CACHE, 2),
                                 "that of cos_cache");
  if (op_int(op, "is_packed_batching"))
    return;
  op_require_rank_between(op, UNRUNNABLE, INPUT, 3, 4);
  op_require_shape(op, UNRUNNABLE, POSITIONS,
                   SHAPE(dim_of(STREAMS), op_dim(op, INPUT, 0), op_dim(op, INPUT, -2)),
                   "[3, batch_size, sequence_length]");
  attention_require_positions(op, POSITIONS, shape_dim(cache, 0));
}

static void gemma_rotary_embedding(Op *op) {
  enum { Q = 1, Q_ROTATED, K, K_ROTATED };
  op_set_shape(
      op, 0, op_require_shape(op, UNRUNNABLE, Q_ROTATED, contrib_ranked(op, UNRUNNABLE, Q, 4), "that of q"));
  op_set_shape(
      op, 1, op_require_shape(op, UNRUNNABLE, K_ROTATED, contrib_ranked(op, UNRUNNABLE, K, 4), "that of k"));
}

static void relative_position_bias(Op *op) {
  enum { TABLE, QUERY_LENGTH, KEY_LENGTH };
  Dim heads = shape_dim(contrib_ranked(op, UNRUNNABLE, TABLE, 2), 1);
  op_set_shape(op, 0, SHAPE(dim_of(1), heads, op_integer(op, QUERY_LENGTH), op_integer(op, KEY_LENGTH)));
}

static void gated_relative_position_bias(Op *op) {
  enum { QUERY, TOKEN_OFFSET = 6 };
  bool is_packed = op_has_input(op, TOKEN_OFFSET);
  attention_head_size(op, UNRUNNABLE, shape_dim(contrib_ranked(op, UNRUNNABLE, QUERY, is_packed ? 2 : 3), -1),
                      "num_heads");
  Shape tokens = op_shape(op, is_packed ? TOKEN_OFFSET : QUERY);
  Dim length = shape_dim(tokens, 1);
  op_set_shape(op, 0,
               SHAPE(shape_dim(tokens, 0), op_size_attribute(op, UNRUNNABLE, "num_heads"), length, length));
}

static void remove_padding(Op *op) {
  enum { INPUT, TOKEN_COUNTS };
  Shape x = contrib_ranked(op, UNRUNNABLE, INPUT, 3);
  Dim batch = contrib_require_vector(op, UNRUNNABLE, TOKEN_COUNTS, shape_dim(x, 0), "[batch_size]");
  op_set_shape(op, 0, SHAPE(dim_fresh(op_algebra(op)), shape_dim(x, 2)));
  op_set_shape(op, 1, SHAPE(batch, shape_dim(x, 1)));
  op_set_shape(op, 2, SHAPE(op_add(op, batch, dim_of(1))));
  op_set_shape(op, 3, SHAPE(dim_of(1)));
}

static void restore_padding(Op *op) {
  enum { INPUT, TOKEN_OFFSET };
  Dim hidden = shape_dim(contrib_ranked(op, UNRUNNABLE, INPUT, 2), 1);
  op_set_shape(op, 0, op_append(op, contrib_ranked(op, UNRUNNABLE, TOKEN_OFFSET, 2), hidden));
}

static const Operator operators[] = {
    {"GatedRelativePositionBias", 1, gated_relative_position_bias},
    {"GemmaRotaryEmbedding", 1, gemma_rotary_embedding},
    {"MRotaryEmbedding", 1, multimodal_rotary_embedding},
    {"RelativePositionBias", 1, relative_position_bias},
    {"RemovePadding", 1, remove_padding},
    {"RestorePadding", 1, restore_padding},
    {"RotaryEmbedding", 1, rotary_embedding},
};

const Family contrib_positions_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
