// What the public API shows of the model in api_model.txt, and of rules, targets and schemas.
#include <string.h>

#include "onnxcheck.h"
#include "unit.h"

#define assert_bytes(bytes, text) assert_string_equal((bytes).data, text)

static const char *model_path;

static onnxcheck_result *check_with(onnxcheck_checker *checker) {
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_file(checker, model_path, &result), ONNXCHECK_OK);
  onnxcheck_free(checker);
  return result;
}

static const onnxcheck_value *here(const onnxcheck_graph *graph, const char *name) {
  return onnxcheck_this_graph_has(graph, name, strlen(name));
}

static const onnxcheck_value *visible(const onnxcheck_graph *graph, const char *name) {
  return onnxcheck_this_or_ancestor_graph_has(graph, name, strlen(name));
}

static const onnxcheck_graph *graph_named(const onnxcheck_result *result, const char *name) {
  size_t index = 0;
  while (strcmp(onnxcheck_graph_name(onnxcheck_graph_at(result, index)).data, name) != 0)
    index++;
  return onnxcheck_graph_at(result, index);
}

static const onnxcheck_diagnostic *first_of(const onnxcheck_result *result, const char *rule) {
  size_t index = 0;
  while (strcmp(onnxcheck_diagnostic_text(onnxcheck_diagnostic_at(result, index), ONNXCHECK_RULE, NULL),
                rule) != 0)
    index++;
  return onnxcheck_diagnostic_at(result, index);
}

TEST(nodes_give_their_operands_and_subgraphs) {
  onnxcheck_result *result = check_with(onnxcheck_new());
  const onnxcheck_graph *graph = onnxcheck_main_graph(result);
  const onnxcheck_graph_node *add = onnxcheck_graph_node_at(graph, 0),
                             *clip = onnxcheck_graph_node_at(graph, 1),
                             *branch = onnxcheck_graph_node_at(graph, 2);
  assert_bytes(onnxcheck_graph_node_name(add), "double");
  assert_bytes(onnxcheck_graph_node_operator(add), "Add");
  assert_int_equal(onnxcheck_graph_node_domain(add).length, 0);
  assert_int_equal(onnxcheck_graph_node_opset(add), 21);
  assert_ptr_equal(onnxcheck_graph_node_graph(add), graph);
  assert_null(onnxcheck_graph_node_at(graph, 4));

  const onnxcheck_value *value;
  assert_bytes(onnxcheck_graph_node_operand(clip, ONNXCHECK_INPUTS, 0, &value), "twice");
  assert_ptr_equal(value, onnxcheck_value_named(result, "twice"));
  assert_bytes(onnxcheck_graph_node_operand(clip, ONNXCHECK_INPUTS, 1, &value), "");
  assert_null(value);
  assert_bytes(onnxcheck_graph_node_operand(clip, ONNXCHECK_INPUTS, 2, &value), "hiden");
  assert_null(value);
  assert_null(onnxcheck_graph_node_operand(clip, ONNXCHECK_INPUTS, 3, &value).data);
  assert_bytes(onnxcheck_graph_operand(graph, ONNXCHECK_OUTPUTS, 0, &value), "y");
  assert_ptr_equal(onnxcheck_value_producer(value), branch);
  assert_bytes(onnxcheck_graph_operand(graph, ONNXCHECK_OUTPUTS, 1, &value), "missing");
  assert_null(value);
  assert_null(onnxcheck_graph_operand(graph, ONNXCHECK_INPUTS, 2, &value).data);

  assert_ptr_equal(onnxcheck_graph_node_subgraph(branch, 1), graph_named(result, "no"));
  assert_null(onnxcheck_graph_node_subgraph(branch, 2));
  assert_null(onnxcheck_graph_at(result, 4));
  onnxcheck_result_free(result);
}

