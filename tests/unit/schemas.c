// The built-in tables, type sets, and schema files both ways.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <stdio.h>

#include "schema/schema_file.h"

typedef struct {
  Heap heap;
  Text text;
  Arena arena;
  Schemas schemas;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = *state = calloc(1, sizeof *fixture);
  if (fixture)
    fixture->text.heap = fixture->arena.heap = &fixture->heap;
  return !fixture;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  text_free(&fixture->text);
  arena_free(&fixture->arena);
  free(fixture);
  return 0;
}

static const Schema *find(Fixture *fixture, const char *domain, const char *name, int64_t opset) {
  return schemas_find(&fixture->schemas, slice_of(domain), slice_of(name), opset);
}

static bool add(Fixture *fixture, const char *content, const void *callbacks) {
  JsonFile file;
  const struct SchemaList *list = json_file_parse(&file, "f", slice_of(content), &fixture->text)
                                      ? schema_file_read(&file, &fixture->arena, callbacks)
                                      : NULL;
  bool is_added = list && schemas_add(&fixture->schemas, list, &fixture->arena);
  json_file_close(&file);
  return is_added;
}

static bool add_operators(Fixture *fixture, const char *operators) {
  return add(fixture, arena_format(&fixture->arena, "{\"version\": 1, \"operators\": [%s]}", operators),
             NULL);
}

static void write_as_it_is(void *writer, const Schema *schema) {
  schema_write(writer, schema, false);
}

static void write_as_a_copy(void *writer, const Schema *schema) {
  char domain[64];
  Schema copy = *schema;
  snprintf(domain, sizeof domain, "copy.%s", schema->domain);
  copy.domain = domain;
  schema_write(writer, &copy, false);
}

static void add_description(Fixture *fixture, int64_t opset, void (*write)(void *, const Schema *)) {
  Text operators = {.heap = &fixture->heap};
  assert_true(schemas_select(&fixture->schemas, NULL, NULL, opset, write, &(JsonWriter){.out = &operators},
                             &fixture->text));
  if (!add_operators(fixture, text_finish(&operators, &fixture->arena)))
    fail_msg("%s", text_string(&fixture->text));
}

static void every_schema_and_attribute_is_found(void **state) {
  Fixture *fixture = *state;
  for (size_t id = 0; id < schemas_count(&fixture->schemas); id++) {
    const Schema *schema = schemas_at(&fixture->schemas, id);
    assert_int_equal(schema->id, id);
    assert_ptr_equal(find(fixture, schema->domain, schema->name, schema->since), schema);
    assert_true(schema->since <= schemas_domain(&fixture->schemas, slice_of(schema->domain))->newest);
    assert_true(schema->type_count <= LIMIT_TYPE_PARAMETERS);
    for (size_t i = 0; i < schema->attribute_count; i++)
      assert_ptr_equal(schema_attribute(schema, slice_of(schema->attributes[i].name)),
                       &schema->attributes[i]);
    for (size_t i = 0; i < schema->attribute_count; i++)
      assert_string_not_equal(schema->attributes[i].description, "");
    assert_null(schema_attribute(schema, slice_of("no such attribute")));
  }
}

static void versions_follow_the_opset(void **state) {
  Fixture *fixture = *state;
  const Schemas *schemas = &fixture->schemas;
  assert_int_equal(find(fixture, "ai.onnx", "Conv", 21)->since, 11);
  assert_true(find(fixture, "", "Upsample", 13)->is_deprecated);
  assert_null(find(fixture, "", "Gelu", 19));
  assert_null(find(fixture, "", "Con", 19));
  assert_null(find(fixture, "", "Abs", 0));
  assert_null(schemas_find(schemas, slice_of(""), (Slice){"Abs\0", 4}, 13));
  assert_int_equal(find(fixture, "com.microsoft", "Gelu", 1)->origin, SCHEMA_VENDOR);
  assert_int_equal(find(fixture, "", "LayerNormalization", 16)->origin, SCHEMA_RUNTIME_ONLY);
  assert_int_equal(find(fixture, "", "LayerNormalization", 17)->origin, SCHEMA_STANDARD);
  assert_int_equal(schemas_next(schemas, slice_of(""), slice_of("LayerNormalization"), 0)->since, 17);
  assert_int_equal(schemas_next(schemas, slice_of(""), slice_of("Conv"), 11)->since, 22);
  assert_null(schemas_next(schemas, slice_of(""), slice_of("SimplifiedLayerNormalization"), 0));
  assert_null(schemas_domain(schemas, slice_of("com.example")));
}

