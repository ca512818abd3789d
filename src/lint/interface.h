// Whether the callers of an older model keep working with a new one.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"

// Both have been through the structural check. Their declarations are compared, as a runtime sees them.
void interface_check(const Model *old, const Model *model, Findings *findings);
