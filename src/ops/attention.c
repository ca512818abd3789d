// Attention, in its three standard forms, and rotary position embeddings.
#include "ops/attention.h"

#include "infer/extents.h"
#include "infer/subgraphs.h"
#include "ops/operators.h"

enum { Q, K, V };

// One of Q, K and V, with its heads apart.
typedef struct {
  Dim batch, heads, length, size;
} Heads;

Dim attention_head_size(Op *op, Breach breach, Dim hidden, const char *attribute) {
  return op_require_multiple(op, breach, hidden, "the hidden size", op_size_attribute(op, breach, attribute),
                             attribute);
}

static Heads separate_heads(Shape shape) {
  return (Heads){shape_dim(shape, 0), shape_dim(shape, 1), shape_dim(shape, 2), shape_dim(shape, 3)};
}

// With 3 dimensions, `attribute` says how many heads the last one holds.
static Heads split_heads(Op *op, Breach breach, size_t input, const char *attribute) {
  Shape shape = op_shape(op, input);
  if (shape.rank != 3)
    return separate_heads(shape);
  Dim size = attention_head_size(op, breach, shape.dims[2], attribute);
  return (Heads){shape.dims[0], op_size_attribute(op, breach, attribute), shape.dims[1], size};
}

// What all three forms demand of Q, K and V. Each gets all that is then known of it.
static void require_matching_heads(Op *op, Breach breach, Heads *q, Heads *k, Heads *v) {
  k->heads = op_unify(op, breach, k->heads, v->heads, "the numbers of key and value heads");
  k->length = op_unify(op, breach, k->length, v->length, "the lengths of the keys and the values");
  q->size = op_unify(op, breach, q->size, k->size, "the head sizes of the queries and the keys");
  op_require_multiple(op, breach, q->heads, "the number of query heads", k->heads, "that of key heads");
  q->batch = op_unify(op, breach, q->batch, k->batch, "the batch sizes of the queries and the keys");
  q->batch = op_unify(op, breach, q->batch, v->batch, "the batch sizes of the queries and the values");
  *k = (Heads){q->batch, k->heads, k->length, q->size};
  *v = (Heads){q->batch, k->heads, k->length, v->size};
}

static void require_head_count(Op *op, size_t input, const char *attribute) {
  if (op_rank(op, input) == 3 && !op_has_attribute(op, attribute)) {
    op_fail_on(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE, attribute, "needs '%s' to split %s into heads",
               attribute, op_input_text(op, input));
    op_help(op, "set '%s', or pass the input with 4 dimensions", attribute);
  }
}

// Returns the length of the cache in `input`, and adds what it shows of the other sizes to `heads`.
static Dim past_length(Op *op, size_t input, Heads *heads, Dim length) {
  if (!op_has_input(op, input))
    return dim_of(0);
  Shape cache =
      op_require_shape(op, UNRUNNABLE, input, SHAPE(heads->batch, heads->heads, length, heads->size),
                       "[batch_size, kv_num_heads, past_sequence_length, head size]");
  *heads = (Heads){shape_dim(cache, 0), shape_dim(cache, 1), heads->length, shape_dim(cache, 3)};
  return shape_dim(cache, 2);
}

static void require_mask(Op *op, size_t input, Heads q, Dim total) {
  // A shorter last dimension is padded.
  Dim length = op_dim(op, input, -1);
  bool is_too_long = !dim_is(length, 1) && op_always_less(op, total, length);
  op_require_broadcast_to(op, UNRUNNABLE, input,
                          SHAPE(q.batch, q.heads, q.length, is_too_long ? total : dim_unknown()),
                          "[batch_size, q_num_heads, q_sequence_length, total_sequence_length]");
  op_require(op, UNRUNNABLE, op_either(op, op_at_most(op, length, total), op_equal(op, length, dim_of(1))));
  Breach broken =
      op_require(op, limited_by(KERNEL_WHOLE_MASK),
                 op_both(op, op_equal(op, op_dim(op, input, -2), q.length), op_equal(op, length, total)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has the mask %s for %s queries and %s keys",
            op_input_text(op, input), op_dim_text(op, q.length), op_dim_text(op, total));
    op_help(op, "Expand the mask, so that it has a row for each query and a column for each key");
  }
}

enum { MASK = 3, PAST_KEY, PAST_VALUE, VALID_LENGTHS };

static Dim number_or_zero(Dim size) {
  return dim_is_number(size) ? size : dim_of(0);
}

