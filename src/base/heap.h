// Allocation that remembers failure. Code that gets NULL skips its work and carries on; the owner of the
// heap looks at `exhausted` once, at the end, and throws the incomplete result away.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  bool exhausted;
} Heap;

// Zeroed memory, to release with free().
void *heap_array(Heap *heap, size_t count, size_t size);

// What to grow an array to, so that it holds at least `needed` items.
static inline size_t capacity_for(size_t capacity, size_t needed) {
  size_t doubled = capacity < 8 ? 16 : capacity * 2;
  return doubled < needed ? needed : doubled;
}
