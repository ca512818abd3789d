#include "schema/schema_file.h"

#include <stdlib.h>

#include "schema/custom.h"
#include "schema/reader.h"

// Feeding our own description of an operator back must not turn it into a custom one, which has no rules.
static const Schema *restated_by(const Schema *schema, Heap *heap) {
  const Schema *known =
      schemas_find(&(Schemas){0}, slice_of(schema->domain), slice_of(schema->name), schema->since);
  if (!known)
    return NULL;
  Text given = {.heap = heap}, builtin = {.heap = heap};
  schema_write(&(JsonWriter){.out = &given}, schema, true);
  schema_write(&(JsonWriter){.out = &builtin}, known, true);
  bool is_same = slice_equals(text_slice(&given), text_slice(&builtin));
  text_free(&given);
  text_free(&builtin);
  return is_same ? known : NULL;
}

// Equal schemas stay in the order of the file, which is that of their addresses.
static int compare_new(const void *left, const void *right) {
  const NewSchema *a = *(NewSchema *const *)left, *b = *(NewSchema *const *)right;
  int order = schema_compare(&a->schema, &b->schema);
  return order ? order : (a > b) - (a < b);
}

static bool read_operators(JsonFile *file, Arena *arena, const json_t *list, const void *callbacks,
                           SchemaList *read) {
  SchemaReader reader = {file, arena};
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
    added[i].restated = callbacks ? NULL : restated_by(&added[i].schema, arena->heap);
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
  *read = (SchemaList){sorted, count};
  return !arena->heap->exhausted;
}

const SchemaList *schema_file_read(JsonFile *file, Arena *arena, const void *callbacks) {
  static const char *const keys[] = {"version", "description", "operators", NULL};
  json_t *description, *list;
  if (!json_file_check_version(file, SCHEMA_FILE_VERSION) || !json_file_check_keys(file, file->root, keys) ||
      !json_file_member(file, file->root, "description", JSON_STRING, false, &description) ||
      !json_file_member(file, file->root, "operators", JSON_ARRAY, true, &list))
    return NULL;
  SchemaList *read = ARENA_NEW(arena, SchemaList, 1);
  return read && read_operators(file, arena, list, callbacks, read) ? read : NULL;
}
