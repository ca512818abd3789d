// Whether each target loads and runs a model, and why not.
#include "api/conclude.h"
#include "api/result.h"
#include "ir/place.h"
#include "runtime/likes.h"
#include "runtime/target.h"

// A reason's severity stands for its effect: a note is an error that the target overlooks.
static const onnxcheck_severity severities[] = {[VERDICT_LOADS] = ONNXCHECK_NOTE,
                                                [VERDICT_UNSURE] = ONNXCHECK_WARNING,
                                                [VERDICT_REFUSES] = ONNXCHECK_ERROR};

static void add_load_reason(Findings *reasons, const Finding *finding, Verdict verdict) {
  Judgement judgement = judge(finding->rule, finding->evidence);
  judgement.severity =
      verdict == VERDICT_LOADS && judgement.severity != ONNXCHECK_ERROR ? ONNXCHECK_OFF : severities[verdict];
  if (judgement.severity || (finding->cause && finding->places)) // which counts it
    findings_push(reasons, finding)->judgement = judgement;
}

static void add_run_reason(Findings *reasons, const Finding *finding, Verdict verdict) {
  if (verdict == VERDICT_LOADS)
    return;
  Finding *reason = findings_push(reasons, finding);
  reason->judgement = judge(finding->rule, finding->evidence);
  reason->judgement.severity = severities[verdict];
  reason->stopped = reason->stopped ? "its kernel" : NULL;
}

static const char *kept(Arena *arena, const char *string) {
  return string ? arena_string(arena, slice_of(string)) : NULL;
}

// Raises `worst` to the worst of their effects.
static const onnxcheck_reason *list_reasons(Arena *arena, Findings *found, onnxcheck_effect *worst) {
  static const onnxcheck_effect effects[] = {[ONNXCHECK_NOTE] = ONNXCHECK_LOADS,
                                             [ONNXCHECK_WARNING] = ONNXCHECK_UNSURE,
                                             [ONNXCHECK_ERROR] = ONNXCHECK_REFUSES};
  findings_fold(found, false);
  findings_filter(found, &(SeveritySettings){.wants_notes = true});
  findings_word(found);
  const onnxcheck_reason *reasons = NULL;
  for (size_t i = found->all.count; i-- && !arena->heap->exhausted;) {
    const Finding *finding = found->all.at[i];
    onnxcheck_effect effect = effects[finding->judgement.severity];
    const char *clause = kept(arena, finding->clause);
    *worst = effect > *worst ? effect : *worst;
    PREPEND(arena, reasons, onnxcheck_reason, rule_get(finding->judgement.rule), effect,
            finding->speaker ? kept(arena, finding->message) : clause, clause, kept(arena, finding->help),
            place_path(arena, finding->place));
  }
  return reasons;
}

static const onnxcheck_device_use *describe_device(Arena *arena, DeviceUse use) {
  onnxcheck_device_use device = {use.on_device, use.fallbacks.count, use.crossings, NULL};
  for (size_t i = use.fallbacks.count; i-- && !arena->heap->exhausted;) {
    Fallback fallback = use.fallbacks.at[i];
    Text reason = {.heap = arena->heap};
    text_add_printable(&reason, slice_of(fallback.reason));
    PREPEND(arena, device.fallbacks, onnxcheck_fallback, place_path(arena, place_of_node(fallback.node)),
            fallback.node->op_type->text, text_finish(&reason, arena));
  }
  return arena_copy(arena, &device, 1, sizeof device);
}

static onnxcheck_verdict verdict_of(const Target *target, Candidate candidate, const Findings *limited,
                                    Arena *scratch) {
  Arena *arena = candidate.earlier->arena;
  Findings own = findings_new(scratch), load = findings_new(scratch), run = findings_new(scratch);
  DeviceUse use = audit_model(target, candidate, &own);
  findings_judge(&own);
  for (size_t i = 0; i < own.all.count; i++)
    if (own.all.at[i]->rule != RULE_TARGET_FALLBACK)
      findings_push(own.all.at[i]->rule == RULE_TARGET_CANNOT_RUN ? &run : &load, own.all.at[i]);
  for (size_t i = 0; i < candidate.earlier_count; i++) {
    const Finding *finding = candidate.earlier->all.at[i];
    if (finding->stopped)
      continue;
    add_load_reason(&load, finding, verdict_on(target, &candidate, finding));
    add_run_reason(&run, finding, verdict_on_run(target, finding));
  }
  for (size_t i = 0; i < limited->all.count; i++)
    if (limited->all.at[i]->stopped)
      add_run_reason(&run, limited->all.at[i], verdict_on_run(target, limited->all.at[i]));

  onnxcheck_verdict verdict = {.target = kept(arena, target->name),
                               .is_verified = target->is_verified,
                               .device = target->fallback ? describe_device(arena, use) : NULL,
                               .judged_by = kept(arena, target_judged_by(scratch, target))};
  verdict.reasons = list_reasons(arena, &load, &verdict.effect);
  verdict.runs = verdict.effect;
  verdict.run_reasons = list_reasons(arena, &run, &verdict.runs);
  return verdict;
}

// The findings of an analysis that knows the limits of every listed target's kernels.
static const Findings *with_kernel_limits(Catalog *catalog, const Analysis *analysis,
                                          const Findings *earlier) {
  if (!analysis || catalog->chosen.count || !analysis->table->requirements.has_kernel_limit)
    return earlier;
  InferSettings settings = analysis->settings;
  const Target *target;
  for (size_t i = 0; i < catalog_count(catalog) && (target = catalog_listed(catalog, i)); i++)
    target_set_limits(target, &settings);
  Analysis *limited = analysis_with(analysis, settings);
  if (limited && !earlier->arena->heap->exhausted)
    check_ranges(limited);
  return limited ? limited->findings : earlier;
}

const onnxcheck_verdict *model_verdicts(Candidate candidate, const Analysis *analysis) {
  Catalog *catalog = candidate.catalog;
  Arena *arena = candidate.earlier->arena, scratch = {.heap = arena->heap};
  const Findings *limited = with_kernel_limits(catalog, analysis, candidate.earlier);
  candidate.proven = provisions_new(arena, candidate.schemas);
  candidate.likes = catalog_count(catalog) > 1 ? find_likes(candidate.model, candidate.table, arena) : NULL;
  const onnxcheck_verdict *verdicts = NULL;
  const Target *target;
  for (size_t i = catalog_count(catalog);
       i-- && !arena->heap->exhausted && (target = catalog_listed(catalog, i));) {
    onnxcheck_verdict verdict = verdict_of(target, candidate, limited, &scratch);
    const Target *before = i ? catalog_listed(catalog, i - 1) : NULL;
    verdict.is_next_release = before && !before->newer && catalog_successor(catalog, before) == target;
    verdict.next = verdicts;
    verdicts = arena_copy(arena, &verdict, 1, sizeof verdict);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return verdicts;
}
