// What a target does with a model that has one of the other passes' findings.
#include "runtime/target.h"

#include "ir/place.h"
#include "runtime/exceptions.h"
#include "schema/announced.h"

// The attribute that a finding is about, or NULL.
static const Attribute *attribute_at(Place place) {
  size_t index = (size_t)place.steps[0].index;
  return is_in_field(place, "attribute") && index < place.node->attribute_count
             ? &place.node->attributes[index]
             : NULL;
}

static Verdict verdict_on_vendor_mismatch(const TargetOperator *op, Place place) {
  const Node *node = place.node;
  if (!op || !op->forms.count)
    return VERDICT_LOADS; // the whole operator has a finding of its own
  const Attribute *attribute = attribute_at(place);
  if (!attribute && node->input_count <= node->schema->inputs.most &&
      node->output_count <= node->schema->outputs.most)
    return VERDICT_UNSURE; // it is about a type
  for (size_t i = 0; i < op->forms.count; i++) {
    const Kernel *form = &op->forms.at[i];
    if (attribute ? form_knows_attribute(form, attribute)
                  : node->input_count <= form->most_inputs && node->output_count <= form->most_outputs)
      return VERDICT_LOADS;
  }
  // A reference comes to nothing only if the function's callers leave it unset.
  return attribute && attribute->reference ? VERDICT_UNSURE : VERDICT_REFUSES;
}

// Whether it is about a tensor of no element type, in the declaration that a runtime goes by.
static bool declares_no_element(Place place) {
  const Graph *graph = place.graph;
  const Declaration *declaration = graph && !graph->function ? place_declaration(place) : NULL;
  const Value *value = declaration ? declaration->value : NULL;
  return value && value->declaration == declaration && value->graph == graph &&
         (is_computed(value) || (value->kind == VALUE_INPUT && !value->has_default)) && declaration->type &&
         declaration->type->kind == KIND_TENSOR && !declaration->type->element;
}

static Verdict stated_verdict(const Target *target, const TargetOperator *op, const Finding *finding,
                              Judgement judgement) {
  const Graph *graph = finding->place.graph;
  if (finding->rule == RULE_RUNTIME_ONLY_OPERATOR && finding->place.node)
    // The audit says how sure a refusal is.
    return has_form_at(op, finding->place.node->opset) ? VERDICT_LOADS : VERDICT_UNSURE;
  if (judgement.rule == RULE_VENDOR_SCHEMA_MISMATCH)
    return verdict_on_vendor_mismatch(op, finding->place);
  if (finding->evidence.stops_inference && target_has(target, RESTRICTION_REFERENCE_SHAPES))
    return graph && graph->role == GRAPH_MAIN ? VERDICT_REFUSES : VERDICT_UNSURE;
  Verdict verdict = target->verdicts[judgement.rule];
  bool is_error = judgement.severity == ONNXCHECK_ERROR;
  // onnx's check of a node, which is also what refuses a repeated attribute, wants its subgraphs sorted.
  if (judgement.rule == RULE_UNSORTED_NODES && graph && graph->role == GRAPH_SUBGRAPH &&
      is_in_field(finding->place, "input") && target->verdicts[RULE_DUPLICATE_ATTRIBUTE] == VERDICT_REFUSES)
    return VERDICT_REFUSES;
  if (verdict == VERDICT_REFUSES && judgement.rule == RULE_INVALID_TYPE)
    return declares_no_element(finding->place) ? VERDICT_REFUSES : VERDICT_UNSURE;
  if (verdict == VERDICT_REFUSES && is_about_elements(judgement.rule) && !finding->evidence.is_unavoidable) {
    // Some releases measure even the tensors that they drop, and read their entries.
    bool may_be_seen =
        judgement.rule == RULE_TENSOR_SIZE_MISMATCH || judgement.rule == RULE_STRAY_EXTERNAL_DATA;
    return is_error || may_be_seen ? VERDICT_UNSURE : VERDICT_LOADS;
  }
  // A pass lowers a finding where the fault may be harmless, so what holds for the rule does not hold there.
  bool is_too_new = finding->evidence.is_announced && target->newest_ir && target->newest_ir < ANNOUNCED_IR;
  if (verdict == VERDICT_REFUSES && !is_error && !is_too_new &&
      rule_get(judgement.rule)->severity == ONNXCHECK_ERROR)
    return VERDICT_UNSURE;
  return verdict ? verdict : is_error ? VERDICT_UNSURE : VERDICT_LOADS;
}

// The exceptions for these are ONNX Runtime's, so a user's verdict on one holds without them.
static bool is_taken_as_stated(const Target *target, RuleId rule) {
  return target->is_users_verdict[rule] &&
         (is_about_elements(rule) || rule == RULE_MISSING_OPSET_IMPORT || rule == RULE_MISSING_NAME ||
          rule == RULE_INVALID_ATTRIBUTE_VALUE || rule == RULE_DECLARED_SHAPE_MISMATCH ||
          rule == RULE_DECLARED_TYPE_MISMATCH || rule == RULE_DEPRECATED_OPERATOR ||
          rule == RULE_SUBGRAPH_SIGNATURE);
}

Verdict verdict_on(const Target *target, const Candidate *candidate, const Finding *finding) {
  if (finding->stopped || (finding->place.graph && !graph_is_loaded(finding->place.graph)))
    return VERDICT_LOADS;
  Judgement judgement = judge(finding->rule, finding->evidence);
  if (judgement.severity == ONNXCHECK_ERROR && is_taken_as_stated(target, judgement.rule))
    return target->verdicts[judgement.rule];
  const Node *node = finding->place.node;
  const TargetOperator *op = node ? catalog_operator(candidate->catalog, target, node) : NULL;
  Verdict verdict = stated_verdict(target, op, finding, judgement);
  bool is_unusual =
      (verdict == VERDICT_LOADS && may_be_refused(target, op, candidate, finding, judgement)) ||
      (verdict == VERDICT_REFUSES && may_be_overlooked(target, op, candidate, finding, judgement.rule));
  return is_unusual ? VERDICT_UNSURE : verdict;
}

Verdict verdict_on_run(const Target *target, const Finding *finding) {
  bool is_error = judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR;
  if (finding->stopped && !target_has(target, RESTRICTION_KERNEL_LIMITS + finding->kernel_limit))
    return VERDICT_LOADS;
  if (finding->stopped)
    return is_error ? VERDICT_REFUSES : VERDICT_UNSURE;
  if (target->verdicts[finding->rule] == VERDICT_LOADS && has_members_to_spare(finding))
    return VERDICT_LOADS;
  // What onnx.checker rejects may still run: a wrong declaration, or a branch that is never taken.
  Evidence evidence = finding->evidence;
  evidence.is_rejected = false;
  bool is_fatal = is_error && evidence.is_inferred && finding->rule != RULE_DECLARED_TYPE_MISMATCH &&
                  judge(finding->rule, evidence).severity == ONNXCHECK_ERROR;
  return is_fatal ? VERDICT_REFUSES : VERDICT_LOADS;
}
