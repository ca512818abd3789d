// What the targets make of the other passes' findings.
#include "runtime/target.h"

#include "runtime/audit.h"
#include "runtime/verdict.h"

// `replacement` is NULL when memory has run out.
static void set_text(const char **text, const char *replacement) {
  *text = replacement ? replacement : *text;
}

static void raise_finding(Findings *findings, Finding *finding, const Target *target) {
  finding->severity = SEVERITY_ERROR;
  set_text(&finding->message,
           arena_format(findings->arena, "%s, and %s refuses that", finding->message, target->name));
  if (finding->rule == RULE_VENDOR_SCHEMA_MISMATCH && finding->help && !finding->has_suggestion)
    finding->help = "remove it, or deploy on the runtime that the model was made for";
}

static void accept_finding(Findings *findings, Finding *finding, const Catalog *catalog) {
  const char *who = catalog->chosen.count == 1 ? catalog->chosen.at[0]->name : "every target";
  bool is_lowered = finding->rule == RULE_UNSORTED_NODES || finding->rule == RULE_RUNTIME_ONLY_OPERATOR;
  if (is_lowered)
    finding->severity = SEVERITY_WARNING;
  set_text(
      &finding->help,
      is_lowered || !finding->help
          ? arena_format(findings->arena, "%s accepts this, but ONNX does not, and other tools may not", who)
          : arena_format(findings->arena, "%s (%s overlooks this)", finding->help, who));
}

static void revise(Findings *findings, Finding *finding, const Catalog *catalog, const ValueTable *table) {
  bool do_all_load = true, do_all_lack = finding->rule == RULE_UNCHECKED_OPERATOR;
  for (size_t i = 0; i < catalog->chosen.count; i++) {
    const Target *target = catalog->chosen.at[i];
    Verdict verdict = verdict_on(target, table, finding);
    if (verdict == VERDICT_REFUSES && finding->severity != SEVERITY_ERROR) {
      raise_finding(findings, finding, target);
      return;
    }
    do_all_load &= verdict == VERDICT_LOADS;
    do_all_lack = do_all_lack && !target_operator_of(target, finding->place.node);
  }
  if (do_all_load && finding->severity == SEVERITY_ERROR)
    accept_finding(findings, finding, catalog);
  // That the operator is missing says more than that it went unchecked.
  if (do_all_lack && findings_wanted(findings, RULE_TARGET_MISSING_OPERATOR) &&
      !findings->settings->is_set[finding->rule] && graph_is_loaded(finding->place.graph))
    finding->severity = SEVERITY_OFF;
}

void targets_check(Catalog *catalog, Candidate candidate, Findings *findings) {
  for (size_t i = 0; catalog->chosen.count && i < findings->all.count; i++)
    revise(findings, &findings->all.at[i], catalog, candidate.table);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    audit_model(catalog, catalog->chosen.at[i], candidate, findings);
}

Verdict target_verdict(Catalog *catalog, const Target *target, Candidate candidate, const Findings *earlier,
                       Findings *reasons) {
  static const Severity severities[] = {[VERDICT_LOADS] = SEVERITY_NOTE,
                                        [VERDICT_UNSURE] = SEVERITY_WARNING,
                                        [VERDICT_REFUSES] = SEVERITY_ERROR};
  audit_model(catalog, target, candidate, reasons);
  for (size_t i = 0; i < earlier->all.count; i++) {
    Finding reason = earlier->all.at[i];
    Verdict verdict = verdict_on(target, candidate.table, &reason);
    if (verdict == VERDICT_LOADS && reason.severity != SEVERITY_ERROR)
      continue;
    reason.severity = severities[verdict];
    reason.sequence = reasons->all.count;
    (void)VECTOR_PUSH(reasons->arena->heap, reasons->all, reason);
  }
  Severity worst = SEVERITY_OFF;
  for (size_t i = 0; i < reasons->all.count; i++)
    worst = reasons->all.at[i].severity > worst ? reasons->all.at[i].severity : worst;
  return worst == SEVERITY_ERROR     ? VERDICT_REFUSES
         : worst == SEVERITY_WARNING ? VERDICT_UNSURE
                                     : VERDICT_LOADS;
}
