// Turning a target's refusals into findings: their severity, their folding and their remedy.
#include "runtime/audit.h"

typedef struct {
  size_t finding, count;
  const char *places;
} Fold;

bool refusal_start(Audit *audit, const Refusal *refusal) {
  if (audit->target->verdicts[refusal->rule] == VERDICT_LOADS)
    return false;
  void **slot = map_slot(&audit->folds, &refusal->key, sizeof refusal->key);
  if (!slot)
    return false;
  Fold *fold = *slot;
  if (fold) {
    fold->count++;
    return false;
  }
  *slot = fold = ARENA_NEW(&audit->arena, Fold, 1);
  if (!fold)
    return false;
  fold->count = 1;
  text_clear(&audit->message);
  text_clear(&audit->help);
  text_format(&audit->message, "%s ", audit->target->name);
  return true;
}

void refusal_finish(Audit *audit, const Refusal *refusal) {
  Findings *findings = audit->findings;
  Elimination elimination = refusal->key.elimination;
  bool is_unsure = refusal->key.is_unsure || audit->target->verdicts[refusal->rule] == VERDICT_UNSURE;
  RuleId rule = elimination || is_unsure ? RULE_TARGET_MAY_REFUSE : refusal->rule;
  const char *message = text_string(&audit->message);
  if (elimination)
    findings_add(findings, rule, refusal->place, "%s, so the model loads only if %s", message,
                 elimination_condition(elimination));
  else
    findings_add(findings, rule, refusal->place, "%s%s", message,
                 is_unsure ? ", so the model may not load" : "");
  findings_help(findings, "%s", text_string(&audit->help));
  findings_subject(findings, "%s %d", message, (int)elimination);
  Fold *fold = map_get(&audit->folds, &refusal->key, sizeof refusal->key);
  if (fold && findings_last(findings))
    *fold = (Fold){findings->all.count - 1, 1, refusal->places};
}

void refusals_settle(Audit *audit) {
  for (size_t i = 0; i < audit->folds.values.count; i++) {
    const Fold *fold = audit->folds.values.at[i];
    if (!fold || fold->count == 1 || !fold->places)
      continue;
    Finding *finding = &audit->findings->all.at[fold->finding];
    const char *counted =
        arena_format(audit->findings->arena, "%s (%zu %s)", finding->message, fold->count, fold->places);
    finding->message = counted ? counted : finding->message;
  }
}

void help_with_release(Audit *audit, bool (*works)(const Target *target, const void *context),
                       const void *context) {
  const Target *later = catalog_successor(audit->catalog, audit->target);
  while (later && !works(later, context))
    later = catalog_successor(audit->catalog, later);
  if (later)
    text_format(&audit->help, "; or move to %s, the oldest that takes it", later->name);
}
