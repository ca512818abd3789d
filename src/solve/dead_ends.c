// Requirements that no sizes from 1 up meet.
#include "ir/place.h"
#include "solve/analysis.h"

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

static bool is_open(const Analysis *analysis, size_t index) {
  return analysis->table->requirements.variables.at[index].range.low < 0 &&
         (!analysis->settings.point || analysis->settings.point[index] < 0);
}

static Analysis *probe(const Analysis *analysis, const int64_t *point) {
  InferSettings settings = analysis->settings;
  settings.point = point;
  settings.is_probe = true;
  Analysis *there = point ? analysis_with(analysis, settings) : NULL;
  return analysis_may_run(there) ? there : NULL;
}

// Tracing with an empty cache gives a model for the first step alone.
static Analysis *with_empty_caches(const Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  int64_t *point = free_point(analysis);
  bool has_empty = false;
  for (size_t i = 0; point && i < requirements->variables.count; i++) {
    const Variable *variable = &requirements->variables.at[i];
    bool is_empty = (variable->is_cache || variable->is_wished_zero) && is_open(analysis, i);
    point[i] = is_empty ? 0 : point[i];
    has_empty |= is_empty;
  }
  return has_empty ? probe(analysis, point) : NULL;
}

static bool yields_nothing(const Analysis *analysis, const Node *node) {
  const Value *value = node->output_count ? node_outputs(node)->value : NULL;
  Shape shape = type_shape(value ? value_type(analysis->table, value) : NULL);
  for (int i = 0; i < shape.rank; i++)
    if (dim_is(shape.dims[i], 0))
      return true;
  return false;
}

// With an empty batch nearly everything runs, so the node at fault must still have something to do.
static Analysis *with_an_empty_input(const Analysis *analysis) {
  for (size_t i = analysis->solution.solver.count, runs = 0; i-- && runs < LIMIT_CONFIRMATIONS;) {
    int64_t *point = is_open(analysis, i) ? free_point(analysis) : NULL;
    if (!point)
      continue;
    point[i] = 0;
    runs++;
    Analysis *there = probe(analysis, point);
    if (there && !yields_nothing(there, analysis->solution.culprit.node))
      return there;
  }
  return NULL;
}

// A formula in a Reshape's target may come to 0 at the smallest sizes, and then copies a size.
static bool runs_at_ones(const Analysis *analysis) {
  int64_t *point = free_point(analysis);
  for (size_t i = 0; point && i < analysis->solution.solver.count; i++) {
    int64_t low = analysis->table->requirements.variables.at[i].range.low;
    point[i] = point[i] >= 0 ? point[i] : low > 1 ? low : 1;
  }
  const Analysis *there = analysis->solution.solver.count ? probe(analysis, point) : NULL;
  return there && !there->solution.gap.kind;
}

// Those that were made for sizes from 1 up no longer hold.
static void take_findings(Analysis *analysis, const Analysis *other) {
  analysis->findings->all.count = analysis->first_finding;
  for (size_t i = 0; i < other->findings->all.count; i++)
    (void)findings_push(analysis->findings, other->findings->all.at[i]);
}

// Exporters reuse symbols, and no runtime holds a caller to them. The user's own sizes are to blame, though,
// if the model works without them.
static Analysis *running_split(Analysis *analysis) {
  const Requirements *requirements = &analysis->table->requirements;
  bool has_shared = false;
  for (size_t i = 0; i < requirements->variables.count; i++)
    has_shared |= requirements->variables.at[i].places != requirements->variables.at[i].last_place;
  if (!has_shared || analysis->settings.point ||
      (analysis_has_set_sizes(analysis) && analysis_may_run(analysis_unsized(analysis))))
    return NULL;
  InferSettings settings = analysis->settings;
  settings.splits_symbols = settings.is_probe = true;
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

void settle_dead_end(Analysis *analysis) {
  bool has_finding = false;
  for_each_dead_end(analysis, make_reached, &has_finding);
  analysis_find_error(analysis);
  if (analysis->error || !analysis->solution.culprit.node || analysis->settings.is_probe)
    return;
  analysis->emptied = with_empty_caches(analysis);
  analysis->emptied = analysis->emptied ? analysis->emptied : with_an_empty_input(analysis);
  if (analysis->emptied)
    take_findings(analysis, analysis->emptied);
  if (analysis->emptied || runs_at_ones(analysis))
    return;
  analysis->split = running_split(analysis);
  for_each_dead_end(analysis, analysis->split ? is_by_symbols : make_certain, &has_finding);
  if (!has_finding)
    report_culprit(analysis, analysis->split ? RULE_SYMBOL_MISMATCH : RULE_UNSATISFIABLE_SIZES);
}
