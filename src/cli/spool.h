// Temporary files.
#pragma once

#include "cli/settings.h"

// Copies up to the end. Returns 0 or an errno, EFBIG past the limit.
int spool_copy(int from, int to, size_t limit);
// Several checkers may read a setting's file, so this puts copies in the place of those that are pipes.
bool spool_piped_settings(Program *program, Settings *settings);
