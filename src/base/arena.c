#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "port/process.h"

// Under AddressSanitizer a poisoned gap follows each allocation, so that overruns show.
#if ARENA_GUARDED
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
enum { GAP = 0 };
#endif

enum {
  FIRST_BLOCK = 8 << 10,
  LARGEST_BLOCK = 1 << 20,
  FIRST_INNER_BLOCK = 1 << 10,
  LARGEST_INNER_BLOCK = 32 << 10,
  LARGEST_BLOCK_BEFORE_HUGE = 256 << 10, // its page faults cost as much as clearing a huge page
  HUGE_BLOCK = 16 << 20,
};

typedef struct ArenaBlock {
  struct ArenaBlock *older;
  size_t size;
  _Alignas(ARENA_ALIGNMENT) char memory[];
} ArenaBlock;

static void start_block(Arena *arena, ArenaBlock *block) {
  arena->blocks = block;
  arena->next = block->memory;
  arena->room = block->size;
  ASAN_POISON_MEMORY_REGION(block->memory, block->size);
}

static size_t next_block_size(const Arena *arena) {
  if (!arena->blocks)
    return arena->parent ? FIRST_INNER_BLOCK : FIRST_BLOCK;
  size_t largest = arena->parent ? LARGEST_INNER_BLOCK : LARGEST_BLOCK;
  return arena->blocks->size < largest / 2 ? arena->blocks->size * 2 : largest;
}

static bool add_block(Arena *arena, size_t needed) {
  size_t size = next_block_size(arena);
  bool is_huge = arena->is_bulky && (size > LARGEST_BLOCK_BEFORE_HUGE || needed > LARGEST_BLOCK_BEFORE_HUGE);
  if (is_huge)
    size = HUGE_BLOCK - sizeof(ArenaBlock);
  size = size < needed ? needed : size;

  size_t bytes;
  if (!checked_add_sizes(size, sizeof(ArenaBlock), &bytes))
    return false;
  ArenaBlock *block = arena->parent ? arena_allocate(arena->parent, bytes)
                      : is_huge     ? pages_allocate(bytes)
                                    : malloc(bytes);
  if (!block)
    return false;
  block->older = arena->blocks;
  block->size = size;
  start_block(arena, block);
  return true;
}

void arena_expect_much(Arena *arena) {
  // If this fails, the arena carries on as it was.
  if (arena->is_bulky && arena->room <= LARGEST_BLOCK_BEFORE_HUGE)
    (void)add_block(arena, LARGEST_BLOCK_BEFORE_HUGE + 1);
}

void *arena_allocate_slowly(Arena *arena, size_t size) {
  size_t padded;
  bool fits = checked_add_sizes(size, GAP + ARENA_ALIGNMENT, &padded);
  padded &= ~(size_t)(ARENA_ALIGNMENT - 1);
  if (!fits || (padded > arena->room && !add_block(arena, padded))) {
    arena->heap->exhausted = true;
    return NULL;
  }
  void *memory = arena->next;
  arena->next += padded;
  arena->room -= padded;
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
  void *memory = arena_allocate_items(arena, count, size);
  return memory && count ? memcpy(memory, items, count * size) : memory;
}

bool arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size) {
  size_t wanted = capacity_for(*capacity, needed);
  void *old, *grown = arena_allocate_items(arena, wanted, size);
  if (!grown)
    return false;
  memcpy(&old, items, sizeof old);
  if (old)
    memcpy(grown, old, *capacity * size);
  memcpy(items, &grown, sizeof grown);
  *capacity = wanted;
  return true;
}

char *arena_string(Arena *arena, Slice text) {
  char *copy = arena_allocate(arena, text.length + 1);
  if (!copy)
    return NULL;
  if (text.length)
    memcpy(copy, text.data, text.length);
  copy[text.length] = '\0';
  return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, arguments);
  char *text = arena_allocate(arena, length < 0 ? SIZE_MAX : (size_t)length + 1);
  if (text)
    (void)vsnprintf(text, (size_t)length + 1, format, again);
  va_end(again);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

static void free_blocks(ArenaBlock *block) {
  while (block) {
    ArenaBlock *older = block->older;
    free(block);
    block = older;
  }
}

void arena_reset(Arena *arena) {
  if (!arena->blocks)
    return;
  ArenaBlock *older = arena->blocks->older;
  arena->blocks->older = NULL;
  start_block(arena, arena->blocks);
  free_blocks(older);
}

void arena_free(Arena *arena) {
  free_blocks(arena->blocks);
  *arena = (Arena){.heap = arena->heap, .is_bulky = arena->is_bulky};
}
