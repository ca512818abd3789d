#define _DARWIN_C_SOURCE // NOLINT: for flock and st_ctimespec
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/system.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

_Static_assert(PATH_BYTES >= PATH_MAX, "realpath() needs that much room");

static FileInfo info_of(int outcome, const struct stat *status) {
  if (outcome != 0)
    return (FileInfo){.error = errno};
  FileKind kind = S_ISREG(status->st_mode)    ? FILE_REGULAR
                  : S_ISDIR(status->st_mode)  ? FILE_FOLDER
                  : S_ISLNK(status->st_mode)  ? FILE_LINK
                  : S_ISFIFO(status->st_mode) ? FILE_PIPE
                  : S_ISSOCK(status->st_mode) ? FILE_SOCKET
                                              : FILE_DEVICE;
  return (FileInfo){kind,
                    0,
                    status->st_size,
                    status->st_nlink > 1,
                    {status->st_dev, status->st_ino},
                    {status->st_ctim.tv_sec, status->st_ctim.tv_nsec}};
}

FileInfo file_info(const char *path) {
  struct stat status;
  return info_of(stat(path, &status), &status);
}

FileInfo file_info_unfollowed(const char *path) {
  struct stat status;
  return info_of(lstat(path, &status), &status);
}

FileInfo descriptor_info(int descriptor) {
  struct stat status;
  return info_of(fstat(descriptor, &status), &status);
}

int file_open(const char *path, OpenMode mode) {
  static const int flags[] = {[OPEN_READ] = O_RDONLY,
                              [OPEN_READ_AT_ONCE] = O_RDONLY | O_NONBLOCK,
                              [OPEN_APPEND] = O_WRONLY | O_APPEND,
                              [OPEN_OVERWRITE] = O_WRONLY};
  return open(path, flags[mode] | O_CLOEXEC | O_NOCTTY);
}

void file_close(int descriptor) {
  if (descriptor >= 0)
    (void)close(descriptor);
}

// Node.js, which runs many CI steps, hands down non-blocking pipes.
static bool is_worth_retrying(int descriptor, short event) {
  if (errno != EAGAIN)
    return errno == EINTR;
  (void)poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
  return true;
}

ptrdiff_t file_read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = offset < 0 ? read(descriptor, (char *)bytes + done, size - done)
                               : pread(descriptor, (char *)bytes + done, size - done, offset + (int64_t)done);
    if (count == 0)
      break;
    if (count > 0)
      done += (size_t)count;
    else if (!is_worth_retrying(descriptor, POLLIN))
      return -1;
  }
  return (ptrdiff_t)done;
}

int file_write(int descriptor, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
    if (written >= 0)
      done += (size_t)written;
    else if (!is_worth_retrying(descriptor, POLLOUT))
      return errno;
  }
  return 0;
}

int file_seek(int descriptor, int64_t offset) {
  return lseek(descriptor, offset, SEEK_SET) < 0 ? errno : 0;
}

int file_resize(int descriptor, int64_t size) {
  return ftruncate(descriptor, size) != 0 ? errno : 0;
}

int file_close_written(int descriptor, int error) {
  return close(descriptor) != 0 && !error ? errno : error;
}

bool file_is_at_start(int descriptor) {
  return lseek(descriptor, 0, SEEK_CUR) == 0;
}

bool file_is_writable(const char *path) {
  return access(path, W_OK) == 0;
}

bool path_resolve(const char *path, char real[static PATH_BYTES]) {
  return realpath(path, real) != NULL;
}

bool path_follow_links(const char *path, char followed[static PATH_BYTES]) {
  enum { MOST_LINKS = 40 };
  char target[PATH_BYTES];
  size_t kept = 0;
  for (int links = 0; links <= MOST_LINKS; links++) {
    errno = ENAMETOOLONG;
    if (kept + strlen(path) >= PATH_BYTES)
      return false;
    memcpy(followed + kept, path, strlen(path) + 1);
    ssize_t length = readlink(followed, target, PATH_BYTES - 1);
    if (length <= 0)
      return true;
    target[length] = '\0';
    path = target;
    kept = *target == '/' ? 0 : path_folder_length(followed);
  }
  errno = ELOOP;
  return false;
}

size_t path_root_length(const char *path) {
  return *path == '/';
}

PathQuirk path_quirk(const char *path) {
  (void)path;
  return QUIRK_NONE;
}

bool path_of_variable(const char *name, char path[static PATH_BYTES]) {
  const char *value = getenv(name);
  return value && *value && snprintf(path, PATH_BYTES, "%s", value) < PATH_BYTES;
}

bool path_is_descriptor(const char *path) {
  return strstr(path, "/dev/fd/") == path || strstr(path, "/dev/std") == path ||
         strstr(path, "/proc/self/fd/") == path;
}

bool name_matches(const char *pattern, const char *name) {
  return fnmatch(pattern, name, 0) == 0;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

int folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, compare_entries);
  if (count < 0)
    return errno;
  bool goes_on = true;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (goes_on && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      goes_on = visit(context, name);
    free(entries[i]);
  }
  free(entries);
  return 0;
}

int folder_make(const char *folder) {
  return mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO) != 0 ? errno : 0;
}

int folder_lock(const char *folder) {
  int descriptor = file_open(folder, OPEN_READ);
  while (descriptor >= 0 && flock(descriptor, LOCK_EX) != 0 && errno == EINTR)
    continue;
  return descriptor;
}

PathText temporary_folder(void) {
  PathText folder;
  return path_of_variable("TMPDIR", folder.text) ? folder : (PathText){"/tmp"};
}

ErrorText error_text(int error) {
  ErrorText words;
  if (strerror_r(error, words.text, sizeof words.text) != 0)
    (void)snprintf(words.text, sizeof words.text, "error %d", error);
  return words;
}
