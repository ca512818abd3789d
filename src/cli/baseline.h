// Findings that a project has accepted. Each is known by its model's path from the baseline's folder, its
// rule and its identity.
#pragma once

#include "cli/program.h"
#include "report/report.h"

typedef struct Baseline Baseline;

// `folder` is absolute. NULL when memory runs out.
Baseline *baseline_new(Program *program, const char *folder);

bool baseline_read(Baseline *baseline, const char *path);
// Takes over from the file that it will replace the findings of the models that it has no record of.
bool baseline_merge(Baseline *baseline, const char *path);
bool baseline_write(const Baseline *baseline, Stream *stream);

// These take a model's absolute path.

// Whether it has findings of the model.
bool baseline_knows(Baseline *baseline, const char *model);
// Removes the diagnostics that the baseline has, unless they have become more severe, and counts them in the
// summary.
void baseline_filter(Baseline *baseline, const char *model, Diagnostics *diagnostics, Summary *summary);
// Accepts all of the model's diagnostics.
void baseline_record(Baseline *baseline, const char *model, const Diagnostics *diagnostics);
