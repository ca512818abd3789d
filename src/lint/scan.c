#include "lint/scan.h"

enum { WORD_BYTES = 8 };

typedef enum { TOP_IGNORED, TOP_NEEDED, TOP_SUFFICES } TopBit;

// A value is bad if, after `flip`, its bits below the top one exceed `most`. `top` says what that one adds.
typedef struct {
  uint64_t most;
  uint8_t bits;
  uint8_t flip;
  TopBit top;
} Pattern;

static const Pattern patterns[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT] = {.bits = 32, .most = 0x7f800000},
    [ELEMENT_COMPLEX64] = {.bits = 32, .most = 0x7f800000},
    [ELEMENT_DOUBLE] = {.bits = 64, .most = 0x7ff0000000000000},
    [ELEMENT_COMPLEX128] = {.bits = 64, .most = 0x7ff0000000000000},
    [ELEMENT_FLOAT16] = {.bits = 16, .most = 0x7c00},
    [ELEMENT_BFLOAT16] = {.bits = 16, .most = 0x7f80},
    [ELEMENT_FLOAT8E4M3FN] = {.bits = 8, .most = 0x7e},
    [ELEMENT_FLOAT8E5M2] = {.bits = 8, .most = 0x7c},
    [ELEMENT_FLOAT8E4M3FNUZ] = {.bits = 8, .most = 0x7e, .flip = 0x7f, .top = TOP_NEEDED}, // 0x80 alone
    [ELEMENT_FLOAT8E5M2FNUZ] = {.bits = 8, .most = 0x7e, .flip = 0x7f, .top = TOP_NEEDED},
    [ELEMENT_FLOAT8E8M0] = {.bits = 8, .most = 0x7e, .top = TOP_NEEDED}, // 0xff alone
    [ELEMENT_BOOL] = {.bits = 8, .most = 1, .top = TOP_SUFFICES},
};

// A pattern, repeated for each value of a 64-bit word, so that one loop without branches serves every width.
typedef struct {
  uint64_t tops, flip, headroom, ignored, sufficient;
} Lanes;

static Lanes lanes_of(Pattern pattern) {
  uint64_t top = (uint64_t)1 << (pattern.bits - 1), ones = UINT64_MAX / (top | (top - 1));
  return (Lanes){.tops = top * ones,
                 .flip = pattern.flip * ones,
                 .headroom = (top - 1 - pattern.most) * ones,
                 .ignored = pattern.top == TOP_NEEDED ? 0 : UINT64_MAX,
                 .sufficient = pattern.top == TOP_SUFFICES ? UINT64_MAX : 0};
}

// The top bit of each bad value. Adding the headroom carries into that bit exactly when `most` is exceeded.
static inline uint64_t bad_values(Lanes lanes, const unsigned char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  word = __builtin_bswap64(word);
#endif
  word ^= lanes.flip;
  uint64_t carried = (word & ~lanes.tops) + lanes.headroom;
  return ((carried & (word | lanes.ignored)) | (word & lanes.sufficient)) & lanes.tops;
}

static void count_block(Element element, Lanes lanes, const unsigned char *block, int64_t offset,
                        Scanned *scanned) {
  for (int at = 0; at < SCAN_BLOCK; at += WORD_BYTES) {
    uint64_t bad = bad_values(lanes, block + at);
    if (bad && !scanned->count)
      scanned->first = (offset + at + __builtin_ctzll(bad) / 8) / (element_info(element)->bits / 8);
    scanned->count += __builtin_popcountll(bad);
  }
}

bool scan_applies(Element element) {
  return patterns[element].bits != 0;
}

void scan_bytes(Element element, const unsigned char *bytes, size_t size, int64_t offset, Scanned *scanned) {
  Lanes lanes = lanes_of(patterns[element]);
  for (size_t block = 0; block < size; block += SCAN_BLOCK) {
    uint64_t any = 0;
    for (size_t at = 0; at < SCAN_BLOCK; at += WORD_BYTES)
      any |= bad_values(lanes, bytes + block + at);
    if (any)
      count_block(element, lanes, bytes + block, offset + (int64_t)block, scanned);
  }
}
