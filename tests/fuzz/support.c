#include "support.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/macros.h"
#include "base/utf8.h"

enum { PATH_BYTES = 4096 };

static char folder[PATH_BYTES / 2];
static struct {
  const char *name;
  char path[PATH_BYTES];
  int descriptor;
} files[8];

void fail_requirement(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
  abort();
}

static void remove_scratch(void) {
  for (size_t i = 0; i < COUNT_OF(files) && files[i].name; i++)
    unlink(files[i].path);
  rmdir(folder);
}

const char *scratch_write(const char *name, const void *data, size_t size) {
  if (!folder[0]) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/onnxcheck-fuzz-XXXXXX", parent ? parent : "/tmp");
    REQUIRE(mkdtemp(folder) && atexit(remove_scratch) == 0);
  }
  size_t i = 0;
  while (files[i].name && strcmp(files[i].name, name) != 0)
    REQUIRE(++i < COUNT_OF(files));
  if (!files[i].name) {
    files[i].name = name;
    snprintf(files[i].path, PATH_BYTES, "%s/%s", folder, name);
    files[i].descriptor = open(files[i].path, O_WRONLY | O_CREAT, 0600);
  }
  REQUIRE(pwrite(files[i].descriptor, data, size, 0) == (ssize_t)size);
  REQUIRE(ftruncate(files[i].descriptor, (off_t)size) == 0);
  return files[i].path;
}

// Tracing these comparisons would take longer than the check itself.
__attribute__((no_sanitize("coverage"))) bool is_printable(Slice text) {
  bool is_ascii = true;
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if ((byte < ' ' && byte != '\n') || byte == 0x7f)
      return false;
    if (byte == 0xc2 && i + 1 < text.length && (unsigned char)text.data[i + 1] < 0xa0)
      return false;
    is_ascii &= byte < 0x80;
  }
  return is_ascii || utf8_is_valid(text);
}

uint64_t random_bits(Random *random) {
  random->state = random->state * 6364136223846793005U + 1442695040888963407U;
  uint64_t bits = (random->state ^ random->state >> 32) * 0xd6e8feb86659fd93U;
  return bits ^ bits >> 32;
}

size_t random_below(Random *random, size_t limit) {
  return limit ? random_bits(random) % limit : 0;
}

bool one_in(Random *random, size_t count) {
  return random_below(random, count) == 0;
}

int64_t random_integer(Random *random) {
  static const uint64_t edges[] = {16,
                                   LIMIT_RANK,
                                   LIMIT_COMPUTED_ELEMENTS,
                                   UINT8_MAX,
                                   LIMIT_CONSTANT_ELEMENTS,
                                   UINT16_MAX,
                                   INT32_MAX,
                                   UINT32_MAX,
                                   3037000500,
                                   INT64_MAX / 2,
                                   INT64_MAX,
                                   INT64_MAX};
  if (!one_in(random, 4))
    return one_in(random, 5) ? -(int64_t)random_below(random, 4) : (int64_t)random_below(random, 6);
  uint64_t number = one_in(random, 4) ? 1ULL << random_below(random, 64) : PICK(random, edges);
  number += random_below(random, 3) - 1;
  return (int64_t)(one_in(random, 3) ? -number : number);
}

double random_real(Random *random) {
  static const double edges[] = {0.5,  -0.0,  1e-45,    1e-20,     0.999999, 1e30,
                                 3e38, -3e38, INFINITY, -INFINITY, NAN};
  return one_in(random, 2) ? PICK(random, edges) : (double)random_integer(random);
}
