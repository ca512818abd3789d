// The two forms that a repeated field takes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Records, which are always in memory.
#define ARRAY(Item) \
  struct {          \
    Item *at;       \
    size_t count;   \
  }

typedef enum { LIST_BYTES, LIST_INTEGERS, LIST_FLOATS, LIST_DOUBLES, LIST_STRINGS } ListKind;

// Numbers, strings or bytes. A short list is in memory; a long one stays in the file, and wire/list_reader.h
// reads either.
typedef struct {
  union {
    const void *items; // char, int64_t, float, double or Slice, by kind
    const struct StoredList *stored;
  };
  uint32_t count;
  uint8_t kind; // ListKind
  bool is_stored;
} List;
