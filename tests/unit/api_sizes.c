// Sizes and ranges through the public API, on the model in api_sizes.txt.
#include <string.h>

#include "onnxcheck.h"
#include "unit.h"

static const char *model_path;

static onnxcheck_checker *with_width(int64_t width) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_SIZES, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_input_value(checker, "width", &width, 1), ONNXCHECK_OK);
  return checker;
}

static onnxcheck_result *check_and_free(onnxcheck_checker *checker) {
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_file(checker, model_path, &result), ONNXCHECK_OK);
  onnxcheck_free(checker);
  return result;
}

TEST(sizes_are_made_only_on_request) {
  onnxcheck_result *result = check_and_free(onnxcheck_new());
  assert_null(onnxcheck_sizes_of(result));
  assert_null(onnxcheck_result_sizes(result));
  onnxcheck_result_free(result);
}

TEST(sizes_come_as_structs_and_as_json) {
  onnxcheck_result *result = check_and_free(with_width(2));
  const onnxcheck_sizes *sizes = onnxcheck_sizes_of(result);
  assert_true(sizes->has_example);
  assert_null(sizes->gap);
  const onnxcheck_variable *batch = sizes->variables, *seq = batch->next;
  assert_string_equal(batch->name, "batch");
  assert_true(batch->low == 1 && batch->high == ONNXCHECK_UNKNOWN && batch->multiple == 1);
  assert_true(seq->low == 2 && seq->high == 64 && seq->multiple == 2 && seq->example == 2 && !seq->next);
  assert_int_equal(seq->places->axis, 1);
  assert_ptr_equal(sizes->simple->variable, seq);
  assert_string_equal(sizes->requirements->condition, "seq % 2 == 0");
  assert_string_equal(sizes->requirements->location->path, "graph.node[0]");
  assert_non_null(strstr(onnxcheck_result_sizes(result), "\"seq <= 64\""));
  onnxcheck_result_free(result);
}

TEST(a_value_that_is_not_given_leaves_a_gap) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_SIZES, true), ONNXCHECK_OK);
  onnxcheck_result *result = check_and_free(checker);
  assert_non_null(strstr(onnxcheck_sizes_of(result)->gap, "'rows'"));
  onnxcheck_result_free(result);
}

TEST(a_range_is_proved_or_has_its_smallest_failing_size) {
  onnxcheck_checker *checker = with_width(2);
  const onnxcheck_range dims[] = {{"samples", 1, 1000}, {NULL, 8, 8}};
  assert_int_equal(onnxcheck_set_input_ranges(checker, "x", dims, 2), ONNXCHECK_OK);
  onnxcheck_result *result = check_and_free(checker);
  assert_null(onnxcheck_diagnostic_at(result, 0));
  assert_string_equal(onnxcheck_sizes_of(result)->variables->name, "samples");
  onnxcheck_result_free(result);

  checker = with_width(2);
  assert_int_equal(onnxcheck_set_dim_range(checker, "seq", 8, 100), ONNXCHECK_OK);
  result = check_and_free(checker);
  const char *message =
      onnxcheck_diagnostic_text(onnxcheck_diagnostic_at(result, 0), ONNXCHECK_MESSAGE, NULL);
  assert_non_null(strstr(message, "at seq=9,"));
  onnxcheck_result_free(result);
}

TEST(a_backward_range_is_refused) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_set_dim_range(checker, "seq", 8, 2), ONNXCHECK_BAD_SETTING);
  assert_non_null(strstr(onnxcheck_error(checker), "seq"));
  onnxcheck_free(checker);
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_are_made_only_on_request),
      cmocka_unit_test(sizes_come_as_structs_and_as_json),
      cmocka_unit_test(a_value_that_is_not_given_leaves_a_gap),
      cmocka_unit_test(a_range_is_proved_or_has_its_smallest_failing_size),
      cmocka_unit_test(a_backward_range_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
