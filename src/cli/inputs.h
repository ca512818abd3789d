// Finding the models that the arguments stand for.
#pragma once

#include "cli/setups.h"

typedef struct {
  const char *path;     // as typed, with what follows it if a folder was typed
  const char *absolute; // for a pipe, "-" in the working folder
  const char *failure;  // why it cannot be checked, if that is known already
  const Setup *setup;
  Slice memory;      // a host's model; else `data` is NULL
  bool is_baselined; // a baseline has its findings, or is about to get them
} Input;

typedef VECTOR(Input) Inputs;

// A bad path becomes an input with a failure. Only a bad configuration makes this fail.
bool inputs_find(Inputs *inputs, Setups *setups);

static inline bool input_is_standard(const Input *input) {
  return strcmp(input->path, "-") == 0;
}

static inline onnxcheck_status input_check(onnxcheck_checker *checker, const Input *input,
                                           onnxcheck_result **result) {
  if (input->memory.data)
    return onnxcheck_check_buffer(checker, input->memory.data, input->memory.length, result);
  return input_is_standard(input) ? onnxcheck_check_descriptor(checker, STANDARD_INPUT, result)
                                  : onnxcheck_check_file(checker, input->path, result);
}
