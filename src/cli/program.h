// What every part of the program shares. One thread at a time uses it.
#pragma once

#include "base/suggest.h"
#include "base/text.h"
#include "onnxcheck.h"

typedef enum { STATUS_PASSED = 0, STATUS_FAULTS = 1, STATUS_TROUBLE = 2 } Status;

enum { HOST_MODELS = 2 };

// Another program that runs a command within itself. It takes what would be printed.
typedef struct {
  Slice models[HOST_MODELS]; // by operand, which then only names it; `data` is NULL for a path
  Text report, json;
  Text complaints;  // a line each
  Text fixed_model; // of one of `models`, if it has changed and was not saved
} Host;

typedef struct {
  Heap heap;
  Arena arena;            // lives as long as the program
  Text error;             // why it cannot go on
  onnxcheck_cache *cache; // of all its checkers
  Host *host;             // or NULL
} Program;

// A program must not move once it is open. False when memory runs out; close it either way.
bool program_open(Program *program);
// Complains of the error, if there is one. Returns what the status comes to then.
Status program_conclude(Program *program, Status status);
void program_close(Program *program);

// NULL when memory runs out.
onnxcheck_checker *program_new_checker(Program *program);

// Adds to the error, and returns false.
bool program_fail(Program *program, const char *format, ...) PRINTF_LIKE(2);
// Adds "; did you mean" to the error if the suggestion has found a name. Returns whether it had.
bool program_suggest(Program *program, const Suggestion *suggestion, const char *prefix);
// Prints a line on standard error.
void complain(Program *program, const char *format, ...) PRINTF_LIKE(2);
