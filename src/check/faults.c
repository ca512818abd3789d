// Faults that recur, and evidence that depends on the whole model.
#include "check/checker.h"

// Neither onnx.checker nor a runtime looks into training graphs or the graphs of a function's defaults.
static bool is_ignored(const Graph *graph) {
  return graph && !graph_is_loaded(graph);
}

static Cause cause_of(Recurring fault, Place place) {
  return (Cause){fault.name, fault.qualifier, fault.scope, 0, fault.rule, is_ignored(place.graph)};
}

bool report_again(Checker *checker, Recurring fault, Place place) {
  return findings_repeat(checker->findings, cause_of(fault, place), place);
}

bool report_once(Checker *checker, Recurring fault, Place place, const char *format, ...) {
  if (report_again(checker, fault, place))
    return false;
  va_list arguments;
  va_start(arguments, format);
  findings_vadd(checker->findings, fault.rule, place, format, arguments)->subject.scope = fault.scope;
  va_end(arguments);
  findings_key(checker->findings, "%s/%s", fault.name ? fault.name->text : "",
               fault.qualifier ? fault.qualifier->text : "");
  findings_lead(checker->findings, cause_of(fault, place), fault.places);
  return true;
}

void tolerate(Checker *checker) {
  findings_last(checker->findings)->evidence.is_tolerated = true;
}

void tolerate_if_unused(Checker *checker, const Value *value) {
  findings_last(checker->findings)->is_harmless_unused = true;
  findings_last(checker->findings)->value = value;
}

static bool is_unused(const Checker *checker, const Finding *finding) {
  const Graph *graph = finding->place.graph;
  bool is_never_called = graph && graph->function && !graph->function->is_called;
  if (finding->is_harmless_unused && (is_never_called || (finding->value && !finding->value->use_count)))
    return true;
  // In a model whose IR version predates functions, onnx.checker looks only at which of them call which.
  return is_never_called && checker->ir_version < IR_WITH_FUNCTIONS &&
         finding->rule != RULE_RECURSIVE_FUNCTION && finding->rule != RULE_DUPLICATE_FUNCTION;
}

void settle_findings(Checker *checker) {
  for (size_t i = 0; i < checker->findings->all.count; i++) {
    Finding *finding = checker->findings->all.at[i];
    if (is_ignored(finding->place.graph) || is_unused(checker, finding))
      finding->evidence.reach = REACH_UNUSED;
    if (finding->place.node && finding->place.node->is_later && rule_may_change(finding->rule) &&
        !finding->evidence.is_announced)
      findings_doubt(finding);
  }
}
