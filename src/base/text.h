// Building strings. Start with (Text){.heap = heap}; once memory runs out, additions are dropped.
#pragma once

#include "base/arena.h"

typedef struct {
  Heap *heap;
  VECTOR(char) bytes;
} Text;

void text_add(Text *text, const char *string);
void text_add_slice(Text *text, Slice slice);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments) VPRINTF_LIKE(2);
// In the fewest digits, from its type's precision on, that read back as it; in any locale.
void text_add_real(Text *text, double real, bool is_double);
// Adds valid UTF-8 that no terminal acts on: controls, direction marks and stray bytes become escapes.
void text_add_printable(Text *text, Slice slice);

// GitHub's and Azure's runners obey these anywhere in a line.
static inline bool is_runner_command(Slice rest) {
  return *rest.data == '#' && (slice_starts_with(rest, "##[") || slice_starts_with(rest, "##vso["));
}

// Valid until the next addition, and never NULL.
const char *text_string(const Text *text);
Slice text_slice(const Text *text);
// Moves the string into the arena and frees the builder. Never NULL.
const char *text_finish(Text *text, Arena *arena);
void text_clear(Text *text);
void text_free(Text *text);

// Any bytes as a printable string of at most LIMIT_NAME_SHOWN of them, for "%s". Never NULL.
const char *text_shown(Arena *arena, Slice slice);