static void probed_facts_are_in_the_tables(void **state) {
  Fixture *fixture = *state;
  assert_int_equal(find(fixture, "", "BatchNormalization", 9)->outputs.allowed_counts, 1 << 1 | 1 << 5);
  assert_int_equal(find(fixture, "", "LSTM", 14)->outputs.allowed_counts, 0);
  assert_true(find(fixture, "", "LayerNormalization", 17)->takes_any_attribute);
  assert_false(find(fixture, "", "Conv", 11)->takes_any_attribute);
  assert_true(schemas_is_experimental(slice_of("ai.onnx"), slice_of("ATen")));
  assert_false(schemas_is_experimental(slice_of("ai.onnx.ml"), slice_of("Crop")));
  assert_false(schemas_is_experimental(slice_of(""), slice_of("SimplifiedLayerNormalization")));
}

static TypeSet set_of(const char *const *names) {
  TypeSet set = {0};
  for (; *names; names++)
    assert_true(type_set_add_named(&set, slice_of(*names)));
  return set;
}
#define SET_OF(...) set_of((const char *[]){__VA_ARGS__, NULL})

static void type_sets_know_their_members(void **state) {
  Fixture *fixture = *state;
  Types types;
  assert_true(types_start(&types, &fixture->arena));
  const Type *floats = type_tensor(&types, ELEMENT_FLOAT, shape_unknown());
  const Type *unknowns = type_tensor(&types, ELEMENT_UNDEFINED, shape_unknown());
  const Type *maps = type_sequence(&types, type_map(&types, ELEMENT_STRING, floats));

  TypeSet set = SET_OF("seq(map(string, float))", "seq( map(string,tensor(float)) )");
  assert_ptr_equal(type_set_only(&set, &types), maps);
  assert_true(type_set_allows(&set, maps) && type_set_allows(&set, NULL));
  assert_true(type_set_allows(&set, type_sequence(&types, NULL)));
  assert_true(type_set_allows(&set, type_sequence(&types, type_map(&types, ELEMENT_UNDEFINED, unknowns))));
  assert_false(type_set_allows(&set, type_sequence(&types, type_map(&types, ELEMENT_INT64, floats))));
  assert_false(type_set_allows(&set, type_sequence(&types, floats)) || type_set_allows(&set, unknowns));

  set = SET_OF("tensor(float)", "optional(seq(tensor(int8)))");
  assert_null(type_set_only(&set, &types));
  assert_true(type_set_allows(&set, floats) && type_set_allows(&set, unknowns));
  assert_false(type_set_allows(&set, type_optional(&types, type_sequence(&types, floats))));
  assert_false(type_set_allows(&set, type_sparse_tensor(&types, ELEMENT_FLOAT, shape_unknown())));

  const char *const strangers[] = {
      "", "float", "tensor()", "tensor(float", "tensor(float))", "map(int8, float)"};
  for (size_t i = 0; i < COUNT_OF(strangers); i++)
    assert_false(type_set_add_named(&set, slice_of(strangers[i])));
}

static void expect_text(Fixture *fixture, TypeSet set, const char *expected) {
  text_clear(&fixture->text);
  type_set_add_text(&fixture->text, &set);
  assert_string_equal(text_string(&fixture->text), expected);
}

static void type_sets_read_briefly(void **state) {
  uint64_t all = (UINT64_C(1) << ELEMENT_COUNT) - 2;
  expect_text(*state, SET_OF("tensor(double)", "tensor(float)", "tensor(float16)"),
              "float16, float or double");
  expect_text(*state, SET_OF("tensor(bool)", "seq(tensor(int64))"), "bool; or seq(tensor(int64))");
  expect_text(*state, (TypeSet){{all, [FORM_SEQUENCE] = all}}, "any tensor; or any sequence");
  expect_text(*state, (TypeSet){{all & ~(UINT64_C(1) << ELEMENT_STRING)}}, "any tensor except string");
}

static void expect_same_operands(const OperandSchemas *a, const OperandSchemas *b) {
  assert_true(a->count == b->count && a->fewest == b->fewest && a->most == b->most);
  assert_int_equal(a->allowed_counts, b->allowed_counts);
  for (size_t i = 0; i < a->count; i++) {
    assert_string_equal(a->at[i].name, b->at[i].name);
    assert_true(a->at[i].type == b->at[i].type && a->at[i].option == b->at[i].option);
    assert_int_equal(a->at[i].is_heterogeneous, b->at[i].is_heterogeneous);
  }
}

static void expect_same_constants(AttributeType type, Constants a, Constants b) {
  assert_int_equal(a.count, b.count);
  for (size_t i = 0; i < a.count; i++)
    if (type == ATTRIBUTE_STRING || type == ATTRIBUTE_STRINGS)
      assert_string_equal(a.strings[i], b.strings[i]);
    else if (type == ATTRIBUTE_FLOAT || type == ATTRIBUTE_FLOATS)
      assert_memory_equal(&a.reals[i], &b.reals[i], sizeof(float));
    else
      assert_int_equal(a.integers[i], b.integers[i]);
}

