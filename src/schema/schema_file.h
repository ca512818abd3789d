// The schema file format, both ways.
#pragma once

#include "base/json_file.h"
#include "schema/registry.h"

// Adds the file's operators, all or none, and gives each `callbacks`. On false the file's error says why.
bool schemas_add_file(Schemas *schemas, JsonFile *file, const void *callbacks);

// A schema file's root, holding every schema that matches; NULL for `domain` or `name` and 0 for `opset`
// match all. With an opset, only the version in force at it. NULL with the cause in `error` if nothing
// matches.
json_t *schemas_describe(const Schemas *schemas, const char *domain, const char *name, int64_t opset,
                         Text *error);
