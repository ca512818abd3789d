// Reading the JSON files that users write, as editors and shells save them, and saying where one is wrong.
#pragma once

#include <jansson.h>

#include "base/text.h"

typedef struct {
  const char *path; // names the file in messages
  Text *error;      // gets "PATH:LINE:COLUMN: cause"
  Text content;     // as UTF-8
  json_t *root;
  bool is_read; // its bytes were, whatever they turned out to be
} JsonFile;

// Every function that returns a bool returns false after it has written the error. Close the file either way.
// UTF-8 and UTF-16 are read, with or without a byte order mark. The root must be an object.
bool json_file_open(JsonFile *file, const char *path, Text *error);
bool json_file_open_within(JsonFile *file, const char *path, size_t most_bytes, Text *error);
bool json_file_parse(JsonFile *file, const char *label, Slice content, Text *error);
void json_file_close(JsonFile *file);

// Blames the member `key` of `parent`, or `parent` itself if `key` is NULL or absent. Returns false.
bool json_file_fail(JsonFile *file, const json_t *parent, const char *key, const char *format, ...)
    PRINTF_LIKE(4);
// Blames an element of an array. Returns false.
bool json_file_fail_at(JsonFile *file, const json_t *array, size_t index, const char *format, ...)
    PRINTF_LIKE(4);

// The root's "version" must be from 1 to `newest`.
bool json_file_check_version(JsonFile *file, int newest);
// Refuses a key outside the NULL-terminated list, and suggests the nearest.
bool json_file_check_keys(JsonFile *file, const json_t *object, const char *const *keys);
// Sets `*member`, to NULL if it is absent and not required. JSON_TRUE asks for a boolean, JSON_REAL for any
// number.
bool json_file_member(JsonFile *file, const json_t *object, const char *key, json_type type, bool is_required,
                      json_t **member);
