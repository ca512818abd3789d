// The bytes of a model: a file read through pread, a buffer, or a patchwork over either.
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "wire/window.h"

typedef struct Source {
  int descriptor; // -1 for a buffer
  const unsigned char *buffer;
  const struct Patchwork *patchwork; // or NULL
  int64_t size;
  const char *path;        // NULL for a buffer or a stream
  const char *data_folder; // for those: where external data is, with a final slash; or NULL
  int read_error;          // the errno of the first failed read, or a SOURCE_ value; it voids the whole check
  const char *failed_path; // the file of external data that `read_error` is about, or NULL

  ReadWindow window;      // serves small reads. It points back here, so an open source must not move
  unsigned char *storage; // of the window, or of a stream that fits in memory
  bool owns_descriptor;
  bool decodes_repeats; // turns wire/repeats.h off, so that a test can compare both ways
  bool is_cut;          // a stream that went on past LIMIT_MODEL_BYTES, so `size` is not all of it
} Source;

enum { SOURCE_SHRANK = -1, SOURCE_CHANGED = -2 };

// A path whose folder holds the external data, or NULL.
static inline const char *source_home(const Source *source) {
  return source->path ? source->path : source->data_folder;
}

// These return false with the cause in `error`. A pipe is first copied to somewhere that can seek.
// Close the source either way. `path` and `data` must outlive it; `descriptor` stays the caller's.
bool source_open_path(Source *source, const char *path, Text *error);
bool source_open_descriptor(Source *source, int descriptor, Text *error);
void source_open_buffer(Source *source, const void *data, size_t size);
// It has the path of the original. False when memory runs out.
bool source_open_patchwork(Source *source, const struct Patchwork *patchwork, Heap *heap);
void source_close(Source *source);

bool source_read_out_of_view(Source *source, int64_t offset, void *bytes, size_t size);

// Reads exactly `size` bytes, or sets `read_error` and returns false.
static inline bool source_read(Source *source, int64_t offset, void *bytes, size_t size) {
  const ReadWindow *window = &source->window;
  if (!size)
    return true;
  if (offset < window->start || offset > window->end || size > (uint64_t)(window->end - offset))
    return source_read_out_of_view(source, offset, bytes, size);
  memcpy(bytes, window->bytes + (offset - window->start), size);
  return true;
}

// The same, without the window: for large reads.
bool source_read_directly(Source *source, int64_t offset, void *bytes, size_t size);
// Sets `read_error`, unless an earlier failure has. Returns false.
bool source_fail(Source *source, int cause);
// Says what `read_error` means.
void source_add_error(Text *text, const Source *source);
