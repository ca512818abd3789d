// With --deep: weights that are infinite, and constants that float16 cannot hold.
#pragma once

#include "ir/value_table.h"
#include "lint/scan.h"
#include "lint/stored_tensors.h"

typedef struct {
  Findings *findings;
  Map uses; // from a tensor to the first use of it as a weight
} WeightRanges;

// It lives in the model's arena.
WeightRanges weight_ranges_start(const Model *model, const ValueTable *table, Findings *findings);
// Whether a finding that someone would read can come of a tensor of this type.
bool weight_ranges_want(const WeightRanges *ranges, Element element);
void weight_ranges_report(const WeightRanges *ranges, const StoredTensor *stored, const Scanned *scanned);
// The part of it that applies to any float32 constant.
void report_unfit_for_half(Findings *findings, Place place, const char *name, const Scanned *scanned);
