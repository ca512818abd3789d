#include "wire/source.h"

#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"
#include "port/files.h"
#include "port/process.h"
#include "wire/patchwork.h"

enum {
  STREAM_KEPT_IN_MEMORY = 1 << 20,
  LARGEST_WINDOW_READ = 4 << 10,
};

static bool fail(Text *error, const char *cause) {
  text_add(error, cause);
  return false;
}

static bool allocate_storage(Source *source, size_t size, Text *error) {
  free(source->storage);
  source->storage = malloc(size);
  if (source->storage)
    return true;
  error->heap->exhausted = true;
  return fail(error, "out of memory");
}

static bool use_file(Source *source, int64_t size, Text *error) {
  size_t capacity = size < WINDOW_BYTES ? (size_t)size : WINDOW_BYTES;
  if (!allocate_storage(source, capacity, error))
    return false;
  source->size = size;
  source->window = window_over(source, size, source->storage, capacity);
  return true;
}

static void use_buffer(Source *source, const void *data, size_t size) {
  source->buffer = size ? data : "";
  source->size = size < (uint64_t)INT64_MAX ? (int64_t)size : INT64_MAX;
  source->window = window_over(source, source->size, NULL, 0);
}

static bool fail_to_spool(Text *error, int number) {
  text_format(error, "cannot copy the stream to a temporary file in %s (set TMPDIR): ", temporary_folder());
  return fail(error, error_text(number).text);
}

static bool use_stream(Source *source, int stream, Text *error) {
  if (!allocate_storage(source, STREAM_KEPT_IN_MEMORY, error))
    return false;
  ptrdiff_t count = file_read(stream, source->storage, STREAM_KEPT_IN_MEMORY);
  if (count < 0)
    return fail(error, error_text(errno).text);
  if (count < STREAM_KEPT_IN_MEMORY) {
    use_buffer(source, source->storage, (size_t)count);
    return true;
  }

  source->descriptor = file_open_temporary(temporary_folder());
  source->owns_descriptor = true;
  if (source->descriptor < 0)
    return fail_to_spool(error, errno);
  int64_t size = 0;
  while (count > 0) {
    int failure = file_write(source->descriptor, source->storage, (size_t)count);
    if (failure)
      return fail_to_spool(error, failure);
    size += count;
    source->is_cut = size > LIMIT_MODEL_BYTES;
    count = source->is_cut ? 0 : file_read(stream, source->storage, STREAM_KEPT_IN_MEMORY);
  }
  return count < 0 ? fail(error, error_text(errno).text) : use_file(source, size, error);
}

static bool use_descriptor(Source *source, int descriptor, Text *error) {
  FileInfo file = descriptor_info(descriptor);
  if (file.error)
    return fail(error, error_text(file.error).text);
  if (file.kind == FILE_FOLDER)
    return fail(error, "it is a folder, not a model file");
  if (file.kind != FILE_REGULAR)
    source->path = NULL;
  // Some file systems report no size for a file that has content.
  if (file.kind != FILE_REGULAR || !file.size || !file_is_at_start(descriptor))
    return use_stream(source, descriptor, error);
  source->descriptor = descriptor;
  return use_file(source, file.size, error);
}

bool source_open_descriptor(Source *source, int descriptor, Text *error) {
  *source = (Source){.descriptor = -1};
  if (is_terminal(descriptor))
    return fail(error, "it is a terminal; pipe a model in, or give its path");
  return use_descriptor(source, descriptor, error);
}

bool source_open_path(Source *source, const char *path, Text *error) {
  *source = (Source){.descriptor = -1, .path = path};
  // Merely opening a device can have effects.
  if (file_info(path).kind == FILE_DEVICE)
    return fail(error, "it is a device, not a model file");

  int descriptor = file_open(path, OPEN_READ);
  if (descriptor < 0)
    return fail(error, error_text(errno).text);
  bool is_open = use_descriptor(source, descriptor, error);
  if (source->descriptor == descriptor)
    source->owns_descriptor = true;
  else
    file_close(descriptor);
  return is_open;
}

void source_open_buffer(Source *source, const void *data, size_t size) {
  *source = (Source){.descriptor = -1};
  use_buffer(source, data, size);
}

bool source_open_patchwork(Source *source, const Patchwork *patchwork, Heap *heap) {
  *source = (Source){.descriptor = -1,
                     .patchwork = patchwork,
                     .path = patchwork->original->path,
                     .data_folder = patchwork->original->data_folder,
                     .is_cut = patchwork->original->is_cut};
  Text unread = {.heap = heap};
  bool is_open = use_file(source, patchwork->size, &unread);
  text_free(&unread);
  return is_open;
}

void source_close(Source *source) {
  if (source->owns_descriptor)
    file_close(source->descriptor);
  free(source->storage);
  *source = (Source){.descriptor = -1};
}

bool source_fail(Source *source, int cause) {
  if (!source->read_error)
    source->read_error = cause;
  return false;
}

bool source_read_directly(Source *source, int64_t offset, void *bytes, size_t size) {
  if (offset < 0 || offset > source->size || size > (uint64_t)(source->size - offset))
    return source_fail(source, EINVAL);
  if (source->buffer) {
    memcpy(bytes, source->buffer + offset, size);
    return true;
  }
  if (source->patchwork)
    return patchwork_read(source->patchwork, offset, bytes, size) ||
           source_fail(source, source->patchwork->original->read_error);
  ptrdiff_t count = file_read_at(source->descriptor, bytes, size, offset);
  return count == (ptrdiff_t)size || source_fail(source, count < 0 ? errno : SOURCE_SHRANK);
}

bool source_read_out_of_view(Source *source, int64_t offset, void *bytes, size_t size) {
  bool suits_window = size <= LARGEST_WINDOW_READ && offset >= 0 && offset <= source->size - (int64_t)size;
  const unsigned char *visible = suits_window ? window_move(&source->window, offset, size) : NULL;
  if (!visible)
    return source_read_directly(source, offset, bytes, size);
  memcpy(bytes, visible, size);
  return true;
}

void source_add_error(Text *text, const Source *source) {
  if (source->failed_path) {
    text_add(text, "external data '");
    text_add_printable(text, slice_of(source->failed_path));
    text_add(text, "': ");
  }
  if (source->read_error == SOURCE_SHRANK)
    text_add(text, "the file shrank while it was being read; check it again once it is written");
  else if (source->read_error == SOURCE_CHANGED)
    text_add(text, "the file changed while it was being read; check it again once it is written");
  else
    text_add(text, error_text(source->read_error).text);
}
