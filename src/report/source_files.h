// Finding here the files that a model's stack traces name on the machine that exported it.
#pragma once

#include "report/report.h"

// What to call the file: its local path, else that in its package, else the recorded one. Nothing is opened,
// and no link is followed.
const char *source_shown_file(Report *report, const onnxcheck_source *source);

// Where a CI system is to show a finding.
typedef struct {
  const char *path; // as Outcome.repository_path; valid until the next call
  int64_t line;
  bool is_source; // and not the model
} Anchor;

// `diagnostic` is NULL for the file's failure.
Anchor anchor_of(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic);
