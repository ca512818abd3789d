// Which files -o and --write-baseline must leave alone. Each function fails if either option names one.
#pragma once

#include "cli/inputs.h"

// Models and weights, known by their content, and the files that the settings name for reading.
bool overwrite_check(Program *program, const Settings *settings);
// The same, and all that a run over these models reads.
bool overwrite_check_run(const Setups *setups, const Settings *settings, const Inputs *inputs);
// A model's external data, which can look like anything.
bool overwrite_check_data(Program *program, const Settings *settings, const onnxcheck_result *result);
// The same, for a model that has no result.
bool overwrite_check_data_of(Program *program, const Settings *settings, const char *model);
