// Whether the model runs at every size of the ranges that the user has given. The other variables may be
// anything that suits: a size fails only if no choice of them works.
#include "ir/place.h"
#include "solve/analysis.h"

// Each round proves all the sizes that one choice of the free variables works for.
enum { MOST_ROUNDS = 64 };

static void set_box(Solver *solver, VariableList variables, const int64_t *point) {
  for (size_t i = 0; i < variables.count; i++) {
    uint32_t v = variables.at[i];
    solver->box[v] = !solver_is_ranged(solver, v) ? solver_domain(solver, v)
                     : point                      ? (Bounds){point[v], point[v]}
                                                  : solver->requirements->variables.at[v].range;
  }
}

// A choice of the free variables, as formulas of the ranged ones where an equation that holds at the point
// gives one.
typedef struct {
  Solver *solver;
  VariableList variables;
  Bounds *point;
  Dim *values;
} FreeChoice;

static void follow_equations(FreeChoice *choice, const Predicate *predicate) {
  Solver *solver = choice->solver;
  if (!predicate ||
      predicate_judge(solver->algebra, predicate, choice->point, NO_VARIABLE).truth != TRUTH_ALWAYS)
    return;
  follow_equations(choice, predicate->first);
  follow_equations(choice, predicate->second);
  const Predicate *equation =
      predicate->kind == PREDICATE_EQUAL
          ? predicate_substitute(solver->algebra, solver->algebra, predicate, choice->values)
          : NULL;
  for (size_t i = choice->variables.count; predicate_is(equation, PREDICATE_EQUAL) && i--;) {
    uint32_t variable = choice->variables.at[i];
    Dim value = solver_is_ranged(solver, variable) ? dim_unknown()
                                                   : predicate_solve(solver->algebra, equation, variable);
    if (value.kind != DIM_EXPRESSION)
      continue;
    choice->values[variable] = value;
    for (size_t j = 0; j < choice->variables.count; j++)
      choice->values[choice->variables.at[j]] = dim_substitute(
          solver->algebra, solver->algebra, choice->values[choice->variables.at[j]], choice->values);
    return;
  }
}

// The sizes of the ranged variables for which the solver's point, or one like it, works.
static const Predicate *covered_by_point(FreeChoice *choice, const Predicate *all, Dim *numbers) {
  Solver *solver = choice->solver;
  Algebra *algebra = solver->algebra;
  const Predicate *valid = all;
  for (size_t i = 0; i < choice->variables.count; i++) {
    uint32_t v = choice->variables.at[i];
    choice->point[v] = (Bounds){solver->point[v], solver->point[v]};
    choice->values[v] = solver->symbols[v];
    numbers[v] = solver_is_ranged(solver, v) ? solver->symbols[v] : dim_of(solver->point[v]);
    if (!solver_is_ranged(solver, v))
      valid = predicate_all(algebra, valid,
                            predicate_compare(algebra, PREDICATE_AT_MOST, dim_of(1), solver->symbols[v]));
  }
  follow_equations(choice, all);
  for (size_t i = 0; i < choice->variables.count; i++)
    choice->values[choice->variables.at[i]] =
        dim_substitute(algebra, algebra, choice->values[choice->variables.at[i]], numbers);
  return predicate_any(algebra, predicate_substitute(algebra, algebra, valid, choice->values),
                       predicate_substitute(algebra, algebra, all, numbers));
}

typedef struct {
  Analysis *analysis;
  int confirmations_left;
  int64_t *point; // negative outside the component at hand
} RangeCheck;

// Reports the model's error at the point, if it has one.
static bool fails_at(RangeCheck *check, const int64_t *point) {
  Analysis *analysis = check->analysis;
  check->confirmations_left--;
  const Analysis *there = analysis_at(analysis, point);
  const Finding *error = there ? there->error : NULL;
  if (!error)
    return false;
  Finding *finding = findings_push(analysis->findings, error);
  analysis_find_error(analysis);
  finding->sizes = point_text(&analysis->solution.solver, point);
  (void)blame_point(&analysis->solution, point, (VariableList){0}, finding);
  return true;
}

static const Predicate *is_at(Solver *solver, VariableList variables, const int64_t *point) {
  const Predicate *all = NULL;
  for (size_t i = 0; i < variables.count; i++)
    if (solver_is_ranged(solver, variables.at[i]))
      all = predicate_all(
          solver->algebra, all,
          predicate_equal(solver->algebra, solver->symbols[variables.at[i]], dim_of(point[variables.at[i]])));
  return all;
}

