// Finding NaNs, numbers out of range, and booleans that are neither 0 nor 1, in a tensor's raw bytes at the
// speed of memory.
#pragma once

#include "ir/element.h"

// A scan takes its bytes in whole blocks. Zero is never a bad value, so it serves to fill the last one.
enum { SCAN_BLOCK = 256 };

typedef struct {
  int64_t count; // each half of a complex number is one
  int64_t first; // the element that holds the first
} Tally;

typedef enum { MAGNITUDE_ZERO, MAGNITUDE_BELOW_HALF, MAGNITUDE_LARGER } Magnitude;

typedef struct {
  Tally bad; // NaNs, or booleans that are neither 0 nor 1
  Tally infinite, plus_infinite;
  // Of float32 only, measured against float16.
  Tally beyond_half; // but finite
  Magnitude greatest;
} Scanned;

// Whether any bit pattern of the type is bad.
bool scan_applies(Element element);
// Adds to `scanned`. The bytes start `offset` bytes into the tensor, and `size` is a multiple of SCAN_BLOCK.
void scan_bytes(Element element, const unsigned char *bytes, size_t size, int64_t offset, Scanned *scanned);
