// Whether a cache may be empty, as it is in the first step of generation. Formulas take each variable to be 1
// or more, so the model is analysed again.
#include "solve/analysis.h"

// With the variables that are equal to it.
static Truth may_be_empty(Analysis *analysis, Constraints served, size_t cache) {
  Solver *solver = &analysis->solution.solver;
  const Dim *usual = analysis->solution.usual.values;
  int64_t *point = free_point(analysis);
  Dim *emptied = arena_copy(solver->arena, solver->symbols, solver->count, sizeof *emptied),
      *values = ARENA_NEW(solver->arena, Dim, solver->count);
  if (solver->arena->heap->exhausted)
    return TRUTH_OPEN;
  emptied[cache] = dim_of(0);
  for (size_t i = 0; i < solver->count; i++) {
    values[i] = dim_substitute(solver->algebra, solver->algebra, usual[i], emptied);
    point[i] = dim_is(values[i], 0) ? 0 : point[i];
  }
  const Analysis *empty = analysis_at(analysis, point);
  if (!empty)
    return TRUTH_OPEN;
  if (empty->error || empty->solution.answer == ANSWER_NONE)
    return TRUTH_NEVER;
  Constraints premises = {0};
  for (size_t i = 0; i < served.count; i++)
    if (served.at[i].variables.count > 1 || !variables_have(served.at[i].variables, (uint32_t)cache))
      constraints_add(solver, &premises,
                      predicate_substitute(solver->algebra, solver->algebra, served.at[i].predicate, emptied),
                      NULL);
  bool is_proved = !empty->solution.gap.kind;
  for (size_t i = 0; is_proved && i < empty->solution.constraints.count; i++) {
    const Predicate *needed = predicate_substitute(solver->algebra, empty->solution.solver.algebra,
                                                   empty->solution.constraints.at[i].predicate, values);
    is_proved = search_implies(
        solver,
        constraints_all(solver, constraints_within(solver, premises, solver_variables(solver, needed))),
        needed);
  }
  return algebra_take_overflow(solver->algebra) || !is_proved ? TRUTH_OPEN : TRUTH_ALWAYS;
}

Truth *caches_may_be_empty(Analysis *analysis, const ServingRule *rule) {
  Solver *solver = &analysis->solution.solver;
  Truth *answers = ARENA_NEW(solver->arena, Truth, solver->count);
  bool *is_done = ARENA_NEW(solver->arena, bool, solver->count);
  Constraints served = serving_constraints(&analysis->solution, rule);
  if (solver->arena->heap->exhausted)
    return NULL;
  for (size_t i = 0; i < solver->count; i++)
    answers[i] = TRUTH_OPEN;
  for (size_t i = 0, runs = 0; rule->has_example && i < solver->count; i++) {
    size_t leader = dim_as_variable(solver->algebra, analysis->solution.usual.values[i]);
    if (leader == NO_VARIABLE || !solver->requirements->variables.at[i].is_cache)
      continue;
    if (!is_done[leader] && runs++ < LIMIT_CONFIRMATIONS)
      answers[leader] = may_be_empty(analysis, served, leader);
    is_done[leader] = true;
    answers[i] = answers[leader];
  }
  return answers;
}
