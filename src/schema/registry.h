// Finding schemas: the built-in ones, and the custom ones that a user has added.
#pragma once

#include "schema/schema.h"

// Zeroed, it holds the built-in schemas alone.
typedef struct {
  struct CustomSchemas *custom;
} Schemas;

typedef struct {
  const char *name; // "" for the default domain
  int32_t newest;   // the newest opset that we know
  SchemaOrigin origin;
} Domain;

// Here and below, the default domain may be spelled "" or "ai.onnx".
// NULL for a domain that ONNX does not reserve and no schema is in.
const Domain *schemas_domain(const Schemas *schemas, Slice domain);
// The schema in force at `opset`, deprecated or not: the newest that is no newer. NULL if there is none.
// A custom schema wins over a built-in one. SCHEMA_RUNTIME_ONLY is returned only where ONNX has none.
const Schema *schemas_find(const Schemas *schemas, Slice domain, Slice name, int64_t opset);
// The operator's next version after `opset` (0 for its first), never SCHEMA_RUNTIME_ONLY; or NULL.
const Schema *schemas_next(const Schemas *schemas, Slice domain, Slice name, int64_t opset);

// Whether it is one of the old experimental operators, such as ATen, Crop and ImageScaler. ONNX has no schema
// for them, yet onnx.checker lets any such node pass, at any opset, with a warning.
bool schemas_is_experimental(Slice domain, Slice name);

size_t schemas_count(const Schemas *schemas);
const Schema *schemas_at(const Schemas *schemas, size_t id);

// The ONNX release that the tables come from, and its IR version.
const char *schemas_onnx_release(void);
int64_t schemas_newest_ir(void);
