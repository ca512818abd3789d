// Which lints run, and in what order.
#include "lint/linter.h"

// A misspelt name leaves its producer unused, and that is no second fault.
static bool is_miswired(const Findings *findings) {
  static const bool breaks_wiring[RULE_COUNT] = {[RULE_UNDEFINED_NAME] = true,
                                                 [RULE_NAME_OUT_OF_SCOPE] = true,
                                                 [RULE_CYCLIC_GRAPH] = true,
                                                 [RULE_DUPLICATE_DEFINITION] = true,
                                                 [RULE_SHADOWED_NAME] = true,

                                                 [RULE_MISSING_NAME] = true,
                                                 [RULE_SUBGRAPH_INPUT_INITIALIZED] = true,
                                                 [RULE_INVALID_FUNCTION_SIGNATURE] = true,
                                                 [RULE_CALL_MISMATCH] = true};
  for (size_t i = 0; i < findings->all.count; i++) {
    const Finding *finding = findings->all.at[i];
    bool is_graphs_name = finding->rule == RULE_MISSING_NAME && !finding->place.steps[0].field;
    if (breaks_wiring[finding->rule] && !is_graphs_name &&
        judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR)
      return true;
  }
  return false;
}

// Without inference, any Cast may make one.
static bool may_have_float16(const Linter *linter) {
  for (size_t i = 0; linter->table->facts && i < linter->model->values.count; i++)
    if (type_element(linter->table->facts[i].type) == ELEMENT_FLOAT16)
      return true;
  return !linter->table->facts;
}

static void lint_constants(const Linter *linter) {
  ConstantReader reader = constants_start(linter->model, linter->table);
  lint_training_mode(linter, &reader);
  if (may_have_float16(linter)) {
    lint_half_overflow(linter, &reader);
    lint_half_epsilons(linter, &reader);
  }
  lint_quantization(linter, &reader);
  constants_end(&reader);
}

void lint_model(const Model *model, const ValueTable *table, Analysis *analysis, Findings *findings,
                bool is_unfolded) {
  if (!model->graph)
    return;
  Arena scratch = {.heap = model->arena->heap};
  Linter linter = {model, table, analysis, findings, &scratch, is_unfolded};
  // Without outputs all is unused, and training graphs use the main graph in ways of their own.
  if (model->graph->outputs.count && !is_miswired(findings) && !model->trainings.count) {
    lint_unused_values(&linter);
    lint_constant_outputs(&linter);
    lint_stale_value_info(&linter);
  }
  lint_unused_definitions(&linter);
  lint_weights_as_inputs(&linter);
  lint_sizes(&linter);

  lint_stray_float64(&linter);
  lint_constants(&linter);
  lint_metadata(&linter);
  lint_file_size(&linter);
  arena_free(&scratch);
}
