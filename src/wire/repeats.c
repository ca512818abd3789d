#include "wire/repeats.h"

#include "base/hash.h"

// Any key will do: a collision only costs the decoding that the cache would have saved.
static const HashKey key = {HASH_GOLDEN_RATIO, HASH_ROOT_TWO};

// Depth matters, since the same bytes can be nested too deep in one place and not in another.
static inline bool is_repeat_of(const Repeat *repeat, const Part *part, const unsigned char *bytes,
                                size_t size) {
  return repeat && repeat->loaded && repeat->part.end - repeat->part.start == size &&
         repeat->part.layout == part->layout && repeat->part.depth >= part->depth &&
         memcmp(repeat->bytes, bytes, size) == 0;
}

static Repeat *find_or_take_over(Repeats *repeats, Arena *arena, const Part *part, const unsigned char *bytes,
                                 size_t size) {
  Repeat **slot = &repeats->slots[hash_bytes(key, bytes, size) % REPEAT_SLOTS];
  if (is_repeat_of(*slot, part, bytes, size))
    return *slot;
  if (!*slot)
    *slot = arena_allocate(arena, sizeof **slot);
  if (*slot) {
    (*slot)->loaded = NULL;
    (*slot)->follower = NULL;
    (*slot)->part = *part;
    memcpy((*slot)->bytes, bytes, size);
  }
  return *slot;
}

Repeat *repeats_find(Repeats *repeats, Decoder *decoder, const Part *part) {
  size_t size = part->end - part->start;
  if (size > LONGEST_REPEAT || (part->merges && part->next) || decoder->source->decodes_repeats)
    return NULL;
  const unsigned char *bytes = window_at(&decoder->source->window, part->start, size);
  if (!bytes)
    return NULL;
  // Messages tend to come in the same order again, and a right guess saves the hash.
  Repeat *last = repeats->last, *found = last ? last->follower : NULL;
  if (!is_repeat_of(found, part, bytes, size))
    found = find_or_take_over(repeats, &decoder->arena, part, bytes, size);
  if (last)
    last->follower = found;
  return repeats->last = found;
}
