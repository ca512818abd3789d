// The schemas that a user has added. Only this folder sees inside.
#pragma once

#include "base/arena.h"
#include "schema/registry.h"

typedef struct CustomSchemas {
  Heap heap;
  Arena arena;                   // holds the schemas and all that they point to
  VECTOR(const Schema *) by_id;  // their ids follow the built-in ones
  VECTOR(const Schema *) sorted; // by domain, name and version; one that restates a built-in schema is that
  VECTOR(Domain) domains;        // sorted by name
} CustomSchemas;
