// The simple rule, and an example of it.
#include "solve/solution.h"

enum { MOST_SPATIAL_AXES = 4 };

// Of those on the variable alone, the last that says something of its remainders, or else of its upper bound.
static const Node *cause_of(Solver *solver, Constraints own, uint32_t variable, SizePattern pattern) {
  const Node *cause = own.count ? own.at[0].node : NULL;
  for (size_t i = 0; i < own.count; i++) {
    const Predicate *predicate = own.at[i].predicate;
    bool has_period = predicate_period(solver->algebra, predicate, variable) != 1;
    bool has_end =
        search_size(solver, predicate, variable, (Bounds){ENDLESS_SIZE, ALGEBRA_LARGEST_SIZE}, false) < 0;
    if (pattern.bounds.high != UNBOUNDED ? has_end : has_period)
      cause = own.at[i].node;
  }
  return cause;
}

static void find_patterns(Solver *solver, ServingRule *rule, Constraints constraints) {
  for (size_t i = 0; i < solver->count; i++)
    rule->patterns[i] = pattern_of(solver, NULL, (uint32_t)i);
  for (size_t i = 0; i < constraints.count; i++) {
    VariableList variables = constraints.at[i].variables;
    if (variables.count == 1 && !rule->causes[variables.at[0]]) {
      Constraints own = constraints_within(solver, constraints, variables);
      rule->patterns[variables.at[0]] = pattern_of(solver, constraints_all(solver, own), variables.at[0]);
      rule->causes[variables.at[0]] = cause_of(solver, own, variables.at[0], rule->patterns[variables.at[0]]);
    }
  }
}

// The pattern with only those of its sizes that go through the predicate's divisions alike.
static SizePattern coarser(Solver *solver, SizePattern pattern, const Predicate *predicate,
                           uint32_t variable) {
  int64_t period = predicate_period(solver->algebra, predicate, variable), multiple = pattern.multiple;
  while (period && multiple % period && multiple <= LIMIT_PERIOD)
    multiple += pattern.multiple;
  if (multiple == pattern.multiple)
    return pattern;
  SizePattern next = {
      .bounds = pattern.bounds, .multiple = multiple, .remainder = pattern.remainder, .is_found = true};
  next.bounds.low += (next.remainder - next.bounds.low % multiple + multiple) % multiple;
  if (next.bounds.high != UNBOUNDED)
    next.bounds.high -= (next.bounds.high - next.remainder + multiple) % multiple;
  return next;
}

// Whether the patterns, perhaps made coarser, prove it: cutting an image into windows needs sizes that they
// divide.
static bool absorb(Solver *solver, ServingRule *rule, Constraint constraint, Dim *values, bool may_coarsen) {
  Algebra *algebra = solver->algebra;
  SizePattern *tried = ARENA_NEW(solver->arena, SizePattern, constraint.variables.count);
  for (size_t i = 0; tried && i < constraint.variables.count; i++) {
    uint32_t variable = constraint.variables.at[i];
    SizePattern pattern =
        rule->patterns[variable].is_found ? rule->patterns[variable] : pattern_of(solver, NULL, variable);
    tried[i] = may_coarsen ? coarser(solver, pattern, constraint.predicate, variable) : pattern;
    if (tried[i].bounds.low > tried[i].bounds.high || (may_coarsen && !rule->patterns[variable].is_found))
      return false;
    Dim steps = dim_subtract(algebra, solver->symbols[variable], dim_of(solver_domain(solver, variable).low));
    values[variable] = dim_add(algebra, dim_of(tried[i].bounds.low),
                               dim_multiply(algebra, steps, dim_of(tried[i].multiple)));
  }
  bool is_proved = tried && !predicate_substitute(algebra, algebra, constraint.predicate, values);
  if (algebra_take_overflow(algebra) || !is_proved)
    return false;
  for (size_t i = 0; may_coarsen && i < constraint.variables.count; i++) {
    uint32_t variable = constraint.variables.at[i];
    if (tried[i].multiple != rule->patterns[variable].multiple)
      rule->causes[variable] = constraint.node;
    rule->patterns[variable] = tried[i];
  }
  return true;
}

