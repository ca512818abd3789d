// Reading one operator of a schema file. Only this folder uses it; others use schema_file.h.
#pragma once

#include "schema/schema.h"
#include "json/file.h"

// Every function returns false at the first mistake, which goes to the file's error, or when the arena runs
// out of memory.
typedef struct {
  JsonFile *file;
  Arena *arena;
} SchemaReader;

bool reader_operator(SchemaReader *reader, const json_t *json, Schema *schema);
bool reader_attributes(SchemaReader *reader, const json_t *json, Schema *schema);

// Members of any object. An absent string, count or choice leaves the result as it is.

bool reader_string(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                   const char **string);
// Makes a string of the file outlive it.
bool reader_keep(SchemaReader *reader, const char **string);
// For what only people read.
bool reader_skip_string(SchemaReader *reader, const json_t *object, const char *key);
bool reader_name(SchemaReader *reader, const json_t *object, const char **name);
bool reader_flag(SchemaReader *reader, const json_t *object, const char *key, bool *flag);
bool reader_count(SchemaReader *reader, const json_t *object, const char *key, uint32_t lowest,
                  uint32_t highest, uint32_t *count);
// Of at most LIMIT_SCHEMA_ITEMS; NULL if it is absent.
bool reader_list(SchemaReader *reader, const json_t *object, const char *key, json_t **list);
// A string that must be one of `choices`.
bool reader_choice(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                   const char *const *choices, size_t count, size_t *index);
// What operands and attributes start with: an object with known keys, and a name that no earlier item has.
bool reader_item(SchemaReader *reader, const json_t *list, size_t index, const char *const *keys,
                 const char **name);
