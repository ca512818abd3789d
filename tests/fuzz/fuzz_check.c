// The whole check. Inputs are models, which mutate.c and grow.c change field by field, so a finding is a file
// that the program reads too. The input's size picks the settings.
#include <jansson.h>

#include "base/macros.h"
#include "draft.h"

enum {
  PLAIN,
  SIZED,
  RANGED,
  SHAPED,
  TARGETED,
  WITH_INTERFACE,
  COMPARING,
  COMPARING_WEIGHTS,
  STRUCTURE_ONLY,
  CHECKER_COUNT
};

static onnxcheck_checker *checkers[CHECKER_COUNT];

static bool is_comparing(size_t choice) {
  return choice == COMPARING || choice == COMPARING_WEIGHTS;
}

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

// The names are the commonest in the seeds.
static void give_sizes(void) {
  REQUIRE(onnxcheck_set_dim(checkers[SIZED], "n", INT64_MAX / 3) == ONNXCHECK_OK);
  static const char *const symbols[] = {"n", "seq", "h", "height"};
  for (size_t i = 0; i < COUNT_OF(symbols); i++) {
    REQUIRE(onnxcheck_set_dim_range(checkers[RANGED], symbols[i], (int64_t)i, 1000) == ONNXCHECK_OK);
    onnxcheck_make_size_optional(checkers[RANGED], symbols[i]);
  }
  const onnxcheck_range dims[] = {{"rows", 1, 8}, {NULL, 3, 3}};
  REQUIRE(onnxcheck_set_input_ranges(checkers[SHAPED], "x", dims, 1) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_set_input_ranges(checkers[SHAPED], "a", dims, 2) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_set_input_value(checkers[SHAPED], "c", (const int64_t[]){1}, 1) == ONNXCHECK_OK);
  onnxcheck_make_size_optional(checkers[SHAPED], "x");
  onnxcheck_make_size_optional(checkers[SHAPED], "a");
  onnxcheck_make_size_optional(checkers[SHAPED], "c");
}

static void add_budgets_and_device(onnxcheck_checker *checker) {
  static const char *const budgets[] = {"macs", "memory", "weights", "parameters", "nodes", "file"};
  for (size_t i = 0; i < COUNT_OF(budgets); i++)
    REQUIRE(onnxcheck_set_budget(checker, budgets[i], 1000) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_add_target(checker, "onnxruntime-cuda-1.30") == ONNXCHECK_OK);
  REQUIRE(onnxcheck_enable(checker, ONNXCHECK_VERDICTS, true) == ONNXCHECK_OK);
}

static void set_up(void) {
  for (size_t i = 0; i < CHECKER_COUNT; i++) {
    checkers[i] = onnxcheck_new();
    for (onnxcheck_feature feature = ONNXCHECK_INFER; feature <= ONNXCHECK_INFO; feature++)
      REQUIRE(onnxcheck_enable(checkers[i], feature, true) == ONNXCHECK_OK);
    REQUIRE(onnxcheck_enable(checkers[i], ONNXCHECK_SIZES, true) == ONNXCHECK_OK);
    REQUIRE(onnxcheck_enable(checkers[i], ONNXCHECK_COMPARABLE, is_comparing(i)) == ONNXCHECK_OK);
  }
  give_sizes();
  add_budgets_and_device(checkers[RANGED]);
  add_budgets_and_device(checkers[COMPARING_WEIGHTS]);
  REQUIRE(onnxcheck_enable(checkers[COMPARING], ONNXCHECK_DEEP, false) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_set_interface(checkers[WITH_INTERFACE], TESTDATA "/healthy.onnx") == ONNXCHECK_OK);
  REQUIRE(onnxcheck_enable(checkers[STRUCTURE_ONLY], ONNXCHECK_INFER, false) == ONNXCHECK_OK);
  REQUIRE(onnxcheck_enable(checkers[TARGETED], ONNXCHECK_VERDICTS, true) == ONNXCHECK_OK);
  add_targets(checkers[TARGETED]);

  int64_t weights[64];
  Random random = {0};
  for (size_t i = 0; i < COUNT_OF(weights); i++)
    weights[i] = random_integer(&random);
  scratch_write("w.bin", weights, sizeof weights);
}

// With the last such input, which is mostly a relative, and with itself.
static void compare(size_t choice, const uint8_t *data, size_t size) {
  static onnxcheck_result *last[CHECKER_COUNT];
  onnxcheck_checker *checker = checkers[choice];
  onnxcheck_result *result, *again;
  REQUIRE(onnxcheck_check_buffer(checker, data, size, &result) == ONNXCHECK_OK);
  exercise_result(result, size / CHECKER_COUNT);
  if (onnxcheck_compare_with(checker, result) != ONNXCHECK_OK) {
    onnxcheck_result_free(result);
    return;
  }
  onnxcheck_result_free(last[choice]);
  last[choice] = result;
  REQUIRE(onnxcheck_check_buffer(checker, data, size, &again) == ONNXCHECK_OK);
  for (const onnxcheck_difference *each = onnxcheck_diff_of(again)->differences; each; each = each->next)
    REQUIRE(onnxcheck_count(again, ONNXCHECK_ERROR) || strcmp(each->kind, "weight") == 0);
  onnxcheck_result_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!checkers[PLAIN])
    set_up();
  compare_with_memo_off(data, size);
  size_t choice = size % CHECKER_COUNT;
  onnxcheck_checker *checker = checkers[choice];
  if (is_comparing(choice)) {
    compare(choice, data, size);
    return 0;
  }
  onnxcheck_result *result;
  onnxcheck_status status =
      size % 7 ? onnxcheck_check_file(checker, scratch_write("model.onnx", data, size), &result)
               : onnxcheck_check_buffer(checker, data, size, &result);
  REQUIRE(status == ONNXCHECK_OK ||
          ((choice == SIZED || choice == RANGED || choice == SHAPED) && status == ONNXCHECK_BAD_SETTING));
  if (result)
    exercise_result(result, size / CHECKER_COUNT);
  else
    REQUIRE(*onnxcheck_error(checker) && is_printable(slice_of(onnxcheck_error(checker))));
  onnxcheck_result_free(result);
  return 0;
}
