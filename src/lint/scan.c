#include "lint/scan.h"

#include "wire/field.h"

enum { WORD_BYTES = 8 };

typedef enum { TOP_IGNORED, TOP_NEEDED, TOP_SUFFICES } TopBit;

// A value is bad if, after `flip`, its bits below the top one exceed `most`. `top` says what that one adds.
typedef struct {
  uint64_t most;
  uint8_t bits;
  uint8_t flip;
  bool has_infinity; // which is `most`
  TopBit top;
} Pattern;

static const Pattern patterns[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT] = {.bits = 32, .most = 0x7f800000, .has_infinity = true},
    [ELEMENT_COMPLEX64] = {.bits = 32, .most = 0x7f800000},
    [ELEMENT_DOUBLE] = {.bits = 64, .most = 0x7ff0000000000000, .has_infinity = true},
    [ELEMENT_COMPLEX128] = {.bits = 64, .most = 0x7ff0000000000000},
    [ELEMENT_FLOAT16] = {.bits = 16, .most = 0x7c00, .has_infinity = true},
    [ELEMENT_BFLOAT16] = {.bits = 16, .most = 0x7f80, .has_infinity = true},
    [ELEMENT_FLOAT8E4M3FN] = {.bits = 8, .most = 0x7e},
    [ELEMENT_FLOAT8E5M2] = {.bits = 8, .most = 0x7c, .has_infinity = true},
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
static inline uint64_t bad_values(Lanes lanes, uint64_t word) {
  word ^= lanes.flip;
  uint64_t carried = (word & ~lanes.tops) + lanes.headroom;
  return ((carried & (word | lanes.ignored)) | (word & lanes.sufficient)) & lanes.tops;
}

// Each catches all that the one before does.
typedef struct {
  Lanes bad, infinite, beyond_half;
} Sieves;

// The bits of the greatest float32 that float16 keeps finite, and of the greatest that it makes 0.
enum { LAST_FINITE_IN_HALF = 0x477fefff, LAST_ZERO_IN_HALF = 0x33000000 };

static Sieves sieves_of(Element element) {
  Pattern bad = patterns[element], infinite = bad;
  if (bad.has_infinity)
    infinite.most--;
  Pattern beyond_half = infinite;
  if (element == ELEMENT_FLOAT)
    beyond_half.most = LAST_FINITE_IN_HALF;
  return (Sieves){lanes_of(bad), lanes_of(infinite), lanes_of(beyond_half)};
}

// `values` has the top bits of some values in the word that starts at byte `offset`.
static void tally(Tally *tally, Element element, uint64_t values, int64_t offset) {
  if (!values)
    return;
  if (!tally->count)
    tally->first = (offset + __builtin_ctzll(values) / 8) / (element_info(element)->bits / 8);
  tally->count += __builtin_popcountll(values);
}

static void count_block(Element element, const Sieves *sieves, const unsigned char *block, int64_t offset,
                        Scanned *scanned) {
  for (int at = 0; at < SCAN_BLOCK; at += WORD_BYTES) {
    uint64_t word = little_endian(block + at, WORD_BYTES), bad = bad_values(sieves->bad, word),
             not_finite = bad_values(sieves->infinite, word);
    tally(&scanned->bad, element, bad, offset + at);
    tally(&scanned->infinite, element, not_finite & ~bad, offset + at);
    tally(&scanned->plus_infinite, element, not_finite & ~bad & ~word, offset + at);
    tally(&scanned->beyond_half, element, bad_values(sieves->beyond_half, word) & ~not_finite, offset + at);
  }
}

// It ends at the first ordinary number, which is the first of most tensors.
static void find_greatest(const unsigned char *bytes, size_t size, Magnitude *greatest) {
  Lanes nonzero = lanes_of((Pattern){.bits = 32}),
        larger = lanes_of((Pattern){.bits = 32, .most = LAST_ZERO_IN_HALF});
  for (size_t at = 0; at < size && *greatest != MAGNITUDE_LARGER; at += WORD_BYTES) {
    uint64_t word = little_endian(bytes + at, WORD_BYTES);
    if (bad_values(nonzero, word))
      *greatest = bad_values(larger, word) ? MAGNITUDE_LARGER : MAGNITUDE_BELOW_HALF;
  }
}

bool scan_applies(Element element) {
  return patterns[element].bits != 0;
}

void scan_bytes(Element element, const unsigned char *bytes, size_t size, int64_t offset, Scanned *scanned) {
  Sieves sieves = sieves_of(element);
  Lanes widest = sieves.beyond_half;
  for (size_t block = 0; block < size; block += SCAN_BLOCK) {
    uint64_t any = 0;
    for (size_t at = 0; at < SCAN_BLOCK; at += WORD_BYTES)
      any |= bad_values(widest, little_endian(bytes + block + at, WORD_BYTES));
    if (any)
      count_block(element, &sieves, bytes + block, offset + (int64_t)block, scanned);
  }
  if (element == ELEMENT_FLOAT)
    find_greatest(bytes, size, &scanned->greatest);
}
