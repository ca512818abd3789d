#include "report/description.h"

#include <onnxcheck.h>

json_t *description_parse(Heap *heap, const char *json) {
  json_t *root = json_loads(json, JSON_ALLOW_NUL, NULL);
  heap->exhausted |= !root;
  return root;
}

// Frees the checker that has made `json`, which is NULL if memory ran out.
static json_t *take_description(Heap *heap, onnxcheck_checker *checker, const char *json) {
  heap->exhausted |= !json;
  json_t *root = json ? description_parse(heap, json) : NULL;
  onnxcheck_free(checker);
  return root;
}

json_t *description_of_rules(Heap *heap, const char *name) {
  onnxcheck_checker *checker = onnxcheck_new();
  const char *json = NULL;
  if (checker)
    (void)onnxcheck_describe_rules(checker, name, &json);
  return take_description(heap, checker, json);
}

json_t *description_of_targets(Heap *heap) {
  onnxcheck_checker *checker = onnxcheck_new();
  const char *json = NULL;
  if (checker)
    (void)onnxcheck_describe_targets(checker, &json);
  return take_description(heap, checker, json);
}

Slice description_string(const json_t *string) {
  return json_is_string(string) ? (Slice){json_string_value(string), json_string_length(string)}
                                : slice_of("");
}

Slice description_member(const json_t *object, const char *key) {
  return description_string(json_object_get(object, key));
}

size_t description_width(const json_t *array, const char *key) {
  size_t width = 0;
  for (size_t i = 0; i < json_array_size(array); i++)
    width = cell_width(width, description_member(json_array_get(array, i), key));
  return width;
}
