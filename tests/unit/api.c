// The public API, on the model in api.txt.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "onnxcheck.h"
#include "unit.h"

enum { MODEL_CAPACITY = 4096, THREADS = 4, ROUNDS = 50 };

static const char *model_path;

static onnxcheck_result *check_and_free(onnxcheck_checker *checker) {
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_file(checker, model_path, &result), ONNXCHECK_OK);
  onnxcheck_free(checker);
  return result;
}

static const char *part(const onnxcheck_result *result, size_t index, onnxcheck_diagnostic_part which) {
  return onnxcheck_diagnostic_text(onnxcheck_diagnostic_at(result, index), which, NULL);
}

static const char *value_text(const onnxcheck_value *value, onnxcheck_value_part which) {
  const char *text;
  assert_int_equal(onnxcheck_value_text(value, which, &text, NULL), ONNXCHECK_OK);
  return text;
}

static int lowest_free_descriptor(void) {
  int descriptor = open(model_path, O_RDONLY);
  close(descriptor);
  return descriptor;
}

TEST(a_result_outlives_its_checker_and_holds_no_file) {
  int free_before = lowest_free_descriptor();
  onnxcheck_result *result = check_and_free(onnxcheck_new());
  assert_int_equal(lowest_free_descriptor(), free_before);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), 2);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_WARNING), 1);
  assert_string_equal(part(result, 0, ONNXCHECK_RULE), "shape-mismatch");
  assert_string_equal(part(result, 0, ONNXCHECK_NODE), "feature");
  assert_string_equal(part(result, 0, ONNXCHECK_OPERATOR), "Gemm");
  assert_string_equal(part(result, 1, ONNXCHECK_PATH), "graph.node[3].attribute[0]");
  assert_null(part(result, 1, ONNXCHECK_NODE));
  assert_null(part(result, 0, ONNXCHECK_EXCERPT));
  assert_null(part(result, 0, (onnxcheck_diagnostic_part)99));
  assert_null(onnxcheck_diagnostic_at(result, 3));
  assert_null(onnxcheck_result_info(result));
  onnxcheck_result_free(result);
}

TEST(an_excerpt_shows_the_operands) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_EXCERPTS, true), ONNXCHECK_OK);
  onnxcheck_result *result = check_and_free(checker);
  assert_string_equal(part(result, 0, ONNXCHECK_EXCERPT), "features = Gemm(image, stem.weight)  transB=1\n"
                                                          "  image        float[batch,4]   graph input\n"
                                                          "  stem.weight  float[6,3]       initializer");
  assert_null(part(result, 2, ONNXCHECK_EXCERPT));
  onnxcheck_result_free(result);
}

TEST(values_are_found_by_name) {
  onnxcheck_result *result = check_and_free(onnxcheck_new());
  const onnxcheck_value *twice = onnxcheck_value_named(result, "twice");
  assert_int_equal(onnxcheck_value_element_type(twice), 1);
  assert_int_equal(onnxcheck_value_rank(twice), 2);
  assert_int_equal(onnxcheck_value_size(twice, 0), ONNXCHECK_UNKNOWN);
  assert_int_equal(onnxcheck_value_size(twice, 1), 4);
  assert_int_equal(onnxcheck_value_size(twice, 4), ONNXCHECK_UNKNOWN);
  assert_string_equal(value_text(twice, ONNXCHECK_VALUE_TYPE), "tensor(float)");
  assert_string_equal(value_text(twice, ONNXCHECK_VALUE_SUMMARY), "float[batch,4]");
  assert_ptr_equal(value_text(twice, ONNXCHECK_VALUE_TYPE), value_text(twice, ONNXCHECK_VALUE_TYPE));

  const char *dim;
  size_t length;
  assert_int_equal(onnxcheck_value_dim(twice, 0, &dim, &length), ONNXCHECK_OK);
  assert_string_equal(dim, "batch");
  assert_int_equal(length, strlen(dim));
  assert_int_equal(onnxcheck_value_dim(onnxcheck_value_named(result, "unused"), 0, &dim, NULL), ONNXCHECK_OK);
  assert_string_equal(dim, "unused_dim0");
  assert_int_equal(onnxcheck_value_dim(twice, 7, &dim, NULL), ONNXCHECK_OK);
  assert_null(dim);
  assert_null(onnxcheck_value_named(result, "inner"));
  assert_null(onnxcheck_value_named(result, "absent"));
  onnxcheck_result_free(result);
}

