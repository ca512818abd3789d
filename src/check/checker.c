#include "check/checker.h"

#include "base/limits.h"

void **pair_slot(Map *map, const void *first, const void *second) {
  const void *key[] = {first, second};
  return map_slot(map, key, sizeof key);
}

void *pair_get(const Map *map, const void *first, const void *second) {
  const void *key[] = {first, second};
  return map_get(map, key, sizeof key);
}

bool spend_on_suggestion(Checker *checker) {
  return checker->suggestion_work++ < LIMIT_SUGGESTION_WORK;
}

bool offer_within_budget(Checker *checker, Suggestion *suggestion, Slice candidate) {
  if (!spend_on_suggestion(checker))
    return false;
  suggestion_offer(suggestion, candidate);
  return true;
}

bool help_with_suggestion(Checker *checker, const Suggestion *suggestion) {
  if (!suggestion->best.data)
    return false;
  findings_help(checker->findings, "did you mean '%s'?", text_shown(&checker->arena, suggestion->best));
  findings_last(checker->findings)->has_suggestion = true;
  return true;
}

void note_feature(Checker *checker, int64_t ir_version, const char *what, Place place) {
  if (ir_version > checker->model->newest_feature.ir_version)
    checker->model->newest_feature = (Feature){ir_version, what, place};
}

void check_notes(Checker *checker, const Notes *notes, Place owner) {
  if (!notes)
    return;
  marks_start_list(&checker->marks, notes->metadata.count);
  for (size_t i = 0; i < notes->metadata.count; i++) {
    const Name *key = notes->metadata.at[i].key;
    if (!marks_repeat(&checker->marks, key, i))
      continue;
    findings_add(checker->findings, RULE_DUPLICATE_METADATA_KEY, place_item(owner, "metadata_props", i),
                 "metadata key '%s' is already that of metadata_props[%zu]", key->text,
                 marks_position(&checker->marks, key));
    findings_about(checker->findings, key->text);
    findings_help(checker->findings, "keep one entry for each key");
    if (owner.graph)
      tolerate(checker);
  }
}
