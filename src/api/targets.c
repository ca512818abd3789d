#include "api/targets.h"

#include "base/json_build.h"
#include "ir/place.h"

static json_t *json_of_opsets(Heap *heap, const Target *target) {
  json_t *opsets = json_object();
  for (const Target *layer = target; layer; layer = layer->base) {
    for (size_t i = 0; i < layer->opsets.count; i++) {
      const OpsetRange *range = &layer->opsets.at[i];
      if (target_opsets(target, slice_of(range->domain)) == range)
        json_put(
            heap, opsets, *range->domain ? range->domain : "ai.onnx",
            json_pack("[I, I]", (json_int_t)(range->oldest ? range->oldest : 1), (json_int_t)range->newest));
    }
  }
  return opsets;
}

static json_t *json_of_target(Heap *heap, const Target *target) {
  json_t *entry = json_pack("{s:s, s:s?, s:s?, s:b}", "name", target->name, "description",
                            target->description, "release", target->release, "verified", target->is_verified);
  json_put(heap, entry, "ir", target->newest_ir ? json_integer(target->newest_ir) : json_null());
  json_put(heap, entry, "opsets", json_of_opsets(heap, target));
  return entry;
}

json_t *targets_describe(Catalog *catalog) {
  Heap *heap = catalog->arena->heap;
  json_t *targets = json_array();
  const Target *target;
  for (size_t i = 0; (target = catalog_listed(catalog, i)); i++)
    json_push(heap, targets, json_of_target(heap, target));
  return targets;
}

static json_t *json_of_reason(Arena *arena, const Finding *reason) {
  static const char *const effects[] = {
      [SEVERITY_NOTE] = "loads", [SEVERITY_WARNING] = "unsure", [SEVERITY_ERROR] = "refuses"};
  return json_pack("{s:s, s:s, s:s, s:s?, s:s}", "rule", rule_get(reason->rule)->name, "effect",
                   effects[reason->severity], "message", reason->message, "help", reason->help, "path",
                   place_path(arena, reason->place));
}

static json_t *json_of_verdict(Catalog *catalog, const Target *target, Candidate candidate,
                               const Findings *earlier) {
  static const char *const verdicts[] = {
      [VERDICT_LOADS] = "loads", [VERDICT_UNSURE] = "unsure", [VERDICT_REFUSES] = "refuses"};
  static const SeveritySettings defaults;
  Heap *heap = earlier->arena->heap;
  Arena arena = {.heap = heap};
  Findings reasons = {.arena = &arena, .settings = &defaults};
  Verdict loads = target_verdict(catalog, target, candidate, earlier, &reasons);
  findings_finish(&reasons);
  json_t *list = json_array();
  for (size_t i = 0; i < reasons.all.count; i++)
    json_push(heap, list, json_of_reason(&arena, &reasons.all.at[i]));
  findings_free(&reasons);
  arena_free(&arena);
  json_t *verdict = json_pack("{s:s, s:b, s:s}", "name", target->name, "verified", target->is_verified,
                              "verdict", verdicts[loads]);
  json_put(heap, verdict, "reasons", list);
  return verdict;
}

const char *targets_judge(Catalog *catalog, Candidate candidate, const Findings *earlier) {
  Text text = {.heap = earlier->arena->heap};
  json_t *verdicts = json_array();
  const Target *target;
  for (size_t i = 0; (target = catalog_listed(catalog, i)); i++)
    json_push(text.heap, verdicts, json_of_verdict(catalog, target, candidate, earlier));
  text_add_json(&text, verdicts);
  return text_finish(&text, earlier->arena);
}
