// Outputs that depend on no input.
#include "lint/linter.h"
#include "schema/schema.h"

// Whether the node's results can differ between runs though its operands do not. A subgraph may read any
// outer value, and the body of a function or an unknown operator may do anything.
static bool has_other_sources(const Node *node) {
  if (!node->schema || node->schema->origin == SCHEMA_CUSTOM)
    return true;
  for (size_t i = 0; i < node->attribute_count; i++)
    if (attribute_graph_count(&node->attributes[i]))
      return true;
  return slice_starts_with(name_slice(node->op_type), "Random") || node_is(node, "Multinomial") ||
         node_is(node, "Bernoulli");
}

static bool node_varies(const Node *node, const bool *varies) {
  for (size_t i = 0; i < node->input_count; i++) {
    const Operand *input = &node_inputs(node)[i];
    if (input->value ? varies[input->value->index] : input->name->length > 0)
      return true;
  }
  return has_other_sources(node);
}

void lint_constant_outputs(const Linter *linter) {
  const Graph *graph = linter->model->graph;

  bool *varies = ARENA_NEW(linter->scratch, bool, linter->model->values.count);
  if (!varies)
    return;
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (graph->inputs.at[i].value && !input_is_weight(linter->model, &graph->inputs.at[i]))
      varies[graph->inputs.at[i].value->index] = true;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph_node_in_order(graph, i);
    if (!node_varies(node, varies))
      continue;
    for (size_t j = 0; j < node->output_count; j++)
      if (node_outputs(node)[j].value)
        varies[node_outputs(node)[j].value->index] = true;
  }

  static const Lint lint = {.rule = RULE_CONSTANT_OUTPUT,
                            .noun = "output",
                            .singular = "depends on no input",
                            .plural = "depend on no input",
                            .help = "tracing turns whatever leaves the framework (.numpy(), .item()) into a "
                                    "constant: keep the computation in tensors, and export again"};
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Declaration *output = &graph->outputs.at[i];
    if (output->value && !varies[output->value->index])
      lint_add(linter, &lint, place_of_declaration(graph, output), output->name);
  }
}
