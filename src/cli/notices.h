// What a run over models says on standard error about its settings, each thing once.
#pragma once

#include "cli/setups.h"

typedef struct {
  Program *program;
  Map sizes;     // from the name of each size that is configured to its Setting, until a model has it
  Map mentioned; // setups, and the names of releases that have no profile
} Notices;

Notices notices_new(Program *program);

// Keeps track of which of the setup's configured sizes the model had.
void notices_add_sizes(Notices *notices, const Setup *setup, const onnxcheck_result *result);
// Such a size may be misspelt, or meant for models outside this run.
void notices_mention_unused_sizes(const Notices *notices);
// The targets that are judged by the profiles of other releases. `checker` has the setup's settings.
void notices_mention_stand_ins(Notices *notices, const Setup *setup, onnxcheck_checker *checker);
