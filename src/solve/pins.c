// Sizes that are declared dynamic, but are stuck at or near the one that was traced.
#include "solve/solution.h"

// A size of 1 may work besides, where it is broadcast, and so may the few that strides take to 1.
static bool is_narrow(Solver *solver, const Predicate *predicate, uint32_t variable) {
  Bounds domain = solver_domain(solver, variable);
  int64_t last = search_size(solver, predicate, variable, domain, true);
  if (last <= 1 || last >= ENDLESS_SIZE)
    return last == 1;
  int64_t odd = search_size(solver, predicate, variable, (Bounds){2, last / 2}, true);
  if (odd < 0)
    return true;
  int64_t first = search_size(solver, predicate, variable, domain, false),
          near = search_size(solver, predicate, variable, (Bounds){odd + 1, last}, false);
  return near > 2 * odd && odd - first <= 2 * (last - near) &&
         search_size(solver, predicate_not(solver->algebra, predicate), variable, (Bounds){first, odd},
                     false) < 0;
}

// Something that grows with each of its variables must equal a number, as a count of patches must.
static bool fixes_count(Solver *solver, const Predicate *predicate, const int64_t *point) {
  if (predicate_is(predicate, PREDICATE_ANY))
    return fixes_count(solver, predicate->first, point) && fixes_count(solver, predicate->second, point);
  if (!predicate_is(predicate, PREDICATE_EQUAL))
    return false;
  Dim left, right;
  predicate_sides(solver->algebra, predicate, &left, &right);
  bool grows = dim_is_number(left) ? left.number : dim_is_number(right) && right.number;
  VariableList variables = solver_variables(solver, predicate);
  for (size_t far = 0; grows && far < variables.count; far++) {
    for (size_t i = 0; i < variables.count; i++)
      solver->box[variables.at[i]] = i == far ? (Bounds){ALGEBRA_LARGEST_SIZE, ALGEBRA_LARGEST_SIZE}
                                              : (Bounds){point[variables.at[i]], point[variables.at[i]]};
    Dim count = dim_is_number(left) ? right : left;
    int64_t value;
    grows = !dim_evaluate(solver->algebra, count, solver->box, &value) ||
            value > LIMIT_PERIOD + (dim_is_number(left) ? left : right).number;
  }
  for (size_t i = 0; i < variables.count; i++)
    solver->box[variables.at[i]] = solver_domain(solver, variables.at[i]);
  return grows;
}

static bool has_end(Solver *solver, Constraint constraint) {
  uint32_t variable = constraint.variables.at[0];
  solver->box[variable].low = ENDLESS_SIZE;
  bool is_bounded =
      predicate_judge(solver->algebra, constraint.predicate, solver->box, NO_VARIABLE).truth == TRUTH_NEVER;
  solver->box[variable] = solver_domain(solver, variable);
  return is_bounded;
}

// Two bounds that different nodes set leave a range, and seldom a short one.
static bool is_pinned_by(Solver *solver, Constraints own, const Node *node, uint32_t variable) {
  const Predicate *all = constraints_all(solver, own), *of_node = NULL;
  for (size_t i = 0; i < own.count; i++)
    if (own.at[i].node == node || own.at[i].predicate->kind != PREDICATE_AT_MOST)
      of_node = predicate_all(solver->algebra, of_node, own.at[i].predicate);
  Bounds domain = solver_domain(solver, variable);
  int64_t first = search_size(solver, all, variable, domain, false),
          last = search_size(solver, all, variable, domain, true);
  return is_narrow(solver, all, variable) &&
         (last - first <= last / 8 || is_narrow(solver, of_node, variable));
}

Constraints find_pins(Solution *solution) {
  Solver *solver = &solution->solver;
  const System *usual = &solution->usual;
  Constraints pins = {0};
  bool *is_done = ARENA_NEW(solver->arena, bool, solver->count);
  if (!solution->point || !is_done)
    return pins;
  for (size_t i = 0; i < solver->count; i++)
    if (usual->causes[i] && dim_is_number(usual->values[i]) && pins.count < LIMIT_REQUIREMENTS)
      constraints_add(solver, &pins, predicate_equal(solver->algebra, solver->symbols[i], usual->values[i]),
                      usual->causes[i]);
  for (size_t i = 0; i < usual->rest.count; i++)
    if (usual->rest.at[i].variables.count > 1 &&
        fixes_count(solver, usual->rest.at[i].predicate, solution->point))
      (void)VECTOR_PUSH(solver->arena, pins, usual->rest.at[i]);
  for (size_t i = 0; i < usual->rest.count; i++) {
    Constraint constraint = usual->rest.at[i];
    if (constraint.variables.count != 1 || is_done[constraint.variables.at[0]] ||
        !has_end(solver, constraint))
      continue;
    is_done[constraint.variables.at[0]] = true;
    Constraints own = constraints_within(solver, usual->rest, constraint.variables);
    constraint.predicate = constraints_all(solver, own);
    if (is_pinned_by(solver, own, constraint.node, constraint.variables.at[0]))
      (void)VECTOR_PUSH(solver->arena, pins, constraint);
  }
  return pins;
}

bool claim_is_outgrown(Solution *solution, const ValueTable *table, Claim claim) {
  Solver *solver = &solution->solver;
  if (!solution->point)
    return false;
  Dim actual = dim_substitute(solver->algebra, table->types.algebra, claim.actual, solution->usual.values);
  const Predicate *is_larger =
      predicate_at_most(solver->algebra, dim_add(solver->algebra, claim.declared, dim_of(1)), actual);
  if (algebra_take_overflow(solver->algebra) || !dim_is_known(actual))
    return false;
  Constraints around = constraints_within(solver, solution->usual.rest, solver_variables(solver, is_larger));
  return search_first(solver, predicate_all(solver->algebra, is_larger, constraints_all(solver, around))) ==
         ANSWER_FOUND;
}
