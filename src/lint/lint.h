// Lints: what is legal, and goes wrong in deployment.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"
#include "solve/analysis.h"

// The model has been through the structural check. Without inference the table is empty, and the lints make
// do with what is declared.
void lint_model(const Model *model, const ValueTable *table, Analysis *analysis, Findings *findings,
                bool is_unfolded);
