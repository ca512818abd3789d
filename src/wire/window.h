// A view of part of a source, which moves on demand. It reads far ahead while access is sequential, and
// little after a hop, so that passing over weights costs next to nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

enum { WINDOW_BYTES = 128 << 10 };

typedef struct {
  struct Source *source;
  const unsigned char *bytes; // those from `start` to `end`
  int64_t start, end;
  int64_t limit; // nothing is read from here on
  unsigned char *storage;
  size_t capacity, read_ahead;
} ReadWindow;

// A source that is in memory is seen whole, and needs no storage.
ReadWindow window_over(struct Source *source, int64_t limit, unsigned char *storage, size_t capacity);
const unsigned char *window_move(ReadWindow *window, int64_t offset, size_t size);

// At least `size` bytes, which must fit the capacity, valid until the window moves. NULL if the source fails.
static ALWAYS_INLINE const unsigned char *window_at(ReadWindow *window, int64_t offset, size_t size) {
  if (offset >= window->start && offset + (int64_t)size <= window->end)
    return window->bytes + (offset - window->start);
  return window_move(window, offset, size);
}

// How many of the bytes from `offset` to `limit` are in view, after window_at() has shown `offset`.
static inline size_t window_visible(const ReadWindow *window, int64_t offset, int64_t limit) {
  return (size_t)((limit < window->end ? limit : window->end) - offset);
}
