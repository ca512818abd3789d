// Temporary files.
#pragma once

#include "cli/settings.h"

// Opens a new file in `folder`, or in the system's temporary one if that is NULL. The file has no name unless
// `name` asks for it. Returns -1 and sets errno on failure.
int spool_create(Arena *arena, const char *folder, const char **name);
// Copies up to the end. Returns 0 or an errno, EFBIG past the limit.
int spool_copy(int from, int to, size_t limit);
// Several checkers may read a setting's file, so this puts copies in the place of those that are pipes.
bool spool_piped_settings(Program *program, Settings *settings);
