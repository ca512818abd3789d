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
// In a large table most of a lookup is the wait for its slot. This asks for the slot ahead of time.
void names_prefetch(const Names *names, Slice bytes);
// NULL when the bytes were never interned.
const Name *names_find(const Names *names, Slice bytes);
// Makes room for that many more at once, which is cheaper than growing by steps.
void names_reserve(Names *names, size_t more);

// Whether the table has outgrown a processor's nearer caches, so that names_prefetch() pays.
static inline bool names_are_many(const Names *names) {
  return names->slot_count >= 1 << 15;
}

static inline Slice name_slice(const Name *name) {
  return (Slice){name->bytes, name->length};
}

static inline bool name_is(const Name *name, const char *string) {
  return name->bytes[0] == string[0] && slice_is(name_slice(name), string);
}
