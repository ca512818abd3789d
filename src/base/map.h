// A hash map from bytes to pointers, all in an arena. A struct serves as a key if it has no padding.
#pragma once

#include "base/names.h"

typedef struct {
  Names keys;            // copies
  VECTOR(void *) values; // in the order of insertion
} Map;

Map map_new(Arena *arena);
// Makes room for that many more keys at once, which takes less memory than growing by steps.
void map_reserve(Map *map, size_t more);
// Where the key's value is kept, NULL at first; valid until the next insertion. NULL when memory runs out.
void **map_slot(Map *map, const void *key, size_t size);
void *map_get(const Map *map, const void *key, size_t size);
