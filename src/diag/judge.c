#include "diag/judge.h"

static Judgement under(RuleId rule) {
  return (Judgement){.rule = rule, .severity = rule_get(rule)->severity};
}

static Proviso proviso_of(RuleId rule, Evidence evidence) {
  if (evidence.reach != REACH_ALWAYS)
    return evidence.reach == REACH_UNUSED ? PROVISO_CALLED : PROVISO_RUNS;
  // Types do not depend on how a shape was found.
  if (rule == RULE_TYPE_NOT_ALLOWED || rule == RULE_TYPE_MISMATCH || rule == RULE_DECLARED_TYPE_MISMATCH)
    return PROVISO_NONE;
  return evidence.assumptions & ASSUMES_DECLARED ? PROVISO_DECLARED
         : evidence.assumptions                  ? PROVISO_DEFAULT
                                                 : PROVISO_NONE;
}

// What onnx.checker rejects is an error wherever it is. Any other fault must be sure to stop a run.
static Judgement judge_without_targets(RuleId rule, Evidence evidence) {
  if (evidence.may_be_new || evidence.is_announced)
    return (Judgement){rule, ONNXCHECK_WARNING, evidence.is_announced ? PROVISO_NONE : PROVISO_UNCHANGED,
                       RULING_NONE};
  if (evidence.is_rejected)
    return under(rule);
  if (evidence.reach == REACH_NEVER || rule == RULE_REFERENCE_REFUSES)
    return (Judgement){.rule = rule, .severity = ONNXCHECK_OFF};
  if (evidence.is_symbolic)
    return under(RULE_SYMBOL_MISMATCH);
  if (evidence.is_uncertain)
    return under(RULE_TARGET_MAY_REFUSE);
  // Runtimes go by the real shape.
  if (rule == RULE_DECLARED_SHAPE_MISMATCH)
    return under(RULE_STALE_SHAPE);
  Proviso proviso = proviso_of(rule, evidence);
  if (rule_get(rule)->severity != ONNXCHECK_ERROR || (!evidence.is_tolerated && !proviso))
    return under(rule);
  if (!evidence.is_inferred)
    return (Judgement){.rule = rule, .severity = ONNXCHECK_WARNING};
  return evidence.is_tolerated ? under(RULE_TOLERATED_FAULT)
                               : (Judgement){RULE_CONDITIONAL_FAULT, ONNXCHECK_WARNING, proviso, RULING_NONE};
}

bool rule_may_change(RuleId rule) {
  static const bool may_change[RULE_COUNT] = {
      [RULE_UNKNOWN_OPERATOR] = true,       [RULE_DEPRECATED_OPERATOR] = true,
      [RULE_RUNTIME_ONLY_OPERATOR] = true,  [RULE_WRONG_INPUT_COUNT] = true,
      [RULE_WRONG_OUTPUT_COUNT] = true,     [RULE_EMPTY_OPERAND] = true,
      [RULE_UNKNOWN_ATTRIBUTE] = true,      [RULE_MISSING_ATTRIBUTE] = true,
      [RULE_WRONG_ATTRIBUTE_TYPE] = true,   [RULE_TYPE_NOT_ALLOWED] = true,
      [RULE_TYPE_MISMATCH] = true,          [RULE_RANK_MISMATCH] = true,
      [RULE_INVALID_ATTRIBUTE_VALUE] = true};
  return may_change[rule];
}

Judgement judge(RuleId rule, Evidence evidence) {
  Judgement judgement = judge_without_targets(rule, evidence);
  if (evidence.is_trivial && judgement.severity == ONNXCHECK_WARNING)
    judgement.severity = ONNXCHECK_NOTE;
  bool is_error = judgement.severity == ONNXCHECK_ERROR;
  if (evidence.is_refused && judgement.severity && !is_error) {
    judgement.severity = ONNXCHECK_ERROR;
    judgement.ruling = RULING_RAISED;
  } else if (evidence.is_accepted && is_error) {
    bool is_lowered = rule == RULE_UNSORTED_NODES || rule == RULE_RUNTIME_ONLY_OPERATOR ||
                      rule == RULE_INVALID_ATTRIBUTE_VALUE;
    judgement.severity = is_lowered ? ONNXCHECK_WARNING : ONNXCHECK_ERROR;
    judgement.ruling = is_lowered ? RULING_LOWERED : RULING_OVERLOOKED;
  }
  return judgement;
}