// That a product is a multiple of something would be proved too, but at the cost of most of its sizes.
static bool is_divisibility(Solver *solver, const Predicate *predicate) {
  return predicate->kind == PREDICATE_EQUAL &&
         dim_always_at_least(solver->algebra, predicate->right, dim_of(0)) &&
         dim_always_at_least(solver->algebra, dim_of(LIMIT_PERIOD), predicate->right);
}

Constraints serving_constraints(Solution *solution, const ServingRule *rule) {
  Solver *solver = &solution->solver;
  Constraints all = {0};
  for (size_t i = 0; rule->patterns && i < solver->count; i++)
    if (rule->causes[i] && rule->patterns[i].is_found)
      constraints_add(solver, &all, pattern_predicate(solver, rule->patterns[i], (uint32_t)i),
                      rule->causes[i]);
  for (size_t i = 0; i < rule->rest.count; i++)
    constraints_add(solver, &all, rule->rest.at[i].predicate, rule->rest.at[i].node);
  return all;
}

// An equation between a height and a width is best shown by a square: the last, as models are traced at round
// sizes.
static void prefer_square(Solver *solver, Constraints component, Dim *values) {
  const Predicate *all = constraints_all(solver, component);
  VariableList variables = solver_variables(solver, all);
  bool has_equation = false;
  for (size_t i = 0; i < component.count; i++)
    has_equation |=
        component.at[i].variables.count > 1 && component.at[i].predicate->kind != PREDICATE_AT_MOST;
  if (!has_equation || variables.count != 2)
    return;
  uint32_t first = variables.at[0], second = variables.at[1];
  int64_t before = solver->point[first];
  values[first] = values[second] = solver->symbols[first];
  const Predicate *square = predicate_substitute(solver->algebra, solver->algebra, all, values);
  int64_t size = algebra_take_overflow(solver->algebra)
                     ? -1
                     : search_size(solver, square, first, (Bounds){1, LIMIT_PERIOD}, false);
  int64_t last = size < 0 ? -1 : search_size(solver, square, first, (Bounds){size, 2 * size}, true);
  solver->point[first] = size < 0 ? before : size % 2 && last < 2 * size - 1 ? last : size;
  solver->point[second] = size < 0 ? solver->point[second] : solver->point[first];
}

bool serving_example(Solution *solution, const ServingRule *rule, int64_t least) {
  Solver *solver = &solution->solver;
  Dim *values = ARENA_NEW(solver->arena, Dim, solver->count);
  Constraints all = serving_constraints(solution, rule);
  for (size_t i = 0; i < solver->count; i++) {
    Bounds range = solver->requirements->variables.at[i].range;
    solver->point[i] = range.low > 1 ? range.low : 1;
    solver->box[i].low = rule->causes[i] ? least : 1;
  }
  bool is_found = values && constraints_satisfy(solver, all, NULL) == ANSWER_FOUND;
  Components components = constraints_split(solver, all);
  for (size_t i = 0; is_found && i < components.count; i++)
    prefer_square(solver, components.at[i], values);
  for (size_t i = 0; i < solver->count; i++)
    solver->box[i] = solver_domain(solver, i);
  system_complete_point(solver, &solution->usual);
  return is_found;
}

