// Making places in a model, and spelling them as paths that can follow `model.` in Python.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"

// The file as a whole; its path is empty.
Place place_of_model(void);
Place place_of_graph(const Graph *graph);
Place place_of_node(const Node *node);
Place place_of_input(const Node *node, size_t index);
Place place_of_output(const Node *node, size_t index);
Place place_of_attribute(const Node *node, const Attribute *attribute);
// Where the value is defined.
Place place_of_value(const Value *value);
// One of the graph's inputs, outputs or value_info entries.
Place place_of_declaration(const Graph *graph, const Declaration *declaration);

// A step further in: `field`, or `field[index]`.
Place place_field(Place outer, const char *field);
Place place_item(Place outer, const char *field, size_t index);
// The same place, for a record that starts at `offset`.
Place place_at(Place place, uint32_t offset);

void place_add_path(Text *text, Place place);
// The path, for "%s". Never NULL.
const char *place_path(Arena *arena, Place place);
