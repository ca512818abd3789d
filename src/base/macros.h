#pragma once

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// MinGW's printf is the standard's, but to gcc that name means Microsoft's, which has no "%zu".
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_DIALECT gnu_printf
#else
#define PRINTF_DIALECT printf
#endif
#define PRINTF_LIKE(format_position) \
  __attribute__((format(PRINTF_DIALECT, format_position, (format_position) + 1)))
#define VPRINTF_LIKE(format_position) __attribute__((format(PRINTF_DIALECT, format_position, 0)))
// For a function that only faults lead to. The compiler moves those paths out of the way of the others.
#define COLD __attribute__((cold))
// For the few small functions that every node goes through, which the compiler would stop inlining.
#define ALWAYS_INLINE inline __attribute__((always_inline))
// For "%zu input%s".
#define PLURAL(count) ((count) == 1 ? "" : "s")
