// Running the graphs that a node holds.
#include "infer/inference.h"

const Graph *op_graph(const Op *op, const char *attribute) {
  const Attribute *found = op_attribute(op, attribute);
  return found && attribute_graph_count(found) ? found->graphs.at[0] : NULL;
}

static bool require_count(Op *op, const char *attribute, const char *side, size_t actual, size_t needed,
                          const char *meaning) {
  if (actual == needed)
    return true;
  op_fail_on(op, REJECTED, RULE_SUBGRAPH_SIGNATURE, attribute, "needs '%s' to have %zu %s%s, but it has %zu",
             attribute, needed, side, PLURAL(needed), actual);
  op_help(op, "the %ss of '%s' must be %s", side, attribute, meaning);
  return false;
}

bool op_require_graph_inputs(Op *op, const char *attribute, size_t count, const char *meaning) {
  const Graph *graph = op_graph(op, attribute);
  if (!graph)
    return false;
  // Up to IR 3 a graph lists its initializers after its real inputs.
  size_t actual = graph->inputs.count;
  while (actual > count && graph->inputs.at[actual - 1].value &&
         graph->inputs.at[actual - 1].value->has_default && op_model(op)->ir_version < 4)
    actual--;
  return require_count(op, attribute, "input", actual, count, meaning);
}

bool op_require_graph_outputs(Op *op, const char *attribute, size_t count, const char *meaning) {
  const Graph *graph = op_graph(op, attribute);
  return graph && require_count(op, attribute, "output", graph->outputs.count, count, meaning);
}

bool op_run_graph(Op *op, const Graph *graph, GraphRun run) {
  size_t faults_before = op->inference->fault_count;
  op->takes_help = false;
  run_graph(op, graph, run);
  return op->inference->fault_count == faults_before;
}

bool op_can_try(Op *op) {
  return !op->inference->is_reference && op->inference->work_left > LIMIT_REPEATED_WORK / 2;
}

bool op_is_certain(const Op *op) {
  return !op->inference->is_reference && !op->assumptions;
}

bool op_is_certain_as_declared(const Op *op) {
  return !op->inference->is_reference && !(op->assumptions & ~ASSUMES_DECLARED);
}

bool op_is_in_trial(const Op *op) {
  return op->inference->situation.is_trial;
}

void op_note_changing_loop(Op *op) {
  op->inference->has_changing_loop = true;
}

bool op_is_steady_loop(const Op *op) {
  return op->inference->situation.has_steady_loops;
}

bool op_has_as_input(const Op *op, size_t input, const Value *value) {
  return op_has_input(op, input) && node_inputs(op->node)[input].value == value;
}

static Fact *output_fact(const Op *op, const Graph *graph, size_t output) {
  const Value *value = output < graph->outputs.count ? graph->outputs.at[output].value : NULL;
  return value ? &op->inference->table->facts[value->index] : NULL;
}

const Type *op_graph_output(Op *op, const Graph *graph, size_t output) {
  const Fact *fact = output_fact(op, graph, output);
  if (!fact)
    return NULL;
  op->assumptions |= fact->assumptions;
  return fact->type;
}

const Type *op_idle_graph_output(Op *op, const Graph *graph, size_t output) {
  const Fact *fact = output_fact(op, graph, output);
  return fact ? fact->type : NULL;
}

Dim op_graph_integer(Op *op, const Graph *graph, size_t output) {
  Fact *fact = output_fact(op, graph, output);
  if (fact)
    fact_load_contents(op->inference, fact, op->scratch);
  const Contents *contents = fact && !fact->element_assumptions ? fact->contents : NULL;
  return contents && contents->count == 1 && !contents->are_reals ? contents->elements[0].integer
                                                                  : dim_unknown();
}

void op_keep_graph_elements(Op *op, size_t output, const Graph *graph, size_t graph_output) {
  Fact *fact = output_fact(op, graph, graph_output);
  if (!fact || !op_has_output(op, output))
    return;
  fact_load_contents(op->inference, fact, op->scratch);
  op->outputs[output].contents = fact->contents;
  op->outputs[output].element_assumptions |= fact->element_assumptions;
}
