// A bump allocator: many small allocations, released together. Start one with (Arena){.heap = heap}.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/checked.h"
#include "base/heap.h"
#include "base/macros.h"
#include "base/slice.h"

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_GUARDED 1
#elif defined(__has_feature)
#define ARENA_GUARDED __has_feature(address_sanitizer)
#else
#define ARENA_GUARDED 0
#endif

enum { ARENA_ALIGNMENT = 8 };

typedef struct Arena {
  Heap *heap;
  struct Arena *parent; // or NULL: see arena_within()
  char *next;
  size_t room; // a multiple of ARENA_ALIGNMENT
  struct ArenaBlock *blocks;
  bool is_bulky; // it may come to hold a whole model, so it moves to huge pages once it has grown
} Arena;

// An arena that takes its blocks from another, and goes with it: it is never reset or freed. That keeps
// things of one kind together, so that a pass over them reads nothing else.
static inline Arena arena_within(Arena *parent) {
  return (Arena){.heap = parent->heap, .parent = parent};
}

void *arena_allocate_slowly(Arena *arena, size_t size);

// Uninitialised memory. Like everything here, it returns NULL only when memory runs out.
static ALWAYS_INLINE void *arena_allocate(Arena *arena, size_t size) {
  if (ARENA_GUARDED || size >= arena->room)
    return arena_allocate_slowly(arena, size);
  size_t padded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  void *memory = arena->next;
  arena->next += padded;
  arena->room -= padded;
  return memory;
}

static ALWAYS_INLINE void *arena_allocate_items(Arena *arena, size_t count, size_t size) {
  size_t bytes;
  return arena_allocate(arena, checked_multiply_sizes(count, size, &bytes) ? bytes : SIZE_MAX);
}

// Zeroed memory.
static ALWAYS_INLINE void *arena_array(Arena *arena, size_t count, size_t size) {
  void *memory = arena_allocate_items(arena, count, size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

#define ARENA_NEW(arena, Item, count) ((Item *)arena_array(arena, count, sizeof(Item)))

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// A copy with a NUL after it.
char *arena_string(Arena *arena, Slice text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) VPRINTF_LIKE(2);

// A growing array, empty when zeroed. It goes with the arena that it grows in.
#define VECTOR(Item)        \
  struct {                  \
    Item *at;               \
    size_t count, capacity; \
  }

// Both return false when memory runs out, and evaluate `vector` more than once.
#define VECTOR_RESERVE(arena, vector, needed) \
  ((needed) <= (vector).capacity ||           \
   arena_grow(arena, &(vector).at, &(vector).capacity, needed, sizeof(*(vector).at)))
#define VECTOR_PUSH(arena, vector, ...)                                                                      \
  (VECTOR_RESERVE(arena, vector, (vector).count + 1) ? ((vector).at[(vector).count++] = (__VA_ARGS__), true) \
                                                     : false)

// `items` is the address of the array's pointer.
bool arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

// Moves a bulky arena to huge pages at once, which saves the small blocks on the way.
void arena_expect_much(Arena *arena);

// Releases every allocation, and keeps the newest block for the next ones.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
