// What becomes of the passes' findings. The steps are taken once each, in this order.
#pragma once

#include "diag/findings.h"

// What the user asked for. Zeroed, it leaves every rule as it is, and notes off.
typedef struct {
  bool is_set[RULE_COUNT];
  onnxcheck_severity severity[RULE_COUNT];
  bool wants_notes;
} SeveritySettings;

// What the user makes of a finding of this rule and severity.
onnxcheck_severity severity_as_set(const SeveritySettings *settings, RuleId rule,
                                   onnxcheck_severity severity);

void findings_judge(Findings *findings);
// Leaves the first finding of each cause, with the judgement of its worst place, and sorts into model order.
void findings_fold(Findings *findings, bool keeps_likes_apart);
void findings_filter(Findings *findings, const SeveritySettings *settings);
void findings_word(Findings *findings);
