// Gathering the evidence on a fault: who else sees it, and whether its node runs.
#include "infer/inference.h"
#include "ir/place.h"

typedef struct {
  const void *node, *field;
  uint32_t offset;
  int32_t index;
  int64_t rule;
} FaultKey;

static FaultKey key_of(const Inference *inference, Fault fault) {
  // With less to go on, the reference pass may find the same fault under another rule.
  bool is_any_rule = inference->is_reference && fault.rule != RULE_REFERENCE_REFUSES;
  return (FaultKey){fault.place.node, fault.place.steps[0].field, fault.place.offset,
                    fault.place.steps[0].index, is_any_rule ? RULE_COUNT : fault.rule};
}

bool fault_is_rejected(Inference *inference, Fault fault) {
  if (!(fault.breach & REJECTED) || fault.breach & BY_SYMBOLS || inference->situation.reference_is_silent)
    return false;
  if (inference->is_reference)
    return true;
  const Inference *reference = reference_pass(inference);
  if (!reference)
    return false;
  FaultKey key = key_of(reference, fault);
  return map_get(&reference->reported, &key, sizeof key);
}

static Evidence evidence_on(Inference *inference, Fault fault) {
  Evidence evidence = {.reach = (uint8_t)inference->situation.reach,
                       .assumptions = fault.assumptions,
                       .is_inferred = true,
                       .is_tolerated = fault.breach & TOLERATED,
                       .is_symbolic = fault.breach & BY_SYMBOLS};
  // Asking takes a second pass, so it is done only where the answer matters.
  Judgement unless_rejected = judge(fault.rule, evidence);
  if (inference->is_reference || unless_rejected.rule != fault.rule || !unless_rejected.severity)
    evidence.is_rejected = fault_is_rejected(inference, fault);
  return evidence;
}

static bool is_repeat(Inference *inference, Fault fault) {
  FaultKey key = key_of(inference, fault);
  void **seen = map_slot(&inference->reported, &key, sizeof key);
  if (!seen || *seen)
    return true;
  *seen = inference;
  return false;
}

bool fault_report(Inference *inference, Fault fault, const char *format, ...) {
  const Situation *situation = &inference->situation;
  inference->fault_count++;
  inference->side_effects++;
  if (situation->is_trial)
    return false;
  // Only a node's first fault is reported, so one that is left out or lowered may hide one that counts.
  if (!inference->is_reference && situation->reach != REACH_ALWAYS && !situation->reference_is_silent)
    reference_pass(inference);
  Evidence evidence = evidence_on(inference, fault);
  Judgement judgement = judge(fault.rule, evidence);
  if (!judgement.severity || (inference->is_reference && !evidence.is_rejected))
    return false;
  inference->has_error |= judgement.severity == ONNXCHECK_ERROR;
  if (is_repeat(inference, (Fault){.rule = judgement.rule, .place = fault.place}))
    return false;

  va_list arguments;
  va_start(arguments, format);
  findings_vadd(inference->findings, fault.rule, fault.place, format, arguments)->evidence = evidence;
  va_end(arguments);
  const Call *call = situation->call;
  if (fault.subject || (call && call->node))
    findings_about(inference->findings, fault.subject ? fault.subject : call->function->name->text);
  for (int count = 0; call && call->node && count <= LIMIT_CALLS_SHOWN; call = call->caller, count++)
    findings_relate(inference->findings, RELATED_CALL, place_of_node(call->node));
  return true;
}

void fault_give_up(Inference *inference, GiveUp kind, Place place) {
  static const struct {
    const char *before;
    int limit;
    const char *after;
  } limits[GAVE_UP_COUNT] = {
      [GAVE_UP_RANK] = {"a shape has more than", LIMIT_RANK, "dimensions, so it counts as unknown"},
      [GAVE_UP_EXPRESSION] = {"a dimension's formula has more than", LIMIT_EXPRESSION_SIZE,
                              "parts, so it counts as unknown"},
      [GAVE_UP_SYMBOL] = {"a dimension's name is longer than", LIMIT_SYMBOL_BYTES,
                          "bytes, so it counts as unknown"},
      [GAVE_UP_DEPTH] = {"calls and subgraphs nest more than", LIMIT_INFERENCE_DEPTH,
                         "deep, so the deeper ones are checked without their inputs' types"},
      [GAVE_UP_WORK] = {"following every call would take more than", LIMIT_REPEATED_WORK,
                        "steps, so later calls go unchecked"},
  };
  leave_gap(inference, place.node, GAP_LIMIT);
  if (inference->has_given_up[kind] || inference->situation.is_trial || inference->is_reference)
    return;
  inference->has_given_up[kind] = true;
  inference->table->requirements.has_overflowed |= kind == GAVE_UP_EXPRESSION;
  findings_add(inference->findings, RULE_ANALYSIS_LIMIT, place, "%s %d %s", limits[kind].before,
               limits[kind].limit, limits[kind].after);
  findings_help(inference->findings, kind == GAVE_UP_EXPRESSION
                                         ? "check real sizes with --dim or --input-shape"
                                         : HELP_PAST_LIMIT);
}
