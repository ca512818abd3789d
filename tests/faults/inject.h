// Faults, injected by the linker's --wrap.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
  FAULT_NONE,
  FAULT_ALLOCATION, // one fails
  FAULT_MEMORY,     // one fails, and all after it
  FAULT_READ,       // with EIO
  FAULT_SHRINK,     // the file is cut, just before it is read, in the middle of that read
  FAULT_WRITE,      // a short write, then ENOSPC; standard error is spared
  FAULT_INTERRUPT,  // SIGINT, just before a write
  FAULT_CHANGE,     // the file grows by a byte, just before it is read
} Fault;

typedef struct {
  Fault fault;
  atomic_long countdown; // of the calls that the fault concerns; negative once it has struck
  atomic_long live_allocations;
} Injection;

extern Injection injection;
