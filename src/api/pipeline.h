// One check, from the bytes to the result.
#pragma once

#include "api/checker.h"
#include "api/result.h"
#include "api/tally.h"

// Where a model is: at `path`, else behind `descriptor`, else in `patchwork`, else in `buffer`.
typedef struct {
  const char *path;
  const int *descriptor;
  const Patchwork *patchwork;
  Slice buffer;
} ModelLocation;

typedef enum { TASK_REPORT, TASK_MEND, TASK_WRITE_SIZES } FixTask;

// One of the checks that fixing a model takes. It always infers. But for TASK_REPORT, `mending` has the
// edits.
typedef struct FixRound {
  FixTask task;
  bool has_sizes;       // the checker's apply
  const bool *withheld; // by rule
  FindingTally *tally;  // to fill; or NULL
} FixRound;

// These leave the cause of a failure with the checker, to be concluded. Close the source either way.
bool pipeline_open(onnxcheck_checker *checker, Source *source, ModelLocation model);
// `round` is NULL for a mere check. `*result` is NULL after a failure.
onnxcheck_status pipeline_check(onnxcheck_checker *checker, ModelLocation model, const FixRound *round,
                                onnxcheck_result **result);
