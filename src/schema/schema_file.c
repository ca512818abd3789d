#include "schema/schema_file.h"

#include <stdlib.h>

#include "schema/custom.h"
#include "schema/reader.h"
#include "schema/schema_json.h"

// The schema as JSON, without what only people read.
static json_t *substance_of(Schema schema, Heap *heap) {
  schema.origin = SCHEMA_CUSTOM;
  json_t *json = schema_to_json(&schema, heap), *attribute;
  size_t index;
  json_array_foreach(json_object_get(json, "attributes"), index, attribute) {
    json_object_del(attribute, "description");
  }
  return json;
}

// Feeding our own description of an operator back must not turn it into a custom one, which has no rules.
static const Schema *restated_by(const Schema *schema, Heap *heap) {
  const Schema *known =
      schemas_find(&(Schemas){0}, slice_of(schema->domain), slice_of(schema->name), schema->since);
  if (!known)
    return NULL;
  json_t *theirs = substance_of(*schema, heap), *ours = substance_of(*known, heap);
  bool is_same = json_equal(theirs, ours);
  json_decref(theirs);
  json_decref(ours);
  return is_same ? known : NULL;
}

// Equal schemas stay in the order of the file, which is that of their addresses.
static int compare_new(const void *left, const void *right) {
  const NewSchema *a = *(NewSchema *const *)left, *b = *(NewSchema *const *)right;
  int order = schema_compare(&a->schema, &b->schema);
  return order ? order : (a > b) - (a < b);
}

static bool add_operators(CustomSchemas *custom, JsonFile *file, const json_t *list, const void *callbacks) {
  SchemaReader reader = {file, &custom->arena};
  size_t count = json_array_size(list);
  // Refusing these first keeps a long list of numbers from costing a schema each.
  for (size_t i = 0; i < count; i++)
    if (!json_is_object(json_array_get(list, i)))
      return json_file_fail_at(file, list, i, "an operator must be an object with a 'domain' and a 'name'");
  NewSchema *added = ARENA_NEW(reader.arena, NewSchema, count);
  NewSchema **sorted = ARENA_NEW(reader.arena, NewSchema *, count);
  if (!added || !sorted)
    return false;
  for (size_t i = 0; i < count; i++) {
    if (!reader_operator(&reader, json_array_get(list, i), &added[i].schema))
      return false;
    added[i].schema.callbacks = callbacks;
    added[i].restated = callbacks ? NULL : restated_by(&added[i].schema, &custom->heap);
    sorted[i] = &added[i];
  }

  qsort(sorted, count, sizeof(NewSchema *), compare_new);
  for (size_t i = 1; i < count; i++) {
    const Schema *schema = &sorted[i]->schema;
    if (schema_compare(&sorted[i - 1]->schema, schema) == 0)
      return json_file_fail_at(
          file, list, (size_t)(sorted[i] - added),
          "version %d of operator '%s' is defined twice; remove one, or change its 'since'",
          (int)schema->since, schema->name);
  }
  return !custom->heap.exhausted && custom_schemas_add(custom, sorted, count);
}

bool schemas_add_file(Schemas *schemas, JsonFile *file, const void *callbacks) {
  static const char *const keys[] = {"version", "description", "operators", NULL};
  json_t *description, *list;
  if (!json_file_check_version(file, SCHEMA_FILE_VERSION) || !json_file_check_keys(file, file->root, keys) ||
      !json_file_member(file, file->root, "description", JSON_STRING, false, &description) ||
      !json_file_member(file, file->root, "operators", JSON_ARRAY, true, &list))
    return false;
  CustomSchemas *custom = custom_schemas_of(schemas, file->error->heap);
  if (custom && add_operators(custom, file, list, callbacks))
    return true;
  if (!custom || custom->heap.exhausted) {
    text_clear(file->error);
    text_add(file->error, "out of memory");
    file->error->heap->exhausted = true;
  }
  return false;
}
