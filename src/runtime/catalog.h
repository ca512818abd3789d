// The built-in targets, and those that a user has chosen.
#pragma once

#include "base/cache.h"
#include "runtime/profile.h"

// Set the first two members. A built-in profile is read when it is first needed.
typedef struct {
  Cache *cache;
  Arena *arena;
  VECTOR(const Target *) chosen;
  const TargetOperator **entries; // of the built-in profiles, by number
} Catalog;

// Takes a built-in target's name, another release of its runtime, or the path of a profile. False with the
// cause in `error`.
bool catalog_choose(Catalog *catalog, const char *name_or_path, Text *error);

// The chosen targets, or the built-in ones if none was chosen. NULL when memory runs out.
size_t catalog_count(const Catalog *catalog);
const Target *catalog_listed(Catalog *catalog, size_t index);
// The next release of a built-in target's runtime, or NULL.
const Target *catalog_successor(Catalog *catalog, const Target *target);

// These three return NULL if there is no entry for the node's operator.
const TargetOperator *catalog_entry(Catalog *catalog, const Target *target, Table table, const Node *node);
// The limits that the named restrictions stand for.
const TargetOperator *catalog_restrictions(Catalog *catalog, const Node *node);
// What the runtime knows of the operator, on its device or in its fallback.
const TargetOperator *catalog_operator(Catalog *catalog, const Target *target, const Node *node);
