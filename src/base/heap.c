#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum { FIRST_CAPACITY = 16 };

void *heap_array(Heap *heap, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  heap->exhausted |= !memory;
  return memory;
}

void *heap_untouched(Heap *heap, size_t count, size_t size) {
  size_t bytes;
  void *memory = checked_multiply_sizes(count ? count : 1, size, &bytes) ? malloc(bytes) : NULL;
  heap->exhausted |= !memory;
  return memory;
}

bool heap_grow(Heap *heap, void *items, size_t *capacity, size_t needed, size_t size) {
  size_t wanted = *capacity <= SIZE_MAX / 2 ? *capacity * 2 : needed;
  wanted = wanted < FIRST_CAPACITY ? FIRST_CAPACITY : wanted;
  wanted = wanted < needed ? needed : wanted;

  void *old;
  memcpy(&old, items, sizeof old);
  size_t bytes;
  void *grown = checked_multiply_sizes(wanted, size, &bytes) ? realloc(old, bytes) : NULL;
  if (!grown) {
    heap->exhausted = true;
    return false;
  }
  memcpy(items, &grown, sizeof grown);
  *capacity = wanted;
  return true;
}
