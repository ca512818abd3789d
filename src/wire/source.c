#include "wire/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"

enum {
  STREAM_KEPT_IN_MEMORY = 1 << 20,
  LARGEST_WINDOW_READ = 4 << 10,
};

static void add_errno(Text *text, int number) {
  char cause[128];
  if (strerror_r(number, cause, sizeof cause) == 0)
    text_add(text, cause);
  else
    text_format(text, "error %d", number);
}

static bool fail_with_errno(Text *error) {
  add_errno(error, errno);
  return false;
}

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

// Returns fewer than `size` bytes only at the end of the stream, and -1 on a failure.
static ssize_t read_stream(int stream, unsigned char *bytes, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = read(stream, bytes + done, size - done);
    if (count == 0)
      break;
    if (count > 0)
      done += (size_t)count;
    else if (errno == EAGAIN)
      (void)poll(&(struct pollfd){.fd = stream, .events = POLLIN}, 1, -1);
    else if (errno != EINTR)
      return -1;
  }
  return (ssize_t)done;
}

static bool fail_to_spool(Text *error, int number) {
  text_format(error, "cannot copy the stream to a temporary file in %s (set TMPDIR): ", temporary_folder());
  add_errno(error, number);
  return false;
}

static bool create_spool(Source *source, Text *error) {
  Arena arena = {.heap = error->heap};
  source->descriptor = temporary_file(&arena, temporary_folder(), NULL);
  source->owns_descriptor = source->descriptor >= 0;
  if (!source->owns_descriptor)
    (void)fail_to_spool(error, errno);
  arena_free(&arena);
  return source->owns_descriptor;
}

static bool use_stream(Source *source, int stream, Text *error) {
  if (!allocate_storage(source, STREAM_KEPT_IN_MEMORY, error))
    return false;
  ssize_t count = read_stream(stream, source->storage, STREAM_KEPT_IN_MEMORY);
  if (count < 0)
    return fail_with_errno(error);
  if (count < STREAM_KEPT_IN_MEMORY) {
    use_buffer(source, source->storage, (size_t)count);
    return true;
  }

  if (!create_spool(source, error))
    return false;
  int64_t size = 0;
  while (count > 0) {
    int failure = write_all(source->descriptor, (Slice){(const char *)source->storage, (size_t)count});
    if (failure)
      return fail_to_spool(error, failure);
    size += count;
    source->is_cut = size > LIMIT_MODEL_BYTES;
    count = source->is_cut ? 0 : read_stream(stream, source->storage, STREAM_KEPT_IN_MEMORY);
  }
  return count < 0 ? fail_with_errno(error) : use_file(source, size, error);
}

static bool use_descriptor(Source *source, int descriptor, Text *error) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return fail_with_errno(error);
  if (S_ISDIR(status.st_mode))
    return fail(error, "it is a folder, not a model file");
  if (!S_ISREG(status.st_mode))
    source->path = NULL;
  // Some file systems report no size for a file that has content.
  if (!S_ISREG(status.st_mode) || !status.st_size || lseek(descriptor, 0, SEEK_CUR) != 0)
    return use_stream(source, descriptor, error);
  source->descriptor = descriptor;
  return use_file(source, status.st_size, error);
}

bool source_open_descriptor(Source *source, int descriptor, Text *error) {
  *source = (Source){.descriptor = -1};
  if (isatty(descriptor))
    return fail(error, "it is a terminal; pipe a model in, or give its path");
  return use_descriptor(source, descriptor, error);
}

bool source_open_path(Source *source, const char *path, Text *error) {
  *source = (Source){.descriptor = -1, .path = path};
  // Merely opening a device can have effects.
  struct stat status;
  if (stat(path, &status) != 0)
    return fail_with_errno(error);
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
    return fail(error, "it is a device, not a model file");

  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0)
    return fail_with_errno(error);
  bool is_open = use_descriptor(source, descriptor, error);
  if (source->descriptor == descriptor)
    source->owns_descriptor = true;
  else
    (void)close(descriptor);
  return is_open;
}

void source_open_buffer(Source *source, const void *data, size_t size) {
  *source = (Source){.descriptor = -1};
  use_buffer(source, data, size);
}

void source_close(Source *source) {
  if (source->owns_descriptor)
    (void)close(source->descriptor);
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
  for (size_t done = 0; done < size;) {
    ssize_t count = pread(source->descriptor, (char *)bytes + done, size - done, offset + (int64_t)done);
    if (count > 0)
      done += (size_t)count;
    else if (count == 0)
      return source_fail(source, SOURCE_SHRANK);
    else if (errno != EINTR)
      return source_fail(source, errno);
  }
  return true;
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
    add_errno(text, source->read_error);
}
