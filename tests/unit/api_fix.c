// Fixes and differences through the public API, on the model in api_fix.txt.
#include <stdio.h>
#include <string.h>

#include "onnxcheck.h"
#include "unit.h"

static const char *model_path;

static size_t read_model(char bytes[static 256]) {
  FILE *file = fopen(model_path, "rb");
  assert_non_null(file);
  size_t size = fread(bytes, 1, 256, file);
  assert_int_equal(fclose(file), 0);
  return size;
}

TEST(a_check_names_the_fixes) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_file(checker, model_path, &result), ONNXCHECK_OK);
  assert_null(onnxcheck_repair_of(result));
  assert_true(onnxcheck_diagnostic_fix(onnxcheck_diagnostic_at(result, 0))->is_safe);
  assert_false(onnxcheck_diagnostic_fix(onnxcheck_diagnostic_at(result, 1))->is_safe);
  onnxcheck_result_free(result);
  onnxcheck_free(checker);
}

TEST(a_buffer_is_fixed_into_the_result) {
  char bytes[256];
  size_t size = read_model(bytes);
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_UNSAFE, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_dim(checker, "n", 3), ONNXCHECK_OK);
  onnxcheck_result *fixed, *checked;
  assert_int_equal(onnxcheck_fix_buffer(checker, bytes, size, &fixed), ONNXCHECK_OK);
  onnxcheck_free(checker);
  memset(bytes, 0, sizeof bytes);

  const onnxcheck_repair *repair = onnxcheck_repair_of(fixed);
  assert_true(repair->had_errors && !repair->is_saved && !repair->withheld);
  assert_null(repair->applied->next->next->rule);
  checker = onnxcheck_new();
  assert_int_equal(onnxcheck_check_buffer(checker, repair->model.data, repair->model.length, &checked),
                   ONNXCHECK_OK);
  assert_null(onnxcheck_diagnostic_at(checked, 0));
  assert_int_equal(onnxcheck_value_size(onnxcheck_value_named(checked, "y"), 0), 3);
  onnxcheck_result_free(checked);
  onnxcheck_result_free(fixed);
  onnxcheck_free(checker);
}

TEST(a_fixed_model_is_compared_with_the_original) {
  char bytes[256];
  size_t size = read_model(bytes);
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *fixed, *old, *new;
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_UNSAFE, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_fix_buffer(checker, bytes, size, &fixed), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_compare_with(checker, fixed), ONNXCHECK_BAD_SETTING);
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_COMPARABLE, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_check_file(checker, model_path, &old), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_compare_with(checker, old), ONNXCHECK_OK);
  onnxcheck_bytes model = onnxcheck_repair_of(fixed)->model;
  assert_int_equal(onnxcheck_check_buffer(checker, model.data, model.length, &new), ONNXCHECK_OK);
  onnxcheck_result_free(old);
  onnxcheck_result_free(fixed);
  onnxcheck_free(checker);

  const onnxcheck_difference *first = onnxcheck_diff_of(new)->differences;
  assert_true(first->fails);
  assert_string_equal(first->kind, "output");
  const onnxcheck_cost *cost = onnxcheck_info_of(new)->cost;
  assert_int_equal(cost->macs.number, 0);
  assert_string_equal(cost->peak_bytes.formula, "32*n");
  onnxcheck_result_free(new);
}

TEST(a_failed_save_gives_no_result) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_fix_file(checker, model_path, "no/such/folder.onnx", &result),
                   ONNXCHECK_UNWRITABLE);
  assert_null(result);
  assert_non_null(strstr(onnxcheck_error(checker), "no/such/folder.onnx"));
  onnxcheck_free(checker);
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_check_names_the_fixes),
                                     cmocka_unit_test(a_buffer_is_fixed_into_the_result),
                                     cmocka_unit_test(a_fixed_model_is_compared_with_the_original),
                                     cmocka_unit_test(a_failed_save_gives_no_result)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
