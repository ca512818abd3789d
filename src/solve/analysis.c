#include "solve/analysis.h"

#include "ir/place.h"

static Analysis *start_analysis(const Analysis *original, InferSettings settings, const Solution *earlier) {
  Arena *arena = original->findings->arena;
  Analysis analysis = {.model = original->model,
                       .settings = settings,
                       .earlier = earlier,
                       .depth = original->depth + (earlier != NULL),
                       .table = ARENA_NEW(arena, ValueTable, 1),
                       .findings = ARENA_NEW(arena, Findings, 1)};
  Analysis *kept = arena_copy(arena, &analysis, 1, sizeof analysis);
  if (arena->heap->exhausted)
    return NULL;
  *kept->findings = findings_new(arena);
  analyse_sizes(kept);
  return arena->heap->exhausted ? NULL : kept;
}

Analysis *analysis_with(const Analysis *original, InferSettings settings) {
  return start_analysis(original, settings, NULL);
}

Analysis *analysis_after(const Analysis *original, InferSettings settings) {
  return start_analysis(original, settings, &original->solution);
}

Analysis *analysis_at(const Analysis *analysis, const int64_t *point) {
  InferSettings settings = analysis->settings;
  settings.point = point;
  return point ? analysis_with(analysis, settings) : NULL;
}

static bool has_set_sizes(const Analysis *analysis) {
  return analysis->settings.sizes.dims.values.count || analysis->settings.sizes.shapes.values.count;
}

Analysis *analysis_unsized(Analysis *analysis) {
  InferSettings settings = analysis->settings;
  settings.sizes = (GivenSizes){.values = settings.sizes.values};
  if (has_set_sizes(analysis) && !analysis->unsized)
    analysis->unsized = analysis_with(analysis, settings);
  return has_set_sizes(analysis) ? analysis->unsized : analysis;
}

Finding *analysis_error(const Analysis *analysis) {
  for (size_t i = analysis->first_finding; i < analysis->findings->all.count; i++) {
    Finding *finding = analysis->findings->all.at[i];
    if (judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR)
      return finding;
  }
  return NULL;
}

int64_t *free_point(const Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  int64_t *point = ARENA_NEW(analysis->findings->arena, int64_t, requirements->variables.count);
  for (size_t i = 0; point && i < requirements->variables.count; i++)
    point[i] = analysis->settings.point ? analysis->settings.point[i] : -1;
  return point;
}

int64_t size_set_for(const Analysis *analysis, const Variable *variable) {
  int64_t size = -1;
  for (const SizePlace *place = variable->places; place; place = place->next) {
    const GivenSize *shape = given_size(&analysis->settings.sizes.shapes, place->input->name);
    Dim dim =
        shape_dim(type_shape(type_innermost(value_type(analysis->table, place->input->value))), place->axis);
    bool is_set = dim_is_number(dim) && (shape || !dim_is_known(variable->label));
    if (!is_set || (size >= 0 && size != dim.number))
      return -1;
    size = dim.number;
  }
  return size;
}

// The findings of the nodes that no size gets past.
static void for_each_dead_end(Analysis *analysis, bool (*change)(Finding *finding), bool *has_changed) {
  const Requirements *requirements = &analysis->table->requirements;
  Names nodes = {.arena = analysis->findings->arena, .is_never_shown = true};
  for (size_t i = 0; i < requirements->all.count; i++)
    if (predicate_is(requirements->all.at[i].predicate, PREDICATE_FALSE) ||
        requirements->all.at[i].node == analysis->solution.culprit.node)
      (void)names_intern(&nodes, (Slice){(const char *)&requirements->all.at[i].node, sizeof(const Node *)});
  for (size_t i = analysis->first_finding; i < analysis->findings->all.count; i++) {
    Finding *finding = analysis->findings->all.at[i];
    if (names_find(&nodes, (Slice){(const char *)&finding->place.node, sizeof(const Node *)}) &&
        !finding->evidence.assumptions)
      *has_changed |= change(finding);
  }
}

static bool is_by_symbols(Finding *finding) {
  return finding->evidence.is_symbolic || finding->rule == RULE_SYMBOL_MISMATCH;
}

// Both branches of an If have a fault.
static bool make_reached(Finding *finding) {
  bool is_conditional =
      finding->evidence.reach == REACH_MAYBE && !finding->evidence.is_tolerated && !is_by_symbols(finding);
  finding->evidence.reach = is_conditional ? REACH_ALWAYS : finding->evidence.reach;
  return is_conditional;
}

