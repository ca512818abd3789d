#include "base/heap.h"

#include <stdlib.h>

void *heap_array(Heap *heap, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  heap->exhausted |= !memory;
  return memory;
}
