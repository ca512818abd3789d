// Writing a fixed model, so that no failure loses anything.
#pragma once

#include "api/checker.h"
#include "port/files.h"
#include "wire/patchwork.h"

typedef struct {
  onnxcheck_checker *checker; // gets the cause of a failure
  Arena *arena;
  Source *original;
  FileInfo as_opened; // of the original, if it is a file
  const char *destination;
} Saving;

// Refuses a destination that is the external data of the model.
onnxcheck_status save_check_destination(const Saving *saving, const Model *model);
bool save_is_in_place(const Saving *saving);
// `model` is what the patchwork holds.
onnxcheck_status save_model(const Saving *saving, const Patchwork *patchwork, const Model *model);
// Says why the original has failed.
onnxcheck_status fail_to_read(onnxcheck_checker *checker, const Source *original);
