// SHA-1 (FIPS 180-4): the checksum of external data, and a digest that is the same on every run.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SHA1_BLOCK = 64, SHA1_HEX_DIGITS = 40 };

typedef struct {
  uint32_t state[5];
  uint64_t length;
  unsigned char pending[SHA1_BLOCK];
} Sha1;

Sha1 sha1_start(void);
void sha1_add(Sha1 *sha, const void *data, size_t size);
// In lower case, with a NUL after it. Nothing can be added afterwards.
void sha1_finish(Sha1 *sha, char hex[SHA1_HEX_DIGITS + 1]);
