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

// Made at the first call. NULL when memory runs out.
CustomSchemas *custom_schemas_of(Schemas *schemas, Heap *heap);

// A schema on its way in. `restated` is the built-in schema that it merely repeats, or NULL.
typedef struct {
  Schema schema;
  const Schema *restated;
} NewSchema;

// Adds all or, when memory runs out, none. They live in the arena, are sorted and differ in domain, name or
// version. Each replaces an earlier one that does not.
bool custom_schemas_add(CustomSchemas *custom, NewSchema *const *added, size_t count);

// By domain, name and version.
int schema_compare(const Schema *a, const Schema *b);
