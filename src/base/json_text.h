// The text of a JSON file: what json_file.c needs to know of it, and jansson does not tell.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/text.h"

// Adds `bytes` as UTF-8, without a byte order mark. Returns NULL, or why the rest cannot be read.
const char *json_text_decode(Text *text, Slice bytes);

// Both start at 1. A column counts characters.
typedef struct {
  size_t line, column;
} JsonPosition;

JsonPosition json_text_position(Slice text, size_t offset);

// Where `target` starts in the text that `root` was parsed from. An object's keys and values, and an array's
// elements, are its children: `child` picks one of them, or with JSON_ITSELF the target.
#define JSON_ITSELF SIZE_MAX
size_t json_text_find(Slice text, const json_t *root, const json_t *target, size_t child);

// Puts jansson's complaint in a user's words, and returns the offset to blame.
size_t json_text_explain(Slice text, const json_error_t *error, Text *cause);
