// Where a model keeps its weights.
#include "lint/linter.h"
#include "wire/source.h"

void lint_file_size(const Linter *linter) {
  enum { CLOSE_PERCENT = 90, MEBIBYTE = 1 << 20 };
  int64_t size = linter->model->source->size;
  if (size * 100 < (int64_t)LIMIT_MODEL_BYTES * CLOSE_PERCENT)
    return;
  findings_add(linter->findings, RULE_NEAR_SIZE_LIMIT, place_of_model(),
               "the file has %d MiB, which is %d%% of protobuf's limit of 2 GiB", (int)(size / MEBIBYTE),
               (int)(size * 100 / LIMIT_MODEL_BYTES));
  findings_help(linter->findings, "move the weights out with onnx.save(..., save_as_external_data=True)");
}

// A default of one element is more likely a setting, such as a threshold, than a weight.
static bool has_weight_as_default(const Value *input) {
  int64_t count;
  return input->has_default &&
         !(input->initializer && tensor_count(input->initializer, &count) && count <= 1);
}

static bool is_overridable_weight(const Model *model, const Declaration *input) {
  return input->value && has_weight_as_default(input->value) && !input_is_weight(model, input);
}

// Such as position_ids: a runtime has nothing to fuse or pack there.
static bool is_small_index_tensor(const Value *input) {
  TracedConstant constant = constant_held_by(input);
  return (constant.element == ELEMENT_INT32 || constant.element == ELEMENT_INT64) &&
         constant.count <= LIMIT_CONSTANT_ELEMENTS;
}

void lint_weights_as_inputs(const Linter *linter) {
  const Graph *graph = linter->model->graph;
  static const Lint lint = {
      .rule = RULE_WEIGHTS_AS_INPUTS,
      .noun = "initializer",
      .singular = "is also listed as a graph input",
      .plural = "are also listed as graph inputs",
      .help = "runtimes cannot fold or pack what a caller may override: remove the entries from "
              "graph.input (keep_initializers_as_inputs=False in PyTorch)"};
  size_t count = 0;
  for (size_t i = 0; i < graph->inputs.count; i++)
    count += is_overridable_weight(linter->model, &graph->inputs.at[i]);
  for (size_t i = 0; count && i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    if (is_overridable_weight(linter->model, input))
      lint_add_weighed(linter, &lint, place_of_declaration(graph, input), input->name,
                       count == 1 && is_small_index_tensor(input->value));
  }
}