TEST(a_scope_sees_its_ancestors_alone) {
  onnxcheck_result *result = check_with(onnxcheck_new());
  const onnxcheck_graph *top = onnxcheck_main_graph(result), *yes = graph_named(result, "yes"),
                        *body = graph_named(result, "Flip");
  assert_ptr_equal(onnxcheck_graph_parent(yes), top);
  assert_null(onnxcheck_graph_parent(top));
  assert_null(onnxcheck_graph_parent(body));
  assert_null(here(yes, "twice"));
  assert_ptr_equal(onnxcheck_value_graph(visible(yes, "twice")), top);
  assert_ptr_equal(onnxcheck_value_graph(here(yes, "inner")), yes);
  assert_null(visible(top, "inner"));
  assert_null(visible(yes, "other"));
  assert_null(visible(yes, "hiden"));
  assert_null(visible(yes, ""));
  assert_null(visible(body, "x"));
  assert_int_equal(onnxcheck_value_rank(here(body, "b")), ONNXCHECK_UNKNOWN);
  assert_null(onnxcheck_value_producer(here(top, "w"))); // the initializer, which comes first
  onnxcheck_result_free(result);
}

TEST(readers_include_inner_graphs_and_each_node_once) {
  onnxcheck_result *result = check_with(onnxcheck_new());
  const onnxcheck_graph *top = onnxcheck_main_graph(result);
  const onnxcheck_graph_node *const *readers;
  size_t count;
  assert_int_equal(onnxcheck_value_readers(here(top, "x"), &readers, &count), ONNXCHECK_OK);
  assert_int_equal(count, 2);
  assert_ptr_equal(readers[0], onnxcheck_graph_node_at(top, 0));
  assert_bytes(onnxcheck_graph_node_domain(readers[1]), "local");
  assert_int_equal(onnxcheck_value_readers(here(top, "y"), &readers, &count), ONNXCHECK_OK);
  assert_int_equal(count, 0);
  onnxcheck_result_free(result);
}

TEST(what_is_no_model_has_no_graph) {
  onnxcheck_checker *checker = onnxcheck_new();
  onnxcheck_result *result;
  assert_int_equal(onnxcheck_check_buffer(checker, "<html>", 6, &result), ONNXCHECK_OK);
  assert_null(onnxcheck_main_graph(result));
  assert_null(onnxcheck_graph_at(result, 0));
  onnxcheck_result_free(result);
  onnxcheck_free(checker);
}

TEST(a_diagnostic_lists_its_places) {
  onnxcheck_result *result = check_with(onnxcheck_new());
  const onnxcheck_location *use = onnxcheck_diagnostic_occurrences(first_of(result, "undefined-name"));
  assert_string_equal(use->path, "graph.node[1].input[2]");
  assert_bytes(use->op, "Clip");
  assert_string_equal(use->next->path, "graph.node[2].attribute[0].g.node[1].input[0]");
  assert_string_equal(use->next->next->path, "graph.node[3].input[0]");
  assert_null(use->next->next->next);
  const onnxcheck_location *earlier = onnxcheck_diagnostic_related(first_of(result, "duplicate-definition"));
  assert_string_equal(earlier->path, "graph.initializer[0]");
  assert_string_equal(earlier->relation, "definition");
  onnxcheck_result_free(result);
}

TEST(a_diagnostic_has_the_source_of_its_node) {
  onnxcheck_result *result = check_with(onnxcheck_new());
  const onnxcheck_source *source = onnxcheck_diagnostic_source(first_of(result, "undefined-name"));
  assert_string_equal(source->file, "/work/net.py");
  assert_null(source->package_file);
  assert_int_equal(source->line, 42);
  assert_string_equal(source->code, "return self.bert(x)");
  assert_string_equal(source->inner->package_file, "bert/model.py");
  assert_null(source->inner->code);
  assert_null(source->inner->inner);
  assert_null(onnxcheck_diagnostic_source(first_of(result, "duplicate-definition")));
  onnxcheck_result_free(result);
}

TEST(info_comes_as_structs) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_INFO, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_NO_JSON, true), ONNXCHECK_OK);
  onnxcheck_result *result = check_with(checker);
  const onnxcheck_info *info = onnxcheck_info_of(result);
  assert_null(onnxcheck_result_info(result));
  assert_bytes(info->producer_name, "maker");
  assert_int_equal(info->opsets->version, 21);
  assert_bytes(info->opsets->next->domain, "local");
  assert_string_equal(info->inputs->summary, "float[batch,4]");
  assert_bytes(info->inputs->dims->symbol, "batch");
  assert_int_equal(info->inputs->dims->next->size, 4);
  assert_bytes(info->operators->name, "Neg");
  assert_int_equal(info->operators->count, 3);
  assert_int_equal(info->parameters, 4);
  assert_int_equal(info->element_types->bytes, 16);
  assert_null(info->external_files);
  onnxcheck_result_free(result);
}

