#include "base/hash.h"

#include "port/process.h"

HashKey hash_key_new(void) {
  uint64_t now = clock_nanoseconds();
  uint64_t low = hash_mix(now ^ HASH_ROOT_TWO, (uintptr_t)&now ^ HASH_GOLDEN_RATIO);
  return (HashKey){low, hash_mix(low ^ now, HASH_GOLDEN_RATIO)};
}
