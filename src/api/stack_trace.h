// Reading the stack traces that PyTorch's exporters store with a node.
#pragma once

#include <stdint.h>

#include "base/slice.h"

// Its slices point into the trace. `line` is 0 for no frame.
typedef struct {
  Slice file;
  Slice code; // empty if the trace does not quote it
  int32_t line;
} TraceFrame;

typedef struct {
  TraceFrame own;     // the innermost in the user's code
  TraceFrame library; // the innermost in a library's model code, if that is further in
} ModelFrames;

// Any text will do: what is no trace has no frames.
ModelFrames stack_trace_read(Slice trace);
