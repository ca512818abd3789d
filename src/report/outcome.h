// What reports are made from: the outcome of each path, and the summary of the run.
#pragma once

#include <onnxcheck.h>

#include "base/text.h"

typedef struct {
  size_t of[ONNXCHECK_ERROR + 1]; // by severity
} Counts;

static inline size_t counts_total(const Counts *counts) {
  return counts->of[ONNXCHECK_ERROR] + counts->of[ONNXCHECK_WARNING] + counts->of[ONNXCHECK_NOTE];
}

typedef VECTOR(const onnxcheck_diagnostic *) Diagnostics;

// What became of one path.
typedef struct {
  const char *path;               // as typed
  const char *repository_path;    // from the repository's root; absolute outside it
  const char *working_folder;     // from the repository's root; empty if it is the root
  const char *failure;            // why it went unchecked, or NULL
  const char *destination;        // of the fixed model, as typed; or NULL
  const char *older_path;         // of the model that it is compared with, as typed; or NULL
  const onnxcheck_result *result; // NULL after a failure, or if nothing in it is to be reported
  Diagnostics diagnostics;
  Counts counts;
  bool is_strict;
  bool has_cap; // without one, each format has its own
  size_t cap;   // 0 for none
} Outcome;

// How many of a list to show. Either cap is 0 for all.
static inline size_t outcome_most_shown(const Outcome *outcome, size_t default_cap) {
  size_t cap = outcome->has_cap ? outcome->cap : default_cap;
  return cap ? cap : SIZE_MAX;
}

static inline const onnxcheck_info *outcome_info(const Outcome *outcome) {
  return outcome->result ? onnxcheck_info_of(outcome->result) : NULL;
}

static inline const onnxcheck_verdict *outcome_verdicts(const Outcome *outcome) {
  return outcome->result ? onnxcheck_verdicts_of(outcome->result) : NULL;
}

static inline const onnxcheck_sizes *outcome_sizes(const Outcome *outcome) {
  return outcome->result ? onnxcheck_sizes_of(outcome->result) : NULL;
}

// Whether the fixed model has gone somewhere: into a file, or back to whoever gave it in memory.
static inline bool repair_is_delivered(const onnxcheck_repair *repair) {
  return repair->is_saved || repair->model.data;
}

static inline const onnxcheck_repair *outcome_repair(const Outcome *outcome) {
  return outcome->result ? onnxcheck_repair_of(outcome->result) : NULL;
}

static inline const onnxcheck_diff *outcome_diff(const Outcome *outcome) {
  return outcome->result ? onnxcheck_diff_of(outcome->result) : NULL;
}

typedef struct {
  size_t files, unchecked;
  Counts counts;
  size_t baselined;                 // findings that a baseline hid
  size_t outdated;                  // findings in a baseline that were not found
  size_t safe_fixes, unsafe_fixes;  // findings that have one
  bool is_after_fixes, is_forecast; // the counts are of what is left; or of what would be
  bool is_failed_by_strict;
} Summary;

// `data` is NULL if there is no such part.
static inline Slice diagnostic_part(const onnxcheck_diagnostic *diagnostic, onnxcheck_diagnostic_part part) {
  Slice text = {0};
  text.data = onnxcheck_diagnostic_text(diagnostic, part, &text.length);
  return text;
}

// The same. The heap remembers if memory ran out.
static inline Slice value_part(Heap *heap, const onnxcheck_value *value, onnxcheck_value_part part) {
  Slice text = {0};
  heap->exhausted |= onnxcheck_value_text(value, part, &text.data, &text.length) != ONNXCHECK_OK;
  return text;
}
