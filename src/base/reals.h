// <math.h>, for code that classifies doubles.
#pragma once

#include <math.h>

// MinGW's macros draw -Wconversion from the branch for floats, which a double does not take.
#ifdef __MINGW32__
#undef isfinite
#undef isnan
#undef isinf
#undef signbit
#define isfinite(real) __builtin_isfinite(real)
#define isnan(real) __builtin_isnan(real)
#define isinf(real) __builtin_isinf(real)
#define signbit(real) __builtin_signbit(real)
#endif
