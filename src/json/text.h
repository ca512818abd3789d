// The text of a JSON file: its encoding, its tokens, and where a value is in it.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/text.h"

// Adds `bytes` as UTF-8, without a byte order mark. Returns NULL, or why the rest cannot be read.
const char *json_text_decode(Text *text, Slice bytes);
void json_text_add_character(Text *text, uint32_t code);

// The string, punctuation mark or word after `token`; empty at the end of the text.
Slice json_token_after(Slice text, Slice token);
// Whether its first byte is one of `bytes`.
bool json_token_starts_with(Slice token, const char *bytes);

// Both start at 1. A column counts characters.
typedef struct {
  size_t line, column;
} JsonPosition;

JsonPosition json_text_position(Slice text, size_t offset);

// Where `target` starts in the text that `root` was parsed from. An object's keys and values, and an array's
// elements, are its children: `child` picks one of them, or with JSON_ITSELF the target.
#define JSON_ITSELF SIZE_MAX
size_t json_text_find(Slice text, const json_t *root, const json_t *target, size_t child);
