// What a target does with a model that has one of the other passes' findings.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"
#include "target/profile.h"

Stance stance_on(const Target *target, const ValueTable *table, const Finding *finding);
