// Which rule a fault is reported under, given who else sees it and whether its node runs.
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

bool fault_is_shared(Inference *inference, Fault fault) {
  if (fault.fault_class != FAULTS_SHARED || inference->situation.reference_is_silent)
    return false;
  if (inference->is_reference)
    return true;
  const Inference *reference = reference_pass(inference);
  if (!reference)
    return false;
  FaultKey key = key_of(reference, fault);
  return map_get(&reference->reported, &key, sizeof key);
}

// Why a fault that only we see proves nothing; NULL if it does.
static const char *condition_of(const Situation *situation, Fault fault) {
  if (situation->reach == REACH_MAYBE) {
    const Call *outermost = situation->call;
    while (outermost && outermost->caller)
      outermost = outermost->caller;
    return outermost && !outermost->node ? "if the function is ever called" : "if this branch or body runs";
  }
  bool is_about_types = fault.rule == RULE_TYPE_NOT_ALLOWED || fault.rule == RULE_TYPE_MISMATCH ||
                        fault.rule == RULE_DECLARED_TYPE_MISMATCH;
  if (is_about_types)
    return NULL;
  if (fault.assumptions & ASSUMES_DECLARED)
    return "if the declared shapes that lead here are right";
  return fault.assumptions & ASSUMES_DEFAULT ? "unless the caller overrides an input's default" : NULL;
}

static bool is_repeat(Inference *inference, Fault fault) {
  FaultKey key = key_of(inference, fault);
  void **seen = map_slot(&inference->reported, &key, sizeof key);
  if (!seen || *seen)
    return true;
  *seen = inference;
  return false;
}

static void add_calls(Text *text, const Call *call) {
  for (int shown = 0; call && call->node; call = call->caller, shown++) {
    if (shown == LIMIT_CALLS_SHOWN) {
      text_add(text, ", and so on");
      return;
    }
    text_format(text, "%s function '%s', called from ", shown ? " in" : "; in", call->function->name->text);
    place_add_path(text, place_of_node(call->node));
    if (call->node->name->length)
      text_format(text, " '%s'", call->node->name->text);
  }
}

bool fault_report(Inference *inference, Fault fault, const char *format, ...) {
  const Situation *situation = &inference->situation;
  inference->fault_count++;
  if (situation->is_trial)
    return false;
  // Only a node's first fault is reported, so one that is left out or lowered may hide one that counts.
  if (!inference->is_reference && situation->reach != REACH_ALWAYS && !situation->reference_is_silent)
    reference_pass(inference);
  bool must_be_shared =
      inference->is_reference || situation->reach == REACH_NEVER || fault.rule == RULE_REFERENCE_REFUSES;
  if (must_be_shared && !fault_is_shared(inference, fault))
    return false;

  bool is_error = rule_get(fault.rule)->severity == SEVERITY_ERROR;
  const char *condition = is_error ? condition_of(situation, fault) : NULL;
  if (fault.fault_class == FAULTS_TOLERATED || (condition && fault_is_shared(inference, fault)))
    condition = NULL;
  if (condition)
    fault.rule = RULE_CONDITIONAL_FAULT;
  else if (is_error && fault.fault_class == FAULTS_TOLERATED)
    fault.rule = RULE_TOLERATED_FAULT;
  inference->has_error |= rule_get(fault.rule)->severity == SEVERITY_ERROR;
  if (!findings_wanted(inference->findings, fault.rule) || is_repeat(inference, fault))
    return false;

  Text message = {.heap = inference->findings->arena->heap};
  if (condition)
    text_format(&message, "%s, ", condition);
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  add_calls(&message, situation->call);
  findings_add(inference->findings, fault.rule, fault.place, "%s", text_string(&message));
  text_free(&message);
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
  if (inference->has_given_up[kind] || inference->situation.is_trial || inference->is_reference)
    return;
  inference->has_given_up[kind] = true;
  findings_add(inference->findings, RULE_ANALYSIS_LIMIT, place, "%s %d %s", limits[kind].before,
               limits[kind].limit, limits[kind].after);
  findings_help(inference->findings, kind == GAVE_UP_EXPRESSION
                                         ? "check real sizes with --dim or --input-shape"
                                         : HELP_PAST_LIMIT);
}
