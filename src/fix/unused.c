// Removing what the model never uses.
#include "fix/mending.h"

static void remove_place(Mending *mending, Finding *finding, const onnxcheck_fix *fix) {
  if (offer(mending, finding, fix))
    edit_delete(edit_of_place(mending, finding->place));
}

// By value, with what its subgraphs read.
static void count_reads(const Node *node, uint32_t *counts) {
  for (size_t i = 0; i < node->input_count; i++)
    if (node_inputs(node)[i].value)
      counts[node_inputs(node)[i].value->index]++;
  for (size_t i = 0; i < node->attribute_count; i++)
    for (size_t j = 0; j < attribute_graph_count(&node->attributes[i]); j++)
      for (size_t k = 0; k < node->attributes[i].graphs.at[j]->nodes.count; k++)
        count_reads(&node->attributes[i].graphs.at[j]->nodes.at[k], counts);
}

static bool is_last_reader_of_input(const Model *model, const Node *node, const uint32_t *dead_reads) {
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input && input->kind == VALUE_INPUT && input->graph == model->graph &&
        dead_reads[input->index] >= input->use_count &&
        !input_is_weight(model, &model->graph->inputs.at[input->position]))
      return true;
  }
  for (size_t i = 0; i < node->attribute_count; i++)
    for (size_t j = 0; j < attribute_graph_count(&node->attributes[i]); j++)
      for (size_t k = 0; k < node->attributes[i].graphs.at[j]->nodes.count; k++)
        if (is_last_reader_of_input(model, &node->attributes[i].graphs.at[j]->nodes.at[k], dead_reads))
          return true;
  return false;
}

static bool is_read(const Node *node, const uint32_t *reads) {
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value && reads[node_outputs(node)[i].value->index])
      return true;
  return false;
}

// The unused nodes to keep. Without them an input would be unused, so it is more likely that an output is
// missing.
static Map find_kept_nodes(const Mending *mending) {
  const Model *model = mending->model;
  const Findings *findings = mending->findings;
  Map kept = map_new(model->arena);
  uint32_t *dead_reads = ARENA_NEW(model->arena, uint32_t, model->values.count),
           *kept_reads = ARENA_NEW(model->arena, uint32_t, model->values.count);
  for (size_t i = 0; dead_reads && i < findings->all.count; i++)
    if (findings->all.at[i]->rule == RULE_UNUSED_NODE)
      count_reads(findings->all.at[i]->place.node, dead_reads);
  // A node is reported after all that read it.
  for (size_t i = 0; dead_reads && kept_reads && i < findings->all.count; i++) {
    const Node *node = findings->all.at[i]->place.node;
    void **slot = findings->all.at[i]->rule == RULE_UNUSED_NODE &&
                          (is_read(node, kept_reads) || is_last_reader_of_input(model, node, dead_reads))
                      ? map_slot(&kept, (const void *)&node, sizeof(const Node *))
                      : NULL;
    if (slot) {
      *slot = dead_reads;
      count_reads(node, kept_reads);
    }
  }
  return kept;
}

void remove_node(Mending *mending, Finding *finding) {
  SAFE_FIX(removing, "remove the unused node");
  bool is_new;
  Map *kept = mending_memo(mending, &removing, NULL, sizeof *kept, &is_new);
  if (is_new)
    *kept = find_kept_nodes(mending);
  if (kept && !map_get(kept, (const void *)&finding->place.node, sizeof(const Node *)))
    remove_place(mending, finding, &removing);
}

void remove_initializer(Mending *mending, Finding *finding) {
  SAFE_FIX(removing, "remove the unused initializer");
  UNSAFE_FIX(removing_input, "remove the unused initializer and its input");
  const Declaration *input = place_declaration(finding->place);
  if (!input) {
    remove_place(mending, finding, &removing);
    return;
  }
  const Graph *graph = finding->place.graph;
  const Tensor *tensor = input->value->initializer;
  if (!tensor ||
      !offer(mending, finding, input_is_weight(mending->model, input) ? &removing : &removing_input))
    return;
  edit_delete(edit_of_place(mending, finding->place));
  edit_delete(
      edit_item(edit_of_graph(mending, graph), "initializer", (size_t)(tensor - graph->initializers.at)));
}

// The operators of nodes that call no function. A runtime may still take a function of that name for them.
static Map find_other_operators(const Model *model) {
  Map operators = map_new(model->arena);
  for (size_t g = 0; g < model->graphs.count; g++) {
    for (size_t i = 0; i < model->graphs.at[g]->nodes.count; i++) {
      Node *node = &model->graphs.at[g]->nodes.at[i];
      void **slot =
          node->function ? NULL : map_slot(&operators, &node->op_type->id, sizeof node->op_type->id);
      if (slot)
        *slot = node;
    }
  }
  return operators;
}

void remove_function(Mending *mending, Finding *finding) {
  SAFE_FIX(removing, "remove the unused function");
  const Name *name = finding->place.graph->function->name;
  bool is_new;
  Map *operators = mending_memo(mending, &removing, NULL, sizeof *operators, &is_new);
  if (is_new)
    *operators = find_other_operators(mending->model);
  if (operators && !map_get(operators, &name->id, sizeof name->id))
    remove_place(mending, finding, &removing);
}

// A model must import something, so the import of its first node has to be there.
void remove_import(Mending *mending, Finding *finding) {
  SAFE_FIX(removing, "remove the unused import");
  const Graph *graph = mending->model->graph;
  if (graph->nodes.count && graph->nodes.at[0].opset)
    remove_place(mending, finding, &removing);
}
