#include "solve/solution.h"

static void note_limit(Solution *solution, const Node *node) {
  if (!solution->gap.kind)
    solution->gap = (Gap){GAP_LIMIT, node};
}

// The layers of a model repeat the same few. Leaves out those that never hold, and returns the first of them.
static Constraint import(Solution *solution, const ValueTable *table) {
  Constraint dead_end = {0};
  Solver *solver = &solution->solver;
  Names seen = {.arena = solver->arena, .is_never_shown = true};
  for (size_t i = 0; i < table->requirements.all.count; i++) {
    Requirement requirement = table->requirements.all.at[i];
    size_t before = seen.all.count;
    (void)names_intern(&seen, (Slice){(const char *)&requirement.predicate, sizeof(const Predicate *)});
    if (seen.all.count == before)
      continue;
    const Predicate *normal =
        predicate_substitute(solver->algebra, table->types.algebra, requirement.predicate, solver->symbols);
    if (algebra_take_overflow(solver->algebra) || (normal && normal->size > LIMIT_REQUIREMENT_SIZE) ||
        solution->constraints.count >= LIMIT_REQUIREMENTS)
      note_limit(solution, requirement.node);
    else if (!predicate_is(normal, PREDICATE_FALSE))
      constraints_add(solver, &solution->constraints, normal, requirement.node);
    else if (!dead_end.node)
      dead_end = (Constraint){.predicate = normal, .node = requirement.node};
  }
  return dead_end;
}

// Returns whether any variable has narrower ones than its domain.
static bool find_bounds(Solution *solution) {
  Solver *solver = &solution->solver;
  bool *is_done = ARENA_NEW(solver->arena, bool, solver->count), has_any = false;
  for (size_t i = 0; is_done && i < solution->constraints.count; i++) {
    VariableList own = solution->constraints.at[i].variables;
    if (own.count != 1 || is_done[own.at[0]])
      continue;
    is_done[own.at[0]] = true;
    Bounds *bounds = &solution->bounds[own.at[0]], far = {ENDLESS_SIZE, ALGEBRA_LARGEST_SIZE};
    const Predicate *all = constraints_on(solver, solution->constraints, own.at[0]);
    int64_t low = search_size(solver, all, own.at[0], *bounds, false);
    int64_t high = low < 0 || search_size(solver, all, own.at[0], far, false) >= 0
                       ? -1
                       : search_size(solver, all, own.at[0], *bounds, true);
    has_any |= low > bounds->low || high >= 0;
    *bounds = (Bounds){low < 0 ? bounds->low : low, high < 0 ? bounds->high : high};
  }
  return has_any;
}

typedef struct {
  Algebra *algebra;
  Dim *symbols;
} Narrowing;

static Narrowing narrowing_of(Solution *solution, bool keeps_upper_bounds) {
  Solver *solver = &solution->solver;
  Narrowing narrow = {algebra_new(solver->arena), ARENA_NEW(solver->arena, Dim, solver->count)};
  for (size_t i = 0; narrow.symbols && i < solver->count && !solver->arena->heap->exhausted; i++)
    narrow.symbols[i] =
        dim_variable(narrow.algebra, slice_of(solver->names[i]), i,
                     (Bounds){solution->bounds[i].low,
                              keeps_upper_bounds ? solution->bounds[i].high : ALGEBRA_LARGEST_SIZE});
  return narrow;
}

static const Predicate *narrowed(Solver *solver, Narrowing narrow, const Predicate *predicate) {
  const Predicate *simpler = predicate_substitute(
      solver->algebra, narrow.algebra,
      predicate_substitute(narrow.algebra, solver->algebra, predicate, narrow.symbols), solver->symbols);
  bool has_overflowed = algebra_take_overflow(narrow.algebra);
  return algebra_take_overflow(solver->algebra) || has_overflowed ? predicate : simpler;
}

// A factor that is known not to be 0 cancels, and a maximum with a bound goes. The constraints that give a
// variable its lower bound lose it that way, so the last of them to rule out a smaller size gets it back.
static void simplify_by_bounds(Solution *solution) {
  Solver *solver = &solution->solver;
  Narrowing both = narrowing_of(solution, true), lower = narrowing_of(solution, false);
  Constraints before = solution->constraints;
  solution->constraints = (Constraints){0};
  for (size_t i = 0; i < before.count && !solver->arena->heap->exhausted; i++) {
    Constraint constraint = before.at[i];
    const Predicate *simpler =
        narrowed(solver, constraint.variables.count == 1 ? lower : both, constraint.predicate);
    if (constraint.variables.count == 1 && simpler != constraint.predicate) {
      uint32_t variable = constraint.variables.at[0];
      Bounds below = {solver_domain(solver, variable).low, solution->bounds[variable].low - 1};
      int64_t failing =
          search_size(solver, predicate_not(solver->algebra, constraint.predicate), variable, below, true);
      if (failing >= 0)
        constraints_add(solver, &solution->constraints,
                        predicate_at_most(solver->algebra, dim_of(failing + 1), solver->symbols[variable]),
                        constraint.node);
    }
    constraints_add(solver, &solution->constraints, simpler, constraint.node);
  }
}

static Answer try_system(Solution *solution, bool drops_odd_sizes) {
  Solver *solver = &solution->solver;
  solution->usual = system_of(solver, solution->constraints, drops_odd_sizes);
  if (solver->arena->heap->exhausted)
    return ANSWER_UNDECIDED;
  Answer answer =
      constraints_satisfy(solver, solution->usual.rest, drops_odd_sizes ? NULL : &solution->culprit);
  // What was dropped might have ruled the point out.
  return algebra_take_overflow(solver->algebra) && answer == ANSWER_FOUND ? ANSWER_UNDECIDED : answer;
}

void solve(Solution *solution, const ValueTable *table, const Solution *earlier, Arena *arena) {
  Solver *solver = &solution->solver;
  solution->gap = table->requirements.gap;
  solution->answer = ANSWER_UNDECIDED;
  if (!solver_start(solver, arena, &table->requirements))
    return;
  solution->bounds = arena_copy(arena, solver->box, solver->count, sizeof *solver->box);
  for (size_t i = 0; earlier && i < earlier->constraints.count; i++)
    if (earlier->constraints.at[i].variables.count == 1)
      constraints_add(solver, &solution->constraints,
                      predicate_substitute(solver->algebra, earlier->solver.algebra,
                                           earlier->constraints.at[i].predicate, solver->symbols),
                      earlier->constraints.at[i].node);
  Constraint dead_end = import(solution, table);
  if (solution->bounds && find_bounds(solution))
    simplify_by_bounds(solution);
  solution->answer = try_system(solution, true);
  if (solution->answer != ANSWER_FOUND)
    solution->answer = try_system(solution, false);
  if (solution->answer == ANSWER_FOUND)
    solution->point = arena_copy(arena, solver->point, solver->count, sizeof *solver->point);
  if (dead_end.node) {
    constraints_add(solver, &solution->constraints, dead_end.predicate, dead_end.node);
    solution->answer = ANSWER_NONE;
    solution->culprit = dead_end;
  }
}

Bounds solution_loose_bounds(const Solution *solution, size_t variable) {
  Bounds bounds = solution->bounds[variable];
  return bounds.high < 2 * bounds.low ? solver_domain(&solution->solver, variable) : bounds;
}
