// What several checkers, on any threads, load only once. Entries never change, and live as long as it does.
#pragma once

#include "base/map.h"
#include "port/process.h"

typedef enum { CACHED_BUILTIN, CACHED_PROFILE, CACHED_SCHEMAS, CACHED_MODEL } CachedKind;

typedef struct {
  pthread_mutex_t lock;
  Arena arena;
  Map entries;
  bool keeps_files; // without this, a file is read each time that it is named
} Cache;

void cache_start(Cache *cache, bool keeps_files);
// Use it only between these two. `heap` learns if memory runs out.
void cache_lock(Cache *cache, Heap *heap);
void cache_unlock(Cache *cache);

// A file is known however its path is spelt. `name` is a path, except for CACHED_BUILTIN. NULL if it is not
// there.
const void *cache_get(const Cache *cache, CachedKind kind, const char *name);
// Returns the entry, which may be NULL.
const void *cache_put(Cache *cache, CachedKind kind, const char *name, const void *entry);
