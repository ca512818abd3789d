// Accepted sizes that were lost or gained. A variable stands for the one at the same axis of the same input.
#include "diff/diff.h"

static void add_place_key(Text *key, const SizePlace *place) {
  text_clear(key);
  text_format(key, "%d ", place->axis);
  text_add_slice(key, name_slice(place->input->name));
}

// By variable of `from`: its symbol in `to`, or unknown. NULL when memory runs out.
static Dim *counterparts(const Solver *from, const Solver *to) {
  Map symbols = map_new(to->arena);
  Text key = {.heap = to->arena->heap};
  for (size_t i = 0; i < to->count; i++) {
    for (const SizePlace *place = to->requirements->variables.at[i].places; place; place = place->next) {
      add_place_key(&key, place);
      void **slot = map_slot(&symbols, text_string(&key), key.bytes.count);
      if (slot)
        *slot = &to->symbols[i];
    }
  }
  Dim *values = ARENA_NEW(to->arena, Dim, from->count);
  for (size_t i = 0; values && i < from->count; i++) {
    add_place_key(&key, from->requirements->variables.at[i].places);
    const Dim *symbol = map_get(&symbols, text_string(&key), key.bytes.count);
    values[i] = symbol ? *symbol : dim_unknown();
  }
  text_free(&key);
  return values;
}

static bool are_all_known(const Dim *values, VariableList variables) {
  for (size_t i = 0; i < variables.count; i++)
    if (!dim_is_known(values[variables.at[i]]))
      return false;
  return true;
}

// Tells each of `these` that some size which meets `others` is shown to break.
static void tell_stricter(Differences *differences, Solver *solver, Constraints these, Constraints others,
                          bool are_new) {
  Constraints stricter = {0};
  for (size_t i = 0; i < these.count; i++) {
    const Predicate *premise =
        constraints_all(solver, constraints_within(solver, others, these.at[i].variables));
    if (search_first(solver, predicate_all(solver->algebra, premise,
                                           predicate_not(solver->algebra, these.at[i].predicate))) ==
            ANSWER_FOUND &&
        !search_implies(solver, constraints_all(solver, others), these.at[i].predicate))
      (void)VECTOR_PUSH(solver->arena, stricter, these.at[i]);
  }
  stricter = constraints_prune(solver, stricter);
  for (size_t i = 0; i < stricter.count; i++) {
    text_format(&differences->words, are_new ? "lost: it now needs %s" : "gained: it no longer needs %s",
                constraint_text(solver, stricter.at[i]));
    const char *separator = are_new ? "; it needed " : ", but ";
    Constraints related =
        constraints_prune(solver, constraints_within(solver, others, stricter.at[i].variables));
    for (size_t j = 0; j < related.count && j < LIMIT_FOLDED_NAMES; j++, separator = " and ")
      text_format(&differences->words, "%s%s", separator, constraint_text(solver, related.at[j]));
    differences_add(differences, TOPIC_SIZES, "sizes");
  }
}

static Constraints without(Arena *arena, Constraints these, Constraints others) {
  Constraints rest = {0};
  for (size_t i = 0; i < these.count; i++) {
    size_t j = 0;
    while (j < others.count && others.at[j].predicate != these.at[i].predicate)
      j++;
    if (j == others.count)
      (void)VECTOR_PUSH(arena, rest, these.at[i]);
  }
  return rest;
}

void compare_sizes(Differences *differences, const Analysis *old, Analysis *new, bool are_losses_known) {
  const Solver *was = &old->solution.solver;
  Solver *solver = &new->solution.solver;
  Dim *values = old->solution.point && new->solution.point ? counterparts(was, solver) : NULL;
  Dim *had_one = values ? ARENA_NEW(solver->arena, Dim, solver->count) : NULL;
  if (!had_one)
    return;
  for (size_t i = 0; i < was->count; i++)
    if (dim_is_known(values[i]) && dim_as_variable(solver->algebra, values[i]) != NO_VARIABLE)
      had_one[dim_as_variable(solver->algebra, values[i])] = values[i];
  Constraints before = {0}, now = {0};
  for (size_t i = 0; i < old->solution.constraints.count; i++) {
    Constraint constraint = old->solution.constraints.at[i];
    if (are_all_known(values, constraint.variables))
      constraints_add(solver, &before,
                      predicate_substitute(solver->algebra, was->algebra, constraint.predicate, values),
                      constraint.node);
  }
  for (size_t i = 0; i < new->solution.constraints.count; i++)
    if (are_all_known(had_one, new->solution.constraints.at[i].variables))
      (void)VECTOR_PUSH(solver->arena, now, new->solution.constraints.at[i]);
  // What an incomplete answer lacks may be needed all the same.
  if (!are_losses_known && !old->solution.gap.kind)
    tell_stricter(differences, solver, without(solver->arena, now, before), before, true);
  if (!new->solution.gap.kind || old->solution.gap.kind)
    tell_stricter(differences, solver, without(solver->arena, before, now), now, false);
}
