// Uses of the program. The man page has them all, and --help the first of each command.
#pragma once

#include "cli/options.h"

#define PROGRAM_PURPOSE "Check ONNX models: every fault in one run, with its place and its remedy."

typedef struct {
  CommandId command;
  const char *purpose, *arguments;
} Example;

// The one after the last has no `purpose`.
extern const Example examples[];