// ANSWER_FOUND if a size fails, and ANSWER_NONE if none does.
static Answer check_component(RangeCheck *check, const Predicate *all, FreeChoice choice, Dim *numbers) {
  Solver *solver = choice.solver;
  const Predicate *unproved = NULL;
  int64_t *point = check->point;
  for (int round = 0; round < MOST_ROUNDS && check->confirmations_left > 0; round++) {
    set_box(solver, choice.variables, NULL);
    for (size_t i = 0; i < choice.variables.count; i++)
      solver->point[choice.variables.at[i]] = solver->box[choice.variables.at[i]].low;
    Answer answer = search_first(solver, unproved);
    if (answer != ANSWER_FOUND)
      return answer;
    for (size_t i = 0; i < choice.variables.count; i++)
      point[choice.variables.at[i]] =
          solver_is_ranged(solver, choice.variables.at[i]) ? solver->point[choice.variables.at[i]] : -1;
    set_box(solver, choice.variables, point);
    answer = search_first(solver, all);
    if (answer != ANSWER_FOUND && fails_at(check, point))
      return ANSWER_FOUND;
    const Predicate *proved = answer == ANSWER_FOUND ? covered_by_point(&choice, all, numbers)
                                                     : is_at(solver, choice.variables, point);
    if (algebra_take_overflow(solver->algebra))
      break;
    unproved = predicate_all(solver->algebra, unproved, predicate_not(solver->algebra, proved));
  }
  return ANSWER_UNDECIDED;
}

static Answer check_components(RangeCheck *check) {
  Solution *solution = &check->analysis->solution;
  Solver *solver = &solution->solver;
  FreeChoice choice = {solver,
                       {0},
                       ARENA_NEW(solver->arena, Bounds, solver->count),
                       ARENA_NEW(solver->arena, Dim, solver->count)};
  Dim *numbers = ARENA_NEW(solver->arena, Dim, solver->count);
  Components components = constraints_split(solver, solution->constraints);
  if (!choice.point || !choice.values || !numbers || !check->point)
    return ANSWER_UNDECIDED;
  Answer worst = ANSWER_NONE;
  for (size_t i = 0; i < components.count && !solver->arena->heap->exhausted; i++) {
    const Predicate *all = constraints_all(solver, components.at[i]);
    choice.variables = solver_variables(solver, all);
    bool has_range = false;
    for (size_t j = 0; j < choice.variables.count; j++)
      has_range |= solver_is_ranged(solver, choice.variables.at[j]);
    Answer answer = has_range ? check_component(check, all, choice, numbers) : ANSWER_NONE;
    worst = worst == ANSWER_FOUND || answer == ANSWER_NONE ? worst : answer;
    for (size_t j = 0; j < choice.variables.count; j++) {
      solver->box[choice.variables.at[j]] = solver_domain(solver, choice.variables.at[j]);
      check->point[choice.variables.at[j]] = -1;
    }
  }
  return worst;
}

static bool fails_at_end(RangeCheck *check, bool is_high) {
  const Solver *solver = &check->analysis->solution.solver;
  int64_t *point = free_point(check->analysis);
  for (size_t i = 0; point && i < solver->count; i++)
    point[i] = is_high ? solver->requirements->variables.at[i].range.high
                       : solver->requirements->variables.at[i].range.low;
  return point && fails_at(check, point);
}

void check_ranges(Analysis *analysis) {
  Solution *solution = &analysis->solution;
  bool has_range = false;
  for (size_t i = 0; i < solution->solver.count; i++)
    has_range |= solver_is_ranged(&solution->solver, i);
  if (!has_range || analysis->error)
    return;
  RangeCheck check = {analysis, LIMIT_CONFIRMATIONS, free_point(analysis)};
  Answer answer = solution->answer == ANSWER_NONE ? ANSWER_UNDECIDED : check_components(&check);
  // Where the requirements leave something open, the ends of the ranges are the likeliest to show it.
  if (answer == ANSWER_FOUND || (answer == ANSWER_NONE && !solution->gap.kind) ||
      fails_at_end(&check, false) || fails_at_end(&check, true))
    return;
  Gap gap = solution->gap;
  findings_add(analysis->findings, RULE_ANALYSIS_LIMIT,
               gap.node ? place_of_node(gap.node) : place_of_graph(analysis->model->graph),
               "no size of the ranges was found to fail, but they are not proved, because %s",
               gap.kind ? gap_text(analysis->findings->arena, gap)
                        : "their requirements are too hard to solve");
  findings_key(analysis->findings, "ranges");
  findings_help(analysis->findings, "check the sizes that matter one by one, or test them in a runtime");
}