TEST(values_by_index_include_subgraphs_but_no_functions) {
  onnxcheck_result *result = check_and_free(onnxcheck_new());
  assert_int_equal(onnxcheck_value_count(result), 10);
  assert_null(onnxcheck_value_at(result, 10));
  size_t index = 0;
  while (strcmp(value_text(onnxcheck_value_at(result, index), ONNXCHECK_VALUE_NAME), "inner") != 0)
    index++;
  assert_string_equal(value_text(onnxcheck_value_at(result, index), ONNXCHECK_VALUE_GRAPH),
                      "graph.node[2].attribute[0].g");
  onnxcheck_result_free(result);
}

TEST(without_inference_types_are_unknown) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_INFER, false), ONNXCHECK_OK);
  onnxcheck_result *result = check_and_free(checker);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), 1);
  const onnxcheck_value *twice = onnxcheck_value_named(result, "twice");
  assert_int_equal(onnxcheck_value_rank(twice), ONNXCHECK_UNKNOWN);
  assert_null(value_text(twice, ONNXCHECK_VALUE_TYPE));
  onnxcheck_result_free(result);
}

TEST(the_last_setting_wins) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_set_severity(checker, "all", ONNXCHECK_OFF), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_severity(checker, "lint", ONNXCHECK_WARNING), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_severity(checker, "unused-input", ONNXCHECK_ERROR), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_dim(checker, "batch", 1), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_set_dim(checker, "batch", 8), ONNXCHECK_OK);
  onnxcheck_result *result = check_and_free(checker);
  assert_string_equal(part(result, 0, ONNXCHECK_RULE), "unused-input");
  assert_int_equal(onnxcheck_diagnostic_severity(onnxcheck_diagnostic_at(result, 0)), ONNXCHECK_ERROR);
  assert_null(onnxcheck_diagnostic_at(result, 1));
  assert_int_equal(onnxcheck_value_size(onnxcheck_value_named(result, "twice"), 0), 8);
  onnxcheck_result_free(result);
}

static void assert_refused(const onnxcheck_checker *checker, onnxcheck_status status, const char *words) {
  assert_int_equal(status, ONNXCHECK_BAD_SETTING);
  if (!strstr(onnxcheck_error(checker), words))
    fail_msg("'%s' lacks '%s'", onnxcheck_error(checker), words);
}

TEST(a_bad_setting_says_why_and_leaves_the_checker_usable) {
  onnxcheck_checker *checker = onnxcheck_new();
  const char *json;
  assert_refused(checker, onnxcheck_set_severity(checker, "unused-imput", ONNXCHECK_OFF),
                 "mean 'unused-input'");
  assert_refused(checker, onnxcheck_set_severity(checker, "\x1b[2J", ONNXCHECK_OFF), "'\\x1b[2J'");
  assert_refused(checker, onnxcheck_describe_rules(checker, "lints", &json), "mean 'lint'");
  assert_null(json);
  assert_refused(checker, onnxcheck_set_dim(checker, "batch", -1), "negative");
  assert_refused(checker, onnxcheck_set_input_shape(checker, "image", (const int64_t[]){-2}, 1), "negative");
  assert_refused(checker, onnxcheck_enable(checker, (onnxcheck_feature)99, true), "feature 99");
  assert_refused(checker, onnxcheck_set_severity(checker, "all", (onnxcheck_severity)99), "severity 99");
  assert_refused(checker, onnxcheck_set_input_shape(checker, "image", (const int64_t[65]){0}, 65), "rank 65");
  assert_refused(checker, onnxcheck_add_operator(checker, "{\n oops", NULL, NULL, NULL, NULL), "schema:2:");

  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_file(checker, "no/such/model.onnx", &result), ONNXCHECK_UNREADABLE);
  assert_null(result);
  onnxcheck_result_free(check_and_free(checker));
}

TEST(a_size_that_does_not_fit_the_model_gives_no_result) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_set_input_shape(checker, "imag", NULL, 0), ONNXCHECK_OK);
  onnxcheck_result *result;
  assert_refused(checker, onnxcheck_check_file(checker, model_path, &result), "imag");
  assert_null(result);
  onnxcheck_free(checker);
}

TEST(a_descriptor_and_a_buffer_give_what_the_file_gives) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *results[3];
  int descriptor = open(model_path, O_RDONLY);
  assert_int_equal(onnxcheck_check_descriptor(checker, descriptor, &results[0]), ONNXCHECK_OK);
  char *bytes = malloc(MODEL_CAPACITY);
  ssize_t size = pread(descriptor, bytes, MODEL_CAPACITY, 0);
  assert_in_range(size, 1, MODEL_CAPACITY - 1);
  close(descriptor);
  assert_int_equal(onnxcheck_check_buffer(checker, bytes, (size_t)size, &results[1]), ONNXCHECK_OK);
  free(bytes);
  results[2] = check_and_free(checker);
  for (size_t i = 0; i < 3; i++) {
    assert_string_equal(part(results[0], i, ONNXCHECK_IDENTITY), part(results[2], i, ONNXCHECK_IDENTITY));
    assert_string_equal(part(results[1], i, ONNXCHECK_MESSAGE), part(results[2], i, ONNXCHECK_MESSAGE));
  }
  for (size_t i = 0; i < 3; i++)
    onnxcheck_result_free(results[i]);
}

