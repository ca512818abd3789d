// Finds the names that a list repeats, one list at a time, without clearing anything between lists.
#pragma once

#include "base/names.h"

// The positions of all the lists count on from each other. A model is too small to overflow them.
typedef struct {
  uint32_t *at; // by Name.id
  uint32_t base, end;
} Marks;

static inline void marks_start_list(Marks *marks, size_t count) {
  marks->base = marks->end;
  marks->end += (uint32_t)count;
}

static inline void marks_set(Marks *marks, const Name *name, size_t position) {
  marks->at[name->id] = marks->base + (uint32_t)position + 1;
}

static inline bool marks_has(const Marks *marks, const Name *name) {
  return marks->at[name->id] > marks->base;
}

// Where the list has a name that is marked.
static inline size_t marks_position(const Marks *marks, const Name *name) {
  return marks->at[name->id] - marks->base - 1;
}

// True if the list had the name before; otherwise marks it.
static inline bool marks_repeat(Marks *marks, const Name *name, size_t position) {
  if (marks_has(marks, name))
    return true;
  marks_set(marks, name, position);
  return false;
}
