// One finding for one fault, and the severities that depend on the whole model.
#include "check/checker.h"

typedef struct {
  const void *name, *qualifier, *scope;
  uint32_t rule, is_advisory;
} FaultKey;

typedef struct {
  size_t finding, count;
  const char *places;
} Repeat;

// Neither onnx.checker nor a runtime looks into training graphs or the graphs of a function's defaults, so
// no fault there is an error.
static bool is_advisory(const Graph *graph) {
  GraphRole role = graph ? graph_root_role(graph) : GRAPH_MAIN;
  return role != GRAPH_MAIN && role != GRAPH_FUNCTION;
}

static FaultKey key_of(Fault fault, const Graph *graph) {
  return (FaultKey){fault.name, fault.qualifier, fault.scope, fault.rule, is_advisory(graph)};
}

static Repeat *repeat_of(const Checker *checker, Fault fault, const Graph *graph) {
  FaultKey key = key_of(fault, graph);
  return map_get(&checker->repeats, &key, sizeof key);
}

bool counted_again(Checker *checker, Fault fault, const Graph *graph) {
  if (!findings_wanted(checker->findings, fault.rule))
    return true;
  Repeat *repeat = repeat_of(checker, fault, graph);
  if (repeat)
    repeat->count++;
  return repeat != NULL;
}

static const char *text_or_empty(const Name *name) {
  return name ? name->text : "";
}

bool report_once(Checker *checker, Fault fault, Place place, const char *format, ...) {
  if (counted_again(checker, fault, place.graph))
    return false;
  Text message = {.heap = checker->heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  findings_add(checker->findings, fault.rule, place, "%s", text_string(&message));
  text_free(&message);
  findings_subject(checker->findings, "%s/%s", text_or_empty(fault.name), text_or_empty(fault.qualifier));

  FaultKey key = key_of(fault, place.graph);
  void **slot = map_slot(&checker->repeats, &key, sizeof key);
  Repeat *repeat = ARENA_NEW(&checker->arena, Repeat, 1);
  if (!slot || !repeat || !findings_last(checker->findings))
    return false;
  findings_last(checker->findings)->scope = fault.scope;
  *repeat = (Repeat){checker->findings->all.count - 1, 1, fault.places};
  *slot = repeat;
  return true;
}

static void make_warning(Finding *finding) {
  if (finding && finding->severity == SEVERITY_ERROR)
    finding->severity = SEVERITY_WARNING;
}

void tolerate(Checker *checker) {
  make_warning(findings_last(checker->findings));
}

static void add_conditional(Checker *checker, size_t finding, const Graph *graph, const Value *value) {
  if (checker->findings->all.at[finding].severity == SEVERITY_ERROR)
    (void)VECTOR_PUSH(checker->heap, checker->conditionals, (Conditional){finding, graph, value});
}

void tolerate_if_unused(Checker *checker, const Value *value) {
  const Finding *last = findings_last(checker->findings);
  if (last)
    add_conditional(checker, checker->findings->all.count - 1, last->place.graph, value);
}

void tolerate_fault_if_unused(Checker *checker, Fault fault, const Graph *graph, const Value *value) {
  const Repeat *repeat = repeat_of(checker, fault, graph);
  if (repeat)
    add_conditional(checker, repeat->finding, graph, value);
}

void tolerate_rest_if_unused(Checker *checker, size_t first) {
  for (size_t i = first; i < checker->findings->all.count; i++)
    add_conditional(checker, i, checker->findings->all.at[i].place.graph, NULL);
}

static void add_counts(Checker *checker) {
  Findings *findings = checker->findings;
  for (size_t i = 0; i < checker->repeats.values.count; i++) {
    const Repeat *repeat = checker->repeats.values.at[i];
    if (!repeat || repeat->count == 1 || !repeat->places)
      continue;
    Finding *finding = &findings->all.at[repeat->finding];
    const char *counted =
        arena_format(findings->arena, "%s (%zu %s)", finding->message, repeat->count, repeat->places);
    finding->message = counted ? counted : finding->message;
  }
}

static bool is_never_called(const Checker *checker, const Graph *graph) {
  return graph && graph->function && !checker->is_called[graph->function->body->position];
}

// In a model whose IR version predates functions, onnx.checker looks only at which of them call which.
static bool is_in_skipped_function(const Checker *checker, const Finding *finding) {
  return checker->ir_version < IR_WITH_FUNCTIONS && is_never_called(checker, finding->place.graph) &&
         finding->rule != RULE_RECURSIVE_FUNCTION && finding->rule != RULE_DUPLICATE_FUNCTION;
}

static void settle_conditionals(Checker *checker) {
  Finding *all = checker->findings->all.at;
  for (size_t i = 0; i < checker->conditionals.count; i++)
    make_warning(&all[checker->conditionals.at[i].finding]);
  for (size_t i = 0; i < checker->conditionals.count; i++) {
    Conditional conditional = checker->conditionals.at[i];
    if ((!conditional.value || conditional.value->use_count) && !is_never_called(checker, conditional.graph))
      all[conditional.finding].severity = SEVERITY_ERROR;
  }
}

void settle_findings(Checker *checker) {
  add_counts(checker);
  settle_conditionals(checker);

  for (size_t i = checker->first_finding; i < checker->findings->all.count; i++) {
    Finding *finding = &checker->findings->all.at[i];
    if (is_advisory(finding->place.graph) || is_in_skipped_function(checker, finding))
      make_warning(finding);
  }
}
