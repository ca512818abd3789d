// Whether the callers of an older model keep working with a new one.
#pragma once

#include "solve/comparison.h"

// Both have been through the structural check. Without an analysis, only their declarations are compared.
void interface_check(OlderModel old, const Model *model, Analysis *analysis, Findings *findings);
