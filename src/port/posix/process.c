#define _GNU_SOURCE      // NOLINT: for sched_getaffinity and madvise, where there are such
#define _DARWIN_C_SOURCE // NOLINT: for the count of cores and the size of a terminal
#include "port/process.h"

#include <fcntl.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { HUGE_PAGE = 2 << 20 };

static void prepare(void) {
  // A closed pipe or a file past its size limit is a failed write like any other.
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  // The next file to be opened would take the place of a closed stream. A folder holds it, and fails like it.
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0)
      (void)open("/", O_RDONLY);
#ifdef __GLIBC__
  // glibc would hand each small model's memory back to the kernel, and fault it in again for the next.
  (void)mallopt(M_TRIM_THRESHOLD, 2 << 20);
  (void)mallopt(M_MMAP_THRESHOLD, 512 << 10);
#endif
}

int process_run(int count, char **words, int (*work)(int count, char **words)) {
  prepare();
  return work(count, words);
}

void run_in_c_locale(void (*work)(void *argument), void *argument) {
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(c_locale);
  work(argument);
  uselocale(before);
  if (c_locale)
    freelocale(c_locale);
}

bool is_terminal(int descriptor) {
  return isatty(descriptor);
}

bool terminal_takes_escapes(int descriptor) {
  return is_terminal(descriptor);
}

size_t terminal_width(int descriptor) {
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool is_in_background(int descriptor) {
  pid_t foreground = tcgetpgrp(descriptor);
  return foreground > 0 && foreground != getpgrp();
}

size_t core_count(void) {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return (size_t)CPU_COUNT(&allowed);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 1 ? (size_t)online : 1;
}

void *pages_allocate(size_t size) {
  void *memory;
  if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
    return NULL;
#ifdef MADV_HUGEPAGE
  (void)madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}
