// Telling whether a changed model has a finding that the original had not. Notes do not count, and errors do
// even if their rule is turned off.
#pragma once

#include "api/conclude.h"

// Start one with tally_new().
typedef struct {
  Map kinds; // from a rule and the thing at fault to its TallyEntry
} FindingTally;

FindingTally tally_new(Arena *arena);
// The findings are judged, and not yet folded.
void tally_findings(FindingTally *tally, const Findings *findings, const SeveritySettings *severities);
// Lets `allowed` have as many warnings of each kind as `other` has, if that is more.
void tally_allow_warnings(FindingTally *allowed, const FindingTally *other);
// One of the findings that `allowed` does not cover, an error if there is one; or NULL. It lives as long as
// the result that was tallied.
const Finding *tally_excess(const FindingTally *tally, const FindingTally *allowed);
