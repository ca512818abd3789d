// Attention over given queries, keys and values, with as many heads in each.
#include "ops/attention.h"
#include "ops/contrib/common.h"
#include "ops/contrib/scores.h"

enum { QUERY, KEY, VALUE };

// The sizes that the inputs give, in whichever layout. `scores.keys` leaves out the cache.
typedef struct {
  Scores scores;
  Dim key_size, value_size; // of one head
} HeadLayout;

static void read_packed_query(Op *op, HeadLayout *layout) {
  Scores *scores = &layout->scores;
  if (op_rank(op, QUERY) == 3) {
    Dim hidden = op_require_multiple(op, UNRUNNABLE, op_dim(op, QUERY, 2), "the packed hidden size",
                                     dim_of(3), "the number of its parts");
    layout->key_size = attention_head_size(op, UNRUNNABLE, hidden, "num_heads");
  } else {
    Shape packed = SHAPE(scores->batch, scores->queries, scores->heads, dim_of(3), dim_unknown());
    layout->key_size = shape_dim(
        op_require_shape(op, UNRUNNABLE, QUERY, packed,
                         "[batch_size, sequence_length, num_heads, 3, head_size], as there is no key"),
        4);
  }
  layout->value_size = layout->key_size;
  scores->keys = scores->queries;
}

static void require_value(Op *op) {
  if (!op_has_input(op, VALUE)) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "has the key %s, but no value", op_input_text(op, KEY));
    op_help(op, "pass a value, or pack it with the key as [batch_size, kv_sequence_length, num_heads, 2, "
                "head_size]");
  }
}

static void read_keys(Op *op, HeadLayout *layout, Dim batch) {
  Dim heads = layout->scores.heads, any = dim_unknown(),
      hidden = shape_dim(contrib_ranked(op, UNRUNNABLE, QUERY, 3), 2);
  layout->key_size = attention_head_size(op, UNRUNNABLE, hidden, "num_heads");
  op_require_rank_between(op, UNRUNNABLE, KEY, 3, 5);
  int rank = op_rank(op, KEY) == RANK_UNKNOWN ? op_rank(op, VALUE) : op_rank(op, KEY);
  if (rank == 3) {
    require_value(op);
    Shape key = op_require_shape(op, UNRUNNABLE, KEY, SHAPE(batch, any, hidden),
                                 "[batch_size, kv_sequence_length, hidden_size]");
    Shape value = op_require_shape(op, UNRUNNABLE, VALUE, contrib_with_last(op, key, any),
                                   "[batch_size, kv_sequence_length, v_hidden_size]");
    layout->scores.keys = shape_dim(value, 1);
    layout->value_size = attention_head_size(op, UNRUNNABLE, shape_dim(value, 2), "num_heads");
  } else if (rank == 4) {
    require_value(op);
    Shape key = op_require_shape(op, UNRUNNABLE, KEY, SHAPE(batch, heads, any, layout->key_size),
                                 "[batch_size, num_heads, kv_sequence_length, head_size]");
    Shape value = op_require_shape(op, UNRUNNABLE, VALUE, contrib_with_last(op, key, any),
                                   "[batch_size, num_heads, kv_sequence_length, v_head_size]");
    layout->scores.keys = shape_dim(value, 2);
    layout->value_size = shape_dim(value, 3);
  } else if (rank == 5) {
    Shape packed =
        op_require_shape(op, UNRUNNABLE, KEY, SHAPE(batch, any, heads, dim_of(2), layout->key_size),
                         "[batch_size, kv_sequence_length, num_heads, 2, head_size]");
    layout->scores.keys = shape_dim(packed, 1);
    layout->value_size = shape_dim(packed, 4);
  }
}

// Where an operator has each of its other inputs.
typedef struct {
  size_t bias, mask, attention_bias, past_key, past_value, cache_indirection;
  bool shares_buffer;
} Operands;

// Sets the present keys and values, and returns how many keys are attended to.
static Dim extend_cache(Op *op, const Operands *at, const HeadLayout *layout, Dim batch) {
  static const char meaning[] = "[batch_size, num_heads, past_sequence_length, head_size]";
  Dim heads = layout->scores.heads, total = layout->scores.keys;
  op_require_together(op, UNRUNNABLE, at->past_key, at->past_value);
  Shape keys = op_require_shape(op, UNRUNNABLE, at->past_key,
                                SHAPE(batch, heads, dim_unknown(), layout->key_size), meaning);
  Shape values = op_require_shape(op, UNRUNNABLE, at->past_value,
                                  contrib_with_last(op, keys, layout->value_size), meaning);

  bool has_past = op_has_input(op, at->past_key);
  if (has_past)
    total =
        at->shares_buffer || op_rank(op, KEY) == 4 ? dim_unknown() : op_add(op, shape_dim(values, 2), total);
  Dim length = has_past && at->shares_buffer ? shape_dim(values, 2) : total;
  op_set_shape(op, 1, op_with_dim(op, keys, 2, length));
  op_set_shape(op, 2, op_with_dim(op, values, 2, length));
  return total;
}

