// A file's new content gathers in a nameless file beside it, so that a run that is killed leaves nothing
// behind.
#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/paths.h"
#include "cli/spool.h"

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, MOST_LINKS = 40 };

// NULL if it is empty.
static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

bool is_capable_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_colour(ColorChoice color, const Destination *destination) {
  if (color != COLOR_AUTO)
    return color == COLOR_ALWAYS;
  if (variable("NO_COLOR"))
    return false;
  const char *forced = variable("FORCE_COLOR");
  if (forced && destination_is_standard_output(destination))
    return strcmp(forced, "0") != 0;
  return is_capable_terminal(destination->stream.descriptor);
}

static bool fail(const Destination *destination, int error) {
  if (!destination->path)
    return program_fail(destination->program, "cannot write to standard output: %s", strerror(error));
  return program_fail(destination->program, "cannot write '%s': %s", destination->path, strerror(error));
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static const char *follow_links(Arena *arena, const char *path) {
  char target[PATH_MAX];
  ssize_t length;
  for (int links = 0; links < MOST_LINKS && (length = readlink(path, target, sizeof target - 1)) > 0;
       links++) {
    target[length] = '\0';
    path = path_join(arena, path_folder(arena, path), target);
  }
  return path;
}

// The standard output or error if that is the file, or -1.
static int standard_descriptor_for(const struct stat *file) {
  struct stat status;
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fstat(descriptor, &status) == 0 && is_same_file(file, &status))
      return descriptor;
  return -1;
}

// Returns -1 and sets errno on failure.
static int open_descriptor(Destination *destination) {
  const char *path = destination->path;
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (!exists && errno != ENOENT)
    return -1;
  int standard = exists ? standard_descriptor_for(&status) : -1;
  if (standard >= 0)
    return standard;
  destination->owns_descriptor = true;
  if (path_is_descriptor(path) || (exists && !S_ISREG(status.st_mode)))
    return open(path, O_WRONLY | O_APPEND | O_NOCTTY);
  if (exists && access(path, W_OK) != 0)
    return -1;
  Arena *arena = &destination->program->arena;
  destination->replaced = follow_links(arena, path);
  int spool = temporary_file(arena, path_folder(arena, destination->replaced), NULL);
  return spool < 0 && exists ? temporary_file(arena, temporary_folder(), NULL) : spool;
}

bool destination_open(Destination *destination, Program *program, const char *path, ColorChoice color) {
  *destination = (Destination){.stream = {.text = {.heap = &program->heap}},
                               .program = program,
                               .path = path && strcmp(path, "-") != 0 ? path : NULL};
  destination->stream.descriptor = destination->path ? open_descriptor(destination) : STDOUT_FILENO;
  if (destination->stream.descriptor < 0)
    return fail(destination, errno);
  destination->stream.has_colour = wants_colour(color, destination);
  struct winsize size;
  if (ioctl(destination->stream.descriptor, TIOCGWINSZ, &size) == 0)
    destination->stream.width = size.ws_col;
  return true;
}

// These return 0 or an errno.

static int copy_and_close(const Destination *destination, int file) {
  int spool = destination->stream.descriptor;
  int error = lseek(spool, 0, SEEK_SET) < 0 ? errno : spool_copy(spool, file, SIZE_MAX);
  return close(file) != 0 && !error ? errno : error;
}

static int write_in_place(const Destination *destination) {
  int file = open(destination->replaced, O_WRONLY | O_TRUNC);
  return file < 0 ? errno : copy_and_close(destination, file);
}

static int write_by_rename(const Destination *destination, const struct stat *old) {
  Arena *arena = &destination->program->arena;
  const char *name;
  int file = temporary_file(arena, path_folder(arena, destination->replaced), &name);
  if (file < 0)
    return errno;
  mode_t mask = umask(0);
  umask(mask);
  // Only root can keep another's ownership, and not every file system has permissions.
  if (old && fchown(file, old->st_uid, old->st_gid) != 0)
    (void)!fchown(file, (uid_t)-1, old->st_gid);
  (void)fchmod(file, old ? old->st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask);
  int error = copy_and_close(destination, file);
  if (!error && rename(name, destination->replaced) != 0)
    error = errno;
  if (error)
    unlink(name);
  return error;
}

static int replace(const Destination *destination) {
  struct stat old;
  if (stat(destination->replaced, &old) != 0)
    return write_by_rename(destination, NULL);
  if (old.st_nlink > 1)
    return write_in_place(destination);
  int error = write_by_rename(destination, &old);
  // The folder is not ours to change, or the file alone is mounted into a container.
  bool is_rename_barred = error == EACCES || error == EPERM || error == EBUSY || error == EROFS;
  return is_rename_barred ? write_in_place(destination) : error;
}

bool destination_commit(Destination *destination) {
  stream_flush(&destination->stream);
  if (destination->program->heap.exhausted)
    return false;
  int error = destination->stream.error;
  if (!error && destination->replaced)
    error = replace(destination);
  return !error || fail(destination, error);
}

void destination_close(Destination *destination) {
  if (destination->owns_descriptor && destination->stream.descriptor >= 0)
    close(destination->stream.descriptor);
  text_free(&destination->stream.text);
}

bool destination_is_standard_output(const Destination *destination) {
  return !destination->owns_descriptor && destination->stream.descriptor == STDOUT_FILENO;
}
