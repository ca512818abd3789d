// Which input size makes a run fail, and which sizes near it work.
#include <inttypes.h>

#include "solve/analysis.h"

enum { MOST_REMEDIES = 3 };

typedef struct {
  Solver *solver;
  const int64_t *point;
  Text sizes, help;
} Blame;

// Without a point, it widens the box again.
static void fix_box(Solver *solver, VariableList variables, const int64_t *point) {
  for (size_t i = 0; i < variables.count; i++) {
    uint32_t v = variables.at[i];
    solver->box[v] = point && point[v] >= 0 ? (Bounds){point[v], point[v]} : solver_domain(solver, v);
  }
}

static void name_size(Blame *blame, uint32_t variable) {
  add_size_text(&blame->sizes, blame->solver, variable, blame->point[variable]);
}

// The search takes the variables in their order, so only one that comes first is at its very nearest.
static int64_t nearest(Blame *blame, const Predicate *predicate, uint32_t variable, bool is_below) {
  int64_t size = blame->point[variable], best = -1;
  Bounds rest = is_below ? (Bounds){1, size - 1} : (Bounds){size + 1, ALGEBRA_LARGEST_SIZE};
  for (int64_t found; (found = search_size(blame->solver, predicate, variable, rest, is_below)) >= 0;) {
    best = found;
    rest = is_below ? (Bounds){found + 1, rest.high} : (Bounds){rest.low, found - 1};
  }
  return best;
}

// With the others as they are. Round sizes are preferred to odd ones that happen to work.
static bool add_remedy(Blame *blame, const Predicate *all, SizePattern pattern, uint32_t variable,
                       const char *opening) {
  Solver *solver = blame->solver;
  const Predicate *round =
      pattern.is_found ? predicate_all(solver->algebra, pattern_predicate(solver, pattern, variable), all)
                       : all;
  int64_t below = nearest(blame, round, variable, true), above = nearest(blame, round, variable, false);
  if (below < 0 && above < 0)
    return pattern.is_found && add_remedy(blame, all, (SizePattern){0}, variable, opening);
  const char *name = solver->names[variable];
  text_format(&blame->help, "%s%s=%" PRId64, opening, name, below >= 0 ? below : above);
  if (below >= 0 && above >= 0)
    text_format(&blame->help, " or %" PRId64, above);
  return true;
}

static void blame_component(Blame *blame, Constraints component) {
  Solver *solver = blame->solver;
  Constraint culprit = {0};
  const Predicate *all = constraints_all(solver, component);
  VariableList variables = solver_variables(solver, all);
  fix_box(solver, variables, blame->point);
  Answer answer = constraints_satisfy(solver, component, &culprit);
  fix_box(solver, variables, NULL);
  if (answer != ANSWER_NONE)
    return;
  SizePattern *patterns = ARENA_NEW(solver->arena, SizePattern, variables.count);
  Text needs = {.heap = solver->arena->heap};
  size_t named = blame->sizes.bytes.count;
  bool is_needed = true; // else other sizes work too
  for (size_t i = 0; patterns && i < variables.count; i++) {
    uint32_t variable = variables.at[i];
    patterns[i] = pattern_of(solver, constraints_on(solver, component, variable), variable);
    if (blame->point[variable] < 0 || !variables_have(culprit.variables, variable))
      continue;
    name_size(blame, variable);
    if (culprit.variables.count == 1 && patterns[i].is_found) {
      pattern_add_text(&needs, solver, patterns[i], variable);
      is_needed = patterns[i].is_exact && !patterns[i].below && !patterns[i].above;
    }
  }
  bool is_named = blame->sizes.bytes.count > named;
  text_format(&blame->help, "%sthe model %s %s", blame->help.bytes.count ? "; " : "",
              is_needed ? "needs" : "takes",
              needs.bytes.count ? text_string(&needs) : constraint_text(solver, culprit));
  text_free(&needs);
  fix_box(solver, variables, blame->point);
  for (size_t i = 0, count = 0; patterns && i < variables.count && count < MOST_REMEDIES; i++) {
    uint32_t variable = variables.at[i];
    if (blame->point[variable] < 0 || (is_named && !variables_have(culprit.variables, variable)))
      continue;
    if (!is_named)
      name_size(blame, variable);
    count += add_remedy(blame, all, patterns[i], variable, count ? ", or " : ", and works at ");
  }
  fix_box(solver, variables, NULL);
}

