// Names that are read where nothing defines them.
#include "check/graph.h"

// False once the budget is spent.
static bool offer_values(Checker *checker, Suggestion *suggestion, Use use, bool unused) {
  for (const Graph *graph = use.graph; graph; graph = graph->parent ? graph->parent->graph : NULL) {
    Values values = graph->values;
    for (size_t i = 0; i < values.count; i++) {
      const Value *value = &values.at[i];
      bool is_own_output = value->kind == VALUE_NODE_OUTPUT && value->producer == use.node;
      bool is_candidate = !is_own_output && unused == !value->use_count && (use.node || graph == use.graph);
      if (!offer_within_budget(checker, suggestion, is_candidate ? name_slice(value->name) : (Slice){0}))
        return false;
    }
  }
  return true;
}

static void help_with_nearest(Checker *checker, Use use) {
  // Of equally near names, one that nothing reads is the likelier.
  Suggestion suggestion = suggestion_for(name_slice(use_name(use)));
  if (offer_values(checker, &suggestion, use, true))
    offer_values(checker, &suggestion, use, false);
  if (help_with_suggestion(checker, &suggestion))
    return;
  if (!use.node)
    findings_help(checker->findings, "give a node's output this name, or remove it from the outputs");
  else if (use.graph->function)
    findings_help(checker->findings, "a function sees nothing of its caller: pass the value as an input");
  else
    findings_help(checker->findings, "add the node, initializer or graph input that provides it");
}

static bool is_inside(const Graph *inner, const Graph *outer) {
  while (inner != outer && inner->parent)
    inner = inner->parent->graph;
  return inner == outer;
}

static bool report_out_of_scope(Checker *checker, Recurring fault, Use use, const Value *elsewhere) {
  bool is_inner = is_inside(elsewhere->graph, use.graph);
  if (!report_once(checker, fault, place_of_use(use), "%s '%s' is defined only in %s graph, at %s",
                   use.node ? "input" : "output", elsewhere->name->text, is_inner ? "an inner" : "a sibling",
                   place_path(&checker->arena, place_of_value(elsewhere))))
    return false;
  findings_relate(checker->findings, RELATED_DEFINITION, place_of_value(elsewhere));
  findings_help(checker->findings, "%s",
                is_inner
                    ? "make it an output of that graph, and use the output of the node that holds the graph"
                    : "compute it in a graph that encloses both");
  return true;
}

static bool report_defined_nowhere(Checker *checker, Recurring fault, Use use) {
  const char *name = use_name(use)->text, *owner = use.graph->role == GRAPH_FUNCTION ? "function" : "graph";
  Place place = place_of_use(use);
  bool is_reported =
      use.node ? report_once(checker, fault, place, "input '%s' is not defined in this %s%s", name, owner,
                             use.graph->parent ? " or an enclosing one" : "")
               : report_once(checker, fault, place, "nothing in the %s defines its output '%s'", owner, name);
  if (is_reported)
    help_with_nearest(checker, use);
  return is_reported;
}

static void report_use(Checker *checker, Use use, const Value *elsewhere) {
  Recurring fault = {elsewhere ? RULE_NAME_OUT_OF_SCOPE : RULE_UNDEFINED_NAME, "uses", use_name(use),
                     .scope = graph_root(use.graph)};
  if (report_again(checker, fault, place_of_use(use)))
    return;
  bool is_reported = elsewhere ? report_out_of_scope(checker, fault, use, elsewhere)
                               : report_defined_nowhere(checker, fault, use);
  // onnx.checker does not look at a function's outputs.
  if (is_reported && !use.node && use.graph->role == GRAPH_FUNCTION)
    tolerate_if_unused(checker, NULL);
}

void report_undefined(Checker *checker, size_t first_value) {
  if (!checker->undefined.count || checker->heap->exhausted)
    return;
  size_t count = checker->model->values.count - first_value;
  const Value *values = checker->model->values.at + first_value;
  marks_start_list(&checker->marks, count);
  for (size_t i = count; i--;)
    marks_set(&checker->marks, values[i].name, i);
  for (size_t i = 0; i < checker->undefined.count; i++) {
    Use use = checker->undefined.at[i];
    const Name *name = use_name(use);
    report_use(checker, use,
               marks_has(&checker->marks, name) ? &values[marks_position(&checker->marks, name)] : NULL);
  }
  checker->undefined.count = 0;
}
