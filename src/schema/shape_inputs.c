#include "schema/shape_inputs.h"

#include <limits.h>

static const struct {
  char op_type[20];
  uint8_t inputs; // a bit for each
} shape_readers[] = {
    {"AffineGrid", 2},
    {"BlackmanWindow", 1},
    {"CenterCropPad", 2},
    {"Col2Im", 6},
    {"ConstantOfShape", 1},
    {"DFT", 6},
    {"Expand", 2},
    {"HammingWindow", 1},
    {"HannWindow", 1},
    {"MelWeightMatrix", 3},
    {"OneHot", 2},
    {"Pad", 10},
    {"Range", 7},
    {"ReduceL1", 2},
    {"ReduceL2", 2},
    {"ReduceLogSum", 2},
    {"ReduceLogSumExp", 2},
    {"ReduceMax", 2},
    {"ReduceMean", 2},
    {"ReduceMin", 2},
    {"ReduceProd", 2},
    {"ReduceSum", 2},
    {"ReduceSumSquare", 2},
    {"Reshape", 2},
    {"Resize", 12},
    {"STFT", 10},
    {"Slice", 30},
    {"Split", 2},
    {"SplitToSequence", 2},
    {"Squeeze", 2},
    {"Tile", 2},
    {"TopK", 2},
    {"Unsqueeze", 2},
    {"Upsample", 2},
};

static unsigned shape_inputs_of(const Schema *schema) {
  // Before 'roi' came, the scales stood in its place.
  if (schema->origin == SCHEMA_STANDARD && schema->inputs.count == 2 && strcmp(schema->name, "Resize") == 0)
    return 2;
  for (size_t i = 0; schema->origin == SCHEMA_STANDARD && i < COUNT_OF(shape_readers); i++)
    if (schema->name[0] == shape_readers[i].op_type[0] && strcmp(schema->name, shape_readers[i].op_type) == 0)
      return shape_readers[i].inputs;
  return 0;
}

bool value_is_external(const Value *value) {
  if (value->kind != VALUE_NODE_OUTPUT)
    return value->kind == VALUE_INITIALIZER && value->initializer->is_external;
  const Attribute *constant =
      name_is(value->producer->op_type, "Constant") ? node_attribute(value->producer, "value") : NULL;
  return constant && constant->type == ATTRIBUTE_TENSOR && constant->tensors.count &&
         constant->tensors.at[0].is_external;
}

bool is_external_shape_input(const Node *node, size_t input) {
  const Value *value = node_inputs(node)[input].value;
  return value && value->graph == node->graph && value_is_external(value) && input < CHAR_BIT &&
         shape_inputs_of(node->schema) >> input & 1;
}
