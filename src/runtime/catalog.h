// The built-in targets, and those that a user has chosen.
#pragma once

#include "runtime/profile.h"

// Start one with (Catalog){.arena = arena}. It reads a built-in profile once, when that is first needed.
typedef struct {
  Arena *arena;
  const Target **builtins;
  VECTOR(const Target *) chosen;
} Catalog;

void catalog_free(Catalog *catalog);

// Takes a built-in target's name, or the path of a profile. False with the cause in `error`.
bool catalog_choose(Catalog *catalog, const char *name_or_path, Text *error);

// The chosen targets, or the built-in ones if none was chosen. NULL past the last, or when memory runs out.
const Target *catalog_listed(Catalog *catalog, size_t index);
// The next release of a built-in target's runtime, or NULL.
const Target *catalog_successor(Catalog *catalog, const Target *target);
