// The rules cover the schemas: a new ONNX release fails here until its operators are reviewed.
#include "ops/operators.h"

#include "schema/registry.h"
#include "unit.h"

TEST(every_standard_schema_has_a_reviewed_rule) {
  const Schemas builtin = {0};
  size_t standard = 0, lacking = 0;
  for (size_t id = 0; id < schemas_count(&builtin); id++) {
    const Schema *schema = schemas_at(&builtin, id);
    if (schema->origin != SCHEMA_STANDARD)
      continue;
    standard++;
    const Operator *rule = operator_find(schema, FINDS_SHAPES),
                   *elements = operator_find(schema, FINDS_ELEMENTS);
    if (!rule || rule->reviewed < schema->since || (elements && elements->reviewed < schema->since)) {
      print_error("%s-%d %s\n", schema->name, schema->since, rule ? "has not been reviewed" : "has no rule");
      lacking++;
    }
  }
  assert_true(standard > 0);
  assert_int_equal(lacking, 0);
}

TEST(every_rule_is_of_a_schema_and_is_the_only_one) {
  static const Family *const families[] = {
#define FAMILY(name) &name##_family,
#define ELEMENTS(name)
#define EXTENTS(name)
#include "ops/families.def"
  };
  const Schemas builtin = {0};
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    for (size_t j = 0; j < families[i]->count; j++) {
      const Operator *rule = &families[i]->operators[j];
      const Schema *schema =
          schemas_find(&builtin, slice_of(families[i]->domain), slice_of(rule->name), rule->reviewed);
      if (!schema || schema->since != rule->reviewed || operator_find(schema, FINDS_SHAPES) != rule)
        fail_msg("%s-%d has no schema, or a second rule", rule->name, rule->reviewed);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_standard_schema_has_a_reviewed_rule),
      cmocka_unit_test(every_rule_is_of_a_schema_and_is_the_only_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
