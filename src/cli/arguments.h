// Reading the command line.
#pragma once

#include "cli/settings.h"

typedef struct {
  CommandId command;
  bool is_command_named;
  Settings flags;
  VECTOR(const char *) operands;
} Arguments;

// Start with zeroed arguments.
bool arguments_parse(Program *program, Arguments *arguments, int count, char **words);
