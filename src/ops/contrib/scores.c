#include "ops/contrib/scores.h"

static void require_mask_index(Op *op, size_t input, Dim batch) {
  Dim length = op_dim(op, input, 0), twice = op_add(op, batch, batch);
  Dim with_starts = op_add(op, op_add(op, twice, batch), dim_of(2));
  Breach broken =
      op_require(op, UNRUNNABLE,
                 op_either(op, op_equal(op, length, batch),
                           op_either(op, op_equal(op, length, twice), op_equal(op, length, with_starts))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has the mask %s for a batch of %s", op_input_text(op, input),
            op_dim_text(op, batch));
    op_help(op, "a mask of one dimension holds batch_size, 2*batch_size or 3*batch_size + 2 positions");
  }
}

void scores_require_mask(Op *op, size_t input, Scores scores) {
  op_require_rank_between(op, UNRUNNABLE, input, 1, 4);
  switch (op_rank(op, input)) {
  case 1:
    require_mask_index(op, input, scores.batch);
    break;
  case 2:
    op_require_broadcast_to(op, UNRUNNABLE, input, SHAPE(scores.batch, scores.keys),
                            "[batch_size, total_sequence_length]");
    break;
  case 3:
    op_require_broadcast_to(op, UNRUNNABLE, input, SHAPE(scores.batch, scores.queries, scores.keys),
                            "[batch_size, sequence_length, total_sequence_length]");
    break;
  default:
    // With 4 dimensions it is as large as the longest sequence allowed.
    op_require_broadcast_to(op, UNRUNNABLE, input,
                            SHAPE(scores.batch, scores.heads, dim_unknown(), dim_unknown()),
                            "[batch_size, 1, max_sequence_length, max_sequence_length]");
  }
}

void scores_require_bias(Op *op, size_t input, Scores scores) {
  op_require_broadcast_to(op, UNRUNNABLE, input,
                          SHAPE(scores.batch, scores.heads, scores.queries, scores.keys),
                          "[batch_size, num_heads, sequence_length, total_sequence_length]");
}
