#include "api/pipeline.h"

#include "api/diff.h"
#include "check/check.h"
#include "lint/deep.h"
#include "lint/interface.h"
#include "lint/lint.h"
#include "port/files.h"
#include "wire/load.h"
#include "json/results.h"

// What to do with an open source. A failure leaves its cause with the checker.
typedef onnxcheck_status (*Passes)(onnxcheck_checker *checker, onnxcheck_result *result);

static bool is_compared(const onnxcheck_checker *checker, const onnxcheck_result *result) {
  return !result->round && (checker->compared || checker->features[ONNXCHECK_COMPARABLE]);
}

// A comparison needs these three, whatever the settings.
static bool wants(const onnxcheck_checker *checker, const onnxcheck_result *result,
                  onnxcheck_feature feature) {
  return checker->features[feature] ||
         (is_compared(checker, result) &&
          (feature == ONNXCHECK_INFER || feature == ONNXCHECK_INFO || feature == ONNXCHECK_VERDICTS));
}

// After either failure the model may be incomplete, so no further pass may look at it.
static bool is_sound(const onnxcheck_result *result) {
  return !result->heap.exhausted && !result->source.read_error;
}

// False if there is no model to go on with.
static bool load(const onnxcheck_checker *checker, onnxcheck_result *result) {
  if (!model_load(&result->model, checker->layout, &result->source, &result->arena, &result->findings) ||
      !is_sound(result))
    return false;
  check_structure(&result->model, &checker->schemas, &result->findings);
  return is_sound(result);
}

static void add_json(onnxcheck_result *result) {
  Text text = {.heap = &result->heap};
  JsonWriter writer = {.out = &text};
  if (result->info) {
    write_object(&writer, NULL);
    write_info(&writer, result->info);
    write_end(&writer);
    result->info_json = text_finish(&text, &result->arena);
  }
  if (result->verdicts) {
    write_verdicts(&(JsonWriter){.out = &text}, NULL, result->verdicts);
    result->verdicts_json = text_finish(&text, &result->arena);
  }
  if (result->accepted) {
    write_sizes(&(JsonWriter){.out = &text}, NULL, result->accepted);
    result->sizes_json = text_finish(&text, &result->arena);
  }
}

static void infer(onnxcheck_checker *checker, onnxcheck_result *result, InferSettings settings) {
  // Schemas may have been added since the last model.
  while (checker->rules.count < schemas_count(&checker->schemas) && !result->heap.exhausted)
    result->heap.exhausted = !VECTOR_PUSH(&checker->arena, checker->rules, (OperatorRules){0});
  settings.schemas = &checker->schemas;
  settings.find_rules = find_rules;
  settings.rules = checker->rules.at;
  result->analysis = (Analysis){
      .model = &result->model, .settings = settings, .table = &result->table, .findings = &result->findings};
  if (is_sound(result))
    analyse_sizes(&result->analysis);
}

// False if the sizes that are set do not fit the model.
static bool infer_as_set(onnxcheck_checker *checker, onnxcheck_result *result) {
  if (result->model.graph && (!result->round || result->round->has_sizes) &&
      !given_sizes_select(&checker->sizes, result->model.graph, &result->sizes, &checker->cause))
    return false;
  InferSettings settings = {.sizes = result->sizes,
                            .counts_costs = wants(checker, result, ONNXCHECK_INFO) ||
                                            checker->budgets.is_set[BUDGET_MACS] ||
                                            checker->budgets.is_set[BUDGET_MEMORY]};
  for (size_t i = 0; i < checker->targets.chosen.count; i++)
    target_set_limits(checker->targets.chosen.at[i], &settings);
  infer(checker, result, settings);
  if (is_sound(result))
    blame_set_sizes(&result->analysis);
  if (is_sound(result))
    check_ranges(&result->analysis);
  return true;
}

static void prepare_as_older_model(onnxcheck_result *result) {
  Analysis *unsized = analysis_unsized(&result->analysis);
  result->unsized = unsized;
  if (!is_sound(result))
    return;
  ServingRule rule = serving_rule(&unsized->solution);
  result->served = serving_constraints(&unsized->solution, &rule);
}

