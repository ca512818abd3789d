// Lists of constraints.
#include "solve/solver.h"

// Two bounds on one formula differ only in their constants, and the smaller constant says more.
static bool is_same_bound(const Predicate *a, const Predicate *b) {
  return a->kind == PREDICATE_AT_MOST && b->kind == PREDICATE_AT_MOST &&
         a->right.expression == b->right.expression;
}

void constraints_add(Solver *solver, Constraints *constraints, const Predicate *predicate, const Node *node) {
  if (predicate_is(predicate, PREDICATE_ALL)) {
    constraints_add(solver, constraints, predicate->first, node);
    constraints_add(solver, constraints, predicate->second, node);
    return;
  }
  for (size_t i = 0; predicate && i < constraints->count; i++) {
    Constraint *earlier = &constraints->at[i];
    if (earlier->predicate != predicate && !is_same_bound(earlier->predicate, predicate))
      continue;
    if (predicate->right.number < earlier->predicate->right.number)
      *earlier = (Constraint){predicate, node, earlier->variables};
    return;
  }
  if (predicate)
    (void)VECTOR_PUSH(solver->arena, *constraints,
                      (Constraint){predicate, node, solver_variables(solver, predicate)});
}

// As a balanced tree, since predicates are walked by recursion.
const Predicate *constraints_all(Solver *solver, Constraints constraints) {
  if (constraints.count < 2)
    return constraints.count ? constraints.at->predicate : NULL;
  size_t half = constraints.count / 2;
  const Predicate *first = constraints_all(solver, (Constraints){constraints.at, half, half});
  return predicate_all(
      solver->algebra, first,
      constraints_all(solver, (Constraints){constraints.at + half, constraints.count - half, 0}));
}

bool variables_have(VariableList variables, uint32_t variable) {
  for (size_t i = 0; i < variables.count; i++)
    if (variables.at[i] == variable)
      return true;
  return false;
}

Constraints constraints_within(Solver *solver, Constraints constraints, VariableList variables) {
  Constraints within = {0};
  for (size_t i = 0; i < constraints.count; i++) {
    VariableList own = constraints.at[i].variables;
    size_t known = 0;
    while (known < own.count && variables_have(variables, own.at[known]))
      known++;
    if (known == own.count)
      (void)VECTOR_PUSH(solver->arena, within, constraints.at[i]);
  }
  return within;
}

const Predicate *constraints_on(Solver *solver, Constraints constraints, uint32_t variable) {
  return constraints_all(solver, constraints_within(solver, constraints, (VariableList){&variable, 1}));
}

static uint32_t root_of(uint32_t *parents, uint32_t variable) {
  for (; parents[variable] != variable; variable = parents[variable])
    parents[variable] = parents[parents[variable]];
  return variable;
}

// It touches only the variables of the constraints, since a model may have far more.
Components constraints_split(Solver *solver, Constraints constraints) {
  uint32_t *parents = solver->parents, group_of_constants = 0; // a group is 1 + a position in `components`
  for (size_t i = 0; i < constraints.count; i++) {
    for (size_t j = 0; j < constraints.at[i].variables.count; j++) {
      uint32_t variable = constraints.at[i].variables.at[j];
      parents[variable] = variable;
      solver->groups[variable] = 0;
    }
  }
  for (size_t i = 0; i < constraints.count; i++) {
    VariableList own = constraints.at[i].variables;
    for (size_t j = 1; j < own.count; j++) {
      uint32_t root = root_of(parents, own.at[0]);
      parents[root_of(parents, own.at[j])] = root;
    }
  }
  Components components = {0};
  for (size_t i = 0; i < constraints.count; i++) {
    VariableList own = constraints.at[i].variables;
    uint32_t *group = own.count ? &solver->groups[root_of(parents, own.at[0])] : &group_of_constants;
    if (!*group && VECTOR_PUSH(solver->arena, components, (Constraints){0}))
      *group = (uint32_t)components.count;
    if (*group && components.at)
      (void)VECTOR_PUSH(solver->arena, components.at[*group - 1], constraints.at[i]);
  }
  return components;
}

static Constraint first_unsatisfiable(Solver *solver, Constraints component) {
  size_t fine = 0, failing = component.count;
  while (failing - fine > 1) {
    size_t middle = fine + (failing - fine) / 2;
    bool fails =
        search_first(solver, constraints_all(solver, (Constraints){component.at, middle, 0})) == ANSWER_NONE;
    *(fails ? &failing : &fine) = middle;
  }
  return component.at[failing - 1];
}

Answer constraints_satisfy(Solver *solver, Constraints constraints, Constraint *culprit) {
  Components components = constraints_split(solver, constraints);
  Answer answer = solver->arena->heap->exhausted ? ANSWER_UNDECIDED : ANSWER_FOUND;
  for (size_t i = 0; i < components.count; i++) {
    Answer own = search_first(solver, constraints_all(solver, components.at[i]));
    if (own == ANSWER_NONE && culprit && components.at[i].count)
      *culprit = first_unsatisfiable(solver, components.at[i]);
    if (own == ANSWER_NONE)
      return own;
    answer = own == ANSWER_UNDECIDED ? own : answer;
  }
  return answer;
}

// From the last, so that the node which needs something first keeps it.
Constraints constraints_prune(Solver *solver, Constraints constraints) {
  Constraints kept = {arena_copy(solver->arena, constraints.at, constraints.count, sizeof *constraints.at),
                      constraints.count, constraints.count};
  kept.count = kept.at ? kept.count : 0;
  for (size_t i = kept.count; i--;) {
    Constraint tried = kept.at[i];
    kept.at[i].predicate = NULL;
    if (!search_implies(solver, constraints_all(solver, constraints_within(solver, kept, tried.variables)),
                        tried.predicate))
      kept.at[i] = tried;
    else
      memmove(&kept.at[i], &kept.at[i + 1], (--kept.count - i) * sizeof *kept.at);
  }
  return kept;
}