TEST(a_descriptor_that_is_not_open_is_unreadable) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_descriptor(checker, -1, &result), ONNXCHECK_UNREADABLE);
  assert_null(result);
  assert_non_null(strstr(onnxcheck_error(checker), strerror(EBADF)));
  onnxcheck_free(checker);
}

TEST(a_terminal_is_not_waited_for) {
  int terminal = open("/dev/ptmx", O_RDWR | O_NOCTTY);
  if (!isatty(terminal))
    skip();
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_descriptor(checker, terminal, &result), ONNXCHECK_UNREADABLE);
  assert_non_null(strstr(onnxcheck_error(checker), "it is a terminal"));
  onnxcheck_free(checker);
  close(terminal);
}

TEST(what_is_no_model_is_a_result_with_an_error) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_buffer(checker, NULL, 0, &result), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), 1);
  assert_string_equal(part(result, 0, ONNXCHECK_PATH), "");
  assert_int_equal(onnxcheck_value_count(result), 0);
  assert_null(onnxcheck_value_named(result, "x"));
  onnxcheck_result_free(result);
  onnxcheck_free(checker);
}

typedef struct {
  pthread_t thread;
  onnxcheck_cache *cache; // or NULL
  int64_t batch;
  int right_answers;
} Worker;

// cmocka's assertions are for the main thread.
static void *work(void *argument) {
  Worker *worker = argument;
  for (int round = 0; round < ROUNDS; round++) {
    onnxcheck_checker *checker = worker->cache ? onnxcheck_new_with_cache(worker->cache) : onnxcheck_new();
    onnxcheck_result *result = NULL;
    if (onnxcheck_add_target(checker, round % 2 ? "onnxruntime-1.24" : "onnxruntime-1.26") == ONNXCHECK_OK &&
        onnxcheck_set_interface(checker, model_path) == ONNXCHECK_OK &&
        onnxcheck_set_dim(checker, "batch", worker->batch) == ONNXCHECK_OK &&
        onnxcheck_enable(checker, ONNXCHECK_INFO, true) == ONNXCHECK_OK &&
        onnxcheck_check_file(checker, model_path, &result) == ONNXCHECK_OK)
      worker->right_answers +=
          onnxcheck_count(result, ONNXCHECK_ERROR) == 2 &&
          onnxcheck_value_size(onnxcheck_value_named(result, "twice"), 0) == worker->batch;
    onnxcheck_result_free(result);
    onnxcheck_free(checker);
  }
  return NULL;
}

static void run_workers(onnxcheck_cache *cache) {
  Worker workers[THREADS] = {0};
  for (int i = 0; i < THREADS; i++) {
    workers[i] = (Worker){.cache = cache, .batch = i + 1};
    assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(workers[i].right_answers, ROUNDS);
}

TEST(separate_checkers_run_on_separate_threads) {
  run_workers(NULL);
}

TEST(checkers_share_a_cache_across_threads) {
  onnxcheck_cache *cache = onnxcheck_cache_new();
  run_workers(cache);
  onnxcheck_cache_free(cache);
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(separate_checkers_run_on_separate_threads),
      cmocka_unit_test(checkers_share_a_cache_across_threads),
      cmocka_unit_test(a_result_outlives_its_checker_and_holds_no_file),
      cmocka_unit_test(an_excerpt_shows_the_operands),
      cmocka_unit_test(values_are_found_by_name),
      cmocka_unit_test(values_by_index_include_subgraphs_but_no_functions),
      cmocka_unit_test(without_inference_types_are_unknown),
      cmocka_unit_test(the_last_setting_wins),
      cmocka_unit_test(a_bad_setting_says_why_and_leaves_the_checker_usable),
      cmocka_unit_test(a_size_that_does_not_fit_the_model_gives_no_result),
      cmocka_unit_test(a_descriptor_and_a_buffer_give_what_the_file_gives),
      cmocka_unit_test(a_descriptor_that_is_not_open_is_unreadable),
      cmocka_unit_test(a_terminal_is_not_waited_for),
      cmocka_unit_test(what_is_no_model_is_a_result_with_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
