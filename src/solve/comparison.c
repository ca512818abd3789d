#include "solve/comparison.h"

#include "ir/place.h"

static bool is_sure_to_run(const Analysis *analysis) {
  return analysis && analysis->solution.answer == ANSWER_FOUND && !analysis->error;
}

// False unless the input had a shape that its new declaration could take.
static bool take_old_shape(const SizeComparison *comparison, const Declaration *old, const Declaration *now,
                           GivenSize *given) {
  const ValueTable *table = comparison->old->table;
  Shape shape = type_shape(value_type(table, old->value));
  const DeclaredType *type = now->type;
  if (shape.rank == RANK_UNKNOWN || !type || !kind_is_tensor(type->kind) ||
      (type->has_shape && type->dims.count != (size_t)shape.rank))
    return false;
  *given = (GivenSize){now->name->bytes, ARENA_NEW(comparison->solver.arena, GivenDim, (size_t)shape.rank),
                       (size_t)shape.rank, false};
  for (int axis = 0; given->dims && axis < shape.rank; axis++) {
    size_t variable = dim_as_variable(table->types.algebra, shape.dims[axis]);
    // Each of the others that are equal to it would only make the formulas longer.
    size_t leader = variable == NO_VARIABLE
                        ? variable
                        : dim_as_variable(comparison->solver.algebra, comparison->old_values[variable]);
    variable = leader == NO_VARIABLE ? variable : leader;
    int64_t size = dim_is_number(shape.dims[axis]) ? shape.dims[axis].number : -1;
    given->dims[axis] =
        (GivenDim){variable == NO_VARIABLE ? NULL : comparison->solver.names[variable], {size, size}};
  }
  return given->dims;
}

static Analysis *at_old_shapes(const SizeComparison *comparison, const Analysis *now) {
  Arena *arena = comparison->solver.arena;
  const Graph *old_graph = comparison->old->model->graph, *graph = now->model->graph;
  InferSettings settings = {.sizes.shapes = map_new(arena),
                            .find_rules = now->settings.find_rules,
                            .rules = now->settings.rules,
                            .schemas = now->settings.schemas};
  Map old_inputs = map_new(arena);
  for (size_t i = 0; i < old_graph->inputs.count; i++) {
    void **slot =
        map_slot(&old_inputs, old_graph->inputs.at[i].name->bytes, old_graph->inputs.at[i].name->length);
    if (slot)
      *slot = &old_graph->inputs.at[i];
  }
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i],
                      *old = map_get(&old_inputs, input->name->bytes, input->name->length);
    GivenSize given;
    void **slot = old && take_old_shape(comparison, old, input, &given)
                      ? map_slot(&settings.sizes.shapes, input->name->bytes, input->name->length)
                      : NULL;
    if (slot)
      *slot = arena_copy(arena, &given, 1, sizeof given);
  }
  return arena->heap->exhausted ? NULL : analysis_with(now, settings);
}

// The older model's variable of the same name, or NO_VARIABLE.
static size_t namesake(const Solver *solver, const Map *by_name, const Variable *variable) {
  const char *const *name = map_get(by_name, variable->spelling.data, variable->spelling.length);
  return name ? (size_t)(name - solver->names) : NO_VARIABLE;
}

static bool match_variables(SizeComparison *comparison) {
  Solver *solver = &comparison->solver;
  const Requirements *requirements = &comparison->now->table->requirements;
  Map by_name = map_new(solver->arena);
  for (size_t i = 0; i < solver->count; i++) {
    void **slot = map_slot(&by_name, solver->names[i], strlen(solver->names[i]));
    if (slot)
      *slot = (void *)&solver->names[i];
  }
  comparison->new_values = ARENA_NEW(solver->arena, Dim, requirements->variables.count);
  for (size_t i = 0; comparison->new_values && i < requirements->variables.count; i++) {
    size_t old = namesake(solver, &by_name, &requirements->variables.at[i]);
    comparison->new_values[i] = old == NO_VARIABLE ? dim_unknown() : comparison->old_values[old];
  }
  return !solver->arena->heap->exhausted;
}

