// What the fuzz targets share.
#pragma once

#include <onnxcheck.h>

#include "base/slice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_requirement(__FILE__, __LINE__, #condition))
_Noreturn void fail_requirement(const char *file, int line, const char *condition);

// Writes a file in a folder that this process owns, and returns its path. `name` is a literal.
const char *scratch_write(const char *name, const void *data, size_t size);

// Valid UTF-8 with no control character but the line feed.
bool is_printable(Slice text);

typedef struct {
  uint64_t state;
} Random;

uint64_t random_bits(Random *random);
// 0 if `limit` is 0.
size_t random_below(Random *random, size_t limit);
bool one_in(Random *random, size_t count);
#define PICK(random, array) (array)[random_below(random, sizeof(array) / sizeof *(array))]
// Mostly small, sometimes at a limit of ours or of a machine integer.
int64_t random_integer(Random *random);
double random_real(Random *random);

// Reads all that a result offers, and writes it in one of the report formats.
void exercise_result(const onnxcheck_result *result, size_t variant);
void compare_with_memo_off(const uint8_t *data, size_t size);
// Reads the file as a configuration and as a baseline.
void exercise_settings_file(const char *path);
