// Activations and dropouts, alone or fused with a bias.
#include "ops/contrib/common.h"

enum { X, BIAS };

static Shape biased(Op *op, Breach breach) {
  Shape x = op_shape(op, X);
  if (!op_has_input(op, BIAS))
    return x;
  op_require_rank_at_least(op, breach, X, 1);
  Dim last =
      contrib_require_vector(op, breach, BIAS, shape_dim(x, -1), "a vector's as long as the last dimension");
  return dim_same(last, shape_dim(x, -1)) ? x : contrib_with_last(op, x, last);
}

static void bias_gelu(Op *op) {
  op_set_shape(op, 0, biased(op, UNRUNNABLE));
}

// Where it has no kernel, ONNX Runtime expands it into standard operators, which broadcast the bias.
static void fast_gelu(Op *op) {
  Shape x = op_shape(op, X);
  op_set_shape(op, 0,
               op_rank(op, BIAS) == RANK_UNKNOWN ? x : op_broadcast(op, UNRUNNABLE, x, op_shape(op, BIAS)));
  biased(op, TOLERATED);
}

static void bias_add(Op *op) {
  enum { SKIP = 2 };
  op_set_shape(op, 0, op_require_shape(op, UNRUNNABLE, SKIP, biased(op, UNRUNNABLE), "that of X"));
}

static void bias_split_gelu(Op *op) {
  Shape x = biased(op, UNRUNNABLE);
  Dim half = op_require_multiple(op, UNRUNNABLE, shape_dim(x, -1), "the last dimension", dim_of(2),
                                 "the number of halves");
  op_set_shape(op, 0, contrib_with_last(op, x, half));
}

static void bias_softmax(Op *op) {
  op_axis(op, UNRUNNABLE, op_int(op, "axis"), op_rank(op, X));
  op_require_multiple(op, UNRUNNABLE, op_count(op, X), "the data's element count", op_count(op, BIAS),
                      "the bias's");
  op_keep_shape(op);
}

// The result of both dropouts with a bias, which is a vector or as large as the data.
static Shape biased_dropout(Op *op) {
  enum { RESIDUAL = 2, RATIO, TRAINING_MODE };
  Shape data = op_rank(op, BIAS) == 1 ? biased(op, UNRUNNABLE)
                                      : op_require_shape(op, UNRUNNABLE, BIAS, op_shape(op, X), "the data's");
  data = op_require_shape(op, UNRUNNABLE, RESIDUAL, data, "the data's");
  op_require_single(op, UNRUNNABLE, RATIO);
  op_require_single(op, UNRUNNABLE, TRAINING_MODE);
  op_set_shape(op, 0, data);
  return data;
}

static void bias_dropout(Op *op) {
  op_set_shape(op, 1, biased_dropout(op));
}

// How many bits a word of the mask holds depends on the device.
static void bitmask_bias_dropout(Op *op) {
  biased_dropout(op);
  op_set_shape(op, 1, op_any_shape(op, 1));
}

static void bitmask_dropout(Op *op) {
  enum { RATIO = 1, TRAINING_MODE };
  op_require_single(op, UNRUNNABLE, RATIO);
  op_require_single(op, UNRUNNABLE, TRAINING_MODE);
  op_keep_shape(op);
  op_set_shape(op, 1, op_any_shape(op, 1));
}

static const Operator operators[] = {
    {"BiasAdd", 1, bias_add},
    {"BiasDropout", 1, bias_dropout},
    {"BiasGelu", 1, bias_gelu},
    {"BiasSoftmax", 1, bias_softmax},
    {"BiasSplitGelu", 1, bias_split_gelu},
    {"BitmaskBiasDropout", 1, bitmask_bias_dropout},
    {"BitmaskDropout", 1, bitmask_dropout},
    {"FastGelu", 1, fast_gelu},
    {"Gelu", 1, op_keep_shape},
    {"QOrderedGelu", 1, op_keep_shape},
    {"QuickGelu", 1, op_keep_shape},
};

const Family contrib_activations_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
