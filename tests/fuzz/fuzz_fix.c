// The fixes and the writer. Inputs are models, as for fuzz_check.c.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/macros.h"
#include "draft.h"

enum { SAFE, UNSAFE, SIZED, TARGETED, CHECKER_COUNT };

static onnxcheck_checker *checkers[CHECKER_COUNT];

static void set_up(void) {
  for (size_t i = 0; i < CHECKER_COUNT; i++) {
    checkers[i] = onnxcheck_new();
    REQUIRE(onnxcheck_enable(checkers[i], ONNXCHECK_UNSAFE, i != SAFE) == ONNXCHECK_OK);
  }
  REQUIRE(onnxcheck_set_dim(checkers[SIZED], "n", 3) == ONNXCHECK_OK);
  onnxcheck_make_size_optional(checkers[SIZED], "n");
  REQUIRE(onnxcheck_add_target(checkers[TARGETED], "onnxruntime-1.17") == ONNXCHECK_OK);
}

static bool has_rule(const onnxcheck_result *result, const char *rule) {
  const onnxcheck_diagnostic *diagnostic;
  for (size_t i = 0; (diagnostic = onnxcheck_diagnostic_at(result, i)); i++)
    if (strcmp(onnxcheck_diagnostic_text(diagnostic, ONNXCHECK_RULE, NULL), rule) == 0)
      return true;
  return false;
}

static void require_no_new_rule(onnxcheck_checker *checker, const uint8_t *data, size_t size,
                                const onnxcheck_result *fixed) {
  onnxcheck_result *original;
  REQUIRE(onnxcheck_check_buffer(checker, data, size, &original) == ONNXCHECK_OK);
  const onnxcheck_diagnostic *diagnostic;
  for (size_t i = 0; (diagnostic = onnxcheck_diagnostic_at(fixed, i)); i++)
    REQUIRE(has_rule(original, onnxcheck_diagnostic_text(diagnostic, ONNXCHECK_RULE, NULL)));
  onnxcheck_result_free(original);
}

// The bytes are the model that was checked, and a second run leaves them alone.
static void require_settled(onnxcheck_checker *checker, const onnxcheck_result *fixed) {
  onnxcheck_bytes model = onnxcheck_repair_of(fixed)->model;
  onnxcheck_result *again;
  REQUIRE(onnxcheck_fix_buffer(checker, model.data, model.length, &again) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_repair_of(again) && !onnxcheck_repair_of(again)->applied);
  REQUIRE(onnxcheck_count(again, ONNXCHECK_ERROR) == onnxcheck_count(fixed, ONNXCHECK_ERROR));
  onnxcheck_result_free(again);
}

static bool mentions_location(const uint8_t *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (slice_starts_with((Slice){(const char *)data + i, size - i}, "location"))
      return true;
  return false;
}

// A file gets the bytes that a buffer does, unless it has external data to look for.
static void require_saved_alike(onnxcheck_checker *checker, const uint8_t *data, size_t size,
                                onnxcheck_bytes fixed) {
  const char *destination = scratch_write("fixed.onnx", "", 0);
  onnxcheck_result *result;
  onnxcheck_status status =
      onnxcheck_fix_file(checker, scratch_write("model.onnx", data, size), destination, &result);
  REQUIRE(status == ONNXCHECK_OK || strstr(onnxcheck_error(checker), "external data"));
  onnxcheck_result_free(result);
  if (status != ONNXCHECK_OK || mentions_location(data, size))
    return;
  int file = open(destination, O_RDONLY);
  char *saved = malloc(fixed.length + 1);
  REQUIRE(saved && read(file, saved, fixed.length + 1) == (ssize_t)fixed.length);
  REQUIRE(memcmp(saved, fixed.data, fixed.length) == 0);
  free(saved);
  close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!checkers[SAFE])
    set_up();
  size_t choice = size % CHECKER_COUNT;
  onnxcheck_result *result;
  REQUIRE(onnxcheck_fix_buffer(checkers[choice], data, size, &result) == ONNXCHECK_OK);
  exercise_result(result, size / CHECKER_COUNT);
  const onnxcheck_repair *repair = onnxcheck_repair_of(result);
  // The guard would hide a writer that garbles the file, or fixes that undo each other.
  for (const onnxcheck_change *change = repair ? repair->withheld : NULL; change; change = change->next)
    REQUIRE(strstr(change->reason, "new finding") && !strstr(change->reason, "corrupt") &&
            !strstr(change->reason, "truncated"));
  if (repair && repair->applied)
    require_settled(checkers[choice], result);
  // Saving waits for the disk.
  if (repair && repair->applied && size % 13 == 0)
    require_saved_alike(checkers[choice], data, size, repair->model);
  if (repair && choice != SIZED)
    require_no_new_rule(checkers[choice], data, size, result);
  onnxcheck_result_free(result);
  return 0;
}
