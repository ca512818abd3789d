// What the Python package calls, here so that the sanitizers see it. The argument is a model that needs
// fixes.
#include "binding/binding.h"

#include <stdio.h>

#include "unit.h"

static const char *model_path;

static BindingModel read_model(char bytes[static 512]) {
  FILE *file = fopen(model_path, "rb");
  assert_non_null(file);
  size_t size = fread(bytes, 1, 512, file);
  assert_int_equal(fclose(file), 0);
  return (BindingModel){"<model>", {bytes, size}};
}

TEST(a_model_in_memory_is_fixed_and_compared) {
  char bytes[512];
  BindingModel models[] = {read_model(bytes), {.name = "<fixed>"}};
  BindingOption options[] = {{"data-folder", "."}, {"no-config", NULL}};
  BindingReply *fixed = onnxcheck_binding_run(&(BindingRequest){"fix", options, 2, models, 1});
  assert_int_equal(fixed->status, STATUS_PASSED);
  assert_true(slice_starts_with(fixed->report, "<model>: fixed"));
  models[1].memory = fixed->fixed_model;
  BindingReply *compared = onnxcheck_binding_run(&(BindingRequest){"diff", options, 2, models, 2});
  assert_true(slice_starts_with(compared->report, "Errors"));
  assert_true(slice_starts_with(compared->json, "{"));
  assert_int_equal(compared->complaints.length, 0);
  onnxcheck_binding_free(compared);
  onnxcheck_binding_free(fixed);
}

TEST(trouble_is_a_complaint) {
  BindingModel model = {.name = "absent.onnx"};
  const BindingRequest requests[] = {{"check", NULL, 0, &model, 1},
                                     {"check", &(BindingOption){"wrong", NULL}, 1, &model, 1},
                                     {"diff", NULL, 0, &model, 1},
                                     {"wrong", NULL, 0, &model, 1}};
  for (size_t i = 0; i < COUNT_OF(requests); i++) {
    BindingReply *reply = onnxcheck_binding_run(&requests[i]);
    assert_int_equal(reply->status, STATUS_TROUBLE);
    assert_true(reply->complaints.length > 0);
    onnxcheck_binding_free(reply);
  }
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_in_memory_is_fixed_and_compared),
                                     cmocka_unit_test(trouble_is_a_complaint)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
