// Each reader of JSON files gets the input: schemas, configuration, baselines and target profiles. What one
// accepts is then used. The files that a configuration names are not opened.
#include <jansson.h>
#include <stdlib.h>

#include "api/checker.h"
#include "draft.h"
#include "json/parse.h"
#include "json/text.h"

enum { NODES_PER_MODEL = 6, MODEL_BYTES = 64 << 10 };

static bool is_accepted(const onnxcheck_checker *checker, onnxcheck_status status) {
  REQUIRE(status == ONNXCHECK_OK || status == ONNXCHECK_BAD_SETTING);
  REQUIRE(status == ONNXCHECK_OK ||
          (*onnxcheck_error(checker) && is_printable(slice_of(onnxcheck_error(checker)))));
  return status == ONNXCHECK_OK;
}

// Checks a model whose operators are among the schemas from `first` on.
static void check_nodes(onnxcheck_checker *checker, size_t first, unsigned seed) {
  static uint8_t model[MODEL_BYTES];
  size_t count = schemas_count(&checker->schemas) - first;
  Draft draft;
  draft_open(&draft, slice_of(""), &checker->schemas, seed);
  for (size_t i = 0; count && i < NODES_PER_MODEL; i++)
    grow_node(&draft, draft.model->graph,
              schemas_at(draft.schemas, first + random_below(&draft.random, count)));
  onnxcheck_result *result;
  size_t size = draft_close(&draft, model, sizeof model);
  REQUIRE(onnxcheck_check_buffer(checker, model, size, &result) == ONNXCHECK_OK);
  exercise_result(result, seed);
  onnxcheck_result_free(result);
}

static void use_schemas(onnxcheck_checker *checker, size_t first, unsigned seed) {
  check_nodes(checker, first, seed);
  if (schemas_count(&checker->schemas) == first)
    return;
  // What `onnxcheck schema` writes, --schemas must read.
  const Schema *schema = schemas_at(&checker->schemas, first);
  const char *text;
  if (is_accepted(checker, onnxcheck_describe_schemas(checker, schema->domain, schema->name, 0, &text)))
    REQUIRE(onnxcheck_add_schemas(checker, scratch_write("described.json", text, strlen(text))) ==
            ONNXCHECK_OK);
}

static void read_with_library(const char *path, unsigned seed) {
  onnxcheck_checker *checker = onnxcheck_new();
  size_t builtin_count = schemas_count(&checker->schemas);
  if (is_accepted(checker, onnxcheck_add_schemas(checker, path)))
    use_schemas(checker, builtin_count, seed);
  if (is_accepted(checker, onnxcheck_add_target(checker, path))) {
    const char *text;
    REQUIRE(onnxcheck_describe_targets(checker, &text) == ONNXCHECK_OK);
    check_nodes(checker, 0, seed);
  }
  onnxcheck_free(checker);
}

// Where memory does not run out, jansson's parser is the reference for ours.
static void compare_parsers(Slice bytes) {
  Heap heap = {0};
  Text text = {.heap = &heap}, cause = {.heap = &heap};
  (void)json_text_decode(&text, bytes);
  size_t offset;
  json_t *ours = json_parse(&text, &cause, &offset);
  json_t *theirs = json_loads(text_string(&text), JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
  REQUIRE(ours ? json_equal(ours, theirs) : !theirs || strstr(text_string(&cause), "nested more than"));
  json_decref(ours);
  json_decref(theirs);
  text_free(&text);
  text_free(&cause);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  compare_parsers((Slice){(const char *)data, size});
  const char *path = scratch_write("input.json", data, size);
  read_with_library(path, (unsigned)size);
  exercise_settings_file(path);
  return 0;
}

// Mutation that keeps the text JSON.

// A list or an object at some depth in `value`, which is one of them.
static json_t *pick_container(Random *random, json_t *value, void **member, size_t *index) {
  *index = random_below(random, json_array_size(value) + json_object_size(value));
  *member = json_object_iter(value);
  for (size_t i = 0; *member && i < *index; i++)
    *member = json_object_iter_next(value, *member);
  json_t *inner = *member ? json_object_iter_value(*member) : json_array_get(value, *index);
  bool goes_deeper = (json_is_array(inner) || json_is_object(inner)) && !one_in(random, 6);
  return goes_deeper ? pick_container(random, inner, member, index) : value;
}

static json_t *changed_value(Random *random, const json_t *old, const json_t *other) {
  if (json_is_string(old) && !one_in(random, 3)) {
    char text[600] = {0};
    size_t length = json_string_length(old) < sizeof text ? json_string_length(old) : sizeof text;
    memcpy(text, json_string_value(old), length);
    json_t *changed = json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, length, sizeof text));
    return changed ? changed : json_string("");
  }
  if (json_is_integer(old) || one_in(random, 10))
    return json_integer(random_integer(random));
  if (other && !json_is_boolean(old) && !one_in(random, 5))
    return json_deep_copy(other);
  static const char *const values[] = {"true", "false", "true",  "false",  "null",
                                       "[]",   "{}",    "1e300", "[[0.5]]"};
  return json_loads(PICK(random, values), JSON_DECODE_ANY, NULL);
}

static void mutate_json(Random *random, json_t *root, json_t *donor) {
  void *member, *other_member;
  size_t index, other_index;
  json_t *parent = pick_container(random, root, &member, &index);
  json_t *other_parent = pick_container(random, donor, &other_member, &other_index);
  json_t *other =
      other_member ? json_object_iter_value(other_member) : json_array_get(other_parent, other_index);
  json_t *old = member ? json_object_iter_value(member) : json_array_get(parent, index);
  switch (random_below(random, 6)) {
  case 0:
    (void)(member ? json_object_del(parent, json_object_iter_key(member)) : json_array_remove(parent, index));
    break;
  case 1:
    if (json_is_object(parent) && other_member)
      json_object_set_new(parent, json_object_iter_key(other_member), json_deep_copy(other));
    for (size_t count = one_in(random, 20) ? 256 : 1; count && json_is_array(parent); count--)
      json_array_append_new(parent, json_deep_copy(old));
    break;
  default:
    if (member)
      json_object_iter_set_new(parent, member, changed_value(random, old, other));
    else
      json_array_set_new(parent, index, changed_value(random, old, other));
  }
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed) {
  json_t *root = json_loadb((const char *)first, first_size, 0, NULL);
  json_t *donor = json_loadb((const char *)second, second_size, 0, NULL);
  size_t size = 0;
  if (root && donor) {
    mutate_json(&(Random){seed}, root, donor);
    size = json_dumpb(root, NULL, 0, JSON_COMPACT);
    size = size <= capacity ? json_dumpb(root, (char *)out, capacity, JSON_COMPACT) : 0;
  }
  json_decref(root);
  json_decref(donor);
  return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  size_t mutated = seed % 3 ? LLVMFuzzerCustomCrossOver(data, size, data, size, data, capacity, seed) : 0;
  return mutated ? mutated : LLVMFuzzerMutate(data, size, capacity);
}
