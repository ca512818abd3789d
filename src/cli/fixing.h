// What `fix` adds to a run over models.
#pragma once

#include "cli/inputs.h"

// Fails if --save or --in-place does not suit the inputs.
bool fixing_check(const Setups *setups, const Inputs *inputs);
// Where the input's fixed model goes, or NULL.
const char *fixing_destination(const Input *input);
bool fixing_takes_standard_output(const Settings *settings);
onnxcheck_status fixing_run(onnxcheck_checker *checker, const Input *input, onnxcheck_result **result);
