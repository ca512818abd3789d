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

// Reports what each chosen target refuses, and revises the earlier findings that depend on the targets.
void targets_check(Catalog *catalog, Candidate candidate, Findings *findings);

// What one target does with the model. `reasons` gets the findings that bear on that: as an error if the
// target refuses the model for it, a warning if it may, and a note for an error of ours that it overlooks.
Verdict target_verdict(Catalog *catalog, const Target *target, Candidate candidate, const Findings *earlier,
                       Findings *reasons);
