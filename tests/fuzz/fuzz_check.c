// The whole check. Inputs are models, which mutate.c and grow.c change field by field, so a finding is a file
// that the program reads too. The input's size picks the settings.
#include <jansson.h>

#include "base/macros.h"
#include "draft.h"

enum { PLAIN, SIZED, RANGED, TARGETED, WITH_INTERFACE, COMPARING, STRUCTURE_ONLY, CHECKER_COUNT };

static onnxcheck_checker *checkers[CHECKER_COUNT];

static void add_targets(onnxcheck_checker *checker) {
  const char *text;
  REQUIRE(onnxcheck_describe_targets(checker, &text) == ONNXCHECK_OK);
  json_t *root = json_loads(text, 0, NULL), *target;
  size_t index;
  json_array_foreach(json_object_get(root, "targets"), index, target) {
    REQUIRE(onnxcheck_add_target(checker, json_string_value(json_object_get(target, "name"))) ==
            ONNXCHECK_OK);
  }
  json_decref(root);
}

static void set_up(void) {
  for (size_t i = 0; i < CHECKER_COUNT; i++) {
    checkers[i] = onnxcheck_new();
    for (onnxcheck_feature feature = ONNXCHECK_INFER; feature <= ONNXCHECK_INFO; feature++)
      REQUIRE(onnxcheck_enable(checkers[i], feature, true) == ONNXCHECK_OK);
    REQUIRE(onnxcheck_enable(checkers[i], ONNXCHECK_SIZES, true) == ONNXCHECK_OK);
  }
  REQUIRE(onnxcheck_set_dim(checkers[SIZED], "n", INT64_MAX / 3) == ONNXCHECK_OK);
  static const char *const symbols[] = {"n", "seq", "h", "height"};
  for (size_t i = 0; i < COUNT_OF(symbols); i++) {
    REQUIRE(onnxcheck_set_dim_range(checkers[RANGED], symbols[i], (int64_t)i, 1000) == ONNXCHECK_OK);
    onnxcheck_make_size_optional(checkers[RANGED], symbols[i]);
  }
  REQUIRE(onnxcheck_set_budget(checkers[RANGED], "macs", 1000) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_set_budget(checkers[RANGED], "memory", 1000) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_enable(checkers[COMPARING], ONNXCHECK_COMPARABLE, true) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_set_interface(checkers[WITH_INTERFACE], TESTDATA "/healthy.onnx") == ONNXCHECK_OK);
  REQUIRE(onnxcheck_enable(checkers[STRUCTURE_ONLY], ONNXCHECK_INFER, false) == ONNXCHECK_OK);
  add_targets(checkers[TARGETED]);

  int64_t weights[64];
  Random random = {0};
  for (size_t i = 0; i < COUNT_OF(weights); i++)
    weights[i] = random_integer(&random);
  scratch_write("w.bin", weights, sizeof weights);
}

// With the last such input, which is mostly a relative, and with itself.
static void compare(onnxcheck_checker *checker, const uint8_t *data, size_t size) {
  static onnxcheck_result *last;
  onnxcheck_result *result, *again;
  REQUIRE(onnxcheck_check_buffer(checker, data, size, &result) == ONNXCHECK_OK);
  exercise_result(result, size);
  if (onnxcheck_compare_with(checker, result) != ONNXCHECK_OK) {
    onnxcheck_result_free(result);
    return;
  }
  onnxcheck_result_free(last);
  last = result;
  REQUIRE(onnxcheck_check_buffer(checker, data, size, &again) == ONNXCHECK_OK);
  for (const onnxcheck_difference *each = onnxcheck_diff_of(again)->differences; each; each = each->next)
    REQUIRE(onnxcheck_count(again, ONNXCHECK_ERROR) || strcmp(each->kind, "weight") == 0);
  onnxcheck_result_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const int choices[] = {PLAIN, TARGETED,       RANGED,    SIZED,
                                PLAIN, WITH_INTERFACE, COMPARING, STRUCTURE_ONLY};
  if (!checkers[PLAIN])
    set_up();
  int choice = choices[size % COUNT_OF(choices)];
  onnxcheck_checker *checker = checkers[choice];
  if (choice == COMPARING) {
    compare(checker, data, size);
    return 0;
  }
  onnxcheck_result *result;
  onnxcheck_status status =
      size % 5 ? onnxcheck_check_file(checker, scratch_write("model.onnx", data, size), &result)
               : onnxcheck_check_buffer(checker, data, size, &result);
  REQUIRE(status == ONNXCHECK_OK ||
          ((choice == SIZED || choice == RANGED) && status == ONNXCHECK_BAD_SETTING));
  if (result)
    exercise_result(result, size);
  else
    REQUIRE(*onnxcheck_error(checker) && is_printable(slice_of(onnxcheck_error(checker))));
  onnxcheck_result_free(result);
  return 0;
}
