#include "diag/findings.h"

#include <stdlib.h>

bool findings_wanted(const Findings *findings, RuleId rule) {
  const SeveritySettings *settings = findings->settings;
  if (settings->is_set[rule])
    return settings->severity[rule] != SEVERITY_OFF;
  return settings->wants_notes || rule_get(rule)->severity > SEVERITY_NOTE;
}

VPRINTF_LIKE(2) static const char *printable(Arena *arena, const char *format, va_list arguments) {
  Text raw = {.heap = arena->heap}, clean = {.heap = arena->heap};
  text_vformat(&raw, format, arguments);
  text_add_printable(&clean, text_slice(&raw));
  text_free(&raw);
  return text_finish(&clean, arena);
}

void findings_add(Findings *findings, RuleId rule, Place place, const char *format, ...) {
  findings->was_last_dropped = true;
  if (!findings_wanted(findings, rule))
    return;
  va_list arguments;
  va_start(arguments, format);
  Finding finding = {.rule = rule,
                     .severity = rule_get(rule)->severity,
                     .place = place,
                     .message = printable(findings->arena, format, arguments),
                     .sequence = findings->all.count};
  va_end(arguments);
  findings->was_last_dropped = !VECTOR_PUSH(findings->arena->heap, findings->all, finding);
}

Finding *findings_last(Findings *findings) {
  bool has_last = findings->all.count && !findings->was_last_dropped;
  return has_last ? &findings->all.at[findings->all.count - 1] : NULL;
}

void findings_vhelp(Findings *findings, const char *format, va_list arguments) {
  Finding *last = findings_last(findings);
  if (last)
    last->help = printable(findings->arena, format, arguments);
}

void findings_help(Findings *findings, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  findings_vhelp(findings, format, arguments);
  va_end(arguments);
}

void findings_subject(Findings *findings, const char *format, ...) {
  Finding *last = findings_last(findings);
  va_list arguments;
  va_start(arguments, format);
  if (last)
    last->subject = arena_vformat(findings->arena, format, arguments);
  va_end(arguments);
}

static int compare_findings(const void *left, const void *right) {
  const Finding *a = left, *b = right;
  if (a->place.offset != b->place.offset)
    return a->place.offset < b->place.offset ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void findings_finish(Findings *findings) {
  size_t kept = 0;
  for (size_t i = 0; i < findings->all.count; i++) {
    Finding finding = findings->all.at[i];
    if (findings->settings->is_set[finding.rule] && finding.severity != SEVERITY_OFF)
      finding.severity = findings->settings->severity[finding.rule];
    if (finding.severity != SEVERITY_OFF)
      findings->all.at[kept++] = finding;
  }
  findings->all.count = kept;
  if (kept)
    qsort(findings->all.at, kept, sizeof(Finding), compare_findings);
}

void findings_free(Findings *findings) {
  free(findings->all.at);
  *findings = (Findings){.arena = findings->arena, .settings = findings->settings};
}
