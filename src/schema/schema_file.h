// The schema file format, both ways.
#pragma once

#include "schema/registry.h"
#include "json/file.h"
#include "json/writer.h"

enum { SCHEMA_FILE_VERSION = 1 };

// The file's operators, in the arena, each with `callbacks`. NULL when memory runs out, or with the cause in
// the file's error.
const struct SchemaList *schema_file_read(JsonFile *file, Arena *arena, const void *callbacks);
// Adds all or, when memory runs out, none. Each replaces an earlier one of its domain, name and version.
bool schemas_add(Schemas *schemas, const struct SchemaList *list, Arena *arena);

// Visits every schema that matches; NULL for `domain` or `name` and 0 for `opset` match all. With an opset,
// only the version in force at it. False with the cause in `error` if nothing matches.
bool schemas_select(const Schemas *schemas, const char *domain, const char *name, int64_t opset,
                    void (*visit)(void *context, const Schema *schema), void *context, Text *error);

// One operator of a schema file. Its substance is what decides how a node is checked.
void schema_write(JsonWriter *writer, const Schema *schema, bool is_substance);
// Adds nothing if its specification has no page.
void schema_add_link(Text *link, const Schema *schema);