static void prepare_comparison(const onnxcheck_checker *checker, onnxcheck_result *result) {
  const Outline *older = checker->compared ? checker->compared->outline : NULL;
  result->outline = outline_of(&result->model, older ? older->key : hash_key_new(),
                               older ? older->has_weights : checker->features[ONNXCHECK_DEEP]);
  if (checker->features[ONNXCHECK_COMPARABLE] && is_sound(result))
    prepare_as_older_model(result);
}

static bool wants_deep_findings(const Findings *findings) {
  for (RuleId rule = 0; rule < RULE_COUNT; rule++)
    if (strcmp(rule_get(rule)->group, "deep") == 0 && findings_wanted(findings, rule))
      return true;
  return false;
}

static onnxcheck_status analyse(onnxcheck_checker *checker, onnxcheck_result *result) {
  const Model *model = &result->model;
  Findings *findings = &result->findings;
  result->sizes.dims = result->sizes.shapes = result->sizes.values = map_new(&result->arena);
  Analysis *analysis = wants(checker, result, ONNXCHECK_INFER) || result->round ? &result->analysis : NULL;
  if (analysis && !infer_as_set(checker, result))
    return ONNXCHECK_BAD_SETTING;
  if (is_sound(result))
    lint_model(model, &result->table, analysis, findings, checker->features[ONNXCHECK_UNFOLDED]);
  if (is_sound(result) && checker->features[ONNXCHECK_DEEP] && wants_deep_findings(findings) &&
      !deep_check(model, &result->table, findings, &checker->cause))
    return ONNXCHECK_UNREADABLE;
  Candidate candidate = {
      &checker->targets, model, &checker->schemas, &result->table, findings, findings->all.count, NULL, NULL};
  if (is_sound(result) && wants(checker, result, ONNXCHECK_VERDICTS))
    result->verdicts = model_verdicts(candidate, analysis);
  if (is_sound(result))
    targets_check(candidate, findings);
  const onnxcheck_result *older =
      checker->compared && !result->round ? checker->compared : checker->interface;
  if (is_sound(result) && older)
    interface_check((OlderModel){older->unsized, older->served}, model, analysis, findings);
  if (is_sound(result))
    budgets_check(&checker->budgets, model, analysis, findings);
  if (is_sound(result) && is_compared(checker, result) && model->graph)
    prepare_comparison(checker, result);
  if (is_sound(result) && analysis && model->graph && checker->features[ONNXCHECK_SIZES])
    result->accepted = model_sizes(analysis);
  if (is_sound(result) && analysis)
    tidy_shapes(&analysis->solution, &result->table, model->values.count);
  if (is_sound(result) && wants(checker, result, ONNXCHECK_INFO))
    result->info = model_info(model, analysis);
  if (is_sound(result) && !checker->features[ONNXCHECK_NO_JSON])
    add_json(result);
  view_start(&result->view, model, &result->table);
  return ONNXCHECK_OK;
}

// A finding that the user does not see may still decide a verdict.
static bool is_needless(const void *reader, RuleId rule) {
  const onnxcheck_checker *checker = reader;
  for (size_t i = 0; i < checker->targets.chosen.count; i++)
    if (checker->targets.chosen.at[i]->verdicts[rule] > VERDICT_LOADS)
      return false;
  return !severity_as_set(&checker->severities, rule, rule_get(rule)->severity);
}

// Notes are fixed too, asked for or not.
static bool is_needless_for_fixing(const void *reader, RuleId rule) {
  const onnxcheck_checker *checker = reader;
  bool would_be_fixed = rule_has_fix(rule) && !checker->severities.is_set[rule] &&
                        (rule != RULE_LEAKY_METADATA || checker->features[ONNXCHECK_UNSAFE]);
  return is_needless(reader, rule) && !would_be_fixed;
}

