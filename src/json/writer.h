// Writing JSON as it comes. Start with (JsonWriter){.out = text}. A key is NULL for an element of a list.
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct {
  Text *out;
  bool is_indented; // every item on a line of its own
  unsigned depth;
  uint64_t lists; // a bit for each depth that is a list
  bool has_item;  // the innermost list or object
  int indent;     // 1 + that of the new line that comes next, or 0
} JsonWriter;

void write_object(JsonWriter *writer, const char *key);
void write_list(JsonWriter *writer, const char *key);
void write_end(JsonWriter *writer);
// Ends lists and objects until `depth` are left, and the line if that is none.
void write_end_to(JsonWriter *writer, unsigned depth);
// Puts what comes next on a new line.
void write_break(JsonWriter *writer, int indent);

// These two write null for NULL. A byte that is not UTF-8 becomes the four characters \xNN, and nothing in a
// string acts on a terminal or a CI runner.
void write_bytes(JsonWriter *writer, const char *key, Slice bytes);
void write_string(JsonWriter *writer, const char *key, const char *string);
// Writes nothing if there are no bytes.
void write_unless_empty(JsonWriter *writer, const char *key, Slice bytes);
void write_integer(JsonWriter *writer, const char *key, int64_t integer);
// The shortest decimal that reads back as the same float: 0.01, not 0.009999999776.
void write_real(JsonWriter *writer, const char *key, float real);
void write_boolean(JsonWriter *writer, const char *key, bool boolean);
