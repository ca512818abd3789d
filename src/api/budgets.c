#include "api/budgets.h"

#include "api/checker.h"
#include "api/result.h"
#include "base/quantity.h"
#include "ir/place.h"
#include "solve/costs.h"

static const struct {
  const char *name, *verb, *unit; // a NULL unit is bytes
} kinds[BUDGET_COUNT] = {
    [BUDGET_MACS] = {"macs", "a run takes", " multiply-accumulates"},
    [BUDGET_MEMORY] = {"memory", "the activations take", NULL},
    [BUDGET_WEIGHTS] = {"weights", "the weights take", NULL},
    [BUDGET_PARAMETERS] = {"parameters", "the model has", " parameters"},
    [BUDGET_NODES] = {"nodes", "the model has", " nodes"},
    [BUDGET_FILE] = {"file", "the file has", NULL},
};

onnxcheck_status onnxcheck_set_budget(onnxcheck_checker *checker, const char *name, int64_t limit) {
  for (BudgetId id = 0; id < BUDGET_COUNT; id++) {
    if (strcmp(name, kinds[id].name) != 0)
      continue;
    if (limit < 0)
      return checker_refuse(checker, "the budget '%s' is negative", name);
    checker->budgets.limits[id] = limit;
    checker->budgets.is_set[id] = true;
    return ONNXCHECK_OK;
  }
  return checker_refuse(
      checker, "unknown budget '%s'; choose from macs, memory, weights, parameters, nodes and file", name);
}

// In full, since rounding could make the two look the same.
static void report_excess(Findings *findings, BudgetId id, int64_t value, int64_t limit, const char *sizes,
                          bool is_lower_bound) {
  Text words = {.heap = findings->arena->heap};
  text_format(&words, "%s%s%s%s %s", *sizes ? "at " : "", sizes, *sizes ? ", " : "", kinds[id].verb,
              is_lower_bound || value == UNBOUNDED ? "at least " : "");
  add_grouped(&words, value);
  text_format(&words, "%s, but the budget '%s' allows ", kinds[id].unit ? kinds[id].unit : " bytes",
              kinds[id].name);
  add_grouped(&words, limit);
  findings_add(findings, RULE_OVER_BUDGET, place_of_model(), "%s", text_string(&words));
  findings_key(findings, "%s", kinds[id].name);
  findings_help(findings, "`onnxcheck info` shows what the model costs, and `onnxcheck diff` what has grown");
  text_free(&words);
}

static void report_not_judged(Findings *findings, BudgetId id, const char *reason, const char *help) {
  findings_add(findings, RULE_BUDGET_NOT_JUDGED, place_of_model(), "the budget '%s' cannot be judged: %s",
               kinds[id].name, reason ? reason : "");
  findings_key(findings, "%s", kinds[id].name);
  findings_help(findings, "%s", help ? help : "");
}

static void judge_cost(Analysis *analysis, BudgetId id, int64_t limit, const GraphCost *cost) {
  Findings *findings = analysis->findings;
  const Solver *solver = &analysis->solution.solver;
  CostGap gap = id == BUDGET_MACS ? cost->macs_gap : cost->memory_gap;
  Excess excess = find_excess(analysis, id == BUDGET_MACS ? cost->macs : cost->peak_bytes, limit);
  if (excess.value && gap.kind != COST_GAP_LIMIT)
    report_excess(findings, id, excess.value, limit, point_text(solver, excess.point), gap.kind);
  else if (excess.endless != NO_VARIABLE)
    report_not_judged(findings, id,
                      arena_format(findings->arena, "the cost depends on '%s', which may be any size",
                                   solver->names[excess.endless]),
                      arena_format(findings->arena, "give its size or range, as in --dim %s=1..8",
                                   solver->names[excess.endless]));
  else if (gap.kind)
    report_not_judged(findings, id, cost_gap_text(findings->arena, gap),
                      "what is counted keeps to it; if that will do, use --warn budget-not-judged");
  else if (excess.is_cut)
    report_not_judged(findings, id, "the search for the worst sizes gave up",
                      "give smaller ranges, or single sizes");
}

void budgets_check(const Budgets *budgets, const Model *model, Analysis *analysis, Findings *findings) {
  const bool *is_set = budgets->is_set;
  const GraphCost *cost =
      analysis && (is_set[BUDGET_MACS] || is_set[BUDGET_MEMORY]) ? solved_cost(analysis) : NULL;
  const onnxcheck_info *info = is_set[BUDGET_WEIGHTS] || is_set[BUDGET_PARAMETERS] || is_set[BUDGET_NODES]
                                   ? model_info(model, NULL)
                                   : NULL;
  const int64_t values[BUDGET_COUNT] = {[BUDGET_WEIGHTS] = info ? info_weight_bytes(info) : 0,
                                        [BUDGET_PARAMETERS] = info ? info->parameters : 0,
                                        [BUDGET_NODES] = info ? info->nodes : 0,
                                        [BUDGET_FILE] = model->source->size};
  for (BudgetId id = 0; id < BUDGET_COUNT; id++) {
    if (is_set[id] && id <= BUDGET_MEMORY && cost)
      judge_cost(analysis, id, budgets->limits[id], cost);
    else if (is_set[id] && id <= BUDGET_MEMORY && model->graph)
      report_not_judged(findings, id, "costs are counted by inference, which is turned off",
                        "leave out --no-infer");
    else if (is_set[id] && values[id] > budgets->limits[id])
      report_excess(findings, id, values[id], budgets->limits[id], "", false);
  }
}
