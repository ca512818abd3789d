// What a target does with a model that has one of the other passes' findings.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"
#include "runtime/profile.h"

Verdict verdict_on(const Target *target, const ValueTable *table, const Finding *finding);