static bool has_suspect(Constraints component, VariableList suspects) {
  for (size_t i = 0; i < component.count; i++)
    for (size_t j = 0; j < suspects.count; j++)
      if (variables_have(component.at[i].variables, suspects.at[j]))
        return true;
  return !suspects.count;
}

bool blame_point(Solution *solution, const int64_t *point, VariableList suspects, Finding *finding) {
  Solver *solver = &solution->solver;
  Blame blame = {solver, point, {.heap = solver->arena->heap}, {.heap = solver->arena->heap}};
  Components components = constraints_split(solver, solution->constraints);
  for (size_t i = 0; i < components.count && blame.help.bytes.count < LIMIT_NAME_SHOWN; i++)
    if (has_suspect(components.at[i], suspects))
      blame_component(&blame, components.at[i]);
  bool is_blamed = blame.sizes.bytes.count;
  const char *sizes = text_finish(&blame.sizes, solver->arena),
             *help = text_finish(&blame.help, solver->arena);
  if (is_blamed) {
    finding->sizes = sizes;
    finding->help = help;
  }
  return is_blamed;
}

// From each node to all that it requires, in the table's algebra.
static Map requirements_by_node(Analysis *analysis) {
  Solver *solver = &analysis->solution.solver;
  Map by_node = map_new(solver->arena);
  for (size_t i = 0; i < solver->requirements->all.count; i++) {
    Requirement requirement = solver->requirements->all.at[i];
    void **slot = map_slot(&by_node, (const void *)&requirement.node, sizeof(const Node *));
    const Predicate *before = slot ? *slot : NULL;
    if (slot && (!before || before->size < LIMIT_REQUIREMENT_SIZE))
      *slot = (void *)predicate_all(analysis->table->types.algebra, before, requirement.predicate);
  }
  return by_node;
}

// Each error joins the first of its rule that the same variables have a part in.
static void blame_errors(Analysis *analysis, Analysis *unsized, const int64_t *point) {
  Solver *solver = &unsized->solution.solver;
  Map by_node = requirements_by_node(unsized), firsts = map_new(solver->arena);
  Text key = {.heap = solver->arena->heap};
  for (size_t i = analysis->first_finding; i < analysis->findings->all.count; i++) {
    Finding *finding = analysis->findings->all.at[i];
    if (!finding_is_error(finding))
      continue;
    const Predicate *needed = map_get(&by_node, (const void *)&finding->place.node, sizeof(const Node *));
    VariableList suspects =
        solver_variables(solver, predicate_substitute(solver->algebra, unsized->table->types.algebra, needed,
                                                      solver->symbols));
    (void)algebra_take_overflow(solver->algebra);
    text_clear(&key);
    text_format(&key, "%d", (int)finding->rule);
    for (size_t j = 0; j < suspects.count; j++)
      if (point[suspects.at[j]] >= 0)
        text_format(&key, " %" PRIu32, suspects.at[j]);
    void **first = map_slot(&firsts, key.bytes.at, key.bytes.count);
    if (first && !*first && firsts.values.count <= LIMIT_CONFIRMATIONS &&
        blame_point(&unsized->solution, point, suspects, finding))
      *first = finding;
    if (first && *first)
      finding->likeness = *first;
  }
  text_free(&key);
}

void blame_set_sizes(Analysis *analysis) {
  Analysis *unsized = analysis->error ? analysis_unsized(analysis) : analysis;
  int64_t *point = unsized && unsized != analysis ? free_point(unsized) : NULL;
  // An error at every size has a cause of its own.
  if (!point || unsized->solution.answer == ANSWER_NONE || unsized->error)
    return;
  for (size_t i = 0; i < unsized->solution.solver.count; i++)
    point[i] = size_set_for(analysis, &unsized->table->requirements.variables.at[i]);
  blame_errors(analysis, unsized, point);
}
