// What every part of the program shares. One thread at a time uses it.
#pragma once

#include "base/suggest.h"
#include "base/text.h"
#include "onnxcheck.h"

typedef enum { STATUS_PASSED = 0, STATUS_FAULTS = 1, STATUS_TROUBLE = 2 } Status;

typedef struct {
  Heap heap;
  Arena arena;            // lives as long as the program
  Text error;             // why it cannot go on
  onnxcheck_cache *cache; // of all its checkers
} Program;

// NULL when memory runs out.
onnxcheck_checker *program_new_checker(Program *program);

// Adds to the error, and returns false.
bool program_fail(Program *program, const char *format, ...) PRINTF_LIKE(2);
// Adds "; did you mean" to the error if the suggestion has found a name. Returns whether it had.
bool program_suggest(Program *program, const Suggestion *suggestion, const char *prefix);
// Prints a line on standard error.
void complain(const char *message);
