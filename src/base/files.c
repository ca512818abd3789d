#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

int write_all(int descriptor, Slice bytes) {
  for (size_t done = 0; done < bytes.length;) {
    ssize_t written = write(descriptor, bytes.data + done, bytes.length - done);
    if (written >= 0)
      done += (size_t)written;
    else if (errno == EAGAIN) // Node.js, which runs many CI steps, hands down non-blocking pipes
      (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    else if (errno != EINTR)
      return errno;
  }
  return 0;
}

const char *temporary_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

int temporary_file(Arena *arena, const char *folder, const char **name) {
  char *path = arena_format(arena, "%s/.onnxcheck-XXXXXX", folder);
  if (!path) {
    errno = ENOMEM;
    return -1;
  }
  int descriptor = mkstemp(path);
  if (name)
    *name = path;
  if (descriptor < 0)
    return -1;
  if (!name)
    (void)unlink(path);
  (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
}
