// Dropout and BatchNormalization left in training mode.
#include "lint/linter.h"

// False unless the input is a stored scalar. A caller can override a default.
static bool read_input(ConstantReader *reader, const Node *node, size_t index, double *number) {
  const Value *value = input_value(node, index);
  TracedConstant constant = constant_held_by(value && value_is_stored(value) ? value : NULL);
  return constant_read_scalar(reader, &constant, number);
}

static bool dropout_trains(ConstantReader *reader, const Node *node) {
  enum { RATIO = 1, TRAINING_MODE = 2 };
  double mode, ratio;
  constants_forget(reader);
  if (!read_input(reader, node, TRAINING_MODE, &mode) || mode == 0)
    return false;
  return !read_input(reader, node, RATIO, &ratio) || ratio != 0;
}

// Before opset 14, asking for the statistics is what selects training mode.
static bool batch_normalization_trains(const Node *node) {
  const Attribute *mode = node_attribute(node, "training_mode");
  if (mode)
    return !mode->reference && mode->integer != 0;
  return node->opset < 14 && node->output_count > 1 && node_outputs(node)[1].name->length;
}

void lint_training_mode(const Linter *linter, ConstantReader *reader) {
  const Names *names = &linter->model->names;
  if (!names_find(names, slice_of("Dropout")) && !names_find(names, slice_of("BatchNormalization")))
    return;
  static const Lint lint = {.rule = RULE_TRAINING_MODE,
                            .noun = "node",
                            .singular = "is in training mode",
                            .plural = "are in training mode",
                            .help =
                                "results will be random or depend on the batch: export in evaluation mode "
                                "(model.eval() in PyTorch)"};
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    if (graph_root_role(graph) == GRAPH_TRAINING_ALGORITHM)
      continue;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const Node *node = &graph->nodes.at[i];
      if ((node_is(node, "Dropout") && dropout_trains(reader, node)) ||
          (node_is(node, "BatchNormalization") && batch_normalization_trains(node)))
        lint_add_node(linter, &lint, node);
    }
  }
}
