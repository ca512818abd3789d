// The order of the lints, and those that look at the model as a whole.
#include "lint/linter.h"
#include "wire/source.h"

static void lint_file_size(const Linter *linter) {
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

static void lint_weights_as_inputs(const Linter *linter) {
  const Graph *graph = linter->model->graph;
  Fold fold = {.rule = RULE_WEIGHTS_AS_INPUTS,
               .noun = "initializer",
               .singular = "is also listed as a graph input",
               .plural = "are also listed as graph inputs",
               .help = "runtimes cannot fold or pack what a caller may override: remove the entries from "
                       "graph.input (keep_initializers_as_inputs=False in PyTorch)"};
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    if (input->value && has_weight_as_default(input->value) && !input_is_weight(linter->model, input))
      fold_add(linter, &fold, place_of_declaration(graph, input), input->name);
  }
  fold_report(linter, &fold);
}

static void lint_stale_value_info(const Linter *linter) {
  if (!findings_wanted(linter->findings, RULE_STALE_VALUE_INFO))
    return;
  Fold fold = {.rule = RULE_STALE_VALUE_INFO,
               .noun = "value_info record",
               .singular = "describes no value of the graph",
               .plural = "describe no value of the graph",
               .help = "clear value_info after editing a graph, and run shape inference again"};
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    for (size_t i = 0; i < graph->value_infos.count; i++) {
      const Declaration *info = &graph->value_infos.at[i];
      // Before IR 10, exporters declared a function's values in the main graph, as "domain::function/value".
      if (!info->value && info->name->length &&
          !(linter->model->functions.count && strstr(info->name->bytes, "::")))
        fold_add(linter, &fold, place_of_declaration(graph, info), info->name);
    }
  }
  fold_report(linter, &fold);
}

static Element element_of(const Linter *linter, const Value *value) {
  if (linter->table->facts)
    return type_element(value_type(linter->table, value));
  if (value->kind == VALUE_INITIALIZER)
    return tensor_element(value->initializer);
  const DeclaredType *type = value->declaration ? value->declaration->type : NULL;
  return type && type->kind == KIND_TENSOR ? element_from_number(type->element) : ELEMENT_UNDEFINED;
}

// A model that mostly computes in double does so on purpose.
static bool has_stray_float64(const Linter *linter) {
  size_t narrower = 0, doubles = 0;
  for (size_t i = 0; i < linter->model->values.count; i++) {
    Element element = element_of(linter, linter->model->values.at[i]);
    narrower += element == ELEMENT_FLOAT || element == ELEMENT_FLOAT16 || element == ELEMENT_BFLOAT16;
    doubles += element == ELEMENT_DOUBLE;
  }
  return doubles && narrower > doubles;
}

static void lint_stray_float64(const Linter *linter) {
  if (!findings_wanted(linter->findings, RULE_STRAY_FLOAT64) || !has_stray_float64(linter))
    return;
  Fold fold = {.rule = RULE_STRAY_FLOAT64,
               .noun = "value",
               .singular = "is float64 in a model of narrower floats",
               .plural = "are float64 in a model of narrower floats",
               .help = "many accelerators have no float64: make the source float32 (NumPy "
                       "arrays are float64 unless told otherwise)"};
  for (size_t i = 0; i < linter->model->values.count; i++) {
    const Value *value = linter->model->values.at[i];
    if (element_of(linter, value) == ELEMENT_DOUBLE)
      fold_add(linter, &fold, place_of_value(value), value->name);
  }
  fold_report(linter, &fold);
}

// A misspelt name leaves its producer unused, and that is no second fault.
static bool is_miswired(const Findings *findings) {
  static const bool breaks_wiring[RULE_COUNT] = {[RULE_UNDEFINED_NAME] = true,
                                                 [RULE_NAME_OUT_OF_SCOPE] = true,
                                                 [RULE_CYCLIC_GRAPH] = true,
                                                 [RULE_DUPLICATE_DEFINITION] = true,
                                                 [RULE_SHADOWED_NAME] = true,
                                                 [RULE_OUTPUT_FROM_OUTER_GRAPH] = true,
                                                 [RULE_MISSING_NAME] = true,
                                                 [RULE_SUBGRAPH_INPUT_INITIALIZED] = true,
                                                 [RULE_INVALID_FUNCTION_SIGNATURE] = true,
                                                 [RULE_CALL_MISMATCH] = true};
  for (size_t i = 0; i < findings->all.count; i++)
    if (findings->all.at[i].severity == SEVERITY_ERROR && breaks_wiring[findings->all.at[i].rule])
      return true;
  return false;
}

void lint_model(const Model *model, const ValueTable *table, Findings *findings) {
  if (!model->graph)
    return;
  Arena scratch = {.heap = model->arena->heap};
  Linter linter = {model, table, findings, &scratch};
  // Without outputs all is unused. Training graphs and their bindings use the main graph in ways of their
  // own.
  if (model->graph->outputs.count && !is_miswired(findings) && !model->trainings.count) {
    lint_unused_values(&linter);
    lint_constant_outputs(&linter);
    lint_stale_value_info(&linter);
  }
  lint_unused_definitions(&linter);
  lint_weights_as_inputs(&linter);
  lint_pinned_dimensions(&linter);
  lint_training_mode(&linter);
  lint_stray_float64(&linter);
  lint_metadata(&linter);
  lint_file_size(&linter);
  arena_free(&scratch);
}
