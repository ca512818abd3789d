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

const onnxcheck_value *onnxcheck_diagnostic_value(const onnxcheck_diagnostic *diagnostic) {
  Place place = viewed_place(diagnostic);
  if (place.node)
    return operand_value(diagnostic);
  const Name *name = value_name_at(place);
  return name ? onnxcheck_this_or_ancestor_graph_has((const onnxcheck_graph *)place.graph, name->bytes,
                                                     name->length)
              : NULL;
}