// onnx.checker goes by Q, V and the caches alone, and computes with 0 for a size that is no number.
static void set_attention_outputs(Op *op, Heads q, Heads k, Heads v, Dim total, Heads own_q, Heads own_v) {
  if (op_rank(op, Q) == RANK_UNKNOWN || op_rank(op, V) == RANK_UNKNOWN)
    op_reference_skips_shapes(op);
  if (op_rank(op, Q) == 4)
    op_set_shape(op, 0,
                 op_disputed_shape(op, SHAPE(q.batch, q.heads, q.length, v.size),
                                   SHAPE(own_q.batch, own_q.heads, own_q.length, own_v.size)));
  else if (op_rank(op, Q) == 3)
    op_set_shape(op, 0,
                 op_disputed_shape(op, SHAPE(q.batch, q.length, op_multiply(op, q.heads, v.size)),
                                   SHAPE(own_q.batch, own_q.length,
                                         op_multiply(op, own_q.heads, number_or_zero(own_v.size)))));

  Dim past = op_dim(op, PAST_KEY, 2), seen = number_or_zero(own_v.length);
  bool is_summed = dim_is_number(past) && !dim_is(seen, 0);
  seen = is_summed ? op_add(op, past, seen) : seen;
  for (size_t i = 0; i < 2; i++) {
    Heads heads = i ? v : k;
    op_set_shape(op, 1 + i,
                 op_disputed_shape(op, SHAPE(heads.batch, heads.heads, total, heads.size),
                                   is_summed ? op_with_dim(op, op_shape(op, PAST_KEY + i), 2, seen)
                                             : shape_unknown()));
  }
  if (op_has_output(op, 3))
    op_set_shape(op, 3,
                 op_disputed_shape(op, SHAPE(q.batch, q.heads, q.length, total),
                                   SHAPE(own_q.batch, own_q.heads, own_q.length, seen)));
}

static void attention(Op *op) {
  op_require_rank_between(op, REJECTED, Q, 3, 4);
  op_require_rank_between(op, REJECTED, V, 3, 4);
  require_head_count(op, Q, "q_num_heads");
  require_head_count(op, V, "kv_num_heads");
  op_require_rank_between(op, UNRUNNABLE, K, 3, 4);
  op_require_rank(op, UNRUNNABLE, K, op_rank(op, Q));
  op_require_rank(op, UNRUNNABLE, V, op_rank(op, Q));
  Heads q = split_heads(op, UNRUNNABLE, Q, "q_num_heads"), k = split_heads(op, UNRUNNABLE, K, "kv_num_heads"),
        v = split_heads(op, UNRUNNABLE, V, "kv_num_heads");
  const Heads own_q = q, own_v = v;
  require_matching_heads(op, UNRUNNABLE, &q, &k, &v);

  op_require_together(op, UNRUNNABLE, PAST_KEY, PAST_VALUE);
  Dim past = past_length(op, PAST_KEY, &k, dim_unknown());
  past = past_length(op, PAST_VALUE, &v, past);
  op_appends_to(op, past);
  Dim total = op_add(op, past, k.length);
  require_mask(op, MASK, q, total);
  op_require_shape(op, UNRUNNABLE, VALID_LENGTHS, SHAPE(q.batch), "[batch_size]");
  if (op_has_output(op, 3))
    op_require_between(op, UNRUNNABLE, "qk_matmul_output_mode", -1, 3);

  set_attention_outputs(op, q, k, v, total, own_q, own_v);
  if (op_has_input(op, VALID_LENGTHS) && op_has_input(op, PAST_KEY)) {
    op_fail(op, TOLERATED, RULE_INVALID_OPERAND, "has both nonpad_kv_seqlen and a cache in past_key");
    op_help(op, "keep the cache either outside the node, with nonpad_kv_seqlen, or inside it");
  }
}

static void run_modifier(Op *op, const char *attribute, const Type *scores) {
  const Graph *modifier = op_graph(op, attribute);
  if (!op_require_graph_inputs(op, attribute, 1, "the scores") ||
      !op_require_graph_outputs(op, attribute, 1, "the changed scores"))
    return;
  op_run_graph(op, modifier, (GraphRun){&(Argument){.type = scores}, 1, .reach = REACH_ALWAYS});
  const Type *result = op_graph_output(op, modifier, 0);
  if (types_conflict(result, scores) || type_shapes_conflict(result, scores)) {
    op_fail_on(op, REJECTED, types_conflict(result, scores) ? RULE_TYPE_MISMATCH : RULE_SHAPE_MISMATCH,
               attribute, "passes %s to '%s', but gets %s back", op_type_text(op, scores), attribute,
               op_type_text(op, result));
    op_help(op, "a modifier must keep the type and shape of the scores");
  }
}

