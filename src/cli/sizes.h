// The values of --dim and --input-shape, in the spellings that people bring from other tools.
#pragma once

#include "cli/settings.h"

// Reads digits, and moves `*text` past them.
bool read_number(const char **text, int64_t *number);
bool parse_dims(Program *program, Settings *settings, const char *value);
bool parse_shapes(Program *program, Settings *settings, const char *value);
