#include "wire/window.h"

#include "wire/source.h"

enum {
  READ_AFTER_HOP = 256,   // holds what precedes a tensor's payload
  SHORTEST_HOP = 8 << 10, // copying less than this is cheaper than another system call
};

ReadWindow window_over(Source *source, int64_t limit, unsigned char *storage, size_t capacity) {
  if (source->buffer)
    return (ReadWindow){.source = source, .bytes = source->buffer, .end = limit, .limit = limit};
  return (ReadWindow){.source = source,
                      .bytes = storage,
                      .limit = limit,
                      .storage = storage,
                      .capacity = capacity,
                      .read_ahead = limit <= (int64_t)capacity ? capacity : SHORTEST_HOP};
}

const unsigned char *window_move(ReadWindow *window, int64_t offset, size_t size) {
  if (size > window->capacity || offset + (int64_t)size > window->limit)
    return NULL;
  bool is_sequential = offset >= window->start && offset < window->end + SHORTEST_HOP;
  size_t ahead = is_sequential ? window->read_ahead * 4 : READ_AFTER_HOP;
  window->read_ahead = ahead < window->capacity ? ahead : window->capacity;

  int64_t end = offset + (int64_t)(size > window->read_ahead ? size : window->read_ahead);
  end = end < window->limit ? end : window->limit;
  bool was_read = source_read_directly(window->source, offset, window->storage, (size_t)(end - offset));
  window->start = offset;
  window->end = was_read ? end : offset;
  return was_read ? window->bytes : NULL;
}
