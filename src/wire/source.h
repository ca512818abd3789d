// The bytes of a model: a file read through pread, or a buffer.
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct Source {
  int descriptor; // -1 for a buffer
  const unsigned char *buffer;
  int64_t size;
  const char *path; // NULL for a buffer or a stream, which have no folder to hold external data
  int read_error;   // the errno of the first failed read, or SOURCE_SHRANK; it voids the whole check
} Source;

enum { SOURCE_SHRANK = -1 };

// These return false with the cause in `error`. A pipe is first copied to somewhere that can seek.
// Close the source either way. `path` and `data` must outlive it; `descriptor` stays the caller's.
bool source_open_path(Source *source, const char *path, Text *error);
bool source_open_descriptor(Source *source, int descriptor, Text *error);
void source_open_buffer(Source *source, const void *data, size_t size);
void source_close(Source *source);

// Reads exactly `size` bytes, or sets `read_error` and returns false.
bool source_read(Source *source, int64_t offset, void *bytes, size_t size);
// Says what `read_error` means.
void source_add_error(Text *text, const Source *source);
