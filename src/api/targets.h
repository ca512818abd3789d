// Targets and their verdicts, as JSON.
#pragma once

#include <jansson.h>

#include "runtime/target.h"

// Both are about the catalog's listed targets.
json_t *targets_describe(Catalog *catalog);
// An array's text, in the arena of the findings.
const char *targets_judge(Catalog *catalog, Candidate candidate, const Findings *earlier);
