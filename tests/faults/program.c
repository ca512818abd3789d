// FAULT=KIND FAULT_AT=N faulty-program ARGUMENT...: onnxcheck, with a fault at the Nth call of its kind.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "inject.h"

enum { STATUS_LEAKED = 98, STATUS_NOT_STRUCK = 10 }; // the latter is added to the program's own

int __real_main(int count, char **words);
int __wrap_main(int count, char **words);

int __wrap_main(int count, char **words) {
  static const char *const kinds[] = {"none",   "allocation", "memory",    "read",
                                      "shrink", "write",      "interrupt", "change"};
  const char *kind = getenv("FAULT"), *at = getenv("FAULT_AT");
  for (Fault fault = 0; kind && at && fault < COUNT_OF(kinds); fault++) {
    if (strcmp(kind, kinds[fault]) == 0) {
      injection.fault = fault;
      injection.countdown = strtol(at, NULL, 10);
    }
  }
  int status = __real_main(count, words);
  if (injection.live_allocations) {
    fprintf(stderr, "%ld allocations leaked\n", (long)injection.live_allocations);
    return STATUS_LEAKED;
  }
  return injection.countdown < 0 ? status : status + STATUS_NOT_STRUCK;
}
