#include "solve/analysis.h"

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
  settings.counts_costs = false;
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

bool analysis_has_set_sizes(const Analysis *analysis) {
  return analysis->settings.sizes.dims.values.count || analysis->settings.sizes.shapes.values.count;
}

Analysis *analysis_unsized(Analysis *analysis) {
  InferSettings settings = analysis->settings;
  settings.sizes = (GivenSizes){.values = settings.sizes.values};
  if (analysis_has_set_sizes(analysis) && !analysis->unsized)
    analysis->unsized = analysis_with(analysis, settings);
  return analysis_has_set_sizes(analysis) ? analysis->unsized : analysis;
}

bool finding_is_error(const Finding *finding) {
  return judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR;
}

void analysis_find_error(Analysis *analysis) {
  const Findings *findings = analysis->findings;
  analysis->error = NULL;
  for (size_t i = analysis->first_finding; i < findings->all.count && !analysis->error; i++)
    analysis->error = finding_is_error(findings->all.at[i]) ? findings->all.at[i] : NULL;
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

bool analysis_may_run(const Analysis *analysis) {
  return analysis && analysis->solution.answer != ANSWER_NONE && !analysis->error;
}

void analyse_sizes(Analysis *analysis) {
  Arena *arena = analysis->findings->arena;
  analysis->first_finding = analysis->findings->all.count;
  infer_model(analysis->model, &analysis->settings, analysis->table, analysis->findings);
  if (arena->heap->exhausted)
    return;
  analysis_find_error(analysis);
  solve(&analysis->solution, analysis->table, analysis->earlier, arena);
  if (arena->heap->exhausted)
    return;
  if (analysis->solution.answer != ANSWER_NONE)
    refine_analysis(analysis);
  else if (!analysis->earlier)
    settle_dead_end(analysis);
  analysis_find_error(analysis);
}
