// A line on the terminal that shows how far a run is, once it has lasted a second. Without a terminal there
// is no line, and no thread to draw it.
#pragma once

#include <stdbool.h>

#include "cli/inputs.h"
#include "port/process.h"

// A zeroed one does nothing.
typedef struct {
  const Inputs *inputs;
  Thread thread;
  pthread_mutex_t lock;
  pthread_cond_t stopped;
  size_t done_count;
  bool is_running, is_stopping, is_drawn;
} Progress;

void progress_start(Progress *progress, const Inputs *inputs);
// Clears the line and keeps it away, so that something else can be printed.
void progress_pause(Progress *progress);
void progress_resume(Progress *progress, size_t done_count);
void progress_stop(Progress *progress);
