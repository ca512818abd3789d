#include "inject.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define WRAP(Result, name, ...)      \
  Result __real_##name(__VA_ARGS__); \
  Result __wrap_##name(__VA_ARGS__); \
  Result __wrap_##name(__VA_ARGS__)

Injection injection;

static bool runs_out(void) {
  if (injection.fault != FAULT_ALLOCATION && injection.fault != FAULT_MEMORY)
    return false;
  long left = injection.countdown--;
  if (left > 0 || (left < 0 && injection.fault == FAULT_ALLOCATION))
    return false;
  errno = ENOMEM;
  return true;
}

static void *counted(void *memory) {
  injection.live_allocations += memory != NULL;
  return memory;
}

WRAP(void *, malloc, size_t size) {
  return runs_out() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
  return runs_out() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *old, size_t size) {
  void *memory = runs_out() ? NULL : __real_realloc(old, size);
  return old ? memory : counted(memory);
}

WRAP(void, free, void *memory) {
  injection.live_allocations -= memory != NULL;
  __real_free(memory);
}

// These two allocate inside the C library.

WRAP(char *, realpath, const char *path, char *real) {
  if (real)
    return __real_realpath(path, real);
  return runs_out() ? NULL : counted(__real_realpath(path, NULL));
}

WRAP(int, scandir64, const char *path, struct dirent ***entries, void *filter, void *compare) {
  int count = runs_out() ? -1 : __real_scandir64(path, entries, filter, compare);
  injection.live_allocations += count > 0 ? count + 1 : 0;
  return count;
}

WRAP(ssize_t, pread64, int descriptor, void *bytes, size_t size, off_t offset) {
  if ((injection.fault == FAULT_SHRINK || injection.fault == FAULT_CHANGE) && injection.countdown-- == 0) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    off_t length =
        injection.fault == FAULT_SHRINK ? offset + (off_t)size / 2 : lseek(descriptor, 0, SEEK_END) + 1;
    if (truncate(path, length) != 0)
      perror("truncate");
  }
  if (injection.fault == FAULT_READ && injection.countdown-- == 0) {
    errno = EIO;
    return -1;
  }
  return __real_pread64(descriptor, bytes, size, offset);
}

WRAP(ssize_t, write, int descriptor, const void *bytes, size_t size) {
  if (injection.fault == FAULT_INTERRUPT && injection.countdown-- == 0)
    raise(SIGINT);
  if (injection.fault != FAULT_WRITE || descriptor == STDERR_FILENO)
    return __real_write(descriptor, bytes, size);
  long left = injection.countdown--;
  errno = ENOSPC;
  return left > 0                ? __real_write(descriptor, bytes, size)
         : left == 0 && size > 1 ? __real_write(descriptor, bytes, size / 2)
                                 : -1;
}
