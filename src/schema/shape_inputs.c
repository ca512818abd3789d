#include "schema/shape_inputs.h"

#include <limits.h>

static const struct {
  char op_type[20];
  uint8_t inputs; // a bit for each
} shape_readers[] = {
    {"ConstantOfShape", 1}, {"Expand", 2},     {"Pad", 2},       {"Range", 7},
    {"ReduceMax", 2},       {"ReduceMean", 2}, {"ReduceMin", 2}, {"ReduceSum", 2},
    {"Reshape", 2},         {"Resize", 12},    {"Slice", 30},    {"Split", 2},
    {"Squeeze", 2},         {"Tile", 2},       {"TopK", 2},      {"Unsqueeze", 2},
};

static unsigned shape_inputs_of(const Schema *schema) {
  for (size_t i = 0; schema->origin == SCHEMA_STANDARD && i < COUNT_OF(shape_readers); i++)
    if (schema->name[0] == shape_readers[i].op_type[0] && strcmp(schema->name, shape_readers[i].op_type) == 0)
      return shape_readers[i].inputs;
  return 0;
}

bool schema_has_shape_inputs(const Schema *schema) {
  return shape_inputs_of(schema) != 0;
}

bool is_external_shape_input(const Node *node, size_t input) {
  const Value *value = node_inputs(node)[input].value;
  return value && value->kind == VALUE_INITIALIZER && value->initializer->is_external &&
         value->graph == node->graph && input < CHAR_BIT && shape_inputs_of(node->schema) >> input & 1;
}
