#include "base/hash.h"

#include "port/process.h"

HashKey hash_key_new(void) {
  static const uint64_t golden_ratio = 0x9e3779b97f4a7c15U, root_two = 0x6a09e667f3bcc909U;
  uint64_t now = clock_nanoseconds();
  uint64_t low = hash_mix(now ^ root_two, (uintptr_t)&now ^ golden_ratio);
  return (HashKey){low, hash_mix(low ^ now, golden_ratio)};
}