static bool make_certain(Finding *finding) {
  if (!is_by_symbols(finding))
    return false;
  finding->rule = finding->rule == RULE_SYMBOL_MISMATCH ? RULE_SHAPE_MISMATCH : finding->rule;
  finding->evidence = (Evidence){.is_inferred = true};
  return true;
}

bool analysis_may_run(const Analysis *analysis) {
  return analysis && analysis->solution.answer != ANSWER_NONE && !analysis_error(analysis);
}

static bool runs_with_empty_inputs(const Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  int64_t *point = free_point(analysis);
  bool has_empty = false;
  for (size_t i = 0; point && i < requirements->variables.count; i++) {
    const Variable *variable = &requirements->variables.at[i];
    bool is_empty =
        (variable->is_cache || variable->is_wished_zero) && variable->range.low < 0 && point[i] < 0;
    point[i] = is_empty ? 0 : point[i];
    has_empty |= is_empty;
  }
  return has_empty && analysis_may_run(analysis_at(analysis, point));
}

// Exporters reuse symbols, and no runtime holds a caller to them. The user's own sizes are to blame, though,
// if the model works without them.
static Analysis *running_split(Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  bool has_shared = false;
  for (size_t i = 0; i < requirements->variables.count; i++)
    has_shared |= requirements->variables.at[i].places != requirements->variables.at[i].last_place;
  if (!has_shared || analysis->settings.point ||
      (has_set_sizes(analysis) && analysis_may_run(analysis_unsized(analysis))))
    return NULL;
  InferSettings settings = analysis->settings;
  settings.splits_symbols = true;
  Analysis *split = analysis_with(analysis, settings);
  return analysis_may_run(split) ? split : NULL;
}

static void report_culprit(Analysis *analysis, RuleId rule) {
  Solution *solution = &analysis->solution;
  Constraint culprit = solution->culprit;
  Arena *arena = analysis->findings->arena;
  // The equations have been taken out of it.
  for (size_t i = 0; i < solution->constraints.count; i++)
    if (solution->constraints.at[i].node == culprit.node)
      culprit = solution->constraints.at[i];
  if (culprit.variables.count)
    findings_add(analysis->findings, rule, place_of_node(culprit.node),
                 "%s needs %s, which no size allows that the rest of the model takes",
                 culprit.node->op_type->text, constraint_text(&solution->solver, culprit));
  else
    findings_add(analysis->findings, rule, place_of_node(culprit.node),
                 "%s fails at every size of the inputs", culprit.node->op_type->text);
  findings_last(analysis->findings)->evidence.is_inferred = true;
  findings_help(analysis->findings, rule == RULE_SYMBOL_MISMATCH
                                        ? "export the model with a symbol for each unrelated size"
                                        : "`onnxcheck sizes` lists what each node needs");
  for (size_t i = 0; i < solution->constraints.count; i++) {
    Constraint other = solution->constraints.at[i];
    if (other.node == culprit.node || !other.variables.count ||
        !variables_have(culprit.variables, other.variables.at[0]) ||
        search_first(&solution->solver, predicate_all(solution->solver.algebra, other.predicate,
                                                      culprit.predicate)) != ANSWER_NONE)
      continue;
    if (rule != RULE_SYMBOL_MISMATCH)
      findings_help(analysis->findings, "%s needs %s; correct one of the two", node_text(arena, other.node),
                    constraint_text(&solution->solver, other));
    findings_relate(analysis->findings, RELATED_REQUIREMENT, place_of_node(other.node));
    return;
  }
}

static void settle_dead_end(Analysis *analysis) {
  bool has_finding = false;
  for_each_dead_end(analysis, make_reached, &has_finding);
  if (analysis_error(analysis) || !analysis->solution.culprit.node)
    return;
  if (runs_with_empty_inputs(analysis)) {
    analysis->needs_empty_input = analysis->solution.culprit.node;
    return;
  }
  analysis->split = running_split(analysis);
  for_each_dead_end(analysis, analysis->split ? is_by_symbols : make_certain, &has_finding);
  if (!has_finding)
    report_culprit(analysis, analysis->split ? RULE_SYMBOL_MISMATCH : RULE_UNSATISFIABLE_SIZES);
}

void analyse_sizes(Analysis *analysis) {
  Arena *arena = analysis->findings->arena;
  analysis->first_finding = analysis->findings->all.count;
  infer_model(analysis->model, &analysis->settings, analysis->table, analysis->findings);
  if (arena->heap->exhausted)
    return;
  solve(&analysis->solution, analysis->table, analysis->earlier, arena);
  if (arena->heap->exhausted)
    return;
  if (analysis->solution.answer != ANSWER_NONE)
    refine_analysis(analysis);
  else if (!analysis->earlier)
    settle_dead_end(analysis);
}
