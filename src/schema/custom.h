// The schemas that a user has added. Only this folder sees inside.
#pragma once

#include "base/arena.h"
#include "schema/registry.h"

typedef struct CustomSchemas {
  Heap heap;
  Arena arena;                   // holds the schemas and all that they point to
  VECTOR(const Schema *) by_id;  // their ids follow the built-in ones
  VECTOR(const Schema *) sorted; // by domain, name and version; a restated built-in schema stands for itself
  VECTOR(Domain) domains;        // sorted by name
} CustomSchemas;

// Made at the first call. NULL when memory runs out.
CustomSchemas *custom_schemas_of(Schemas *schemas, Heap *heap);

// A schema on its way in. `restated` is the built-in schema that it merely repeats, or NULL.
typedef struct {
  Schema schema;
  const Schema *restated;
} NewSchema;

// Adds all or, when memory runs out, none. They must live in the arena, and be sorted and distinct by
// schema_compare(). Each replaces an earlier one that compares equal.
bool custom_schemas_add(CustomSchemas *custom, NewSchema *const *added, size_t count);

// By domain, name and version.
int schema_compare(const Schema *a, const Schema *b);
