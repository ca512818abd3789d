// The range of float16, under rounding to the nearest value.
#pragma once

#include <stdbool.h>

#include "base/reals.h"

// From this magnitude on a number becomes infinite, and up to this one it becomes 0.
#define HALF_OVERFLOW 65520.0
#define HALF_UNDERFLOW 0x1p-25

static inline bool half_overflows(double number) {
  return isfinite(number) && fabs(number) >= HALF_OVERFLOW;
}

static inline bool half_underflows(double number) {
  return number != 0 && fabs(number) <= HALF_UNDERFLOW;
}
