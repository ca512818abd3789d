// A repeated field or a run of bytes. A short one is in memory; a long one stays in the file, and
// wire/list_reader.h reads either.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { LIST_BYTES, LIST_INTEGERS, LIST_FLOATS, LIST_DOUBLES, LIST_STRINGS } ListKind;

typedef struct {
  union {
    const void *items; // char, int64_t, float, double or Slice, by kind
    const struct StoredList *stored;
  };
  uint32_t count;
  uint8_t kind; // ListKind
  bool is_stored;
} List;
