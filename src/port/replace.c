// Replacing a file so that a failure loses nothing. These functions return 0 or an errno.
#include <errno.h>

#include "port/system.h"

enum { CHUNK_BYTES = 1 << 15 };

// Copies the bytes from `start` up to `end` to the same place in the file.
static int copy_range(int content, int file, int64_t start, int64_t end) {
  char chunk[CHUNK_BYTES];
  int error = file_seek(file, start);
  for (int64_t at = start; !error && at < end; at += CHUNK_BYTES) {
    ptrdiff_t length =
        file_read_at(content, chunk, end - at < CHUNK_BYTES ? (size_t)(end - at) : CHUNK_BYTES, at);
    error = length < 0 ? errno : file_write(file, chunk, (size_t)length);
  }
  return error;
}

// What goes past the old end comes first, so that a full disk shows while the old content is still whole.
static int write_in_place(const char *path, int64_t old_size, int content, int64_t size) {
  int file = file_open(path, OPEN_OVERWRITE);
  if (file < 0)
    return errno;
  int error = copy_range(content, file, old_size, size);
  if (!error)
    error = copy_range(content, file, 0, size < old_size ? size : old_size);
  int resizing = file_resize(file, error ? old_size : size);
  return file_close_written(file, error ? error : resizing);
}

static int write_by_rename(const char *path, int content, int64_t size) {
  NewFile file;
  int error = new_file_open(&file, path);
  error = error ? error : copy_range(content, file.descriptor, 0, size);
  error = error ? error : new_file_commit(&file);
  new_file_close(&file);
  return error;
}

int file_replace_unguarded(const char *path, int content) {
  FileInfo fresh = descriptor_info(content), old = file_info(path);
  if (fresh.error)
    return fresh.error;
  if (old.has_hard_links)
    return write_in_place(path, old.size, content, fresh.size);
  int error = write_by_rename(path, content, fresh.size);
  // The folder is not ours to change, the file alone is mounted into a container, or on Windows it is open.
  bool is_rename_barred = error == EACCES || error == EPERM || error == EBUSY || error == EROFS;
  return old.kind && is_rename_barred ? write_in_place(path, old.size, content, fresh.size) : error;
}
