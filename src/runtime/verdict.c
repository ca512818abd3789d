// What a target does with a model that has one of the other passes' findings.
#include "runtime/target.h"

#include "runtime/match.h"
#include "schema/announced.h"

static bool is_in_field(Place place, const char *field) {
  return place.steps[0].field && strcmp(place.steps[0].field, field) == 0;
}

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

static Verdict verdict_on_runtime_only(const TargetOperator *op, const Node *node) {
  for (size_t i = 0; op && i < op->forms.count; i++)
    if (form_covers(&op->forms.at[i], node->opset))
      return VERDICT_LOADS;
  return VERDICT_UNSURE; // the audit says how sure the refusal is
}

static Verdict stated_verdict(const Target *target, const TargetOperator *op, const Finding *finding,
                              Judgement judgement) {
  if (finding->rule == RULE_RUNTIME_ONLY_OPERATOR)
    return verdict_on_runtime_only(op, finding->place.node);
  if (judgement.rule == RULE_VENDOR_SCHEMA_MISMATCH)
    return verdict_on_vendor_mismatch(op, finding->place);
  if (finding->evidence.stops_inference && target_has(target, RESTRICTION_REFERENCE_SHAPES))
    return finding->place.graph->role == GRAPH_MAIN ? VERDICT_REFUSES : VERDICT_UNSURE;
  Verdict verdict = target->verdicts[judgement.rule];
  bool is_error = judgement.severity == ONNXCHECK_ERROR;
  // A pass lowers a finding where the fault may be harmless, so what holds for the rule does not hold there.
  bool is_too_new = finding->evidence.is_announced && target->newest_ir && target->newest_ir < ANNOUNCED_IR;
  if (verdict == VERDICT_REFUSES && !is_error && !is_too_new &&
      rule_get(judgement.rule)->severity == ONNXCHECK_ERROR)
    return VERDICT_UNSURE;
  return verdict ? verdict : is_error ? VERDICT_UNSURE : VERDICT_LOADS;
}

// A verdict on a rule is about its usual findings. Whether a runtime may refuse this one all the same.
static bool may_be_refused(const Finding *finding) {
  Place place = finding->place;
  if (!place.graph)
    return false;
  switch (finding->rule) {
  case RULE_UNSORTED_NODES:
    return place.graph->role != GRAPH_MAIN || !is_in_field(place, "input");
  case RULE_MISSING_TYPE:
    return !is_in_field(place, "output");
  case RULE_GRAPH_WITHOUT_OUTPUTS:
    return !place.graph->inputs.count; // the optimiser may leave nothing of it
  default:
    return false;
  }
}

// Runtimes hold inputs to the schema's type constraints. Inference demands more, under the same rules.
static bool breaks_type_constraints(const Node *node, const ValueTable *table) {
  const Type *bound[LIMIT_TYPE_PARAMETERS] = {0};
  for (size_t i = 0; i < node->input_count; i++) {
    const OperandSchema *formal = schema_operand(&node->schema->inputs, i);
    const Type *type = value_type(table, node_inputs(node)[i].value);
    if (!formal || !type || formal->is_heterogeneous)
      continue;
    const TypeParameter *parameter = &node->schema->types[formal->type];
    if (!type_set_allows(parameter->allowed, type) ||
        (parameter->name && types_conflict(bound[formal->type], type)))
      return true;
    bound[formal->type] = type;
  }
  return false;
}

static bool is_variadic_at(Place place) {
  const Schema *schema = place.node->schema;
  const OperandSchema *formal = schema_operand(
      is_in_field(place, "input") ? &schema->inputs : &schema->outputs, (size_t)place.steps[0].index);
  return !formal || formal->option == OPERAND_VARIADIC;
}

// Whether a runtime may overlook this one all the same.
static bool may_be_overlooked(const TargetOperator *op, const ValueTable *table, const Finding *finding,
                              RuleId rule) {
  const Node *node = finding->place.node;
  const Schema *schema = node ? node->schema : NULL;
  if (finding->place.graph && finding->place.graph->function)
    return true; // only a function that is called is looked at
  switch (rule) {
  case RULE_VENDOR_SCHEMA_MISMATCH:
    return false;
  case RULE_DUPLICATE_DEFINITION:
    return !node; // the last of two initializers wins
  case RULE_UNKNOWN_OPERATOR:
    return !node || node->function || op;
  case RULE_TYPE_NOT_ALLOWED:
  case RULE_TYPE_MISMATCH:
    if (!schema || node->graph->role != GRAPH_MAIN || !breaks_type_constraints(node, table))
      return true;
    break;
  case RULE_EMPTY_OPERAND:
    if (!schema || is_variadic_at(finding->place))
      return true;
    break;
  default:
    break;
  }
  // A runtime has its own schemas for a vendor's operators, and turns a Constant into an initializer.
  return schema && (schema->origin != SCHEMA_STANDARD || name_is(node->op_type, "Constant"));
}

Verdict verdict_on(const Target *target, const Candidate *candidate, const Finding *finding) {
  if (finding->stopped || (finding->place.graph && !graph_is_loaded(finding->place.graph)))
    return VERDICT_LOADS;
  Judgement judgement = judge(finding->rule, finding->evidence);
  const Node *node = finding->place.node;
  const TargetOperator *op = node ? catalog_operator(candidate->catalog, target, node) : NULL;
  Verdict verdict = stated_verdict(target, op, finding, judgement);
  bool is_unusual =
      (verdict == VERDICT_LOADS && may_be_refused(finding)) ||
      (verdict == VERDICT_REFUSES && may_be_overlooked(op, candidate->table, finding, judgement.rule));
  return is_unusual ? VERDICT_UNSURE : verdict;
}

Verdict verdict_on_run(const Target *target, const Finding *finding) {
  bool is_error = judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR;
  if (finding->stopped && !target_has(target, RESTRICTION_KERNEL_LIMITS + finding->kernel_limit))
    return VERDICT_LOADS;
  if (finding->stopped)
    return is_error ? VERDICT_REFUSES : VERDICT_UNSURE;
  // What onnx.checker rejects may still run: a wrong declaration, or a branch that is never taken.
  Evidence evidence = finding->evidence;
  evidence.is_rejected = false;
  bool is_fatal = is_error && evidence.is_inferred && finding->rule != RULE_DECLARED_TYPE_MISMATCH &&
                  judge(finding->rule, evidence).severity == ONNXCHECK_ERROR;
  return is_fatal ? VERDICT_REFUSES : VERDICT_LOADS;
}