static void attend(Op *op, const Operands *at) {
  Dim any = dim_unknown();
  HeadLayout layout = {
      {op_dim(op, QUERY, 0), op_size_attribute(op, UNRUNNABLE, "num_heads"), op_dim(op, QUERY, 1), any},
      any,
      any};
  // Beams may share their keys.
  Dim key_batch = op_has_input(op, at->cache_indirection) ? any : layout.scores.batch;
  if (op_has_input(op, KEY))
    read_keys(op, &layout, key_batch);
  else
    read_packed_query(op, &layout);

  Scores scores = layout.scores;
  Dim key_hidden = op_multiply(op, scores.heads, layout.key_size);
  Dim value_hidden = op_multiply(op, scores.heads, layout.value_size);
  contrib_require_vector(op, UNRUNNABLE, at->bias,
                         op_add(op, op_add(op, key_hidden, key_hidden), value_hidden),
                         "[hidden_size + hidden_size + v_hidden_size]");
  scores.keys = extend_cache(op, at, &layout, key_batch);
  scores_require_mask(op, at->mask, scores);
  scores_require_bias(op, at->attention_bias, scores);
  op_set_shape(op, 0, SHAPE(scores.batch, scores.queries, value_hidden));
  op_set_shape(op, 3, SHAPE(scores.batch, scores.heads, scores.queries, scores.keys));
}

static void multi_head_attention(Op *op) {
  enum { BIAS = 3, MASK, ATTENTION_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH, CACHE_INDIRECTION };
  attend(op, &(Operands){BIAS, MASK, ATTENTION_BIAS, PAST_KEY, PAST_VALUE, CACHE_INDIRECTION,
                         .shares_buffer = op_has_input(op, PAST_LENGTH)});
}

static void decoder_masked_multi_head_attention(Op *op) {
  enum { MASK = 3, ATTENTION_BIAS, PAST_KEY, PAST_VALUE, CACHE_INDIRECTION = 9, BIAS };
  attend(op, &(Operands){BIAS, MASK, ATTENTION_BIAS, PAST_KEY, PAST_VALUE, CACHE_INDIRECTION,
                         .shares_buffer = true});
}

static void packed_multi_head_attention(Op *op) {
  enum { TOKEN_OFFSET = 4, CUMULATIVE_LENGTHS };
  Dim heads = op_size_attribute(op, UNRUNNABLE, "num_heads"), tokens = op_dim(op, QUERY, 0),
      any = dim_unknown(), hidden;
  op_require_together(op, UNRUNNABLE, KEY, VALUE);
  if (op_has_input(op, KEY)) {
    op_require_shape(op, UNRUNNABLE, KEY, contrib_ranked(op, UNRUNNABLE, QUERY, 2),
                     "the query's, [token_count, hidden_size]");
    hidden = shape_dim(
        op_require_shape(op, UNRUNNABLE, VALUE, SHAPE(tokens, any), "[token_count, v_hidden_size]"), 1);
  } else {
    Shape packed = op_require_shape(op, UNRUNNABLE, QUERY, SHAPE(tokens, heads, dim_of(3), any),
                                    "[token_count, num_heads, 3, head_size], as there is no key");
    hidden = op_multiply(op, heads, shape_dim(packed, 3));
  }
  Dim batch = shape_dim(contrib_ranked(op, UNRUNNABLE, TOKEN_OFFSET, 2), 0);
  contrib_require_vector(op, UNRUNNABLE, CUMULATIVE_LENGTHS, op_add(op, batch, dim_of(1)),
                         "[batch_size + 1]");
  op_set_shape(op, 0, SHAPE(tokens, hidden));
}

// The sequence comes first, and flags that are inputs decide what the caches keep.
static void decoder_attention(Op *op) {
  Shape query = contrib_ranked(op, UNRUNNABLE, QUERY, 3);
  Dim head_size = attention_head_size(op, UNRUNNABLE, shape_dim(query, 2), "num_heads");
  op_require_shape(op, UNRUNNABLE, KEY, op_with_dim(op, query, 0, dim_unknown()),
                   "[total_sequence_length, batch_size, hidden_size]");
  op_set_shape(op, 0, query);
  for (size_t cache = 1; cache <= 2; cache++)
    op_set_shape(
        op, cache,
        SHAPE(shape_dim(query, 1), op_size_attribute(op, UNRUNNABLE, "num_heads"), dim_unknown(), head_size));
}

static const Operator operators[] = {
    {"DecoderAttention", 1, decoder_attention},
    {"DecoderMaskedMultiHeadAttention", 1, decoder_masked_multi_head_attention},
    {"MultiHeadAttention", 1, multi_head_attention},
    {"PackedMultiHeadAttention", 1, packed_multi_head_attention},
};

const Family contrib_multi_head_attention_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
