// madvise() is not in POSIX. Without it, the pages are ordinary ones.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *pages_allocate(size_t size) {
  void *memory;
  if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
    return NULL;
#ifdef MADV_HUGEPAGE
  (void)madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}
