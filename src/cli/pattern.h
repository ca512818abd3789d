// The patterns of a configuration file, which work as in .gitignore.
#pragma once

#include <stdbool.h>

// Whether the pattern matches the relative path or a folder above it. `*`, `?` and `[...]` stay within one
// name, and `**` stands for any number of folders. A pattern with no slash before its end matches at any
// depth.
bool pattern_matches(const char *pattern, const char *path);
