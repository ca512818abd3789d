// From a model's bytes to JSON, and from JSON to text.
#pragma once

#include <jansson.h>

#include "base/text.h"

// The exact bytes if they are UTF-8 without a NUL; else with escapes spelled out. NULL when memory runs out.
json_t *json_of_bytes(Heap *heap, Slice bytes);
// These two take over `item`, and tell the heap if it or the container could not be made.
void json_put(Heap *heap, json_t *object, const char *key, json_t *item);
void json_push(Heap *heap, json_t *array, json_t *item);
// Takes over `root`, and treats NULL likewise.
void text_add_json(Text *text, json_t *root);
