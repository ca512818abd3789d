#pragma once

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))
#define VPRINTF_LIKE(format_position) __attribute__((format(printf, format_position, 0)))
// For "%zu input%s".
#define PLURAL(count) ((count) == 1 ? "" : "s")
