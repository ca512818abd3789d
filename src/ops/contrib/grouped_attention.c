// Attention in which a group of query heads shares a head of keys and values.
#include "ops/attention.h"
#include "ops/contrib/common.h"
#include "ops/contrib/scores.h"

enum { QUERY, KEY, VALUE, PAST_KEY, PAST_VALUE };

typedef struct {
  Dim queries, keys; // how many heads each has
  Dim size;
} GroupedHeads;

static Dim separate_head_size(Op *op, Shape query, GroupedHeads heads) {
  Dim size = attention_head_size(op, UNRUNNABLE, shape_dim(query, -1), "num_heads");
  // There may be no new keys, where layers share a cache.
  Shape key = op_with_dim(op, query, query.rank - 2, dim_unknown());
  key = op_require_shape(op, UNRUNNABLE, KEY, contrib_with_last(op, key, op_multiply(op, heads.keys, size)),
                         "the query's, with kv_num_heads * head_size as its last dimension");
  op_require_shape(op, UNRUNNABLE, VALUE, key, "that of the key");
  return size;
}

// Sets the first output. Without a key, the query holds the keys and values too.
static GroupedHeads read_heads(Op *op, int rank) {
  Shape query = contrib_ranked(op, UNRUNNABLE, QUERY, rank);
  GroupedHeads heads = {op_size_attribute(op, UNRUNNABLE, "num_heads"),
                        op_size_attribute(op, UNRUNNABLE, "kv_num_heads"), dim_unknown()};
  op_require_multiple(op, UNRUNNABLE, heads.queries, "num_heads", heads.keys, "kv_num_heads");
  op_require_together(op, UNRUNNABLE, KEY, VALUE);
  // Some runtimes take a vector in the place of a key that is left out.
  if (op_has_input(op, KEY) && op_rank(op, KEY) != 1)
    heads.size = separate_head_size(op, query, heads);
  else
    heads.size = op_require_multiple(op, UNRUNNABLE, shape_dim(query, -1), "the packed hidden size",
                                     op_add(op, heads.queries, op_add(op, heads.keys, heads.keys)),
                                     "num_heads + 2*kv_num_heads");
  op_set_shape(op, 0, contrib_with_last(op, query, op_multiply(op, heads.queries, heads.size)));
  return heads;
}

static void require_rotary_caches(Op *op, size_t cosines, Dim head_size) {
  if (!op_int(op, "do_rotary"))
    return;
  op_require_together(op, UNRUNNABLE, cosines, cosines + 1);
  op_require_rank(op, UNRUNNABLE, cosines, 2);
  Dim pairs = op_require_dim(op, UNRUNNABLE, cosines + 1, 1, op_dim(op, cosines, 1), "that of cos_cache");
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, op_add(op, pairs, pairs), head_size));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot rotate %s pairs in a head of size %s",
            op_dim_text(op, pairs), op_dim_text(op, head_size));
    op_help(op, "the last dimension of cos_cache and sin_cache must be at most head_size / 2");
  }
}

// The shape of both caches, as far as it is known.
static Shape read_cache(Op *op, Dim heads, Dim head_size) {
  op_require_together(op, UNRUNNABLE, PAST_KEY, PAST_VALUE);
  Shape keys =
      op_require_shape(op, UNRUNNABLE, PAST_KEY, SHAPE(op_dim(op, QUERY, 0), heads, dim_unknown(), head_size),
                       "[batch_size, kv_num_heads, past_sequence_length, head_size]");
  return op_require_shape(op, UNRUNNABLE, PAST_VALUE, keys, "that of past_key");
}

static void require_total_length(Op *op, Scores scores, Dim total) {
  Breach broken = op_require(op, limited_by(KERNEL_TOTAL_LENGTH), op_at_most(op, scores.queries, total));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has %s new tokens, but a total length of %s",
            op_dim_text(op, scores.queries), op_dim_text(op, total));
    op_help(op, "the total, which is often the length of the attention mask, counts the past tokens and the "
                "new ones");
  }
  Condition is_one =
      op_either(op, op_equal(op, scores.batch, dim_of(1)), op_equal(op, scores.queries, dim_of(1)));
  broken = op_require(op, limited_by(KERNEL_ONE_PROMPT),
                      op_either(op, is_one, op_equal(op, scores.queries, total)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "adds %s tokens to each of %s sequences that have a past",
            op_dim_text(op, scores.queries), op_dim_text(op, scores.batch));
    op_help(op, "after the first step, feed one token or one sequence at a time");
  }
}

