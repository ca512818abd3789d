#include "base/map.h"

Map map_new(Arena *arena) {
  return (Map){.keys = {.arena = arena, .is_never_shown = true}};
}

void map_reserve(Map *map, size_t more) {
  if (more && VECTOR_RESERVE(map->keys.arena, map->values, map->values.count + more + 1))
    names_reserve(&map->keys, more);
}

void **map_slot(Map *map, const void *key, size_t size) {
  if (!VECTOR_RESERVE(map->keys.arena, map->values, map->values.count + 1))
    return NULL;
  const Name *name = names_intern(&map->keys, (Slice){key, size});
  if (!name)
    return NULL;
  if (name->id == map->values.count)
    map->values.at[map->values.count++] = NULL;
  return &map->values.at[name->id];
}

void *map_get(const Map *map, const void *key, size_t size) {
  const Name *name = names_find(&map->keys, (Slice){key, size});
  return name ? map->values.at[name->id] : NULL;
}
