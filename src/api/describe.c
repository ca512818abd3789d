// The schemas, rules and targets that a checker knows, as JSON.
#include "api/checker.h"
#include "api/targets.h"
#include "base/json_build.h"
#include "schema/schema_file.h"

enum { DESCRIPTION_VERSION = 1 };

// Takes over `root`.
static onnxcheck_status describe(onnxcheck_checker *checker, json_t *root, const char **json) {
  text_clear(&checker->description);
  text_add_json(&checker->description, root);
  *json = checker->heap.exhausted ? NULL : text_string(&checker->description);
  return checker_conclude(checker, ONNXCHECK_OK);
}

static onnxcheck_status describe_list(onnxcheck_checker *checker, const char *key, json_t *list,
                                      const char **json) {
  json_t *root = json_object();
  json_put(&checker->heap, root, "version", json_integer(DESCRIPTION_VERSION));
  json_put(&checker->heap, root, key, list);
  return describe(checker, root, json);
}

onnxcheck_status onnxcheck_describe_schemas(onnxcheck_checker *checker, const char *domain, const char *name,
                                            int64_t opset, const char **json) {
  *json = NULL;
  json_t *root = schemas_describe(&checker->schemas, domain, name, opset, &checker->cause);
  if (!root && text_slice(&checker->cause).length)
    return checker_conclude(checker, ONNXCHECK_BAD_SETTING);
  return describe(checker, root, json);
}

static json_t *json_of_rule(const Rule *rule) {
  static const char *const severities[] = {"off", "note", "warning", "error"};
  return json_pack("{s:s, s:s, s:s, s:s?, s:s?, s:s?, s:s?}", "name", rule->name, "group", rule->group,
                   "severity", severities[rule->severity], "what", rule->what, "why", rule->why, "example",
                   rule->example, "remedy", rule->remedy);
}

onnxcheck_status onnxcheck_describe_rules(onnxcheck_checker *checker, const char *name, const char **json) {
  *json = NULL;
  json_t *rules = json_array();
  for (RuleId id = 0; id < RULE_COUNT; id++)
    if (!name || rule_is_covered(id, name))
      json_push(&checker->heap, rules, json_of_rule(rule_get(id)));
  if (name && !json_array_size(rules)) {
    json_decref(rules);
    return checker_refuse_rules(checker, name);
  }
  return describe_list(checker, "rules", rules, json);
}

onnxcheck_status onnxcheck_describe_targets(onnxcheck_checker *checker, const char **json) {
  return describe_list(checker, "targets", targets_describe(&checker->targets), json);
}
