// Operators with callbacks, on the model in custom_operators.txt.
#include <stdlib.h>
#include <string.h>

#include "onnxcheck.h"
#include "unit.h"

enum { FITTING_NODES = 3, INT64 = 7 };

static const char *model_path;

static const char schema[] =
    "{\"version\": 1, \"operators\": [{\"domain\": \"com.example\", \"name\": \"Fold\", \"since\": 1,"
    "  \"types\": {\"T\": [\"tensor(float)\"], \"U\": [\"tensor(float)\", \"tensor(int64)\"],"
    "              \"S\": [\"seq(tensor(float))\"]},"
    "  \"inputs\": [{\"name\": \"X\", \"type\": \"T\"},"
    "               {\"name\": \"sizes\", \"type\": \"tensor(int64)\", \"option\": \"optional\"},"
    "               {\"name\": \"list\", \"type\": \"S\", \"option\": \"optional\"}],"
    "  \"outputs\": [{\"name\": \"Y\", \"type\": \"U\"},"
    "                {\"name\": \"copy\", \"type\": \"S\", \"option\": \"optional\"}],"
    "  \"attributes\": [{\"name\": \"factor\", \"type\": \"int\", \"default\": 2},"
    "                   {\"name\": \"gain\", \"type\": \"float\"}, {\"name\": \"mode\", \"type\": "
    "\"string\"},"
    "                   {\"name\": \"axes\", \"type\": \"ints\"}, {\"name\": \"gains\", \"type\": "
    "\"floats\"},"
    "                   {\"name\": \"modes\", \"type\": \"strings\"}]}]}";

typedef enum { BEHAVE, FAIL_IN_INIT, FAIL_IN_INFER, REFUSE, RUN_OUT, RETURN_NULL } Behaviour;

typedef struct {
  int64_t factor;
} State;

static struct {
  Behaviour behaviour;
  int inits, infers, frees;
  State *live;
} calls;

static void *init(onnxcheck_node *node, void *user_data) {
  assert_ptr_equal(user_data, &calls);
  assert_int_equal(calls.inits++, calls.frees);
  if (calls.behaviour == FAIL_IN_INIT)
    onnxcheck_node_fail(node, "is 100%s wrong\n", "mend it");
  calls.live = calls.behaviour == RETURN_NULL ? NULL : malloc(sizeof(State));
  if (calls.live)
    calls.live->factor = onnxcheck_node_int(node, "factor");
  return calls.live;
}

// From [n, width] to [n*factor, width/factor].
static onnxcheck_status infer(onnxcheck_node *node, void *opaque) {
  const State *state = opaque;
  calls.infers++;
  if (!state || calls.behaviour == RUN_OUT)
    return ONNXCHECK_NO_MEMORY;
  if (calls.behaviour == FAIL_IN_INFER)
    onnxcheck_node_fail(node, "has a fault", NULL);
  onnxcheck_dim dims[] = {
      onnxcheck_node_combine(node, onnxcheck_node_input_dim(node, 0, 0), '*', state->factor),
      onnxcheck_node_combine(node, onnxcheck_node_input_dim(node, 0, -1), '/', state->factor)};
  onnxcheck_node_set_output(node, 0, onnxcheck_node_input_element_type(node, 0), dims, 2);
  return calls.behaviour == REFUSE ? ONNXCHECK_BAD_SETTING : ONNXCHECK_OK;
}

static void free_state(void *state) {
  assert_ptr_equal(state, calls.live);
  assert_int_equal(++calls.frees, calls.inits);
  free(state);
}

