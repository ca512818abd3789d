// Operators that compute a gate, or scale a tensor by one.
#include "ops/contrib/common.h"

static void gated_add(Op *op) {
  enum { X, Y, GATE };
  op_require_rank_at_least(op, UNRUNNABLE, X, 1);
  Shape x = op_require_shape(op, UNRUNNABLE, Y, op_shape(op, X), "that of X");
  op_require_shape(op, UNRUNNABLE, GATE, contrib_with_last(op, x, dim_of(1)),
                   "that of X, with 1 as its last dimension");
  op_set_shape(op, 0, x);
}

// The last axis may hold several heads, which share the scale.
static void gated_rms_norm(Op *op) {
  enum { X, SCALE, GATE };
  op_require_rank_at_least(op, UNRUNNABLE, X, 1);
  Shape x = op_require_shape(op, UNRUNNABLE, GATE, op_shape(op, X), "that of X");
  op_require_multiple(op, UNRUNNABLE, shape_dim(x, -1), "the last dimension", op_count(op, SCALE),
                      "the scale's length");
  op_set_shape(op, 0, x);
}

static void linear_attention_gate(Op *op) {
  enum { A, BIAS, SCALE, B, BETA_OUTPUT = 1 };
  op_require_rank_at_least(op, UNRUNNABLE, A, 1);
  Shape a = op_shape(op, A);
  for (size_t input = BIAS; input <= SCALE; input++)
    op_require_count(op, UNRUNNABLE, input, shape_dim(a, -1), "a value for each head");
  op_set_shape(op, 0, a);
  if (!op_has_output(op, BETA_OUTPUT))
    return;
  if (!op_has_input(op, B)) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "has the output beta, but no input b to compute it from");
    op_help(op, "pass b, or remove the output");
  }
  op_set_shape(op, BETA_OUTPUT, op_require_shape(op, UNRUNNABLE, B, a, "that of a"));
}

static void engram_gate(Op *op) {
  enum { KEY, QUERY, VALUE, KEY_SCALE, QUERY_SCALE };
  Shape key =
      op_require_shape(op, UNRUNNABLE, QUERY, contrib_ranked(op, UNRUNNABLE, KEY, 4), "that of the key");
  op_require_shape(op, UNRUNNABLE, VALUE, op_without_dim(op, key, 2),
                   "[batch_size, sequence_length, hidden_size]");
  for (size_t input = KEY_SCALE; input <= QUERY_SCALE; input++)
    op_require_shape(op, UNRUNNABLE, input, shape_from(key, 2), "[hc_mult, hidden_size]");
  op_set_shape(op, 0, key);
  op_set_shape(op, 1, key);
}

static const Operator operators[] = {
    {"EngramGate", 1, engram_gate},
    {"GatedAdd", 1, gated_add},
    {"GatedRMSNorm", 1, gated_rms_norm},
    {"LinearAttentionGate", 1, linear_attention_gate},
};

const Family contrib_gates_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
