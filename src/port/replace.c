// Temporary files, and replacing a file so that neither a failure nor an interrupt loses anything.
#define _GNU_SOURCE // NOLINT: for O_TMPFILE, where there is such
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/files.h"
#include "port/process.h"

enum { CHUNK_BYTES = 1 << 15, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

// Returns the mask to restore.
static sigset_t defer_signals(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return before;
}

int file_open_temporary(const char *folder) {
  char name[PATH_BYTES];
  sigset_t before = defer_signals();
  errno = ENAMETOOLONG;
  int file = snprintf(name, PATH_BYTES, "%s/.onnxcheck-XXXXXX", folder) < PATH_BYTES ? mkstemp(name) : -1;
  if (file >= 0) {
    (void)fcntl(file, F_SETFD, FD_CLOEXEC);
    (void)unlink(name);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return file;
}

// Gives a nameless file a name beside its place, or creates it under one. False with the cause in errno.
static bool take_name(NewFile *file) {
  char own[32];
  (void)snprintf(own, sizeof own, "/proc/self/fd/%d", file->descriptor);
  bool is_named = false;
  do {
    errno = ENAMETOOLONG;
    if (snprintf(file->temporary, PATH_BYTES, "%.*s.onnxcheck-%llx", (int)path_folder_length(file->path),
                 file->path, (unsigned long long)clock_nanoseconds()) >= PATH_BYTES)
      break;
    is_named = file->descriptor >= 0
                   ? linkat(AT_FDCWD, own, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0
                   : (file->descriptor =
                          open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE)) >= 0;
  } while (!is_named && errno == EEXIST);
  if (!is_named)
    file->temporary[0] = '\0';
  return is_named;
}

static void open_nameless(NewFile *file) {
#ifdef O_TMPFILE
  char folder[PATH_BYTES + 1];
  (void)snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(file->path), file->path);
  if (access("/proc/self/fd", F_OK) == 0)
    file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
#else
  (void)file;
#endif
}

void new_file_close(NewFile *file) {
  file_close(file->descriptor);
  if (file->temporary[0])
    (void)unlink(file->temporary);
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

int new_file_open(NewFile *file, const char *path) {
  file->descriptor = -1;
  file->temporary[0] = '\0';
  if (!path_follow_links(path, file->path))
    return errno;
  open_nameless(file);
  if (file->descriptor < 0 && !take_name(file))
    return errno;
  struct stat old;
  if (stat(file->path, &old) != 0)
    return 0;
  // Only root can keep another's ownership, and not every file system has permissions.
  if (fchown(file->descriptor, old.st_uid, old.st_gid) != 0)
    (void)!fchown(file->descriptor, (uid_t)-1, old.st_gid);
  (void)fchmod(file->descriptor, old.st_mode & PERMISSION_BITS);
  return 0;
}

int new_file_commit(NewFile *file) {
  sigset_t before = defer_signals();
  int error = close_written(file->descriptor, file->temporary[0] || take_name(file) ? 0 : errno);
  file->descriptor = -1;
  if (!error && rename(file->temporary, file->path) != 0)
    error = errno;
  if (!error)
    file->temporary[0] = '\0';
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

static int write_by_rename(const char *path, int content, int64_t size) {
  NewFile file;
  int error = new_file_open(&file, path);
  error = error ? error : copy_range(content, file.descriptor, 0, size);
  error = error ? error : new_file_commit(&file);
  new_file_close(&file);
  return error;
}

static int replace(const char *path, int content, int64_t size) {
  struct stat old;
  if (stat(path, &old) != 0)
    return write_by_rename(path, content, size);
  if (old.st_nlink > 1)
    return write_in_place(path, &old, content, size);
  int error = write_by_rename(path, content, size);
  // The folder is not ours to change, or the file alone is mounted into a container.
  bool is_rename_barred = error == EACCES || error == EPERM || error == EBUSY || error == EROFS;
  return is_rename_barred ? write_in_place(path, &old, content, size) : error;
}

int file_replace(const char *path, int content) {
  FileInfo info = descriptor_info(content);
  sigset_t before = defer_signals();
  int error = info.error ? info.error : replace(path, content, info.size);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}
