// The values of --dim, --input-shape and --input-value, in the spellings that people bring from other tools.
#pragma once

#include "cli/settings.h"

// Reads digits, and moves `*text` past them.
bool read_number(const char **text, int64_t *number);
bool parse_dims(Program *program, Settings *settings, const char *value);
bool parse_shapes(Program *program, Settings *settings, const char *value);
bool parse_values(Program *program, Settings *settings, const char *value);
// Warns where a later flag takes the place of another for the same name.
void mention_overridden_sizes(Program *program, const Settings *flags);
