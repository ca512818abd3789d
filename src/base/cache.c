#include "base/cache.h"

#include "port/files.h"

typedef struct {
  uint64_t kind, identity[2];
} CacheKey;

void cache_start(Cache *cache, bool keeps_files) {
  *cache = (Cache){
      .lock = PTHREAD_MUTEX_INITIALIZER, .entries = map_new(&cache->arena), .keeps_files = keeps_files};
}

void cache_lock(Cache *cache, Heap *heap) {
  pthread_mutex_lock(&cache->lock);
  cache->arena.heap = heap;
}

void cache_unlock(Cache *cache) {
  pthread_mutex_unlock(&cache->lock);
}

// Empty for what is not kept.
static Slice key_of(const Cache *cache, CachedKind kind, const char *name, CacheKey *key) {
  if (kind == CACHED_BUILTIN)
    return slice_of(name);
  FileInfo file = cache->keeps_files ? file_info(name) : (FileInfo){0};
  *key = (CacheKey){kind, {file.identity[0], file.identity[1]}};
  return (Slice){(const char *)key, file.kind ? sizeof *key : 0};
}

const void *cache_get(const Cache *cache, CachedKind kind, const char *name) {
  Slice key = key_of(cache, kind, name, &(CacheKey){0});
  return map_get(&cache->entries, key.data, key.length);
}

const void *cache_put(Cache *cache, CachedKind kind, const char *name, const void *entry) {
  Slice key = key_of(cache, kind, name, &(CacheKey){0});
  void **slot = entry && key.length ? map_slot(&cache->entries, key.data, key.length) : NULL;
  if (slot)
    *slot = (void *)entry;
  return entry;
}
