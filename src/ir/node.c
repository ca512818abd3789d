#include "ir/node.h"

const Attribute *node_attribute(const Node *node, const char *name) {
  for (size_t i = 0; i < node->attribute_count; i++)
    if (name_is(node->attributes[i].name, name))
      return &node->attributes[i];
  return NULL;
}

size_t attribute_graph_count(const Attribute *attribute) {
  bool holds_graphs = attribute->type == ATTRIBUTE_GRAPH || attribute->type == ATTRIBUTE_GRAPHS;
  return holds_graphs ? attribute->graphs.count : 0;
}

const char *attribute_type_name(AttributeType type) {
  static const char *const names[ATTRIBUTE_TYPE_COUNT] = {
      "undefined", "float",   "int",    "string",        "tensor",         "graph",      "floats",     "ints",
      "strings",   "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type_proto", "type_protos"};
  return names[type];
}
