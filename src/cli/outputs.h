// All that a run over models writes: its report, the text for the terminal if that goes to a file, and a
// baseline.
#pragma once

#include "cli/destination.h"
#include "cli/inputs.h"

typedef struct {
  Destination destination;
  Report report;
} ReportOutput;

typedef struct {
  Program *program;
  ReportOutput reports[3]; // the last is a host's JSON
  size_t report_count;
  Baseline *baseline; // that is being written, or NULL
  Destination baseline_destination;
  bool wants_excerpts, wants_repository_paths;
} Outputs;

// `settings` are those for the whole run. Close the outputs either way.
bool outputs_open(Outputs *outputs, Setups *setups, const Settings *settings, const Inputs *inputs);
// Returns false once the report can no longer be written.
bool outputs_add(Outputs *outputs, const Outcome *outcome);
bool outputs_commit(Outputs *outputs, const Summary *summary);
void outputs_close(Outputs *outputs);
