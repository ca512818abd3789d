#include "diag/findings.h"

Findings findings_new(Arena *arena) {
  return (Findings){.arena = arena, .causes = map_new(arena), .likenesses = map_new(arena)};
}

Finding *findings_last(Findings *findings) {
  return findings->all.count && !findings->arena->heap->exhausted ? findings->all.at[findings->all.count - 1]
                                                                  : &findings->spare;
}

Finding *findings_push(Findings *findings, const Finding *finding) {
  Finding *copy = arena_copy(findings->arena, finding, 1, sizeof *finding);
  if (copy && VECTOR_PUSH(findings->arena, findings->all, copy))
    copy->sequence = (uint32_t)findings->all.count;
  return findings_last(findings);
}

Finding *findings_vadd(Findings *findings, RuleId rule, Place place, const char *format, va_list arguments) {
  return findings_push(findings, &(Finding){.rule = rule,
                                            .place = place,
                                            .statement = arena_vformat(findings->arena, format, arguments)});
}

Finding *findings_add(Findings *findings, RuleId rule, Place place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Finding *finding = findings_vadd(findings, rule, place, format, arguments);
  va_end(arguments);
  return finding;
}

void findings_vhelp(Findings *findings, const char *format, va_list arguments) {
  const char *help = arena_vformat(findings->arena, format, arguments);
  findings_last(findings)->help = help;
}

void findings_help(Findings *findings, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  findings_vhelp(findings, format, arguments);
  va_end(arguments);
}

void findings_about(Findings *findings, const char *name) {
  const char *copy = arena_string(findings->arena, slice_of(name));
  findings_last(findings)->subject.name = copy;
}

void findings_key(Findings *findings, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *key = arena_vformat(findings->arena, format, arguments);
  va_end(arguments);
  findings_last(findings)->subject.key = key;
}

void findings_relate(Findings *findings, Relation relation, Place place) {
  Related *related = arena_copy(findings->arena, &(Related){relation, place, NULL}, 1, sizeof *related);
  Related **end = &findings_last(findings)->related;
  while (related && *end)
    end = &(*end)->next;
  *end = related;
}

void findings_allow_for_later_opset(Finding *finding) {
  finding->evidence.may_be_new = true;
  if (!finding->has_suggestion)
    finding->help = "the node's opset is newer than onnxcheck knows, so this could not be checked; update "
                    "onnxcheck, and make sure that your runtime has that opset";
}

void findings_liken(Findings *findings, Slice key) {
  void **first = map_slot(&findings->likenesses, key.data, key.length);
  Finding *last = findings_last(findings);
  if (first)
    last->likeness = *first = *first ? *first : last;
}

bool findings_repeat(Findings *findings, Cause cause, Place place) {
  const Finding *first = map_get(&findings->causes, &cause, sizeof cause);
  if (first)
    findings_push(findings, first)->place = place;
  return first != NULL;
}

void findings_lead(Findings *findings, Cause cause, const char *places) {
  void **slot = map_slot(&findings->causes, &cause, sizeof cause);
  Finding *first = findings_last(findings);
  first->cause = first;
  first->places = places;
  if (slot)
    *slot = first;
}
