// Shorter formulas for the shapes that users see.
#include "solve/solution.h"

typedef struct {
  Algebra *algebra, *narrow; // the table's, and one whose variables have the bounds that are proved
  Dim *narrowed, *widened;   // by variable: what it is in the one, and back in the other
  Types *types;
  const Type **tidied; // by the id of the type
} Tidying;

static const Type *tidy_type(const Tidying *tidying, const Type *type) {
  if (!type || tidying->tidied[type_id(type)])
    return type ? tidying->tidied[type_id(type)] : NULL;
  Shape shape = type_shape(type_innermost(type));
  Dim dims[LIMIT_RANK];
  bool has_changed = false;
  for (int i = 0; i < shape.rank; i++) {
    Dim narrow = dim_substitute(tidying->narrow, tidying->algebra, shape.dims[i], tidying->narrowed);
    Dim tidy = dim_substitute(tidying->algebra, tidying->narrow, narrow, tidying->widened);
    dims[i] = dim_is_known(tidy) ? tidy : shape.dims[i];
    has_changed |= dim_is_known(tidy) && !dim_same(tidy, shape.dims[i]);
  }
  return tidying->tidied[type_id(type)] =
             has_changed ? type_with_shape(tidying->types, type, (Shape){dims, shape.rank}) : type;
}

// A label such as `past + seq` is shown as that formula, unless the model needs another.
static bool label_fits(Solution *solution, const ValueTable *table, size_t variable) {
  Solver *solver = &solution->solver;
  Dim label = dim_substitute(solver->algebra, table->types.algebra,
                             table->requirements.variables.at[variable].label, solver->symbols);
  if (!dim_is_known(label) || solver_is_ranged(solver, variable))
    return false;
  Dim own = solution->usual.values[variable];
  if (dim_same(own, dim_substitute(solver->algebra, solver->algebra, label, solution->usual.values)))
    return true;
  for (size_t i = 0; i < solution->constraints.count; i++)
    if (solution->constraints.at[i].variables.count > 1 &&
        variables_have(solution->constraints.at[i].variables, (uint32_t)variable))
      return false;
  return !solution->usual.causes[variable];
}

static bool is_narrowed(const Solution *solution, size_t variable) {
  Bounds domain = solver_domain(&solution->solver, variable);
  return solution->bounds[variable].low > domain.low || solution->bounds[variable].high < domain.high;
}

void tidy_shapes(Solution *solution, ValueTable *table, size_t value_count) {
  Solver *solver = &solution->solver;
  const Variable *variables = table->requirements.variables.at;
  bool has_work = false;
  for (size_t i = 0; solution->answer == ANSWER_FOUND && i < solver->count; i++)
    has_work |= is_narrowed(solution, i) || dim_is_known(variables[i].label);
  if (!has_work)
    return;
  size_t type_count = table->types.interned.all.count;
  Tidying tidying = {table->types.algebra,
                     algebra_new(solver->arena),
                     ARENA_NEW(solver->arena, Dim, solver->count),
                     ARENA_NEW(solver->arena, Dim, solver->count),
                     &table->types,
                     ARENA_NEW(solver->arena, const Type *, type_count)};
  if (!tidying.narrowed || !tidying.widened || solver->arena->heap->exhausted)
    return;
  for (size_t i = 0; i < solver->count; i++) {
    tidying.narrowed[i] =
        dim_variable(tidying.narrow, variables[i].spelling, i, solution_loose_bounds(solution, i));
    tidying.widened[i] = variables[i].dim;
  }
  for (size_t i = 0; i < solver->count; i++)
    if (dim_is_known(variables[i].label) && label_fits(solution, table, i))
      tidying.narrowed[i] =
          dim_substitute(tidying.narrow, tidying.algebra, variables[i].label, tidying.narrowed);
  for (size_t i = 0; i < value_count; i++)
    table->facts[i].type = tidy_type(&tidying, table->facts[i].type);
}
