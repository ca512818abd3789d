// Calls of the model's own functions: recursion, and arguments against what the body needs.
#include "check/checker.h"
#include "check/digraph.h"

// Past these, onnx.checker refuses a model.
enum { REFERENCE_MOST_FUNCTIONS = 10000, REFERENCE_DEEPEST_CALLS = 100 };

static uint32_t position_of(const Function *function) {
  return function->body->position;
}

static void find_recursion(Checker *checker, Digraph *calls) {
  Function *functions = checker->model->functions.at;
  for (size_t i = 0; i < calls->edges.count; i++) {
    Edge call = calls->edges.at[i];
    functions[call.from].is_recursive |= digraph_same_component(calls, call.from, call.to);
  }
  Text cycle = {.heap = checker->heap};
  for (size_t i = 0; i < calls->count; i++) {
    if (!functions[i].is_recursive || !digraph_add_cycle(calls, i, "->", &cycle))
      continue;
    findings_add(checker->findings, RULE_RECURSIVE_FUNCTION, place_of_graph(functions[i].body),
                 "function '%s' calls itself: %s", functions[i].name->text, text_string(&cycle));
    findings_about(checker->findings, functions[i].name->text);
    findings_help(checker->findings,
                  "runtimes inline functions, so recursion never ends: use a Loop instead");
    text_clear(&cycle);
  }
  text_free(&cycle);
}

static void check_reference_limits(Checker *checker, const Digraph *calls, const uint32_t *order) {
  const Function *functions = checker->model->functions.at;
  Findings *findings = checker->findings;
  if (calls->count > REFERENCE_MOST_FUNCTIONS) {
    findings_add(findings, RULE_TOO_MANY_FUNCTIONS, place_of_graph(functions[REFERENCE_MOST_FUNCTIONS].body),
                 "the model has %zu functions, and onnx.checker will refuse more than %d", calls->count,
                 REFERENCE_MOST_FUNCTIONS);
    findings_help(findings, "inline them with onnx.inliner, if one of your tools runs onnx.checker");
    return;
  }
  uint32_t *depths = ARENA_NEW(&checker->arena, uint32_t, calls->count);
  for (size_t i = 0; depths && i < calls->count; i++) {
    uint32_t *depth = &depths[order[i]];
    for (const Edge *call = digraph_first_edge(calls, order[i]); call; call = digraph_next_edge(calls, call))
      *depth = depths[call->to] > *depth ? depths[call->to] : *depth;
    if (++*depth <= REFERENCE_DEEPEST_CALLS || functions[order[i]].is_recursive)
      continue;
    findings_add(findings, RULE_TOO_MANY_FUNCTIONS, place_of_graph(functions[order[i]].body),
                 "calls from function '%s' nest more than %d deep, which onnx.checker may refuse",
                 functions[order[i]].name->text, REFERENCE_DEEPEST_CALLS);
    findings_about(findings, functions[order[i]].name->text);
    findings_help(findings, "inline some of them, if one of your tools runs onnx.checker");
    return;
  }
}

// Also marks the functions that the model's other graphs lead to.
static void add_calls(Checker *checker, Digraph *calls) {
  VECTOR(uint32_t) reached = {0};
  for (size_t i = 0; i < checker->calls.count; i++) {
    const Node *call = checker->calls.at[i];
    const Function *caller = call->graph->function;
    if (caller)
      digraph_add_edge(calls, position_of(caller), position_of(call->function), call->function->name);
    else
      (void)VECTOR_PUSH(&checker->arena, reached, position_of(call->function));
  }
  while (reached.count) {
    uint32_t position = reached.at[--reached.count];
    Function *function = &checker->model->functions.at[position];
    const Edge *call = function->is_called ? NULL : digraph_first_edge(calls, position);
    for (function->is_called = true; call; call = digraph_next_edge(calls, call))
      (void)VECTOR_PUSH(&checker->arena, reached, call->to);
  }
}

void check_calls(Checker *checker) {
  size_t count = checker->model->functions.count;
  if (!count)
    return;
  uint32_t *order = ARENA_NEW(&checker->arena, uint32_t, count);
  Digraph calls;
  if (!digraph_start(&calls, &checker->arena, count) || !order)
    return;
  add_calls(checker, &calls);
  if (!digraph_sort(&calls, order))
    return;
  find_recursion(checker, &calls);

  check_reference_limits(checker, &calls, order);
  check_arguments(checker, order);
}
