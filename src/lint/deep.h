// The checks that read the weights.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"

// Streams each tensor and each file of external data once, through one small buffer. Returns false, with the
// cause in `error`, if such a file cannot be read.
bool deep_check(const Model *model, const ValueTable *table, Findings *findings, Text *error);
