// A keyed hash for tables. The key is unpredictable, so a file cannot be built to make names collide;
// nothing that a user sees may depend on a hash.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t low, high;
} HashKey;

HashKey hash_key_new(void);
uint64_t hash_bytes(HashKey key, const void *data, size_t length);