static void flexible_attention(Op *op) {
  for (size_t input = Q; input <= V; input++) {
    op_require_rank(op, REJECTED, input, 4);
    if (op_rank(op, input) == RANK_UNKNOWN)
      op_reference_refuses(op, NULL, "reads %s, whose rank is not known", op_input_text(op, input));
  }
  Heads q = separate_heads(op_shape(op, Q)), k = separate_heads(op_shape(op, K)),
        v = separate_heads(op_shape(op, V));
  require_matching_heads(op, REJECTED, &q, &k, &v);
  op_set_shape(op, 0, SHAPE(q.batch, q.heads, q.length, v.size));

  Element element = op_element(op, Q);
  bool is_ordinary_float = element_is_float(element) && element_info(element)->bits >= 16;
  if (element && !is_ordinary_float && !op_has_attribute(op, "softmax_precision")) {
    op_fail_on(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE, "softmax_precision",
               "needs 'softmax_precision' for inputs of type %s", element_name(element));
    op_help(op, "set it to a float type, such as 1 for float");
  }
  Element precision = op_element_attribute(op, REJECTED, "softmax_precision",
                                           !element || element == ELEMENT_DOUBLE ? element : ELEMENT_FLOAT);
  if (op_has_failed(op))
    return;
  const Type *scores = type_tensor(op_types(op), precision, SHAPE(q.batch, q.heads, q.length, k.length));
  run_modifier(op, "score_mod", scores);
  run_modifier(op, "prob_mod", scores);
}

// A gate is [batch, length, width], where the width is one of two.
static void require_gate(Op *op, size_t input, const char *name, bool is_needed, Heads *q, Dim narrow,
                         Dim wide) {
  if (op_has_input(op, input) != is_needed) {
    op_fail_on(op, REJECTED, RULE_INVALID_OPERAND, name, "%s the input '%s' under update_rule '%s'",
               is_needed ? "needs" : "has no use for", name, op_slice_text(op, op_string(op, "update_rule")));
    op_help(op, "'decay' goes with the gated rules, and 'beta' with the delta rules");
  }
  Shape gate =
      op_require_shape(op, REJECTED, input, SHAPE(q->batch, q->length, dim_unknown()), "[B, T, width]");
  q->batch = shape_dim(gate, 0);
  q->length = shape_dim(gate, 1);
  Dim width = shape_dim(gate, 2);
  Breach broken =
      op_require(op, REJECTED, op_either(op, op_equal(op, width, narrow), op_equal(op, width, wide)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs the last dimension of %s to be %s or %s",
            op_input_text(op, input), op_dim_text(op, narrow), op_dim_text(op, wide));
    op_help(op, "'decay' has a value for each key head or for each of its elements, and 'beta' one for all "
                "key heads or for each");
  }
}

static void linear_attention(Op *op) {
  enum { PAST_STATE = 3, DECAY, BETA };
  Dim query_heads = op_size_attribute(op, REJECTED, "q_num_heads");
  Dim key_heads = op_size_attribute(op, REJECTED, "kv_num_heads");
  for (size_t input = Q; input <= V; input++)
    op_require_rank(op, REJECTED, input, 3);
  Heads q = split_heads(op, REJECTED, Q, "q_num_heads"), k = split_heads(op, REJECTED, K, "kv_num_heads"),
        v = split_heads(op, REJECTED, V, "kv_num_heads");
  q.heads = query_heads;
  k.heads = key_heads;
  require_matching_heads(op, REJECTED, &q, &k, &v);
  q.length = op_unify(op, REJECTED, q.length, k.length, "the lengths of the queries and the keys");
  Shape state = op_require_shape(op, REJECTED, PAST_STATE, SHAPE(q.batch, k.heads, q.size, v.size),
                                 "[B, kv_num_heads, d_k, d_v]");
  q.batch = shape_dim(state, 0);

  bool has_both = op_string_is(op, "update_rule", "gated_delta");
  require_gate(op, DECAY, "decay", has_both || op_string_is(op, "update_rule", "gated"), &q, k.heads,
               op_multiply(op, k.heads, q.size));
  require_gate(op, BETA, "beta", has_both || op_string_is(op, "update_rule", "delta"), &q, dim_of(1),
               k.heads);
  op_set_shape(op, 0, SHAPE(q.batch, q.length, op_multiply(op, q.heads, shape_dim(state, 3))));
  op_set_tensor(op, 1, op_element(op, op_has_input(op, PAST_STATE) ? PAST_STATE : Q),
                op_with_dim(op, state, 0, q.batch));
}

