// From a diagnostic to the node or the value at its place.
#include "api/result.h"
#include "ir/place.h"

// The graphs of a file that did not load have no view, and so no handles.
static Place viewed_place(const onnxcheck_diagnostic *diagnostic) {
  Place place = diagnostic->finding->place;
  return place.graph && place.graph->view ? place : place_of_model();
}

static bool is_in_list(Place place, const char *field, size_t count) {
  PlaceStep step = place.steps[0];
  return step.field && strcmp(step.field, field) == 0 && step.index >= 0 && (size_t)step.index < count;
}

const onnxcheck_graph_node *onnxcheck_diagnostic_node(const onnxcheck_diagnostic *diagnostic) {
  return (const onnxcheck_graph_node *)viewed_place(diagnostic).node;
}

int64_t onnxcheck_diagnostic_operand(const onnxcheck_diagnostic *diagnostic, onnxcheck_side side) {
  Place place = viewed_place(diagnostic);
  bool is_operand =
      place.node && (side == ONNXCHECK_INPUTS ? is_in_list(place, "input", place.node->input_count)
                                              : is_in_list(place, "output", place.node->output_count));
  return is_operand ? place.steps[0].index : ONNXCHECK_UNKNOWN;
}

static const onnxcheck_value *operand_value(const onnxcheck_diagnostic *diagnostic) {
  const onnxcheck_value *value = NULL;
  for (onnxcheck_side side = ONNXCHECK_INPUTS; side <= ONNXCHECK_OUTPUTS; side++) {
    int64_t index = onnxcheck_diagnostic_operand(diagnostic, side);
    if (index != ONNXCHECK_UNKNOWN)
      onnxcheck_graph_node_operand(onnxcheck_diagnostic_node(diagnostic), side, (size_t)index, &value);
  }
  return value;
}

static const Name *name_in_graph(Place place) {
  const Graph *graph = place.graph;
  if (is_in_list(place, "initializer", graph->initializers.count))
    return graph->initializers.at[place.steps[0].index].name;
  bool is_declaration = is_in_list(place, "input", graph->inputs.count) ||
                        is_in_list(place, "output", graph->outputs.count) ||
                        is_in_list(place, "value_info", graph->value_infos.count);
  const Declaration *declaration = is_declaration ? place_declaration(place) : NULL;
  if (declaration)
    return declaration->name;
  if (is_in_list(place, "sparse_initializer", graph->sparse_initializers.count))
    for (size_t i = 0; i < graph->values.count; i++)
      if (graph->values.at[i].kind == VALUE_SPARSE_INITIALIZER &&
          graph->values.at[i].position == (uint32_t)place.steps[0].index)
        return graph->values.at[i].name;
  return NULL;
}

const onnxcheck_value *onnxcheck_diagnostic_value(const onnxcheck_diagnostic *diagnostic) {
  Place place = viewed_place(diagnostic);
  if (place.node)
    return operand_value(diagnostic);
  const Name *name = place.graph ? name_in_graph(place) : NULL;
  return name ? onnxcheck_this_or_ancestor_graph_has((const onnxcheck_graph *)place.graph, name->bytes,
                                                     name->length)
              : NULL;
}
