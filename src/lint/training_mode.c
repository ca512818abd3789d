// Dropout and BatchNormalization left in training mode.
#include "lint/linter.h"
#include "wire/tensor_reader.h"

// The initializer or Constant behind an input, or NULL. A caller can override a default.
static const Tensor *constant_input(const Node *node, size_t index) {
  const Value *value = input_value(node, index);
  if (!value || value->kind != VALUE_NODE_OUTPUT)
    return value && value->kind == VALUE_INITIALIZER ? value->initializer : NULL;
  const Attribute *held =
      node_is(value->producer, "Constant") ? node_attribute(value->producer, "value") : NULL;
  return held && held->type == ATTRIBUTE_TENSOR && held->tensors.count ? held->tensors.at : NULL;
}

// The first element of a constant input; false if that is not known.
static bool read_input(const Linter *linter, const Node *node, size_t index, double *number) {
  const Tensor *tensor = constant_input(node, index);
  if (!tensor)
    return false;
  Arena scratch = {.heap = linter->scratch->heap};
  TensorReader *reader = tensor_open(linter->model, tensor, &scratch);
  bool is_read = false;
  if (reader && element_is_float(tensor_element(tensor))) {
    is_read = tensor_read_reals(reader, number, 1);
  } else if (reader && tensor_element(tensor) == ELEMENT_BOOL) {
    int64_t integer = 0;
    is_read = tensor_read_integers(reader, &integer, 1);
    *number = (double)integer;
  }
  if (reader)
    tensor_close(reader);
  arena_free(&scratch);
  return is_read;
}

static bool dropout_trains(const Linter *linter, const Node *node) {
  enum { RATIO = 1, TRAINING_MODE = 2 };
  double mode, ratio;
  if (!read_input(linter, node, TRAINING_MODE, &mode) || mode == 0)
    return false;
  return !read_input(linter, node, RATIO, &ratio) || ratio != 0;
}

// Before opset 14, asking for the statistics is what selects training mode.
static bool batch_normalization_trains(const Node *node) {
  const Attribute *mode = node_attribute(node, "training_mode");
  if (mode)
    return !mode->reference && mode->integer != 0;
  return node->opset < 14 && node->output_count > 1 && node_outputs(node)[1].name->length;
}

void lint_training_mode(const Linter *linter) {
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
      if ((node_is(node, "Dropout") && dropout_trains(linter, node)) ||
          (node_is(node, "BatchNormalization") && batch_normalization_trains(node)))
        lint_add_node(linter, &lint, node);
    }
  }
}