static void expect_same_attribute(const AttributeSchema *a, const AttributeSchema *b) {
  assert_string_equal(a->name, b->name);
  assert_string_equal(a->description, b->description);
  assert_true(a->type == b->type && a->is_required == b->is_required && a->has_default == b->has_default);
  expect_same_constants(a->type, a->default_value, b->default_value);
  expect_same_constants(a->type, a->allowed, b->allowed);
  expect_same_constants(a->type, schema_listed_values(a), schema_listed_values(b));
}

static void expect_same_schema(const Schema *a, const Schema *b) {
  assert_true(a->since == b->since && a->is_deprecated == b->is_deprecated);
  assert_true(a->takes_any_attribute == b->takes_any_attribute &&
              a->has_function_body == b->has_function_body);
  assert_true(a->type_count == b->type_count && a->attribute_count == b->attribute_count);
  expect_same_operands(&a->inputs, &b->inputs);
  expect_same_operands(&a->outputs, &b->outputs);
  for (size_t i = 0; i < a->type_count; i++) {
    assert_string_equal(a->types[i].name ? a->types[i].name : "", b->types[i].name ? b->types[i].name : "");
    assert_memory_equal(a->types[i].allowed, b->types[i].allowed, sizeof(TypeSet));
  }
  for (size_t i = 0; i < a->attribute_count; i++)
    expect_same_attribute(&a->attributes[i], &b->attributes[i]);
}

static void every_schema_survives_the_round_trip(void **state) {
  Fixture *fixture = *state;
  size_t count = schemas_count(&fixture->schemas);
  add_description(fixture, 0, write_as_a_copy);
  assert_int_equal(schemas_count(&fixture->schemas), 2 * count);
  for (size_t id = 0; id < count; id++) {
    const Schema *schema = schemas_at(&fixture->schemas, id);
    const char *domain = arena_format(&fixture->arena, "copy.%s", schema->domain);
    const Schema *copy = find(fixture, domain, schema->name, schema->since);
    assert_ptr_equal(schemas_at(&fixture->schemas, copy->id), copy);
    expect_same_schema(schema, copy);
  }
}

static void a_restated_schema_stays_built_in(void **state) {
  Fixture *fixture = *state;
  size_t count = schemas_count(&fixture->schemas);
  add_description(fixture, 11, write_as_it_is);
  assert_int_equal(schemas_count(&fixture->schemas), count);
  assert_int_equal(find(fixture, "", "Conv", 22)->since, 22);
  assert_int_equal(find(fixture, "", "Conv", 11)->origin, SCHEMA_STANDARD);
}

static void custom_schemas_win_and_later_files_replace(void **state) {
  Fixture *fixture = *state;
  assert_true(add_operators(fixture, "{\"domain\": \"b\", \"name\": \"F\", \"since\": 3},"
                                     "{\"domain\": \"ai.onnx\", \"name\": \"Relu\", \"since\": 7},"
                                     "{\"domain\": \"b\", \"name\": \"F\"}"));
  assert_int_equal(find(fixture, "", "Relu", 14)->origin, SCHEMA_CUSTOM);
  assert_int_equal(find(fixture, "", "Relu", 6)->origin, SCHEMA_STANDARD);
  assert_int_equal(schemas_domain(&fixture->schemas, slice_of(""))->origin, SCHEMA_STANDARD);
  assert_int_equal(schemas_next(&fixture->schemas, slice_of("b"), slice_of("F"), 1)->since, 3);

  assert_true(
      add(fixture, "{\"version\": 1, \"operators\": [{\"domain\": \"b\", \"name\": \"F\"}]}", fixture));
  assert_ptr_equal(find(fixture, "b", "F", 2)->callbacks, fixture);
  assert_null(find(fixture, "b", "F", 3)->callbacks);
  assert_int_equal(schemas_domain(&fixture->schemas, slice_of("b"))->newest, 3);
}

static void a_bad_file_adds_nothing(void **state) {
  Fixture *fixture = *state;
  size_t count = schemas_count(&fixture->schemas);
  assert_false(add_operators(fixture, "{\"domain\": \"a\", \"name\": \"F\"}, {\"domain\": \"a\"}"));
  assert_int_equal(schemas_count(&fixture->schemas), count);
  assert_null(find(fixture, "a", "F", 1));
  assert_null(schemas_domain(&fixture->schemas, slice_of("a")));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_schema_and_attribute_is_found),
      TEST(versions_follow_the_opset),
      TEST(probed_facts_are_in_the_tables),
      TEST(type_sets_know_their_members),
      TEST(type_sets_read_briefly),
      TEST(every_schema_survives_the_round_trip),
      TEST(a_restated_schema_stays_built_in),
      TEST(custom_schemas_win_and_later_files_replace),
      TEST(a_bad_file_adds_nothing),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
