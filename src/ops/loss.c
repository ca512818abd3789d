// Classification losses: scores [N, C, d1, ...] against targets [N, d1, ...].
#include "ops/operators.h"

static void require_targets_in_range(Op *op, Dim classes) {
  Dims targets = op_integers_or_extremes(op, 1, 1);
  for (size_t i = 0; i < targets.count && !op_has_failed(op); i++) {
    Dim target = targets.at[i];
    if (op_has_attribute(op, "ignore_index") && dim_is(target, op_int(op, "ignore_index")))
      continue;
    // The operator is defined by gathering, which counts a negative target from the end.
    Breach broken = op_require(op, UNRUNNABLE, op_indexes(op, target, classes));
    if (broken) {
      op_fail(op, broken, RULE_INVALID_OPERAND, "has the target %s, but only %s class%s",
              op_dim_text(op, target), op_dim_text(op, classes), dim_is(classes, 1) ? "" : "es");
      op_help(op, "targets count from 0; name one that stands for no class in 'ignore_index'");
    }
  }
}

static void loss(Op *op) {
  Shape scores = op_shape(op, 0);
  Breach breach = rejected_if(op_is(op, "NegativeLogLikelihoodLoss"));
  op_require_rank_at_least(op, breach, 0, 2);
  Shape targets = op_require_shape(op, breach, 1, op_without_dim(op, scores, 1),
                                   "that of the scores without their classes");
  op_require_rank(op, breach, 2, 1);
  if (op_is_reference(op))
    targets = op_is(op, "NegativeLogLikelihoodLoss") ? op_without_dim(op, scores, 1) : op_shape(op, 1);
  op_set_shape(op, 0, op_string_is(op, "reduction", "none") ? targets : shape_scalar());
  op_set_shape(op, 1, scores);

  require_targets_in_range(op, shape_dim(scores, 1));
  // Only the weights of the targets that occur are read.
  op_require_dim(op, TOLERATED, 2, 0, shape_dim(scores, 1), "the number of classes");
}

static const Operator operators[] = {
    {"NegativeLogLikelihoodLoss", 22, loss},
    {"SoftmaxCrossEntropyLoss", 13, loss},
};

const Family loss_family = {"", operators, COUNT_OF(operators)};
