// Whether a runtime will load a model.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"
#include "runtime/catalog.h"

// A model that has been through the other passes. Without inference the table is empty, and kernels' types go
// unchecked.
typedef struct {
  const Model *model;
  const Schemas *schemas;
  const ValueTable *table;
} Candidate;

// Reports what the target refuses.
void audit_model(Catalog *catalog, const Target *target, Candidate candidate, Findings *findings);
// The same for each chosen target, after adding their evidence to the earlier findings.
void targets_check(Catalog *catalog, Candidate candidate, Findings *findings);

// Tells inference what the kernels of the chosen targets refuse.
void targets_set_limits(const Catalog *catalog, InferSettings *settings);

// verdict.c

Verdict verdict_on(const Target *target, const ValueTable *table, const Finding *finding);
