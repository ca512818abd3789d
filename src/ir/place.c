#include "ir/place.h"

Place place_of_input(const Node *node, size_t index) {
  return place_item(place_of_node(node), "input", index);
}

Place place_of_output(const Node *node, size_t index) {
  return place_item(place_of_node(node), "output", index);
}

Place place_of_attribute(const Node *node, const Attribute *attribute) {
  return place_item(place_of_node(node), "attribute", (size_t)(attribute - node->attributes));
}

Place place_of_initializer(const Graph *graph, const Tensor *tensor) {
  size_t index = (size_t)(tensor - graph->initializers.at);
  return place_at(place_item(place_of_graph(graph), "initializer", index), tensor->offset);
}

Place place_of_sparse_initializer(const Graph *graph, const SparseTensor *sparse) {
  size_t index = (size_t)(sparse - graph->sparse_initializers.at);
  return place_at(place_item(place_of_graph(graph), "sparse_initializer", index), sparse->offset);
}

Place place_in_attribute(Place place, const Attribute *attribute, size_t index) {
  switch (attribute->type) {
  case ATTRIBUTE_TENSOR:
    return place_field(place, "t");
  case ATTRIBUTE_SPARSE_TENSOR:
    return place_field(place, "sparse_tensor");
  case ATTRIBUTE_TYPE_PROTO:
    return place_field(place, "tp");
  default:
    return place_item(place, attribute_type_name(attribute->type), index);
  }
}

Place place_of_value(const Value *value) {
  const Graph *graph = value->graph;
  switch ((ValueKind)value->kind) {
  case VALUE_INPUT:
    return place_of_declaration(graph, &graph->inputs.at[value->position]);
  case VALUE_INITIALIZER:
    return place_of_initializer(graph, value->initializer);
  case VALUE_SPARSE_INITIALIZER:
    return place_of_sparse_initializer(graph, value->sparse_initializer);
  case VALUE_NODE_OUTPUT:
    break;
  }
  return place_of_output(value->producer, value->position);
}

Place place_of_declaration(const Graph *graph, const Declaration *declaration) {
  const struct {
    const char *field;
    const Declaration *first;
    size_t count;
  } lists[] = {{"input", graph->inputs.at, graph->inputs.count},
               {"output", graph->outputs.at, graph->outputs.count},
               {"value_info", graph->value_infos.at, graph->value_infos.count}};
  Place place = place_at(place_of_graph(graph), declaration->offset);
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (declaration_is_among(lists[i].first, lists[i].count, declaration))
      return place_item(place, lists[i].field, (size_t)(declaration - lists[i].first));
  return place;
}

const Declaration *place_declaration(Place place) {
  const char *field = place.node || !place.graph ? NULL : place.steps[0].field;
  const Declaration *list = !field                             ? NULL
                            : strcmp(field, "input") == 0      ? place.graph->inputs.at
                            : strcmp(field, "output") == 0     ? place.graph->outputs.at
                            : strcmp(field, "value_info") == 0 ? place.graph->value_infos.at
                                                               : NULL;
  return list ? &list[place.steps[0].index] : NULL;
}

static void add_graph_path(Text *text, const Graph *graph) {
  switch (graph->role) {
  case GRAPH_MAIN:
    text_add(text, "graph");
    return;
  case GRAPH_FUNCTION:
    text_format(text, "functions[%u]", graph->position);
    return;
  case GRAPH_TRAINING_INITIALIZATION:
  case GRAPH_TRAINING_ALGORITHM:
    text_format(text, "training_info[%u].%s", graph->position,
                graph->role == GRAPH_TRAINING_ALGORITHM ? "algorithm" : "initialization");
    return;
  case GRAPH_SUBGRAPH:
    place_add_path(text, place_of_attribute(graph->parent, graph->attribute));
    break;
  case GRAPH_FUNCTION_DEFAULT:
    add_graph_path(text, graph->function->body);
    text_format(text, ".attribute_proto[%td]", graph->attribute - graph->function->defaults.at);
    break;
  }
  if (graph->attribute->type == ATTRIBUTE_GRAPHS)
    text_format(text, ".graphs[%u]", graph->position);
  else
    text_add(text, ".g");
}

void place_add_path(Text *text, Place place) {
  if (place.graph)
    add_graph_path(text, place.graph);
  if (place.graph && place.node)
    text_format(text, ".node[%td]", place.node - place.node->graph->nodes.at);
  for (size_t i = 0; i < PLACE_STEPS && place.steps[i].field; i++) {
    text_format(text, "%s%s", i || place.graph ? "." : "", place.steps[i].field);
    if (place.steps[i].index != PLACE_NO_INDEX)
      text_format(text, "[%d]", place.steps[i].index);
  }
}

const char *place_path(Arena *arena, Place place) {
  Text text = {.heap = arena->heap};
  place_add_path(&text, place);
  return text_finish(&text, arena);
}
