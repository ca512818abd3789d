// The results of a SARIF report, held until it is known which of them fit: any file may bring more errors.
#pragma once

#include "report/report.h"

typedef struct {
  const char *json; // after the comma that parts it from the one before
  onnxcheck_severity severity;
} HeldResult;

typedef struct Backlog {
  VECTOR(HeldResult) results;
  Counts held;
  Counts over_limit; // left out for LIMIT_SARIF_RESULTS
  Counts over_cap;   // left out for --max-diagnostics
} Backlog;

// Whether a further result may still be among those that fit. If not, it is counted as left out.
bool backlog_admit(Backlog *backlog, onnxcheck_severity severity);
void backlog_add(Backlog *backlog, Arena *arena, onnxcheck_severity severity, Slice json);
// Adds the most severe to the report's open list, in the order in which they came.
void backlog_write(Backlog *backlog, Report *report);
