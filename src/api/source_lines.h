// The line of the exported program that a finding comes from.
#pragma once

#include <onnxcheck.h>

#include "diag/findings.h"
#include "ir/model.h"

// Start one with source_lines_new().
typedef struct {
  const Model *model;
  Map by_node;  // so that a trace is read once, however many findings lead to it
  Arena buffer; // for the trace that is being read
} SourceLines;

SourceLines source_lines_new(const Model *model, Arena *scratch);
// In the model's arena; NULL if no trace tells. The model's file must still be open.
const onnxcheck_source *source_lines_find(SourceLines *lines, const Finding *finding);
void source_lines_free(SourceLines *lines);
