#include "base/sha1.h"

#include <string.h>

enum { ROUNDS = 80, ROUNDS_PER_STAGE = 20, WORDS = 16 };

static uint32_t rotated(uint32_t word, int bits) {
  return word << bits | word >> (32 - bits);
}

static uint32_t big_endian(const unsigned char *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// The stage's function of three words, plus its constant.
static uint32_t mixed(size_t stage, uint32_t b, uint32_t c, uint32_t d) {
  switch (stage) {
  case 0:
    return (d ^ (b & (c ^ d))) + 0x5a827999U;
  case 1:
    return (b ^ c ^ d) + 0x6ed9eba1U;
  case 2:
    return (b & c) + (d & (b ^ c)) + 0x8f1bbcdcU;
  default:
    return (b ^ c ^ d) + 0xca62c1d6U;
  }
}

static void add_block(uint32_t state[5], const unsigned char *block) {
  uint32_t w[WORDS], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
  // Unrolled, the stages and the indices into `w` are constants.
#pragma GCC unroll 80
  for (size_t t = 0; t < ROUNDS; t++) {
    uint32_t word =
        t < WORDS ? big_endian(block + 4 * t)
                  : rotated(w[(t - 3) % WORDS] ^ w[(t - 8) % WORDS] ^ w[(t - 14) % WORDS] ^ w[t % WORDS], 1);
    w[t % WORDS] = word;
    uint32_t next = e + word + mixed(t / ROUNDS_PER_STAGE, b, c, d) + rotated(a, 5);
    e = d;
    d = c;
    c = rotated(b, 30);
    b = a;
    a = next;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
}

Sha1 sha1_start(void) {
  return (Sha1){.state = {0x67452301U, 0xefcdab89U, 0x98badcfeU, 0x10325476U, 0xc3d2e1f0U}};
}

void sha1_add(Sha1 *sha, const void *data, size_t size) {
  for (const unsigned char *bytes = data; size;) {
    size_t held = sha->length % SHA1_BLOCK;
    size_t taken = size < SHA1_BLOCK - held ? size : SHA1_BLOCK - held;
    if (taken < SHA1_BLOCK)
      memcpy(sha->pending + held, bytes, taken);
    if (held + taken == SHA1_BLOCK)
      add_block(sha->state, held ? sha->pending : bytes);
    sha->length += taken;
    bytes += taken;
    size -= taken;
  }
}

void sha1_finish(Sha1 *sha, char hex[SHA1_HEX_DIGITS + 1]) {
  static const unsigned char padding[SHA1_BLOCK] = {0x80};
  unsigned char bits[8];
  for (size_t i = 0; i < sizeof bits; i++)
    bits[i] = (unsigned char)(sha->length * 8 >> (56 - 8 * i));
  sha1_add(sha, padding, SHA1_BLOCK - (sha->length + sizeof bits) % SHA1_BLOCK);
  sha1_add(sha, bits, sizeof bits);
  for (size_t i = 0; i < SHA1_HEX_DIGITS; i++)
    hex[i] = "0123456789abcdef"[sha->state[i / 8] >> (28 - i % 8 * 4) & 0xf];
  hex[SHA1_HEX_DIGITS] = '\0';
}
