#include "api/conclude.h"

#include <stdlib.h>

void findings_judge(Findings *findings) {
  for (size_t i = 0; i < findings->all.count; i++) {
    Finding *finding = findings->all.at[i];
    finding->judgement = judge(finding->rule, finding->evidence);
  }
}

static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
  if (a->place.offset != b->place.offset)
    return a->place.offset < b->place.offset ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

// Likes are folded only under one rule and severity, since users select by those.
static void **follower_of(Map *followers, const Finding *finding, bool keeps_likes_apart) {
  Judgement judgement = finding->judgement;
  uintptr_t like[] = {(uintptr_t)finding->likeness, judgement.rule, judgement.severity, judgement.proviso};
  if (finding->cause)
    return map_slot(followers, &finding->cause, sizeof finding->cause);
  return finding->likeness && !keeps_likes_apart ? map_slot(followers, like, sizeof like) : NULL;
}

// From the last to the first, so that each finding takes over those of its cause that follow it.
void findings_fold(Findings *findings, bool keeps_likes_apart) {
  Map followers = map_new(findings->arena);
  for (size_t i = findings->all.count; i--;) {
    Finding *finding = findings->all.at[i];
    void **slot = follower_of(&followers, finding, keeps_likes_apart);
    Finding *next = finding->next_place = slot ? *slot : NULL;
    finding->place_count = next ? next->place_count + 1 : 1;
    if (slot)
      *slot = finding;
    if (!next)
      continue;
    if (next->judgement.severity > finding->judgement.severity) {
      finding->judgement = next->judgement;
      finding->target = next->target;
      finding->statement = next->statement;
    }
    if (next->judgement.severity == finding->judgement.severity && !next->judgement.ruling)
      finding->judgement.ruling = RULING_NONE;
    finding->is_superseded &= next->is_superseded;
    findings->all.at[next->sequence - 1] = NULL;
  }
  size_t kept = 0;
  for (size_t i = 0; i < findings->all.count; i++)
    if (findings->all.at[i])
      findings->all.at[kept++] = findings->all.at[i];
  findings->all.count = kept;
  if (kept)
    qsort((void *)findings->all.at, kept, sizeof(Finding *), compare_findings);
}

onnxcheck_severity severity_as_set(const SeveritySettings *settings, RuleId rule,
                                   onnxcheck_severity severity) {
  if (settings->is_set[rule] && severity)
    return settings->severity[rule];
  return severity > ONNXCHECK_NOTE || settings->wants_notes ? severity : ONNXCHECK_OFF;
}

void findings_filter(Findings *findings, const SeveritySettings *settings) {
  size_t kept = 0;
  for (size_t i = 0; i < findings->all.count; i++) {
    Finding *finding = findings->all.at[i];
    Judgement *judgement = &finding->judgement;
    judgement->severity = severity_as_set(settings, judgement->rule, judgement->severity);
    if (judgement->severity &&
        !(finding->is_superseded && severity_as_set(settings, finding->successor, ONNXCHECK_ERROR) &&
          !settings->is_set[judgement->rule]))
      findings->all.at[kept++] = finding;
  }
  findings->all.count = kept;
}