static void group_query_attention(Op *op) {
  enum { LENGTHS = 5, TOTAL_LENGTH, COS_CACHE, POSITION_IDS = 9, ATTENTION_BIAS, HEAD_SINK };
  GroupedHeads heads = read_heads(op, 3);
  bool is_quantized = op_has_attribute(op, "k_quant_type") || op_has_attribute(op, "kv_cache_bit_width");
  Shape cache = read_cache(op, heads.keys, is_quantized ? dim_unknown() : heads.size);
  op_require_single(op, UNRUNNABLE, TOTAL_LENGTH);
  require_rotary_caches(op, COS_CACHE, heads.size);
  Scores scores = {shape_dim(cache, 0), heads.queries, op_dim(op, QUERY, 1), dim_unknown()};
  scores_require_bias(op, ATTENTION_BIAS, scores);
  contrib_require_vector(op, UNRUNNABLE, HEAD_SINK, heads.queries, "[num_heads]");

  // A past that has room for every token is a buffer, which the present shares.
  bool has_past = op_has_input(op, PAST_KEY);
  Dim total = op_max(op, op_integer(op, TOTAL_LENGTH), dim_of(0));
  require_total_length(op, scores, total);
  if (op_int(op, "do_rotary"))
    attention_require_rotary_rows(
        op, op_has_input(op, POSITION_IDS) ? limited_by(KERNEL_ROTARY_ROWS) : UNRUNNABLE, total,
        op_dim(op, COS_CACHE, 0));
  // A sliding cache drops its oldest tokens, and never grows.
  bool slides = op_int(op, "sliding_window_cache");
  if (!slides) {
    op_appends_to(op, shape_dim(cache, 2));
    cache = op_with_dim(op, cache, 2, has_past ? op_max(op, shape_dim(cache, 2), total) : total);
  }
  Element element = has_past || is_quantized ? op_element(op, PAST_KEY) : op_element(op, QUERY);
  op_set_tensor(op, 1, element, cache);
  op_set_tensor(op, 2, element, cache);
  op_set_shape(op, 3, SHAPE(scores.batch, scores.heads, scores.queries, slides ? dim_unknown() : total));

  op_require_rank(op, TOLERATED, KEY, 3);
  op_require_count(op, TOLERATED, LENGTHS, scores.batch, "a length for each sequence in the batch");
}

static void sparse_attention(Op *op) {
  enum { BLOCK_ROWS = 5, BLOCK_COLUMNS, TOTAL_LENGTH, KEY_LENGTHS, COS_CACHE };
  GroupedHeads heads = read_heads(op, 3);
  Shape cache = read_cache(op, heads.keys, heads.size);
  op_require_at_least(op, UNRUNNABLE, "sparse_block_size", 1);
  Dim layouts = shape_dim(contrib_ranked(op, UNRUNNABLE, BLOCK_ROWS, 2), 0);
  op_require_shape(op, UNRUNNABLE, BLOCK_COLUMNS, SHAPE(layouts, dim_unknown()),
                   "[num_layout, max_nnz_blocks]");
  op_require_multiple(op, UNRUNNABLE, heads.queries, "num_heads", layouts, "the number of layouts");
  op_require_single(op, UNRUNNABLE, TOTAL_LENGTH);
  require_rotary_caches(op, COS_CACHE, heads.size);
  op_set_shape(op, 1, cache);
  op_set_shape(op, 2, cache);
  op_require_count(op, TOLERATED, KEY_LENGTHS, shape_dim(cache, 0),
                   "a length for each sequence in the batch");
}

// There are no values: each head takes the first v_head_size elements of the keys for them.
static GroupedHeads read_latent_heads(Op *op) {
  Shape query = contrib_ranked(op, UNRUNNABLE, QUERY, 2);
  GroupedHeads heads = {op_size_attribute(op, UNRUNNABLE, "num_heads"),
                        op_size_attribute(op, UNRUNNABLE, "kv_num_heads"),
                        attention_head_size(op, UNRUNNABLE, shape_dim(query, -1), "num_heads")};
  int64_t width = op_int(op, "v_head_size");
  Dim value_size = width > 0 ? dim_of(width) : heads.size;
  op_set_shape(op, 0, contrib_with_last(op, query, op_multiply(op, heads.queries, value_size)));
  return heads;
}

static void paged_attention(Op *op) {
  enum { CUMULATIVE_LENGTHS = 5, PAST_LENGTHS, BLOCK_TABLE, COS_CACHE };
  GroupedHeads heads =
      op_string_is(op, "kv_cache_layout", "LATENT") ? read_latent_heads(op) : read_heads(op, 2);
  Dim batch =
      contrib_require_vector(op, UNRUNNABLE, PAST_LENGTHS,
                             shape_dim(contrib_ranked(op, UNRUNNABLE, BLOCK_TABLE, 2), 0), "[batch_size]");
  contrib_require_vector(op, UNRUNNABLE, CUMULATIVE_LENGTHS, op_add(op, batch, dim_of(1)),
                         "[batch_size + 1]");
  require_rotary_caches(op, COS_CACHE, heads.size);
  op_set_shape(op, 1, op_shape(op, PAST_KEY));
  op_set_shape(op, 2, op_shape(op, PAST_VALUE));
}

static const Operator operators[] = {
    {"GroupQueryAttention", 1, group_query_attention},
    {"PagedAttention", 1, paged_attention},
    {"SparseAttention", 1, sparse_attention},
};

const Family contrib_grouped_attention_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
