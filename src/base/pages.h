// Large blocks on huge pages. Faulting memory in 4 KiB at a time would take a third of a large model's check.
#pragma once

#include <stddef.h>

// Uninitialised memory to release with free(), or NULL. It becomes resident up to 2 MiB at a time.
void *pages_allocate(size_t size);
