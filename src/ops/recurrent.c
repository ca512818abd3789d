// RNN, GRU and LSTM.
#include "ops/recurrent.h"

#include "ops/operators.h"

enum { X, W, R, B, SEQUENCE_LENS, INITIAL_H, INITIAL_C, P };

static void require_known_activations(Op *op) {
  static const char *const known[] = {
      "Relu",       "Tanh",        "Sigmoid", "Affine",   "LeakyRelu", "ThresholdedRelu",
      "ScaledTanh", "HardSigmoid", "Elu",     "Softsign", "Softplus"};
  Strings activations = op_strings(op, "activations");
  for (size_t i = 0; i < activations.count; i++) {
    Slice name = activations.at[i];
    size_t at = 0;
    while (at < COUNT_OF(known) && !slice_is_in_any_case(name, known[at]))
      at++;
    if (at == COUNT_OF(known)) {
      op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, op_slice_text(op, name),
                 "has the activation '%s', which is not one that it offers", op_slice_text(op, name));
      op_help(op, "use Relu, Tanh, Sigmoid, Affine, LeakyRelu, ThresholdedRelu, ScaledTanh, HardSigmoid, "
                  "Elu, Softsign or Softplus");
      return;
    }
  }
}

static void require_lengths(Op *op, Dim steps, Dim batch) {
  op_require_shape(op, UNRUNNABLE, SEQUENCE_LENS, SHAPE(batch), "[batch_size]");
  Dim length;
  Breach broken =
      op_require(op, UNRUNNABLE,
                 op_all_within(op, op_integers_or_extremes(op, SEQUENCE_LENS, 1), dim_of(0), steps, &length));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the sequence length %s, but X has %s step%s",
            op_dim_text(op, length), op_dim_text(op, steps), dim_plural(steps));
    op_help(op, "each of 'sequence_lens' must be from 0 to the number of steps");
  }
}

Recurrence recurrent_cell(Op *op, int gates, Dim hidden_by_weights) {
  bool is_batch_first = op_int(op, "layout") != 0;
  op_require_rank(op, REJECTED, X, 3);
  op_require_at_least(op, UNRUNNABLE, "hidden_size", 1);
  Dim steps = op_dim(op, X, is_batch_first), batch = op_dim(op, X, !is_batch_first);
  Dim directions = dim_of(op_string_is(op, "direction", "bidirectional") ? 2 : 1);
  Dim hidden = op_has_attribute(op, "hidden_size") ? dim_of(op_int(op, "hidden_size")) : hidden_by_weights;
  Dim rows = op_multiply(op, dim_of(gates), hidden);

  Shape state = op_append(op, is_batch_first ? SHAPE(batch, directions) : SHAPE(directions, batch), hidden);
  op_set_shape(op, 0, op_with_new_dim(op, state, is_batch_first, steps));
  op_set_shape(op, 1, state);
  op_set_shape(op, 2, state);

  op_require_shape(op, UNRUNNABLE, B, SHAPE(directions, op_multiply(op, dim_of(2), rows)),
                   "[num_directions, 2*gates*hidden_size]" RECURRENT_HINT);
  require_lengths(op, steps, batch);
  for (size_t input = INITIAL_H; input <= INITIAL_C; input++) {
    if (op_rank(op, input) == 3)
      op_require_dim(op, UNRUNNABLE, input, !is_batch_first, batch,
                     "the batch size of X; build the state from X's shape, or leave it out for zeros");

    op_require_shape(op, UNRUNNABLE, input, state,
                     is_batch_first ? "[batch_size, num_directions, hidden_size]" RECURRENT_HINT
                                    : "[num_directions, batch_size, hidden_size]" RECURRENT_HINT);
  }

  op_require_shape(op, UNRUNNABLE, P, SHAPE(directions, op_multiply(op, dim_of(3), hidden)),
                   "[num_directions, 3*hidden_size]" RECURRENT_HINT);
  require_known_activations(op);
  return (Recurrence){directions, hidden, rows};
}

static void cell(Op *op, int gates, int activations) {
  Recurrence sizes = recurrent_cell(op, gates, op_dim(op, R, 2));
  // An RNN's default lists two, whatever its direction.
  size_t listed = op_list(op, "activations").count;
  if (listed && !(gates == 1 && listed == 2))
    op_require_length(op, UNRUNNABLE, "activations", activations * sizes.directions.number,
                      "the cell's functions once for each direction");

  // ONNX Runtime reads an LSTM's weights without looking at their shapes.
  op_require_shape(op, op_is(op, "LSTM") ? TOLERATED : UNRUNNABLE, W,
                   SHAPE(sizes.directions, sizes.rows, op_dim(op, X, 2)),
                   "[num_directions, gates*hidden_size, input_size]" RECURRENT_HINT);
  op_require_shape(op, op_is(op, "LSTM") ? TOLERATED : UNRUNNABLE, R,
                   SHAPE(sizes.directions, sizes.rows, sizes.hidden),
                   "[num_directions, gates*hidden_size, hidden_size]" RECURRENT_HINT);
}

static void rnn(Op *op) {
  cell(op, 1, 1);
}

static void gru(Op *op) {
  cell(op, 3, 2);
}

static void lstm(Op *op) {
  cell(op, 4, 3);
}

static const Operator operators[] = {
    {"GRU", 22, gru},
    {"LSTM", 22, lstm},
    {"RNN", 22, rnn},
};

const Family recurrent_family = {"", operators, COUNT_OF(operators)};
