// A keyed hash for tables. The key is unpredictable, so a file cannot be built to make names collide;
// nothing that a user sees may depend on a hash.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/macros.h"

typedef struct {
  uint64_t low, high;
} HashKey;

#define HASH_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define HASH_ROOT_TWO UINT64_C(0x6a09e667f3bcc909)

HashKey hash_key_new(void);

// The halves of the 128-bit product, folded together.
static inline uint64_t hash_mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  __extension__ unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
  return a * b ^ ((a >> 32) * (b >> 32) + ((a >> 32) * (uint32_t)b >> 32) + ((b >> 32) * (uint32_t)a >> 32));
#endif
}

static inline uint64_t hash_word(const unsigned char *bytes, size_t size) {
  uint64_t word = 0;
  memcpy(&word, bytes, size);
  return word;
}

static ALWAYS_INLINE uint64_t hash_bytes(HashKey key, const void *data, size_t length) {
  const unsigned char *bytes = data;
  uint64_t state = key.high + length, first = 0, last = 0;
  if (length > 16) {
    for (size_t at = 0; at + 16 < length; at += 16)
      state = hash_mix(hash_word(bytes + at, 8) ^ key.low, hash_word(bytes + at + 8, 8) ^ state);
    first = hash_word(bytes + length - 16, 8);
    last = hash_word(bytes + length - 8, 8);
  } else if (length >= 8) {
    first = hash_word(bytes, 8);
    last = hash_word(bytes + length - 8, 8);
  } else if (length >= 4) {
    first = hash_word(bytes, 4);
    last = hash_word(bytes + length - 4, 4);
  } else if (length) {
    first = (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1];
  }
  return hash_mix(hash_mix(first ^ key.low, last ^ state), key.low + length);
}