static bool take_served(SizeComparison *comparison, OlderModel old) {
  Solver *solver = &comparison->solver;
  Constraints served = {0};
  for (size_t i = 0; i < old.served.count; i++)
    constraints_add(solver, &served,
                    predicate_substitute(solver->algebra, old.analysis->solution.solver.algebra,
                                         old.served.at[i].predicate, solver->symbols),
                    NULL);
  bool is_found = constraints_satisfy(solver, served, NULL) == ANSWER_FOUND;
  comparison->served = constraints_split(solver, served);
  comparison->component_of = ARENA_NEW(solver->arena, uint32_t, solver->count);
  comparison->usual = arena_copy(solver->arena, solver->point, solver->count, sizeof *solver->point);
  if (solver->arena->heap->exhausted)
    return false;
  for (size_t i = 0; i < comparison->served.count; i++) {
    VariableList variables = solver_variables(solver, constraints_all(solver, comparison->served.at[i]));
    for (size_t j = 0; j < variables.count; j++)
      comparison->component_of[variables.at[j]] = (uint32_t)i + 1;
  }
  return is_found && !algebra_take_overflow(solver->algebra);
}

bool comparison_start(SizeComparison *comparison, OlderModel old, Analysis *now) {
  Solver *solver = &comparison->solver;
  const Solution *solution = &old.analysis->solution;
  *comparison = (SizeComparison){.old = old.analysis};
  if (!is_sure_to_run(old.analysis) ||
      !solver_start(solver, now->findings->arena, solution->solver.requirements))
    return false;
  comparison->old_values = ARENA_NEW(solver->arena, Dim, solver->count);
  for (size_t i = 0; comparison->old_values && i < solver->count; i++)
    comparison->old_values[i] =
        dim_substitute(solver->algebra, solution->solver.algebra, solution->usual.values[i], solver->symbols);
  comparison->now = take_served(comparison, old) ? at_old_shapes(comparison, now) : NULL;
  // An error at every size has been reported.
  return comparison->now && (is_sure_to_run(comparison->now) || is_sure_to_run(analysis_unsized(now))) &&
         match_variables(comparison);
}

Shape comparison_shape(SizeComparison *comparison, const Value *value, bool is_old) {
  const ValueTable *table = is_old ? comparison->old->table : comparison->now->table;
  Shape shape = value && !table->facts[value->index].assumptions ? type_shape(value_type(table, value))
                                                                 : shape_unknown();
  Dim *dims =
      shape.rank == RANK_UNKNOWN ? NULL : ARENA_NEW(comparison->solver.arena, Dim, (size_t)shape.rank);
  for (int i = 0; dims && i < shape.rank; i++)
    dims[i] = dim_origin(table->types.algebra, shape.dims[i]) != ORIGIN_INPUT
                  ? dim_unknown()
                  : dim_substitute(comparison->solver.algebra, table->types.algebra, shape.dims[i],
                                   is_old ? comparison->old_values : comparison->new_values);
  (void)algebra_take_overflow(comparison->solver.algebra);
  return dims ? (Shape){dims, shape.rank} : shape_unknown();
}

static Answer find_served(SizeComparison *comparison, const Predicate *predicate) {
  Solver *solver = &comparison->solver;
  VariableList own = solver_variables(solver, predicate);
  for (size_t i = 0; i < own.count; i++)
    if (comparison->component_of[own.at[i]])
      predicate = predicate_all(
          solver->algebra, predicate,
          constraints_all(solver, comparison->served.at[comparison->component_of[own.at[i]] - 1]));
  Answer answer = algebra_take_overflow(solver->algebra) ? ANSWER_UNDECIDED : search_first(solver, predicate);
  VariableList tried = answer == ANSWER_FOUND ? (VariableList){0} : solver_variables(solver, predicate);
  for (size_t i = 0; i < tried.count; i++)
    solver->point[tried.at[i]] = comparison->usual[tried.at[i]];
  return answer;
}

// The sizes that the solver's point gives the predicate's variables.
static const char *sizes_text(Solver *solver, const Predicate *predicate) {
  VariableList variables = solver_variables(solver, predicate);
  Text text = {.heap = solver->arena->heap};
  for (size_t i = 0; i < variables.count && text.bytes.count < LIMIT_NAME_SHOWN; i++)
    add_size_text(&text, solver, variables.at[i], solver->point[variables.at[i]]);
  return text_finish(&text, solver->arena);
}