static void add_fixes(const onnxcheck_checker *checker, onnxcheck_result *result) {
  const FixRound *round = result->round;
  Findings *findings = &result->findings;
  result->mending = (Mending){
      .model = &result->model,
      .findings = findings,
      .analysis = result->analysis.model ? &result->analysis : NULL,
      .schemas = &checker->schemas,
      .targets = &checker->targets,
      .edits = round && round->task != TASK_REPORT ? edit_model(&result->arena, checker->layout) : NULL,
      .allows_unsafe = checker->features[ONNXCHECK_UNSAFE]};
  if (round && round->task == TASK_WRITE_SIZES) {
    write_set_sizes(&result->mending);
    return;
  }
  const SeveritySettings *severities = &checker->severities;
  for (size_t i = 0; i < findings->all.count && is_sound(result); i++) {
    RuleId rule = findings->all.at[i]->judgement.rule;
    bool is_off =
        !findings->all.at[i]->judgement.severity || (severities->is_set[rule] && !severities->severity[rule]);
    if (!is_off && findings_wanted(findings, rule) && !(round && round->withheld[rule]))
      mend(&result->mending, findings->all.at[i]);
  }
}

static onnxcheck_status check_model(onnxcheck_checker *checker, onnxcheck_result *result) {
  Findings *findings = &result->findings;
  findings->is_needless =
      result->round && result->round->task == TASK_MEND ? is_needless_for_fixing : is_needless;
  findings->reader = checker;
  bool is_model = load(checker, result);
  onnxcheck_status status = is_model ? analyse(checker, result) : ONNXCHECK_OK;
  if (status != ONNXCHECK_OK || !is_sound(result))
    return status;
  findings_judge(findings);
  if (is_model && !is_compared(checker, result))
    add_fixes(checker, result);
  if (result->round && result->round->tally)
    tally_findings(result->round->tally, findings, &checker->severities);
  findings_fold(findings, checker->features[ONNXCHECK_UNFOLDED]);
  findings_filter(findings, &checker->severities);
  findings_word(findings);
  if (is_sound(result) && (!result->round || result->round->task == TASK_REPORT))
    result_add_diagnostics(result, checker->features[ONNXCHECK_EXCERPTS]);
  if (is_sound(result) && result->outline && checker->compared)
    result->diff = results_diff(checker->compared, result);
  return status;
}

static onnxcheck_status load_older_model(onnxcheck_checker *checker, onnxcheck_result *result) {
  if (load(checker, result) && result->model.graph) {
    infer(checker, result, (InferSettings){0});
    if (is_sound(result))
      prepare_as_older_model(result);
    return ONNXCHECK_OK;
  }
  const Findings *findings = &result->findings;
  if (is_sound(result))
    text_format(&checker->cause, "no interface to compare with: %s",
                findings->all.count ? findings->all.at[0]->statement : "it has no graph");
  return ONNXCHECK_BAD_SETTING;
}

static bool open_location(onnxcheck_checker *checker, Source *source, ModelLocation input) {
  if (input.path)
    return source_open_path(source, input.path, &checker->cause);
  if (input.descriptor)
    return source_open_descriptor(source, *input.descriptor, &checker->cause);
  if (input.patchwork)
    return source_open_patchwork(source, input.patchwork, &checker->heap);
  source_open_buffer(source, input.buffer.data, input.buffer.length);
  return true;
}

bool pipeline_open(onnxcheck_checker *checker, Source *source, ModelLocation input) {
  bool is_open = open_location(checker, source, input);
  source->data_folder = checker->data_folder;
  return is_open;
}

static onnxcheck_status run_passes(onnxcheck_checker *checker, onnxcheck_result *result, Passes passes) {
  size_t prefix = checker->cause.bytes.count;
  onnxcheck_status status = passes(checker, result);
  if (result->heap.exhausted)
    return ONNXCHECK_NO_MEMORY;
  if (result->source.read_error) {
    checker->cause.bytes.count = prefix; // whatever else went wrong followed from this
    source_add_error(&checker->cause, &result->source);
    return ONNXCHECK_UNREADABLE;
  }
  return status;
}