static onnxcheck_result *check_with(onnxcheck_init_callback first, onnxcheck_infer_callback second,
                                    Behaviour behaviour) {
  memset(&calls, 0, sizeof calls);
  calls.behaviour = behaviour;
  onnxcheck_checker *checker = onnxcheck_new();
  if (onnxcheck_add_operator(checker, schema, first, second, free_state, &calls) != ONNXCHECK_OK)
    fail_msg("%s", onnxcheck_error(checker));
  onnxcheck_result *result;
  onnxcheck_status status = onnxcheck_check_file(checker, model_path, &result);
  assert_int_equal(status, result ? ONNXCHECK_OK : ONNXCHECK_NO_MEMORY);
  assert_int_equal(calls.frees, calls.inits);
  onnxcheck_free(checker);
  assert_int_equal(calls.frees, calls.inits);
  return result;
}

static void assert_summary(const onnxcheck_result *result, const char *name, const char *expected) {
  const char *text;
  onnxcheck_value_text(onnxcheck_value_named(result, name), ONNXCHECK_VALUE_SUMMARY, &text, NULL);
  assert_string_equal(text, expected);
}

static const char *first_part(const onnxcheck_result *result, onnxcheck_diagnostic_part part) {
  return onnxcheck_diagnostic_text(onnxcheck_diagnostic_at(result, 0), part, NULL);
}

TEST(callbacks_give_the_shapes_of_the_nodes_that_fit) {
  onnxcheck_result *result = check_with(init, infer, BEHAVE);
  assert_int_equal(calls.inits, FITTING_NODES);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), 1);
  assert_summary(result, "plain", "float[2*batch,3]");
  assert_summary(result, "tuned", "float[3*batch,2]");
  assert_summary(result, "called", "float[6*batch,1]");
  onnxcheck_result_free(result);
}

TEST(a_fault_in_init_leaves_infer_out) {
  onnxcheck_result *result = check_with(init, infer, FAIL_IN_INIT);
  assert_int_equal(calls.frees, FITTING_NODES);
  assert_int_equal(calls.infers, 0);
  assert_string_equal(first_part(result, ONNXCHECK_RULE), "custom-operator-fault");
  assert_non_null(strstr(first_part(result, ONNXCHECK_MESSAGE), "Fold is 100%s wrong\\n"));
  assert_string_equal(first_part(result, ONNXCHECK_HELP), "mend it");
  onnxcheck_result_free(result);
}

TEST(a_failed_infer_is_a_fault_of_the_node) {
  for (Behaviour behaviour = FAIL_IN_INFER; behaviour <= REFUSE; behaviour++) {
    onnxcheck_result *result = check_with(init, infer, behaviour);
    assert_int_equal(calls.frees, FITTING_NODES);
    assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), FITTING_NODES + 1);
    assert_int_equal(onnxcheck_value_rank(onnxcheck_value_named(result, "plain")), ONNXCHECK_UNKNOWN);
    onnxcheck_result_free(result);
  }
}

TEST(a_callback_that_runs_out_of_memory_ends_the_check) {
  for (Behaviour behaviour = RUN_OUT; behaviour <= RETURN_NULL; behaviour++) {
    assert_null(check_with(init, infer, behaviour));
    assert_int_equal(calls.frees, 1);
  }
}

static void assert_attributes(const onnxcheck_node *node) {
  size_t count;
  assert_true(onnxcheck_node_float(node, "gain") == 0.5F);
  assert_memory_equal(onnxcheck_node_string(node, "mode", &count), "a\0b", 4);
  assert_int_equal(count, 3);
  assert_int_equal(onnxcheck_node_ints(node, "axes", &count)[1], 2);
  assert_int_equal(count, 2);
  assert_true(onnxcheck_node_floats(node, "gains", &count)[0] == 1.5F && count == 1);
  assert_string_equal(onnxcheck_node_strings(node, "modes", &count)[1], "q");

  assert_int_equal(onnxcheck_node_int(node, "mode"), 0);
  assert_string_equal(onnxcheck_node_string(node, "factor", NULL), "");
  (void)onnxcheck_node_ints(node, "absent", &count);
  assert_int_equal(count, 0);
}

