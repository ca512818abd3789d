// Writing to descriptors, and temporary files.
#pragma once

#include "base/arena.h"

// Returns 0 or an errno.
int write_all(int descriptor, Slice bytes);

const char *temporary_folder(void);
// A new file in `folder`, or -1 with errno set. Without `name` to return its path in, it is unlinked at once,
// so that nothing is left behind however the process ends.
int temporary_file(Arena *arena, const char *folder, const char **name);
