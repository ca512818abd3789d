// Temporary files, and replacing a file so that neither a failure nor an interrupt loses anything.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/files.h"

enum { CHUNK_BYTES = 1 << 15, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

// Returns the mask to restore.
static sigset_t defer_signals(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return before;
}

static int create_temporary(const char *folder, char name[static PATH_BYTES]) {
  errno = ENAMETOOLONG;
  int file = snprintf(name, PATH_BYTES, "%s/.onnxcheck-XXXXXX", folder) < PATH_BYTES ? mkstemp(name) : -1;
  if (file >= 0)
    (void)fcntl(file, F_SETFD, FD_CLOEXEC);
  return file;
}

int file_open_temporary(const char *folder) {
  char name[PATH_BYTES];
  sigset_t before = defer_signals();
  int file = create_temporary(folder, name);
  if (file >= 0)
    (void)unlink(name);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return file;
}

// The functions from here on return 0 or an errno.

// Copies the bytes from `start` up to `end` to the same place in the file.
static int copy_range(int content, int file, int64_t start, int64_t end) {
  char chunk[CHUNK_BYTES];
  int error = lseek(file, start, SEEK_SET) < 0 ? errno : 0;
  for (int64_t at = start; !error && at < end; at += CHUNK_BYTES) {
    ptrdiff_t length =
        file_read_at(content, chunk, end - at < CHUNK_BYTES ? (size_t)(end - at) : CHUNK_BYTES, at);
    error = length < 0 ? errno : file_write(file, chunk, (size_t)length);
  }
  return error;
}

static int close_written(int file, int error) {
  return close(file) != 0 && !error ? errno : error;
}

// What goes past the old end comes first, so that a full disk shows while the old content is still whole.
static int write_in_place(const char *path, const struct stat *old, int content, int64_t size) {
  int file = open(path, O_WRONLY | O_CLOEXEC);
  if (file < 0)
    return errno;
  int error = copy_range(content, file, old->st_size, size);
  if (!error)
    error = copy_range(content, file, 0, size < old->st_size ? size : old->st_size);
  if (ftruncate(file, error ? old->st_size : size) != 0 && !error)
    error = errno;
  return close_written(file, error);
}

static int write_by_rename(const char *folder, const char *path, const struct stat *old, int content,
                           int64_t size) {
  char name[PATH_BYTES];
  int file = create_temporary(folder, name);
  if (file < 0)
    return errno;
  mode_t mask = umask(0);
  umask(mask);
  // Only root can keep another's ownership, and not every file system has permissions.
  if (old && fchown(file, old->st_uid, old->st_gid) != 0)
    (void)!fchown(file, (uid_t)-1, old->st_gid);
  (void)fchmod(file, old ? old->st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask);
  int error = close_written(file, copy_range(content, file, 0, size));
  if (!error && rename(name, path) != 0)
    error = errno;
  if (error)
    (void)unlink(name);
  return error;
}

static int replace(const char *folder, const char *path, int content, int64_t size) {
  struct stat old;
  if (stat(path, &old) != 0)
    return write_by_rename(folder, path, NULL, content, size);
  if (old.st_nlink > 1)
    return write_in_place(path, &old, content, size);
  int error = write_by_rename(folder, path, &old, content, size);
  // The folder is not ours to change, or the file alone is mounted into a container.
  bool is_rename_barred = error == EACCES || error == EPERM || error == EBUSY || error == EROFS;
  return is_rename_barred ? write_in_place(path, &old, content, size) : error;
}

int file_replace(const char *folder, const char *path, int content) {
  FileInfo info = descriptor_info(content);
  sigset_t before = defer_signals();
  int error = info.error ? info.error : replace(folder, path, content, info.size);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}
