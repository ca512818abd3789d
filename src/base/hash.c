#include "base/hash.h"

#include <string.h>
#include <time.h>

// The halves of the 128-bit product, folded together.
static uint64_t mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  __extension__ unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
  return a * b ^ ((a >> 32) * (b >> 32) + ((a >> 32) * (uint32_t)b >> 32) + ((b >> 32) * (uint32_t)a >> 32));
#endif
}

static uint64_t load(const unsigned char *bytes, size_t size) {
  uint64_t word = 0;
  memcpy(&word, bytes, size);
  return word;
}

HashKey hash_key_new(void) {
  static const uint64_t golden_ratio = 0x9e3779b97f4a7c15U, root_two = 0x6a09e667f3bcc909U;
  struct timespec now = {0};
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t low = mix((uint64_t)now.tv_nsec ^ root_two, (uintptr_t)&now ^ golden_ratio);
  return (HashKey){low, mix(low ^ (uint64_t)now.tv_sec, golden_ratio)};
}

uint64_t hash_bytes(HashKey key, const void *data, size_t length) {
  const unsigned char *bytes = data;
  uint64_t state = key.high + length, first = 0, last = 0;
  if (length > 16) {
    for (size_t at = 0; at + 16 < length; at += 16)
      state = mix(load(bytes + at, 8) ^ key.low, load(bytes + at + 8, 8) ^ state);
    first = load(bytes + length - 16, 8);
    last = load(bytes + length - 8, 8);
  } else if (length >= 8) {
    first = load(bytes, 8);
    last = load(bytes + length - 8, 8);
  } else if (length >= 4) {
    first = load(bytes, 4);
    last = load(bytes + length - 4, 4);
  } else if (length) {
    first = (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1];
  }
  return mix(mix(first ^ key.low, last ^ state), key.low + length);
}
