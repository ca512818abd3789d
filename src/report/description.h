// The library's descriptions, which come as JSON, and their rendering for people.
#pragma once

#include <jansson.h>

#include "report/stream.h"

// NULL, which jansson's getters take, only when memory runs out.
json_t *description_parse(Heap *heap, const char *json);
// What is built in, or NULL likewise. `name` is a rule or a group that exists, or NULL for all.
json_t *description_of_rules(Heap *heap, const char *name);
json_t *description_of_targets(Heap *heap);
// Empty if it is no string.
Slice description_string(const json_t *string);
Slice description_member(const json_t *object, const char *key);
// What a cell needs for the member `key` of every object in `array`.
size_t description_width(const json_t *array, const char *key);

// A line for each rule, by group.
void rules_list(Stream *stream, const json_t *description);
// All about each rule.
void rules_explain(Stream *stream, const json_t *description);
void schemas_show(Stream *stream, const json_t *description);
