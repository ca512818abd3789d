// The costs that `onnxcheck info` gives.
#include <stdlib.h>

#include "api/result.h"
#include "solve/costs.h"

static void note_variable(void *has_one, size_t variable) {
  (void)variable;
  *(bool *)has_one = true;
}

static int64_t value_at(const Solver *solver, Amount amount, const Bounds *point) {
  int64_t value = amount_ceiling(solver->algebra, amount, point);
  return value == UNBOUNDED ? ONNXCHECK_UNKNOWN : value;
}

static onnxcheck_amount describe(const Solver *solver, Amount amount, const Bounds *sample) {
  bool has_variable = false;
  amount_visit_variables(solver->algebra, amount, note_variable, &has_variable);
  Text text = {.heap = solver->arena->heap};
  amount_add_text(&text, solver->algebra, amount);
  return (onnxcheck_amount){has_variable ? ONNXCHECK_UNKNOWN : value_at(solver, amount, sample),
                            text_finish(&text, solver->arena)};
}

typedef struct {
  int64_t macs;
  OperatorCost cost;
} RankedOperator;

static int compare_ranks(const void *left, const void *right) {
  const RankedOperator *a = left, *b = right;
  int order =
      a->macs != b->macs ? (a->macs < b->macs ? 1 : -1) : strcmp(a->cost.schema->name, b->cost.schema->name);
  return order ? order : strcmp(a->cost.schema->domain, b->cost.schema->domain);
}

static const onnxcheck_operator_cost *rank_operators(const Solver *solver, const GraphCost *cost,
                                                     const Bounds *sample) {
  size_t count = cost->operators.count;
  RankedOperator *ranked = count ? ARENA_NEW(solver->arena, RankedOperator, count) : NULL;
  if (!ranked)
    return NULL;
  double total = 0;
  for (size_t i = 0; i < count; i++) {
    ranked[i] =
        (RankedOperator){amount_ceiling(solver->algebra, amount_of(&cost->operators.at[i].macs), sample),
                         cost->operators.at[i]};
    total += (double)ranked[i].macs;
  }
  qsort(ranked, count, sizeof *ranked, compare_ranks);
  const onnxcheck_operator_cost *list = NULL;
  for (size_t i = count; i--;) {
    const Schema *schema = ranked[i].cost.schema;
    if (ranked[i].macs)
      PREPEND(solver->arena, list, onnxcheck_operator_cost, {schema->domain, strlen(schema->domain)},
              {schema->name, strlen(schema->name)}, describe(solver, amount_of(&ranked[i].cost.macs), sample),
              (int)((double)ranked[i].macs * 100 / total + 0.5));
  }
  return list;
}

static const char *printable_gap(Arena *arena, CostGap gap) {
  return printable_text(arena, cost_gap_text(arena, gap));
}

const onnxcheck_cost *model_cost(Analysis *analysis) {
  const Solver *solver = &analysis->solution.solver;
  const GraphCost *cost = solved_cost(analysis);
  const Bounds *sample = cost ? typical_sizes(&analysis->solution) : NULL;
  int64_t *shown = sample ? free_point(analysis) : NULL;
  if (!shown)
    return NULL;
  take_sizes_of(solver, cost->macs, sample, shown);
  take_sizes_of(solver, cost->peak_bytes, sample, shown);
  onnxcheck_cost described = {
      describe(solver, cost->macs, sample),         describe(solver, cost->peak_bytes, sample),
      printable_gap(solver->arena, cost->macs_gap), printable_gap(solver->arena, cost->memory_gap),
      rank_operators(solver, cost, sample),         point_text(solver, shown),
      value_at(solver, cost->macs, sample),         value_at(solver, cost->peak_bytes, sample)};
  return arena_copy(solver->arena, &described, 1, sizeof described);
}
