// Checkers and their settings.
#include "api/checker.h"

#include <stdlib.h>

#include "base/suggest.h"

const char *onnxcheck_version(void) {
  return ONNXCHECK_VERSION;
}

onnxcheck_cache *onnxcheck_cache_new(void) {
  onnxcheck_cache *cache = calloc(1, sizeof *cache);
  if (cache)
    cache_start(&cache->cache, true);
  return cache;
}

static void empty_cache(onnxcheck_cache *cache) {
  for (size_t i = 0; i < cache->models.count; i++)
    onnxcheck_result_free(cache->models.at[i]);
  arena_free(&cache->cache.arena);
}

void onnxcheck_cache_free(onnxcheck_cache *cache) {
  if (cache)
    empty_cache(cache);
  free(cache);
}

onnxcheck_checker *onnxcheck_new_with_cache(onnxcheck_cache *cache) {
  onnxcheck_checker *checker = calloc(1, sizeof *checker);
  if (!checker)
    return NULL;
  checker->arena.heap = checker->cause.heap = checker->error.heap = checker->descriptions.heap =
      &checker->heap;
  cache_start(&checker->own_cache.cache, false);
  checker->cache = cache ? cache : &checker->own_cache;
  checker->sizes.dims = checker->sizes.shapes = checker->sizes.values = map_new(&checker->arena);
  checker->targets = (Catalog){.cache = &checker->cache->cache, .arena = &checker->arena};
  checker->features[ONNXCHECK_INFER] = true;
  return checker;
}

onnxcheck_checker *onnxcheck_new(void) {
  return onnxcheck_new_with_cache(NULL);
}

void onnxcheck_free(onnxcheck_checker *checker) {
  if (!checker)
    return;
  empty_cache(&checker->own_cache);
  text_free(&checker->cause);
  text_free(&checker->error);
  arena_free(&checker->descriptions);
  arena_free(&checker->arena);
  free(checker);
}

const char *onnxcheck_error(const onnxcheck_checker *checker) {
  return checker->has_run_out ? "out of memory" : text_string(&checker->error);
}

onnxcheck_status checker_conclude(onnxcheck_checker *checker, onnxcheck_status status) {
  if (status != ONNXCHECK_OK) {
    text_clear(&checker->error);
    text_add_printable(&checker->error, text_slice(&checker->cause));
  }
  if (checker->heap.exhausted)
    status = ONNXCHECK_NO_MEMORY;
  if (status != ONNXCHECK_OK)
    checker->has_run_out = status == ONNXCHECK_NO_MEMORY;
  checker->heap.exhausted = false;
  text_clear(&checker->cause);
  return status;
}

onnxcheck_status checker_refuse(onnxcheck_checker *checker, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&checker->cause, format, arguments);
  va_end(arguments);
  return checker_conclude(checker, ONNXCHECK_BAD_SETTING);
}

onnxcheck_status onnxcheck_enable(onnxcheck_checker *checker, onnxcheck_feature feature, bool is_on) {
  if ((unsigned)feature >= FEATURE_COUNT)
    return checker_refuse(checker, "version " ONNXCHECK_VERSION " has no feature %d", (int)feature);
  checker->features[feature] = is_on;
  checker->severities.wants_notes = checker->features[ONNXCHECK_NOTES];
  return ONNXCHECK_OK;
}

// Whether the rule is `name`, or is in the group of that name. "all" covers every rule.
static bool rule_is_covered(RuleId id, const char *name) {
  const onnxcheck_rule *rule = rule_get(id);
  return strcmp(name, rule->name) == 0 || strcmp(name, rule->group) == 0 || strcmp(name, "all") == 0;
}

const onnxcheck_rule *onnxcheck_rule_at(const char *name, size_t index) {
  for (RuleId id = 0; id < RULE_COUNT; id++)
    if ((!name || rule_is_covered(id, name)) && !index--)
      return rule_get(id);
  return NULL;
}

onnxcheck_status checker_refuse_rules(onnxcheck_checker *checker, const char *name) {
  Suggestion suggestion = suggestion_for(slice_of(name));
  suggestion_offer(&suggestion, slice_of("all"));
  const char *longer = NULL;
  for (RuleId id = 0; id < RULE_COUNT; id++) {
    suggestion_offer(&suggestion, slice_of(rule_get(id)->name));
    suggestion_offer(&suggestion, slice_of(rule_get(id)->group));
    if (!longer && name[0] && strstr(rule_get(id)->name, name))
      longer = rule_get(id)->name;
  }
  const char *nearest = suggestion.best.data ? suggestion.best.data : longer;
  if (nearest)
    return checker_refuse(checker, "unknown rule or group '%s'; did you mean '%s'?", name, nearest);
  return checker_refuse(checker, "unknown rule or group '%s'; `onnxcheck rules` lists them", name);
}

// Nothing else is checked in a file that is no model, so `--ignore all --error RULE` would pass it in
// silence.
static bool is_spared_by_all(RuleId id) {
  return strcmp(rule_get(id)->group, "file") == 0 && rule_get(id)->severity == ONNXCHECK_ERROR;
}

onnxcheck_status onnxcheck_set_severity(onnxcheck_checker *checker, const char *rules,
                                        onnxcheck_severity severity) {
  if ((unsigned)severity > ONNXCHECK_ERROR)
    return checker_refuse(checker, "unknown severity %d", (int)severity);
  bool covers_any = false;
  for (RuleId id = 0; id < RULE_COUNT; id++) {
    if (rule_is_covered(id, rules) && !(strcmp(rules, "all") == 0 && is_spared_by_all(id))) {
      checker->severities.is_set[id] = covers_any = true;
      checker->severities.severity[id] = severity;
    }
  }
  return covers_any ? ONNXCHECK_OK : checker_refuse_rules(checker, rules);
}

onnxcheck_status onnxcheck_add_target(onnxcheck_checker *checker, const char *name_or_path) {
  bool is_added = catalog_choose(&checker->targets, name_or_path, &checker->cause);
  return checker_conclude(checker, is_added ? ONNXCHECK_OK : ONNXCHECK_BAD_SETTING);
}