const char *comparison_difference(SizeComparison *comparison, Dim a, Dim b) {
  Solver *solver = &comparison->solver;
  if (!dim_is_known(a) || !dim_is_known(b) || dim_same(a, b))
    return NULL;
  const Predicate *differs = predicate_not(solver->algebra, predicate_equal(solver->algebra, a, b));
  return find_served(comparison, differs) == ANSWER_FOUND
             ? sizes_text(solver, predicate_compare(solver->algebra, PREDICATE_EQUAL, a, b))
             : NULL;
}

bool comparison_is_always(SizeComparison *comparison, Dim dim, int64_t size) {
  Algebra *algebra = comparison->solver.algebra;
  return dim_is_known(dim) &&
         find_served(comparison, predicate_not(algebra, predicate_equal(algebra, dim, dim_of(size)))) ==
             ANSWER_NONE;
}

static bool is_over_old_variables(const SizeComparison *comparison, Constraint constraint) {
  for (size_t i = 0; i < constraint.variables.count; i++)
    if (!dim_is_known(comparison->new_values[constraint.variables.at[i]]))
      return false;
  return true;
}

// The newer model's error at the solver's point, or NULL.
static const Finding *confirm(SizeComparison *comparison) {
  Solver *solver = &comparison->solver;
  int64_t *point = free_point(comparison->now);
  const Bounds *found = solver_point_box(solver);
  for (size_t i = 0; found && point && i < comparison->now->solution.solver.count; i++)
    if (!dim_is_known(comparison->new_values[i]) ||
        !dim_evaluate(solver->algebra, comparison->new_values[i], found, &point[i]))
      point[i] = -1;
  const Analysis *there = analysis_at(comparison->now, point);
  return there ? there->error : NULL;
}

static void report_loss(SizeComparison *comparison, Findings *findings, const Finding *error,
                        Constraint needed, const char *sizes) {
  Finding *finding =
      findings_add(findings, RULE_INTERFACE_SIZES_LOST, error->place, "the older model took %s, at which %s",
                   *sizes ? sizes : "its declared shapes", error->statement);
  // The older model may have failed there too.
  finding->evidence.is_tolerated = comparison->old->solution.gap.kind != GAP_NONE;
  findings_key(findings, "sizes");
  if (needed.variables.count)
    findings_help(findings, "this one needs %s; export it as before, or update the callers",
                  constraint_text(&comparison->now->solution.solver, needed));
  else
    findings_help(findings, "export it as before, or update the callers");
}

// As most are. A search for where it fails would be long, and find nothing.
static bool was_required(SizeComparison *comparison, const Predicate *predicate) {
  const Solution *old = &comparison->old->solution;
  for (size_t i = 0; old->constraints.count <= LIMIT_SEARCH_VARIABLES && i < old->constraints.count; i++)
    if (predicate == predicate_substitute(comparison->solver.algebra, old->solver.algebra,
                                          old->constraints.at[i].predicate, comparison->old_values))
      return true;
  return false;
}

void comparison_check_sizes(SizeComparison *comparison, Findings *findings) {
  Solver *solver = &comparison->solver;
  const Solution *now = &comparison->now->solution;
  for (size_t i = 0, runs = 0; i < now->constraints.count && runs < LIMIT_CONFIRMATIONS; i++) {
    Constraint needed = now->constraints.at[i];
    const Predicate *kept = is_over_old_variables(comparison, needed)
                                ? predicate_substitute(solver->algebra, now->solver.algebra, needed.predicate,
                                                       comparison->new_values)
                                : NULL;
    if (!kept || was_required(comparison, kept) ||
        find_served(comparison, predicate_not(solver->algebra, kept)) != ANSWER_FOUND)
      continue;
    runs++;
    const char *sizes = sizes_text(solver, kept);
    const Finding *error = confirm(comparison);
    if (error) {
      report_loss(comparison, findings, error, needed, sizes);
      return;
    }
  }
}
