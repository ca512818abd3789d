// Where output goes. A file is replaced only when all of its new content has been written.
#pragma once

#include "cli/options.h"
#include "cli/program.h"
#include "report/stream.h"

typedef struct {
  Stream stream;
  Program *program;
  const char *path;     // as typed; NULL for standard output
  const char *replaced; // the regular file that it leads to; NULL if the stream goes there directly
  const char *folder;   // of that file
  bool owns_descriptor;
} Destination;

// `path` is NULL or "-" for standard output. Close the destination either way.
bool destination_open(Destination *destination, Program *program, const char *path, ColorChoice color);
// Finishes the output, or fails with the cause. Without this, a file stays as it was.
bool destination_commit(Destination *destination);
void destination_close(Destination *destination);

bool destination_is_standard_output(const Destination *destination);
// Whether it is a terminal that understands escape sequences.
bool is_capable_terminal(int descriptor);
