// Collecting the conditions that the sizes leave open.
#include "infer/inference.h"

static bool is_recording(const Inference *inference) {
  return !inference->is_reference && !inference->situation.is_trial &&
         inference->situation.reach <= REACH_MAYBE;
}

void leave_gap(Inference *inference, const Node *node, GapKind kind) {
  Gap *gap = &inference->table->requirements.gap;
  inference->side_effects++;
  if (!gap->kind && is_recording(inference))
    *gap = (Gap){kind, node};
}

void op_leave_gap(Op *op, GapKind kind) {
  leave_gap(op->inference, op->node, kind);
}

Caveats op_caveats(const Op *op) {
  return (Caveats){op->inference->table->requirements.gap, op->assumptions};
}

void op_set_caveats(Op *op, Caveats caveats) {
  op->inference->table->requirements.gap = caveats.gap;
  op->assumptions = caveats.assumptions;
}

void require_of_sizes(Inference *inference, const Node *node, const Predicate *predicate) {
  inference->side_effects += predicate != NULL;
  if (predicate && predicate->size > LIMIT_REQUIREMENT_SIZE)
    leave_gap(inference, node, GAP_LIMIT);
  else if (predicate && is_recording(inference))
    (void)VECTOR_PUSH(inference->arena, inference->table->requirements.all, (Requirement){predicate, node});
}

static bool is_fully_known(const Type *type) {
  Shape shape = type_shape(type_innermost(type));
  for (int i = 0; i < shape.rank; i++)
    if (!dim_is_known(shape.dims[i]))
      return false;
  return shape.rank != RANK_UNKNOWN;
}

// What holds tensors is judged by those that are taken out.
void note_unknown_shapes(const Op *op) {
  for (size_t i = 0; !op->inference->table->requirements.gap.kind && i < op->node->output_count; i++) {
    const Type *type = op->has_failed ? NULL : op->outputs[i].type;
    const Value *value = node_outputs(op->node)[i].value;
    if (value && (i == 0 || value->use_count) && (!type || type_is_tensor(type)) && !is_fully_known(type))
      leave_gap(op->inference, op->node, GAP_SHAPE);
  }
}

Breach op_require(Op *op, Breach breach, Condition condition) {
  Inference *inference = op->inference;
  if (condition_is_met(condition))
    return 0;
  inference->table->requirements.has_kernel_limit |= (breach & LIMITED) != 0;
  if (breach & LIMITED && !inference->settings->limited_by[breach / (2 * LIMITED)])
    return 0;
  if (condition.refutation == REFUTED)
    return breach;
  if (!(breach & TOLERATED) && !op->has_failed) {
    if (condition.is_partial || op->assumptions)
      leave_gap(inference, op->node, op->assumptions ? GAP_SHAPE : GAP_VALUES);
    if (!op->assumptions)
      require_of_sizes(inference, op->node, condition.predicate);
  }
  // onnx.checker does not reason about symbols.
  return condition.refutation && !inference->is_reference ? breach | BY_SYMBOLS : 0;
}

Breach op_require_size(Op *op, Breach breach, Dim size, int64_t lowest) {
  Breach broken = op_require(op, breach, op_at_most(op, dim_of(lowest), size));
  return dim_is_number(size) ? broken : 0;
}

void op_require_not_zero(Op *op, Dim value) {
  if (value.kind == DIM_EXPRESSION)
    op_require(op, UNRUNNABLE,
               op_either(op, op_at_most(op, dim_of(1), value), op_at_most(op, value, dim_of(-1))));
}

// A model runs only for inputs that meet its requirements.
void op_assume_at_least(Op *op, Dim size, int64_t lowest) {
  const Situation *situation = &op->inference->situation;
  if (situation->reach == REACH_ALWAYS && !situation->is_trial && !op->assumptions && !op->has_warned &&
      !op->has_failed)
    dim_assume_at_least(op_algebra(op), size, lowest);
}

void op_appends_to(Op *op, Dim length) {
  size_t variable = dim_as_variable(op_algebra(op), length);
  if (variable != NO_VARIABLE)
    op->inference->table->requirements.variables.at[variable].is_cache = true;
}

void op_require_unless(Op *op, Demands demands, Condition skipped) {
  if (demands.count && (!skipped.predicate || op->assumptions))
    leave_gap(op->inference, demands.at->node, GAP_BRANCH);
  for (size_t i = 0; !op->assumptions && i < demands.count; i++) {
    // A fault that the sizes do not always reach stays a conditional one.
    const Node *node = predicate_is(demands.at[i].predicate, PREDICATE_FALSE) ? op->node : demands.at[i].node;
    require_of_sizes(op->inference, node,
                     predicate_any(op_algebra(op), skipped.predicate, demands.at[i].predicate));
  }
}

static bool demands_have(Demands demands, const Predicate *predicate) {
  for (size_t i = 0; i < demands.count; i++)
    if (demands.at[i].predicate == predicate)
      return true;
  return false;
}

// Requires those that the other graph has too, and returns all the rest.
static const Predicate *require_common(Op *op, Demands demands, Demands other) {
  const Predicate *rest = NULL;
  for (size_t i = 0; i < demands.count; i++) {
    if (demands_have(other, demands.at[i].predicate))
      require_of_sizes(op->inference, demands.at[i].node, demands.at[i].predicate);
    else if (!demands_have((Demands){demands.at, i}, demands.at[i].predicate))
      rest = predicate_all(op_algebra(op), rest, demands.at[i].predicate);
  }
  return rest;
}

void op_require_of_either(Op *op, Demands a, Demands b) {
  if (a.count + b.count > 4 * (size_t)LIMIT_REQUIREMENTS) {
    op_leave_gap(op, GAP_LIMIT);
    return;
  }
  inference_spend(op->inference,
                  (a.count + b.count) * (a.count + b.count) / LIMIT_ITEMS_PER_STEP / LIMIT_ITEMS_PER_STEP);
  const Predicate *only_a = require_common(op, a, b), *only_b = require_common(op, b, a);
  if (only_a || only_b)
    op_leave_gap(op, GAP_BRANCH);
  require_of_sizes(op->inference, op->node, predicate_any(op_algebra(op), only_a, only_b));
}

void op_offer_fork(Op *op, size_t output) {
  Requirements *requirements = &op->inference->table->requirements;
  const Value *value = node_outputs(op->node)[output].value;
  if (!requirements->fork && op->node->graph->role == GRAPH_MAIN && value && value->use_count)
    requirements->fork = op->node;
}

Dim op_chosen_branch(Op *op, Dim condition) {
  const Fork *fork = op->inference->settings->forks;
  while (fork && fork->node != op->node)
    fork = fork->earlier;
  if (!fork || !dim_is_known(condition))
    return dim_unknown();
  op_require(op, UNRUNNABLE,
             fork->truth ? op_at_most(op, dim_of(1), condition) : op_at_most(op, condition, dim_of(0)));
  return dim_of(fork->truth);
}
