// The arena, but with a block for each allocation. Otherwise few of them would reach malloc, and could fail.
#include "base/arena.h"

void *allocate_from_block(Arena *arena, size_t size);
#define arena_allocate_slowly allocate_from_block
#include "base/arena.c" // NOLINT(bugprone-suspicious-include)
#undef arena_allocate_slowly

void *arena_allocate_slowly(Arena *arena, size_t size) {
  if (arena->parent)
    return arena_allocate_slowly(arena->parent, size);
  ArenaBlock *block = size < SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL;
  if (!block) {
    arena->heap->exhausted = true;
    return NULL;
  }
  block->older = arena->blocks;
  block->size = 0;
  start_block(arena, block);
  return block->memory;
}
