// Making places in a model, and spelling them as paths that can follow `model.` in Python.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"

// The file as a whole; its path is empty.
static inline Place place_of_model(void) {
  return (Place){0};
}

static inline Place place_of_graph(const Graph *graph) {
  return (Place){.graph = graph, .offset = graph->offset};
}

static inline Place place_of_node(const Node *node) {
  return (Place){.graph = node->graph, .node = node, .offset = node->offset};
}

Place place_of_input(const Node *node, size_t index);
Place place_of_output(const Node *node, size_t index);
Place place_of_attribute(const Node *node, const Attribute *attribute);
Place place_of_initializer(const Graph *graph, const Tensor *tensor);
Place place_of_sparse_initializer(const Graph *graph, const SparseTensor *sparse);
// One of the tensors or types that the attribute at `place` holds.
Place place_in_attribute(Place place, const Attribute *attribute, size_t index);
// Where the value is defined.
Place place_of_value(const Value *value);
// One of the graph's inputs, outputs or value_info entries.
Place place_of_declaration(const Graph *graph, const Declaration *declaration);

// The other way round; NULL if it is no such place.
const Declaration *place_declaration(Place place);

// A step further in: `field[index]`.
static inline Place place_item(Place place, const char *field, size_t index) {
  for (size_t i = 0; i < PLACE_STEPS; i++) {
    if (!place.steps[i].field) {
      place.steps[i] = (PlaceStep){field, (int32_t)index};
      break;
    }
  }
  return place;
}

// The same for a singular field.
static inline Place place_field(Place place, const char *field) {
  return place_item(place, field, (size_t)PLACE_NO_INDEX);
}

// The same place, for a record that starts at `offset`.
static inline Place place_at(Place place, uint32_t offset) {
  place.offset = offset;
  return place;
}

void place_add_path(Text *text, Place place);
// The path, for "%s". Never NULL.
const char *place_path(Arena *arena, Place place);
