// Evidence on the structural faults, most of which depends on the whole model.
#include "check/checker.h"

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

// What no optimiser spares a runtime. Each guess errs towards sparing it.
typedef struct {
  bool *values, *functions; // by index, and by position
} NeededValues;

// How many of its inputs have their elements read.
static size_t count_read_inputs(const Node *node) {
  if (node->function || name_is(node->op_type, "Shape") || name_is(node->op_type, "Size"))
    return 0;
  bool reads_one = name_is(node->op_type, "CastLike") || name_is(node->op_type, "Dropout");
  return reads_one && node->input_count ? 1 : node->input_count;
}

static bool may_lose_a_branch(const Node *node) {
  const Value *condition = node->input_count ? node_inputs(node)->value : NULL;
  return name_is(node->op_type, "If") && (!condition || condition->kind != VALUE_INPUT ||
                                          condition->has_default || condition->graph->role != GRAPH_MAIN);
}

static void mark_needed_values(bool *needed, const Graph *graph) {
  for (size_t i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.at[i].value)
      needed[graph->outputs.at[i].value->index] = true;
  for (size_t i = graph->nodes.count; i--;) {
    const Node *node = graph_node_in_order(graph, i);
    bool is_needed = false;
    for (size_t j = 0; j < node->output_count; j++)
      is_needed |= node_outputs(node)[j].value && needed[node_outputs(node)[j].value->index];
    if (!is_needed)
      continue;
    for (size_t j = count_read_inputs(node); j--;)
      if (node_inputs(node)[j].value)
        needed[node_inputs(node)[j].value->index] = true;
    for (size_t j = 0; !node->function && !may_lose_a_branch(node) && j < node->attribute_count; j++)
      for (size_t k = 0; k < attribute_graph_count(&node->attributes[j]); k++)
        mark_needed_values(needed, node->attributes[j].graphs.at[k]);
  }
}

// False if there are none to find.
static bool find_needs(Checker *checker, NeededValues *needs) {
  const Model *model = checker->model;
  if (needs->values)
    return true;
  if (!model->graph || checker->heap->exhausted ||
      !(needs->functions = ARENA_NEW(&checker->arena, bool, model->functions.count + 1)) ||
      !(needs->values = ARENA_NEW(&checker->arena, bool, model->values.count + 1)))
    return false;
  mark_needed_values(needs->values, model->graph);
  for (size_t i = 0; i < model->graph->nodes.count; i++)
    if (model->graph->nodes.at[i].function)
      needs->functions[model->graph->nodes.at[i].function->body->position] = true;
  return true;
}

static bool is_unavoidable(Checker *checker, NeededValues *needs, const Finding *finding) {
  const Graph *graph = finding->place.graph;
  if (finding->rule == RULE_UNKNOWN_OPERATOR)
    return graph && graph->role == GRAPH_FUNCTION && find_needs(checker, needs) &&
           needs->functions[graph->position];
  return finding->evidence.is_unavoidable && finding->value && !finding->value->is_redefined &&
         find_needs(checker, needs) && needs->values[finding->value->index];
}

void settle_findings(Checker *checker) {
  NeededValues needs = {0};
  for (size_t i = 0; i < checker->findings->all.count; i++) {
    Finding *finding = checker->findings->all.at[i];
    finding->evidence.is_unavoidable = is_unavoidable(checker, &needs, finding);
    if (place_is_ignored(finding->place) || is_unused(checker, finding))
      finding->evidence.reach = REACH_UNUSED;
    if (finding->place.node && finding->place.node->is_later && rule_may_change(finding->rule) &&
        !finding->evidence.is_announced)
      findings_allow_for_later_opset(finding);
  }
}