void attention_require_whole_positions(Op *op, size_t input, Dim batch, Dim length, Dim rows) {
  Condition is_whole =
      op_both(op, op_equal(op, op_dim(op, input, 0), batch), op_equal(op, op_dim(op, input, 1), length));
  Breach broken = op_rank(op, input) < 2 ? 0 : op_require(op, limited_by(KERNEL_WHOLE_POSITIONS), is_whole);
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has %s for %s sequences of %s tokens", op_input_text(op, input),
            op_dim_text(op, batch), op_dim_text(op, length));
    op_help(op, "Expand it, so that it has an entry for each token of each sequence");
  }
  attention_require_rotary_rows(op, limited_by(KERNEL_ROTARY_ROWS), length, rows);
}

void attention_require_rotary_rows(Op *op, Breach breach, Dim length, Dim rows) {
  Breach broken = op_require(op, breach, op_at_most(op, length, rows));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has %s tokens, but cos_cache has only %s rows",
            op_dim_text(op, length), op_dim_text(op, rows));
    op_help(op, "export the model with a larger maximum length");
  }
}

void attention_require_positions(Op *op, size_t input, Dim count) {
  Dim position;
  Breach broken = !op_has_elements(op, input)
                      ? op_require_extents(op, input, 0, 1, count, &position)
                      : op_require(op, UNRUNNABLE,
                                   op_all_within(op, op_integers_or_extremes(op, input, 1), dim_unknown(),
                                                 op_subtract(op, count, dim_of(1)), &position));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the position %s, but its caches hold only %s",
            op_dim_text(op, position), op_dim_text(op, count));
    op_help(op, "make cos_cache and sin_cache longer than the largest position");
  }
}

static void rotary_embedding(Op *op) {
  enum { INPUT, COS_CACHE, SIN_CACHE, POSITIONS };
  op_set_shape(op, 0, op_shape(op, INPUT));
  op_require_rank_between(op, REJECTED, INPUT, 3, 4);
  require_head_count(op, INPUT, "num_heads");
  op_require_at_least(op, UNRUNNABLE, "rotary_embedding_dim", 0);
  op_require_at_least(op, UNRUNNABLE, "num_heads", 0);
  Heads x = split_heads(op, UNRUNNABLE, INPUT, "num_heads");
  Dim rotated = op_int(op, "rotary_embedding_dim") ? dim_of(op_int(op, "rotary_embedding_dim")) : x.size;
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, rotated, x.size));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot rotate %s elements of a head of size %s",
            op_dim_text(op, rotated), op_dim_text(op, x.size));
    op_help(op, "'rotary_embedding_dim' must be at most the head size; 0 rotates the whole head");
  }
  Dim pairs = op_floor_divide(op, rotated, dim_of(2));

  bool has_positions = op_has_input(op, POSITIONS);
  Shape cache = op_require_shape(
      op, UNRUNNABLE, COS_CACHE,
      has_positions ? SHAPE(dim_unknown(), pairs) : SHAPE(dim_unknown(), dim_unknown(), pairs),
      has_positions ? "[positions, rotated size / 2]" : "[batch_size, sequence_length, rotated size / 2]");
  op_require_shape(op, UNRUNNABLE, SIN_CACHE, cache, "that of cos_cache");
  op_require_rank(op, UNRUNNABLE, POSITIONS, 2);
  if (has_positions)
    attention_require_positions(op, POSITIONS, shape_dim(cache, 0));
  // The operator's definition broadcasts them over the batch and the sequence.
  op_require_broadcast_to(op, UNRUNNABLE, has_positions ? POSITIONS : COS_CACHE,
                          has_positions ? SHAPE(x.batch, x.length) : SHAPE(x.batch, x.length, pairs),
                          "the input's batch size and sequence length");
  attention_require_whole_positions(op, has_positions ? POSITIONS : COS_CACHE, x.batch, x.length,
                                    has_positions ? shape_dim(cache, 0) : dim_unknown());
  op_require_multiple(op, TOLERATED, rotated, "the rotated size", dim_of(2), "a pair");
}

static const Operator operators[] = {
    {"Attention", 24, attention},
    {"LinearAttention", 27, linear_attention},
    {"RotaryEmbedding", 23, rotary_embedding},
};

static const Operator preview_operators[] = {
    {"FlexAttention", 1, flexible_attention},
};

const Family attention_family = {"", operators, COUNT_OF(operators)};
const Family preview_attention_family = {"ai.onnx.preview", preview_operators, COUNT_OF(preview_operators)};
