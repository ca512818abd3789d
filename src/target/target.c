// What the targets make of the other passes' findings.
#include "target/target.h"

#include "target/audit.h"

static const TargetOperator *operator_of(const Target *target, const Node *node) {
  return node ? target_operator(target, name_slice(node->domain), name_slice(node->op_type)) : NULL;
}

// The attribute that a finding is about, or NULL.
static const Attribute *attribute_at(Place place) {
  PlaceStep step = place.steps[0];
  bool is_attribute = step.field && strcmp(step.field, "attribute") == 0 && step.index >= 0;
  return is_attribute && (size_t)step.index < place.node->attribute_count
             ? &place.node->attributes[step.index]
             : NULL;
}

static Stance stance_on_vendor_mismatch(const Target *target, Place place) {
  const Node *node = place.node;
  const TargetOperator *op = operator_of(target, node);
  if (!op || !op->forms.count)
    return STANCE_LOADS; // the whole operator has a finding of its own
  const Attribute *attribute = attribute_at(place);
  for (size_t i = 0; i < op->forms.count; i++) {
    const Form *form = &op->forms.at[i];
    if (attribute ? form_knows_attribute(form, attribute) || attribute->reference
                  : node->input_count <= form->most_inputs && node->output_count <= form->most_outputs)
      return STANCE_LOADS;
  }
  return STANCE_REFUSES;
}

static Stance stance_on_runtime_only(const Target *target, const Node *node) {
  const TargetOperator *op = operator_of(target, node);
  for (size_t i = 0; op && i < op->forms.count; i++)
    if (form_covers(&op->forms.at[i], node->opset))
      return STANCE_LOADS;
  return STANCE_UNSURE; // the audit says how sure the refusal is
}

static Stance stated_stance(const Target *target, const Finding *finding) {
  if (finding->rule == RULE_RUNTIME_ONLY_OPERATOR)
    return stance_on_runtime_only(target, finding->place.node);
  if (finding->rule == RULE_VENDOR_SCHEMA_MISMATCH)
    return stance_on_vendor_mismatch(target, finding->place);
  Stance stance = target->stances[finding->rule];
  bool is_error = finding->severity == SEVERITY_ERROR;
  // A pass lowers a finding where the fault may be harmless, so what holds for the rule does not hold there.
  if (stance == STANCE_REFUSES && !is_error && rule_get(finding->rule)->severity == SEVERITY_ERROR)
    return STANCE_UNSURE;
  return stance ? stance : is_error ? STANCE_UNSURE : STANCE_LOADS;
}

static Stance stance_on(const Target *target, const Finding *finding) {
  const Graph *graph = finding->place.graph;
  if (graph && !graph_is_loaded(graph))
    return STANCE_LOADS;
  Stance stance = stated_stance(target, finding);
  // Runtimes hold inner graphs to more, and look at a function only where it is called.
  bool is_inner = graph && graph->role != GRAPH_MAIN;
  if (stance == STANCE_LOADS && is_inner && finding->rule == RULE_UNSORTED_NODES)
    return STANCE_UNSURE;
  return stance == STANCE_REFUSES && graph && graph->function ? STANCE_UNSURE : stance;
}

static void set_text(Findings *findings, const char **text, const char *replacement) {
  *text = replacement && !findings->arena->heap->exhausted ? replacement : *text;
}

static void raise_finding(Findings *findings, Finding *finding, const Target *target) {
  finding->severity = SEVERITY_ERROR;
  set_text(findings, &finding->message,
           arena_format(findings->arena, "%s, and %s refuses that", finding->message, target->name));
  if (finding->rule == RULE_VENDOR_SCHEMA_MISMATCH && finding->help && !strstr(finding->help, "did you mean"))
    finding->help = "remove it, or deploy on the runtime that the model was made for";
}

static void excuse_finding(Findings *findings, Finding *finding, const Catalog *catalog) {
  const char *who = catalog->chosen.count == 1 ? catalog->chosen.at[0]->name : "every target";
  bool is_lowered = finding->rule == RULE_UNSORTED_NODES || finding->rule == RULE_RUNTIME_ONLY_OPERATOR;
  if (is_lowered)
    finding->severity = SEVERITY_WARNING;
  set_text(
      findings, &finding->help,
      is_lowered || !finding->help
          ? arena_format(findings->arena, "%s accepts this, but ONNX does not, and other tools may not", who)
          : arena_format(findings->arena, "%s (%s overlooks this)", finding->help, who));
}

static void revise(Findings *findings, Finding *finding, const Catalog *catalog) {
  bool do_all_load = true, do_all_lack = finding->rule == RULE_UNCHECKED_OPERATOR;
  for (size_t i = 0; i < catalog->chosen.count; i++) {
    const Target *target = catalog->chosen.at[i];
    Stance stance = stance_on(target, finding);
    if (stance == STANCE_REFUSES && finding->severity != SEVERITY_ERROR) {
      raise_finding(findings, finding, target);
      return;
    }
    do_all_load &= stance == STANCE_LOADS;
    do_all_lack = do_all_lack && !operator_of(target, finding->place.node);
  }
  if (do_all_load && finding->severity == SEVERITY_ERROR)
    excuse_finding(findings, finding, catalog);
  // That the operator is missing says more than that it went unchecked.
  if (do_all_lack && findings_wanted(findings, RULE_TARGET_MISSING_OPERATOR) &&
      !findings->settings->is_set[finding->rule] && graph_is_loaded(finding->place.graph))
    finding->severity = SEVERITY_OFF;
}

void targets_check(Catalog *catalog, Candidate candidate, Findings *findings) {
  for (size_t i = 0; catalog->chosen.count && i < findings->all.count; i++)
    revise(findings, &findings->all.at[i], catalog);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    audit_model(catalog, catalog->chosen.at[i], candidate, findings);
}

Stance target_verdict(Catalog *catalog, const Target *target, Candidate candidate, const Findings *earlier,
                      Findings *reasons) {
  static const Severity severities[] = {
      [STANCE_LOADS] = SEVERITY_NOTE, [STANCE_UNSURE] = SEVERITY_WARNING, [STANCE_REFUSES] = SEVERITY_ERROR};
  audit_model(catalog, target, candidate, reasons);
  for (size_t i = 0; i < earlier->all.count; i++) {
    Finding reason = earlier->all.at[i];
    Stance stance = stance_on(target, &reason);
    if (stance == STANCE_LOADS && reason.severity != SEVERITY_ERROR)
      continue;
    reason.severity = severities[stance];
    reason.sequence = reasons->all.count;
    (void)VECTOR_PUSH(reasons->arena->heap, reasons->all, reason);
  }
  Severity worst = SEVERITY_OFF;
  for (size_t i = 0; i < reasons->all.count; i++)
    worst = reasons->all.at[i].severity > worst ? reasons->all.at[i].severity : worst;
  return worst == SEVERITY_ERROR ? STANCE_REFUSES : worst == SEVERITY_WARNING ? STANCE_UNSURE : STANCE_LOADS;
}
