// Analysing a model again, where what the first analysis has proved lets a second get further.
#include "solve/analysis.h"

static Analysis *in_branch(const Analysis *analysis, bool truth) {
  InferSettings settings = analysis->settings;
  Fork fork = {analysis->table->requirements.fork, truth, settings.forks};
  settings.forks = arena_copy(analysis->findings->arena, &fork, 1, sizeof fork);
  return analysis_after(analysis, settings);
}

// PyTorch squeezes a dynamic size only if it is 1, and what follows seldom takes both ranks.
static Analysis *only_running_branch(const Analysis *analysis) {
  Analysis *otherwise = in_branch(analysis, false), *then = in_branch(analysis, true);
  bool can_be_false = analysis_may_run(otherwise), can_be_true = analysis_may_run(then);
  return can_be_false == can_be_true ? NULL : can_be_true ? then : otherwise;
}

// Most minima and maxima in a long formula are there for sizes at which the model fails anyway.
static Analysis *within_bounds(const Analysis *analysis) {
  const Solution *solution = &analysis->solution;
  Bounds *bounds = ARENA_NEW(analysis->findings->arena, Bounds, solution->solver.count);
  bool is_narrower = false;
  for (size_t i = 0; bounds && i < solution->solver.count; i++) {
    Bounds before =
        analysis->settings.bounds ? analysis->settings.bounds[i] : solver_domain(&solution->solver, i);
    bounds[i] = solution_loose_bounds(solution, i);
    is_narrower |= bounds[i].low > before.low || bounds[i].high < before.high;
  }
  InferSettings settings = analysis->settings;
  settings.bounds = bounds;
  return is_narrower ? analysis_after(analysis, settings) : NULL;
}

static void withdraw_limits(Analysis *analysis, const Analysis *better) {
  for (size_t i = 0; i < better->findings->all.count; i++)
    if (better->findings->all.at[i]->rule == RULE_ANALYSIS_LIMIT &&
        better->findings->all.at[i]->evidence.reach != REACH_NEVER)
      return;
  for (size_t i = analysis->first_finding; i < analysis->findings->all.count; i++)
    if (analysis->findings->all.at[i]->rule == RULE_ANALYSIS_LIMIT)
      analysis->findings->all.at[i]->evidence.reach = REACH_NEVER;
}

void refine_analysis(Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  if ((!requirements->fork && !requirements->has_overflowed) || analysis->depth == LIMIT_REFINEMENTS ||
      analysis->error)
    return;
  Analysis *better = requirements->fork ? only_running_branch(analysis) : NULL;
  if (!better && requirements->has_overflowed)
    better = within_bounds(analysis);
  if (!better || !analysis_may_run(better))
    return;
  withdraw_limits(analysis, better);
  *analysis->table = *better->table;
  analysis->solution = better->solution;
}
