#include "base/names.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"

enum { FIRST_SLOT_COUNT = 64 };

typedef struct NameSlot {
  uint32_t hash;
  uint32_t id_plus_one; // 0 in a free slot
} NameSlot;

// The slot that holds the bytes, or the free one where they belong.
static NameSlot *probe(const Names *names, Slice bytes, uint32_t hash) {
  size_t mask = names->slot_count - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    NameSlot *slot = &names->slots[at];
    if (!slot->id_plus_one ||
        (slot->hash == hash && slice_equals(name_slice(names->all.at[slot->id_plus_one - 1]), bytes)))
      return slot;
  }
}

static bool grow(Names *names) {
  size_t count = names->slot_count ? names->slot_count * 4 : FIRST_SLOT_COUNT;
  NameSlot *slots = heap_array(names->arena->heap, count, sizeof *slots);
  if (!slots)
    return false;
  if (!names->slot_count)
    names->key = hash_key_new();
  for (size_t i = 0; i < names->slot_count; i++) {
    if (!names->slots[i].id_plus_one)
      continue;
    size_t at = names->slots[i].hash & (count - 1);
    while (slots[at].id_plus_one)
      at = (at + 1) & (count - 1);
    slots[at] = names->slots[i];
  }
  free(names->slots);
  names->slots = slots;
  names->slot_count = count;
  return true;
}

static const Name *new_name(Names *names, Slice bytes) {
  Arena *arena = names->arena;
  if (bytes.length >= INT32_MAX || names->all.count >= INT32_MAX) {
    arena->heap->exhausted = true;
    return NULL;
  }
  Name *name = arena_allocate(arena, sizeof *name + bytes.length + 1);
  if (!name)
    return NULL;
  name->id = (uint32_t)names->all.count;
  name->length = (uint32_t)bytes.length;
  if (bytes.length)
    memcpy(name->bytes, bytes.data, bytes.length);
  name->bytes[bytes.length] = '\0';
  bool is_plain = bytes.length <= LIMIT_NAME_SHOWN && strlen(name->bytes) == bytes.length;
  name->text = is_plain || names->is_never_shown ? name->bytes : text_shown(arena, bytes);
  return VECTOR_PUSH(arena->heap, names->all, name) ? name : NULL;
}

const Name *names_intern(Names *names, Slice bytes) {
  if (names->all.count >= names->slot_count / 4 * 3 && !grow(names))
    return NULL;
  uint32_t hash = (uint32_t)hash_bytes(names->key, bytes.data, bytes.length);
  NameSlot *slot = probe(names, bytes, hash);
  if (slot->id_plus_one)
    return names->all.at[slot->id_plus_one - 1];
  const Name *name = new_name(names, bytes);
  if (name)
    *slot = (NameSlot){hash, name->id + 1};
  return name;
}

const Name *names_find(const Names *names, Slice bytes) {
  if (!names->slots)
    return NULL;
  const NameSlot *slot = probe(names, bytes, (uint32_t)hash_bytes(names->key, bytes.data, bytes.length));
  return slot->id_plus_one ? names->all.at[slot->id_plus_one - 1] : NULL;
}

void names_free(Names *names) {
  free(names->slots);
  free(names->all.at);
  *names = (Names){.arena = names->arena, .is_never_shown = names->is_never_shown};
}
