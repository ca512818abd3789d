// Temporary files, and new files that take their place whatever interrupts them.
#define _GNU_SOURCE      // NOLINT: for O_TMPFILE, where there is such
#define _DARWIN_C_SOURCE // NOLINT: for linkat
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/process.h"
#include "port/system.h"

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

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
  int error = file_close_written(file->descriptor, file->temporary[0] || take_name(file) ? 0 : errno);
  file->descriptor = -1;
  if (!error && rename(file->temporary, file->path) != 0)
    error = errno;
  if (!error)
    file->temporary[0] = '\0';
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

int file_replace(const char *path, int content) {
  sigset_t before = defer_signals();
  int error = file_replace_unguarded(path, content);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}