static onnxcheck_result *verdicts_with(onnxcheck_severity severity_of_all) {
  onnxcheck_checker *checker = onnxcheck_new();
  assert_int_equal(onnxcheck_enable(checker, ONNXCHECK_VERDICTS, true), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_add_target(checker, "onnxruntime-1.16"), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_add_target(checker, "onnxruntime-1.26"), ONNXCHECK_OK);
  if (severity_of_all != ONNXCHECK_ERROR)
    assert_int_equal(onnxcheck_set_severity(checker, "all", severity_of_all), ONNXCHECK_OK);
  return check_with(checker);
}

TEST(a_verdict_does_not_depend_on_which_rules_are_on) {
  onnxcheck_result *usual = verdicts_with(ONNXCHECK_ERROR), *silent = verdicts_with(ONNXCHECK_OFF);
  assert_null(onnxcheck_diagnostic_at(silent, 0));
  assert_string_equal(onnxcheck_result_verdicts(silent), onnxcheck_result_verdicts(usual));
  const onnxcheck_verdict *verdict = onnxcheck_verdicts_of(silent);
  assert_string_equal(verdict->target, "onnxruntime-1.16");
  assert_int_equal(verdict->effect, ONNXCHECK_REFUSES);
  assert_string_equal(verdict->reasons->rule->name, "target-ir-version");
  assert_string_equal(verdict->reasons->clause, "reads IR versions up to 9, but the model has 10");
  assert_null(verdict->next->next);
  onnxcheck_result_free(usual);
  onnxcheck_result_free(silent);
}

TEST(an_operator_has_an_attribute_table) {
  onnxcheck_checker *checker = onnxcheck_new();
  const onnxcheck_schema *schema;
  assert_int_equal(onnxcheck_list_schemas(checker, NULL, "DepthToSpace", 18, &schema), ONNXCHECK_OK);
  assert_int_equal(schema->since, 13);
  assert_null(schema->next);
  assert_string_equal(schema->inputs->type, schema->constraints->name);
  const onnxcheck_attribute *size = schema->attributes, *mode = size->next;
  assert_string_equal(size->name, "blocksize");
  assert_string_equal(size->type, "int");
  assert_true(size->is_required && !size->default_value && size->description[0]);
  assert_false(mode->is_required);
  assert_string_equal(mode->default_value->strings[0], "DCR");
  assert_int_equal(mode->values->count, 2);
  assert_int_equal(onnxcheck_list_schemas(checker, NULL, "Rellu", 0, &schema), ONNXCHECK_BAD_SETTING);
  onnxcheck_free(checker);
}

TEST(rules_and_targets_are_listed) {
  assert_string_equal(onnxcheck_rule_at("undefined-name", 0)->group, "graph");
  assert_null(onnxcheck_rule_at("undefined-name", 1));
  assert_int_equal(onnxcheck_rule_at("lint", 1)->severity, ONNXCHECK_WARNING);
  assert_null(onnxcheck_rule_at("no-such-rule", 0));

  onnxcheck_checker *checker = onnxcheck_new();
  const onnxcheck_target *target;
  assert_int_equal(onnxcheck_add_target(checker, "onnxruntime-1.16"), ONNXCHECK_OK);
  assert_int_equal(onnxcheck_list_targets(checker, &target), ONNXCHECK_OK);
  assert_true(target->is_verified && !target->next);
  assert_int_equal(target->newest_ir, 9);
  assert_int_equal(target->opsets->newest, 19);
  onnxcheck_free(checker);
}

int main(int count, char **arguments) {
  model_path = arguments[count - 1];
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nodes_give_their_operands_and_subgraphs),
      cmocka_unit_test(a_scope_sees_its_ancestors_alone),
      cmocka_unit_test(readers_include_inner_graphs_and_each_node_once),
      cmocka_unit_test(what_is_no_model_has_no_graph),
      cmocka_unit_test(a_diagnostic_lists_its_places),
      cmocka_unit_test(a_diagnostic_has_the_source_of_its_node),
      cmocka_unit_test(info_comes_as_structs),
      cmocka_unit_test(a_verdict_does_not_depend_on_which_rules_are_on),
      cmocka_unit_test(an_operator_has_an_attribute_table),
      cmocka_unit_test(rules_and_targets_are_listed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