// The equation for a variable from this size up.
static const Predicate *from_size(Solver *solver, Constraint equation, uint32_t variable, int64_t low,
                                  Dim *values) {
  const Predicate *comparison = equation.predicate;
  Algebra *narrow = algebra_new(solver->arena);
  for (size_t i = 0; narrow && i < equation.variables.count; i++) {
    uint32_t v = equation.variables.at[i];
    values[v] = dim_variable(narrow, slice_of(solver->names[v]), v,
                             v == variable ? (Bounds){low, ALGEBRA_LARGEST_SIZE} : solver_domain(solver, v));
  }
  Dim side = narrow ? dim_substitute(solver->algebra, narrow,
                                     dim_substitute(narrow, solver->algebra, comparison->right, values),
                                     solver->symbols)
                    : dim_unknown();
  return dim_is_known(side) ? predicate_equal(solver->algebra, dim_of(0), side) : comparison;
}

// A pool yields one element even where its window overhangs, which puts a maximum into each count after it.
static void leave_out_small_sizes(Solver *solver, ServingRule *rule, Constraint *equation, Dim *values) {
  for (size_t i = 0; equation->variables.count <= MOST_SPATIAL_AXES && i < equation->variables.count &&
                     equation->predicate->kind == PREDICATE_EQUAL;
       i++) {
    uint32_t variable = equation->variables.at[i];
    SizePattern *pattern = &rule->patterns[variable];
    int64_t fine = 2 * pattern->bounds.low + 2, failing = pattern->bounds.low - 1;
    const Predicate *simpler = from_size(solver, *equation, variable, fine, values);
    if (!pattern->is_found || pattern->multiple > 1 || pattern->bounds.high < fine ||
        simpler == equation->predicate || !predicate_is(simpler, PREDICATE_EQUAL))
      continue;
    while (fine - failing > 1) {
      int64_t middle = failing + (fine - failing) / 2;
      *(from_size(solver, *equation, variable, middle, values) == simpler ? &fine : &failing) = middle;
    }
    pattern->bounds.low = fine;
    rule->causes[variable] = rule->causes[variable] ? rule->causes[variable] : equation->node;
    equation->predicate = simpler;
  }
}

// Each constraint as it is, for where patterns would leave no size.
static ServingRule literal_rule(Solver *solver, ServingRule rule, Constraints constraints) {
  for (size_t i = 0; i < solver->count; i++) {
    rule.patterns[i] = pattern_of(solver, NULL, (uint32_t)i);
    rule.causes[i] = NULL;
  }
  rule.rest = constraints;
  return rule;
}

ServingRule serving_rule(Solution *solution) {
  Solver *solver = &solution->solver;
  ServingRule rule = {.patterns = ARENA_NEW(solver->arena, SizePattern, solver->count),
                      .causes = ARENA_NEW(solver->arena, const Node *, solver->count)};
  Dim *values = ARENA_NEW(solver->arena, Dim, solver->count);
  if (!rule.patterns || !rule.causes || !values || solver->arena->heap->exhausted)
    return (ServingRule){0};
  Constraints constraints = constraints_prune(solver, solution->usual.rest);
  if (solution->answer == ANSWER_NONE && solution->point)
    constraints_add(solver, &constraints, solution->culprit.predicate, solution->culprit.node);
  if (solution->answer != ANSWER_FOUND)
    return literal_rule(solver, rule, constraints);
  find_patterns(solver, &rule, constraints);
  for (size_t i = 0; i < constraints.count; i++) {
    Constraint constraint = constraints.at[i];
    bool is_said = constraint.variables.count == 1 ? rule.patterns[constraint.variables.at[0]].is_found
                                                   : absorb(solver, &rule, constraint, values, false) ||
                                                         (!is_divisibility(solver, constraint.predicate) &&
                                                          absorb(solver, &rule, constraint, values, true));
    if (is_said)
      continue;
    leave_out_small_sizes(solver, &rule, &constraint, values);
    (void)VECTOR_PUSH(solver->arena, rule.rest, constraint);
  }
  rule.has_example = serving_example(solution, &rule, 1);
  if (!rule.has_example) {
    rule = literal_rule(solver, rule, constraints);
    rule.has_example = serving_example(solution, &rule, 1);
  }
  return rule;
}
