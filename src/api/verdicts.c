// Whether each target loads a model, and why not.
#include "api/conclude.h"
#include "api/result.h"
#include "ir/place.h"
#include "runtime/target.h"

// A reason's severity stands for its effect: a note is an error that the target overlooks.
static void gather_reasons(Catalog *catalog, const Target *target, Candidate candidate,
                           const Findings *earlier, Findings *reasons) {
  static const onnxcheck_severity severities[] = {[VERDICT_LOADS] = ONNXCHECK_NOTE,
                                                  [VERDICT_UNSURE] = ONNXCHECK_WARNING,
                                                  [VERDICT_REFUSES] = ONNXCHECK_ERROR};
  audit_model(catalog, target, candidate, reasons);
  findings_judge(reasons);
  for (size_t i = 0; i < earlier->all.count; i++) {
    const Finding *finding = earlier->all.at[i];
    Verdict verdict = verdict_on(target, candidate.table, finding);
    Judgement judgement = judge(finding->rule, finding->evidence);
    judgement.severity = verdict == VERDICT_LOADS && judgement.severity != ONNXCHECK_ERROR
                             ? ONNXCHECK_OFF
                             : severities[verdict];
    if (finding->stopped)
      continue;
    if (judgement.severity || (finding->cause && finding->places)) // which counts it
      findings_push(reasons, finding)->judgement = judgement;
  }
  findings_fold(reasons, false);
  findings_filter(reasons, &(SeveritySettings){.wants_notes = true});
  findings_word(reasons);
}

static const char *kept(Arena *arena, const char *string) {
  return string ? arena_string(arena, slice_of(string)) : NULL;
}

const onnxcheck_verdict *model_verdicts(Catalog *catalog, Candidate candidate, const Findings *earlier) {
  static const onnxcheck_effect effects[] = {[ONNXCHECK_NOTE] = ONNXCHECK_LOADS,
                                             [ONNXCHECK_WARNING] = ONNXCHECK_UNSURE,
                                             [ONNXCHECK_ERROR] = ONNXCHECK_REFUSES};
  Arena *arena = earlier->arena, scratch = {.heap = arena->heap};
  const onnxcheck_verdict *verdicts = NULL;
  const Target *target;
  for (size_t i = catalog_count(catalog);
       i-- && !arena->heap->exhausted && (target = catalog_listed(catalog, i));) {
    Findings found = findings_new(&scratch);
    gather_reasons(catalog, target, candidate, earlier, &found);
    const onnxcheck_reason *reasons = NULL;
    onnxcheck_effect worst = ONNXCHECK_LOADS;
    for (size_t j = found.all.count; j-- && !arena->heap->exhausted;) {
      const Finding *finding = found.all.at[j];
      onnxcheck_effect effect = effects[finding->judgement.severity];
      const char *clause = kept(arena, finding->clause);
      worst = effect > worst ? effect : worst;
      PREPEND(arena, reasons, onnxcheck_reason, rule_get(finding->judgement.rule), effect,
              finding->speaker ? kept(arena, finding->message) : clause, clause, kept(arena, finding->help),
              place_path(arena, finding->place));
    }
    PREPEND(arena, verdicts, onnxcheck_verdict, kept(arena, target->name), target->is_verified, worst,
            reasons);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return verdicts;
}
