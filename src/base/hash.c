#include "base/hash.h"

#include <time.h>

HashKey hash_key_new(void) {
  static const uint64_t golden_ratio = 0x9e3779b97f4a7c15U, root_two = 0x6a09e667f3bcc909U;
  struct timespec now = {0};
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t low = hash_mix((uint64_t)now.tv_nsec ^ root_two, (uintptr_t)&now ^ golden_ratio);
  return (HashKey){low, hash_mix(low ^ (uint64_t)now.tv_sec, golden_ratio)};
}
