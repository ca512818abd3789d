// Interned byte strings: two names of one table are equal exactly when they are the same pointer.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/hash.h"

typedef struct {
  const char *text; // for "%s" in a message: NULs are spelled out and the length is capped
  uint32_t id;      // counts up from 0, so an array indexed by it is a map from names
  uint32_t length;
  char bytes[]; // exact, with a NUL after them
} Name;

// Start one with (Names){.arena = arena}. The table and its names live as long as the arena.
typedef struct {
  Arena *arena;
  bool is_never_shown; // the bytes are binary keys, so `text` is not prepared
  HashKey key;
  struct NameSlot *slots;
  size_t slot_count;
  struct {
    const Name **at; // by id
    size_t count;
  } all;
} Names;

// NULL when memory runs out.
const Name *names_intern(Names *names, Slice bytes);
// names_intern() in two steps, for a table that has a name already. In a large table most of the cost is the
// wait for the slot, and the caller can work between them.
uint32_t names_prepare(const Names *names, Slice bytes);
const Name *names_intern_prepared(Names *names, Slice bytes, uint32_t prepared);
// NULL when the bytes were never interned.
const Name *names_find(const Names *names, Slice bytes);
// Makes room for that many more at once, which is cheaper than growing by steps.
void names_reserve(Names *names, size_t more);

static inline Slice name_slice(const Name *name) {
  return (Slice){name->bytes, name->length};
}

static inline bool name_is(const Name *name, const char *string) {
  return name->bytes[0] == string[0] && slice_is(name_slice(name), string);
}