// Leaves the checker to be concluded.
static onnxcheck_status fill(onnxcheck_checker *checker, onnxcheck_result *result, ModelLocation input,
                             Passes passes) {
  result->arena = (Arena){.heap = &result->heap, .is_bulky = true};
  result->findings = findings_new(&result->arena);
  bool is_open = pipeline_open(checker, &result->source, input);
  onnxcheck_status status = is_open ? run_passes(checker, result, passes) : ONNXCHECK_UNREADABLE;
  source_close(&result->source);
  result->round = NULL;
  return status;
}

static onnxcheck_status start(onnxcheck_checker *checker, ModelLocation input, Passes passes,
                              const FixRound *round, onnxcheck_result **made) {
  if (!checker->layout)
    checker->layout = model_layout(&checker->arena);
  onnxcheck_result *result = checker->layout ? heap_array(&checker->heap, 1, sizeof *result) : NULL;
  if (result)
    result->round = round;
  onnxcheck_status status = result ? fill(checker, result, input, passes) : ONNXCHECK_NO_MEMORY;
  status = checker->heap.exhausted ? ONNXCHECK_NO_MEMORY : status;
  if (status != ONNXCHECK_OK) {
    onnxcheck_result_free(result);
    result = NULL;
  }
  *made = result;
  return status;
}

onnxcheck_status pipeline_check(onnxcheck_checker *checker, ModelLocation model, const FixRound *round,
                                onnxcheck_result **result) {
  return start(checker, model, check_model, round, result);
}

static onnxcheck_status run(onnxcheck_checker *checker, ModelLocation input, Passes passes,
                            onnxcheck_result **made) {
  return checker_conclude(checker, start(checker, input, passes, NULL, made));
}

onnxcheck_status onnxcheck_check_file(onnxcheck_checker *checker, const char *path,
                                      onnxcheck_result **result) {
  return run(checker, (ModelLocation){.path = path}, check_model, result);
}

onnxcheck_status onnxcheck_set_data_folder(onnxcheck_checker *checker, const char *folder) {
  FileInfo file = file_info(folder);
  if (file.kind != FILE_FOLDER)
    return checker_refuse(checker, "cannot look for external data in '%s': %s", folder,
                          file.error ? error_text(file.error).text : "it is no folder");
  checker->data_folder =
      arena_format(&checker->arena, "%s%s", folder, folder[path_folder_length(folder)] ? "/" : "");
  return checker_conclude(checker, ONNXCHECK_OK);
}

onnxcheck_status onnxcheck_check_descriptor(onnxcheck_checker *checker, int descriptor,
                                            onnxcheck_result **result) {
  return run(checker, (ModelLocation){.descriptor = &descriptor}, check_model, result);
}

onnxcheck_status onnxcheck_check_buffer(onnxcheck_checker *checker, const void *data, size_t size,
                                        onnxcheck_result **result) {
  return run(checker, (ModelLocation){.buffer = {size ? data : "", size}}, check_model, result);
}

onnxcheck_status onnxcheck_set_interface(onnxcheck_checker *checker, const char *path) {
  onnxcheck_cache *cache = checker->cache;
  cache_lock(&cache->cache, &checker->heap);
  const onnxcheck_result *known = cache_get(&cache->cache, CACHED_MODEL, path);
  onnxcheck_status status = ONNXCHECK_OK;
  onnxcheck_result *older = NULL;
  if (!known && VECTOR_RESERVE(&cache->cache.arena, cache->models, cache->models.count + 1)) {
    text_format(&checker->cause, "%s: ", path);
    status = run(checker, (ModelLocation){.path = path}, load_older_model, &older);
  }
  if (older && !cache->cache.keeps_files && cache->models.count)
    onnxcheck_result_free(cache->models.at[--cache->models.count]);
  if (older)
    known = cache_put(&cache->cache, CACHED_MODEL, path, cache->models.at[cache->models.count++] = older);
  cache_unlock(&cache->cache);
  checker->interface = known ? known : checker->interface;
  return status == ONNXCHECK_OK ? checker_conclude(checker, status) : status;
}
