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
// For those who have no command line. `value` is NULL for a switch.
bool arguments_add_option(Program *program, Arguments *arguments, const char *name, const char *value);
// Whether the options and operands suit the command and each other.
bool arguments_check(Program *program, const Arguments *arguments);

static inline bool arguments_ask_help_or_version(const Arguments *arguments) {
  return settings_find(&arguments->flags, OPTION_HELP) || settings_find(&arguments->flags, OPTION_VERSION);
}
