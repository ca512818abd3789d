// The generated tables. Only this folder reads them; others use registry.h.
#pragma once

#include "schema/registry.h"

typedef struct {
  const Schema *schemas; // sorted by domain, name and version; a schema's id is its index
  size_t schema_count;
  const Domain *domains; // sorted by name
  size_t domain_count;
} Builtin;

extern const Builtin builtin;
