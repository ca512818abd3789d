// The schemas, rules and targets that a checker knows, as JSON.
#include "api/checker.h"
#include "schema/schema_file.h"
#include "json/results.h"

enum { DESCRIPTION_VERSION = 1 };

// Indented, because people save and edit schema files.
static JsonWriter begin_description(Text *text, int version, const char *key) {
  JsonWriter writer = {.out = text, .is_indented = true};
  write_object(&writer, NULL);
  write_integer(&writer, "version", version);
  write_list(&writer, key);
  return writer;
}

static onnxcheck_status end_description(onnxcheck_checker *checker, JsonWriter *writer,
                                        onnxcheck_status status, const char **json) {
  write_end_to(writer, 0);
  arena_reset(&checker->descriptions);
  const char *text = text_finish(writer->out, &checker->descriptions);
  status = checker->heap.exhausted ? checker_conclude(checker, status) : status;
  *json = status == ONNXCHECK_OK ? text : NULL;
  return status;
}

static void write_schema(void *writer, const Schema *schema) {
  schema_write(writer, schema, false);
}

onnxcheck_status onnxcheck_describe_schemas(onnxcheck_checker *checker, const char *domain, const char *name,
                                            int64_t opset, const char **json) {
  JsonWriter writer = begin_description(&(Text){.heap = &checker->heap}, SCHEMA_FILE_VERSION, "operators");
  bool has_any =
      schemas_select(&checker->schemas, domain, name, opset, write_schema, &writer, &checker->cause);
  return end_description(checker, &writer,
                         checker_conclude(checker, has_any ? ONNXCHECK_OK : ONNXCHECK_BAD_SETTING), json);
}

onnxcheck_status onnxcheck_describe_rules(onnxcheck_checker *checker, const char *name, const char **json) {
  JsonWriter writer = begin_description(&(Text){.heap = &checker->heap}, DESCRIPTION_VERSION, "rules");
  const onnxcheck_rule *rule;
  for (size_t i = 0; (rule = onnxcheck_rule_at(name, i)); i++)
    write_rule(&writer, rule);
  return end_description(checker, &writer,
                         onnxcheck_rule_at(name, 0) ? ONNXCHECK_OK : checker_refuse_rules(checker, name),
                         json);
}

onnxcheck_status onnxcheck_describe_targets(onnxcheck_checker *checker, const char **json) {
  const onnxcheck_target *target;
  onnxcheck_status status = onnxcheck_list_targets(checker, &target);
  JsonWriter writer = begin_description(&(Text){.heap = &checker->heap}, DESCRIPTION_VERSION, "targets");
  for (; target; target = target->next)
    write_target(&writer, target);
  return end_description(checker, &writer, status, json);
}