static onnxcheck_status inspect(onnxcheck_node *node, void *state) {
  assert_ptr_equal(state, &calls);
  assert_string_equal(onnxcheck_node_operator(node), "Fold");
  assert_int_equal(onnxcheck_node_has_input(node, 1), onnxcheck_node_has_attribute(node, "gain"));
  assert_int_equal(onnxcheck_node_input_rank(node, 0), 2);
  assert_int_equal(onnxcheck_node_input_rank(node, 9), ONNXCHECK_UNKNOWN);
  assert_int_equal(onnxcheck_node_input_dim(node, 0, 2), ONNXCHECK_UNKNOWN);
  if (onnxcheck_node_input_count(node) == 3 && onnxcheck_node_output_count(node) == 2) {
    assert_attributes(node);
    onnxcheck_dim batch = onnxcheck_node_input_dim(node, 0, 0);
    onnxcheck_dim dims[] = {onnxcheck_node_input_element(node, 1, 1), batch, batch * 2, batch - 1, INT64_MIN};
    onnxcheck_node_set_output(node, 0, INT64, dims, 5);
    onnxcheck_node_set_output(node, 9, INT64, dims, 1);
    onnxcheck_node_copy_type(node, 1, 2);
  }
  return ONNXCHECK_OK;
}

TEST(without_init_infer_gets_the_user_data_and_nothing_is_freed) {
  onnxcheck_result *result = check_with(NULL, inspect, BEHAVE);
  assert_int_equal(calls.frees, 0);
  assert_summary(result, "tuned", "int64[7,batch,?,?,?]");
  assert_summary(result, "copy", "seq(float[2])");
  onnxcheck_result_free(result);
}

static onnxcheck_status calculate(onnxcheck_node *node, __attribute__((unused)) void *state) {
  onnxcheck_dim batch = onnxcheck_node_input_dim(node, 0, 0);
  onnxcheck_dim longer = onnxcheck_node_combine(node, batch, '+', 1);
  onnxcheck_dim dims[] = {longer, onnxcheck_node_combine(node, longer, '-', batch),
                          onnxcheck_node_combine(node, 2, '-', 3), onnxcheck_node_combine(node, 7, '%', 2)};
  onnxcheck_node_set_output(node, 0, INT64, dims, 4);
  return ONNXCHECK_OK;
}

TEST(a_negative_result_or_another_operation_is_unknown) {
  onnxcheck_result *result = check_with(NULL, calculate, BEHAVE);
  assert_summary(result, "plain", "int64[batch + 1,1,?,?]");
  onnxcheck_result_free(result);
}

static onnxcheck_status give_65_dims(onnxcheck_node *node, __attribute__((unused)) void *state) {
  onnxcheck_node_set_output(node, 0, INT64, (const onnxcheck_dim[65]){0}, 65);
  return ONNXCHECK_OK;
}

TEST(a_rank_past_the_limit_is_unknown_and_no_error) {
  onnxcheck_result *result = check_with(NULL, give_65_dims, BEHAVE);
  assert_int_equal(onnxcheck_value_rank(onnxcheck_value_named(result, "plain")), ONNXCHECK_UNKNOWN);
  assert_int_equal(onnxcheck_count(result, ONNXCHECK_ERROR), 1); // the node that does not fit
  assert_non_null(strstr(first_part(result, ONNXCHECK_MESSAGE), "rank 65, and the limit is 64"));
  onnxcheck_result_free(result);
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(callbacks_give_the_shapes_of_the_nodes_that_fit),
      cmocka_unit_test(a_fault_in_init_leaves_infer_out),
      cmocka_unit_test(a_failed_infer_is_a_fault_of_the_node),
      cmocka_unit_test(a_callback_that_runs_out_of_memory_ends_the_check),
      cmocka_unit_test(without_init_infer_gets_the_user_data_and_nothing_is_freed),
      cmocka_unit_test(a_negative_result_or_another_operation_is_unknown),
      cmocka_unit_test(a_rank_past_the_limit_is_unknown_and_no_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
