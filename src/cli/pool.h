// Working on jobs in parallel, and finishing them in order.
#pragma once

#include "base/heap.h"

typedef struct {
  size_t job_count;
  size_t worker_count; // the calling thread is one of them
  // A job has the slot `job % slot_count` to itself from the start of its work to its finish, which is what
  // keeps the workers from running far ahead.
  size_t slot_count;
  void *context;
  void (*work)(void *context, size_t job);
  // Called for one job at a time, in order. Returns false to give up on the rest.
  bool (*finish)(void *context, size_t job);
} Jobs;

// Makes do with fewer threads if the system refuses some.
void pool_run(const Jobs *jobs, Heap *heap);
