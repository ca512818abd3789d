// Taking out the variables that an equation ties to others, as a mask's length is to the past and the new
// tokens.
#include "solve/solver.h"

// A later equation can turn an earlier constraint into one.
enum { MOST_PASSES = 3 };

static bool is_size_one(Solver *solver, const Predicate *predicate) {
  Dim left, right;
  if (!predicate_is(predicate, PREDICATE_EQUAL))
    return false;
  predicate_sides(solver->algebra, predicate, &left, &right);
  return dim_is(left, 1) || dim_is(right, 1);
}

// The alternatives that are not about a size of 1, which may have taken a variable out of an equation.
static const Predicate *usual_part(Solver *solver, const Predicate *predicate, size_t variable_count) {
  if (predicate_is(predicate, PREDICATE_ANY)) {
    const Predicate *first = usual_part(solver, predicate->first, variable_count);
    return predicate_any(solver->algebra, first, usual_part(solver, predicate->second, variable_count));
  }
  bool is_odd =
      is_size_one(solver, predicate) || (predicate_is(predicate, PREDICATE_EQUAL) &&
                                         solver_variables(solver, predicate).count < variable_count);
  return is_odd ? predicate_false() : predicate;
}

// Only for what a broadcast leaves: a size of 1 in a variable that plays no other part is a real alternative.
static const Predicate *without_odd_sizes(Solver *solver, const Predicate *predicate) {
  if (predicate_is(predicate, PREDICATE_ALL))
    return predicate_all(solver->algebra, without_odd_sizes(solver, predicate->first),
                         without_odd_sizes(solver, predicate->second));
  if (!predicate_is(predicate, PREDICATE_ANY))
    return predicate;
  size_t count = solver_variables(solver, predicate).count;
  const Predicate *usual = usual_part(solver, predicate, count);
  return count > 1 && solver_variables(solver, usual).count == count ? usual : predicate;
}

// The last variable that the equation gives as a sum of others.
static Dim solved_form(Solver *solver, Constraint equation, uint32_t *variable) {
  Dim best = dim_unknown();
  for (size_t i = 0; i < equation.variables.count; i++) {
    Dim value = predicate_solve(solver->algebra, equation.predicate, equation.variables.at[i]);
    if (!dim_is_known(value) || !dim_always_at_least(solver->algebra, value, dim_of(value.number)) ||
        (dim_is_known(best) && value.number < best.number))
      continue;
    best = value;
    *variable = equation.variables.at[i];
  }
  return best;
}

typedef struct {
  System system;
  VECTOR(uint32_t) taken_out;
} Reduction;

static bool take_out(Solver *solver, Reduction *reduction, Constraint equation) {
  System *system = &reduction->system;
  uint32_t variable = 0;
  Dim value =
      equation.predicate->kind == PREDICATE_EQUAL ? solved_form(solver, equation, &variable) : dim_unknown();
  if (!dim_is_known(value) || system->causes[variable])
    return false;
  system->values[variable] = value;
  system->causes[variable] = equation.node;
  for (size_t i = 0; i < reduction->taken_out.count; i++) {
    Dim *earlier = &system->values[reduction->taken_out.at[i]];
    if (dim_has_variable(solver->algebra, *earlier, variable))
      *earlier = dim_substitute(solver->algebra, solver->algebra, *earlier, system->values);
  }
  constraints_add(solver, &system->rest,
                  predicate_at_most(solver->algebra, dim_of(solver_domain(solver, variable).low), value),
                  equation.node);
  return VECTOR_PUSH(solver->arena, reduction->taken_out, variable);
}

static bool is_outdated(const System *system, Constraint constraint) {
  for (size_t i = 0; i < constraint.variables.count; i++)
    if (system->causes[constraint.variables.at[i]])
      return true;
  return false;
}

static void add_current(Solver *solver, Reduction *reduction, Constraint constraint, bool drops_odd_sizes,
                        bool may_take_out) {
  System *system = &reduction->system;
  const Predicate *predicate = constraint.predicate;
  if (is_outdated(system, constraint))
    predicate = predicate_substitute(solver->algebra, solver->algebra, predicate, system->values);
  Constraints parts = {0};
  constraints_add(solver, &parts, drops_odd_sizes ? without_odd_sizes(solver, predicate) : predicate,
                  constraint.node);
  for (size_t i = 0; i < parts.count; i++) {
    if (is_outdated(system, parts.at[i]))
      add_current(solver, reduction, parts.at[i], drops_odd_sizes, false);
    else if (!may_take_out || !take_out(solver, reduction, parts.at[i]))
      constraints_add(solver, &system->rest, parts.at[i].predicate, constraint.node);
  }
}

System system_of(Solver *solver, Constraints constraints, bool drops_odd_sizes) {
  Reduction reduction = {.system = {constraints,
                                    arena_copy(solver->arena, solver->symbols, solver->count, sizeof(Dim)),
                                    ARENA_NEW(solver->arena, const Node *, solver->count)}};
  System *system = &reduction.system;
  if (!system->causes)
    return *system;
  // A size that must be 1 is no odd one, and leaves those free that it is broadcast to.
  for (size_t i = 0; i < constraints.count && !solver->arena->heap->exhausted; i++)
    if (constraints.at[i].variables.count == 1 && is_size_one(solver, constraints.at[i].predicate))
      (void)take_out(solver, &reduction, constraints.at[i]);
  size_t before = SIZE_MAX;
  for (int pass = 0; before != reduction.taken_out.count && !solver->arena->heap->exhausted; pass++) {
    before = reduction.taken_out.count;
    constraints = system->rest;
    system->rest = (Constraints){0};
    for (size_t i = 0; i < constraints.count; i++)
      add_current(solver, &reduction, constraints.at[i], drops_odd_sizes, pass < MOST_PASSES);
  }
  return *system;
}

void system_complete_point(Solver *solver, const System *system) {
  const Bounds *point = solver_point_box(solver);
  for (size_t i = 0; point && i < solver->count; i++)
    if (system->causes[i])
      (void)dim_evaluate(solver->algebra, system->values[i], point, &solver->point[i]);
}
