#include "base/names.h"

#include "base/limits.h"
#include "base/text.h"

enum { FIRST_SLOT_COUNT = 64 };

typedef struct NameSlot {
  uint32_t hash;
  uint32_t id_plus_one; // 0 in a free slot
} NameSlot;

// The slot that holds the bytes, or the free one where they belong.
static inline NameSlot *probe(const Names *names, Slice bytes, uint32_t hash) {
  size_t mask = names->slot_count - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    NameSlot *slot = &names->slots[at];
    if (!slot->id_plus_one ||
        (slot->hash == hash && slice_equals(name_slice(names->all.at[slot->id_plus_one - 1]), bytes)))
      return slot;
  }
}

static size_t capacity_of(size_t slot_count) {
  return slot_count / 4 * 3;
}

static bool grow(Names *names, size_t count) {
  NameSlot *slots = ARENA_NEW(names->arena, NameSlot, count);
  const Name **all = slots ? arena_allocate(names->arena, capacity_of(count) * sizeof(const Name *)) : NULL;
  if (!all)
    return false;
  if (names->slot_count)
    memcpy((void *)all, (const void *)names->all.at, names->all.count * sizeof(const Name *));
  else
    names->key = hash_key_new();
  for (size_t i = 0; i < names->slot_count; i++) {
    if (!names->slots[i].id_plus_one)
      continue;
    size_t at = names->slots[i].hash & (count - 1);
    while (slots[at].id_plus_one)
      at = (at + 1) & (count - 1);
    slots[at] = names->slots[i];
  }
  names->all.at = all;
  names->slots = slots;
  names->slot_count = count;
  return true;
}

void names_reserve(Names *names, size_t more) {
  size_t count = names->slot_count ? names->slot_count : FIRST_SLOT_COUNT;
  while (capacity_of(count) - names->all.count < more && count <= SIZE_MAX / 2)
    count *= 2;
  if (count > names->slot_count)
    grow(names, count);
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
  bool is_printable = names->is_never_shown || (bytes.length <= LIMIT_NAME_SHOWN &&
                                                (!bytes.length || !memchr(bytes.data, 0, bytes.length)));
  name->text = is_printable ? name->bytes : text_shown(arena, bytes);
  names->all.at[names->all.count++] = name;
  return name;
}

static inline uint32_t hash_of(const Names *names, Slice bytes) {
  return (uint32_t)hash_bytes(names->key, bytes.data, bytes.length);
}

// Kept out of line, so that finding a name does not pay for its registers.
__attribute__((noinline)) static const Name *add(Names *names, Slice bytes, uint32_t hash, NameSlot *slot) {
  if (names->all.count >= capacity_of(names->slot_count)) {
    if (!grow(names, names->slot_count * 4))
      return NULL;
    slot = probe(names, bytes, hash);
  }
  const Name *name = new_name(names, bytes);
  if (name)
    *slot = (NameSlot){hash, name->id + 1};
  return name;
}

static inline const Name *find_or_add(Names *names, Slice bytes, uint32_t hash) {
  NameSlot *slot = probe(names, bytes, hash);
  return slot->id_plus_one ? names->all.at[slot->id_plus_one - 1] : add(names, bytes, hash, slot);
}

const Name *names_intern(Names *names, Slice bytes) {
  if (!names->slots && !grow(names, FIRST_SLOT_COUNT))
    return NULL;
  return find_or_add(names, bytes, hash_of(names, bytes));
}

uint32_t names_prepare(const Names *names, Slice bytes) {
  uint32_t hash = hash_of(names, bytes);
  __builtin_prefetch(&names->slots[hash & (names->slot_count - 1)]);
  return hash;
}

const Name *names_intern_prepared(Names *names, Slice bytes, uint32_t prepared) {
  return find_or_add(names, bytes, prepared);
}

const Name *names_find(const Names *names, Slice bytes) {
  if (!names->slots)
    return NULL;
  const NameSlot *slot = probe(names, bytes, hash_of(names, bytes));
  return slot->id_plus_one ? names->all.at[slot->id_plus_one - 1] : NULL;
}
