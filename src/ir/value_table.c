#include "ir/value_table.h"

static size_t size_of(size_t count) {
  return sizeof(Contents) + count * sizeof(ContentsElement);
}

Contents *contents_new(Arena *arena, size_t count, bool are_reals) {
  Contents *contents = arena_array(arena, 1, size_of(count));
  if (contents) {
    contents->count = (uint32_t)count;
    contents->are_reals = are_reals;
  }
  return contents;
}

const Contents *contents_intern(ValueTable *table, const Contents *contents) {
  const Name *copy =
      names_intern(&table->contents, (Slice){(const char *)contents, size_of(contents->count)});
  return copy ? (const Contents *)(const void *)copy->bytes : NULL;
}

const Extents *extents_intern(ValueTable *table, const Extents *extents) {
  const Name *copy = names_intern(&table->contents, (Slice){(const char *)extents, sizeof *extents});
  return copy ? (const Extents *)(const void *)copy->bytes : NULL;
}
