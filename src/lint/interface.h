// Whether the callers of an older model keep working with a new one.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"

// Before IR 4 every initializer had to be listed as an input, and no caller could feed it.
bool input_is_weight(const Model *model, const Declaration *input);

// Both have been through the structural check. Their declarations are compared, as a runtime sees them.
void interface_check(const Model *old, const Model *model, Findings *findings);
