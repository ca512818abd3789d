// Whether a runtime will load and run a model.
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"
#include "runtime/catalog.h"

// A model that has been through the other passes. Without inference the table is empty, and kernels' types go
// unchecked.
typedef struct {
  Catalog *catalog;
  const Model *model;
  const Schemas *schemas;
  const ValueTable *table;
  const Findings *earlier;
  size_t earlier_count; // those of the other passes
  // NULL, or by schema id what the last target that took all its nodes had. Releases mostly agree, so this
  // saves most of the work for each after the first.
  struct Provision *proven;
  const struct Likes *likes; // or NULL. It saves most of the work for the layers after the first
} Candidate;

// A node that leaves the device.
typedef struct {
  const Node *node;
  const char *reason;
} Fallback;

// What a target with a fallback makes of the nodes that compute with the model's data.
typedef struct {
  size_t on_device, crossings;
  ARRAY(Fallback) fallbacks; // in the findings' arena
} DeviceUse;

// For `Candidate.proven`. NULL when memory runs out.
struct Provision *provisions_new(Arena *arena, const Schemas *schemas);
// Reports what the target refuses, and what falls back.
DeviceUse audit_model(const Target *target, Candidate candidate, Findings *findings);
// The same for each chosen target, after adding their evidence to the earlier findings.
void targets_check(Candidate candidate, Findings *findings);

// Tells inference what the target's kernels refuse, unless another's refuse it too.
void target_set_limits(const Target *target, InferSettings *settings);

// verdict.c

// On loading.
Verdict verdict_on(const Target *target, const Candidate *candidate, const Finding *finding);
// On running, once it has loaded.
Verdict verdict_on_run(const Target *target, const Finding *finding);
