// The schemas that a user has added. Only this folder sees inside.
#pragma once

#include "base/arena.h"
#include "schema/registry.h"

typedef struct CustomSchemas {
  VECTOR(const Schema *) by_id;  // their ids follow the built-in ones
  VECTOR(const Schema *) sorted; // by domain, name and version; a restated built-in schema stands for itself
  VECTOR(Domain) domains;        // sorted by name
} CustomSchemas;

// A schema on its way in. `restated` is the built-in schema that it merely repeats, or NULL.
typedef struct {
  Schema schema;
  const Schema *restated;
} NewSchema;

// The schemas of one file, sorted and distinct by schema_compare(). It never changes.
typedef struct SchemaList {
  NewSchema **at;
  size_t count;
} SchemaList;

// By domain, name and version.
int schema_compare(const Schema *a, const Schema *b);
