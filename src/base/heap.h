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

// The same, uninitialised: its pages cost nothing until they are written.
void *heap_untouched(Heap *heap, size_t count, size_t size);

// A growing array, empty when zeroed. Release it with free(vector.at).
#define VECTOR(Item)        \
  struct {                  \
    Item *at;               \
    size_t count, capacity; \
  }

// Both return false when memory runs out, and evaluate `vector` more than once.
#define VECTOR_RESERVE(heap, vector, needed) \
  ((needed) <= (vector).capacity ||          \
   heap_grow(heap, &(vector).at, &(vector).capacity, needed, sizeof(*(vector).at)))
#define VECTOR_PUSH(heap, vector, ...)                                                                      \
  (VECTOR_RESERVE(heap, vector, (vector).count + 1) ? ((vector).at[(vector).count++] = (__VA_ARGS__), true) \
                                                    : false)

// `items` is the address of the array's pointer.
bool heap_grow(Heap *heap, void *items, size_t *capacity, size_t needed, size_t size);
