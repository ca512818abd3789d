#include "base/json_build.h"

#include "base/utf8.h"

json_t *json_of_bytes(Heap *heap, Slice bytes) {
  if (utf8_is_valid(bytes) && !memchr(bytes.data, '\0', bytes.length))
    return json_stringn_nocheck(bytes.data, bytes.length);
  Text printable = {.heap = heap};
  text_add_printable(&printable, bytes);
  json_t *string = json_string(text_string(&printable));
  text_free(&printable);
  return string;
}

void json_put(Heap *heap, json_t *object, const char *key, json_t *item) {
  if (json_object_set_new(object, key, item) != 0)
    heap->exhausted = true;
}

void json_push(Heap *heap, json_t *array, json_t *item) {
  if (json_array_append_new(array, item) != 0)
    heap->exhausted = true;
}

static int add_piece(const char *piece, size_t size, void *text) {
  text_add_slice(text, (Slice){piece, size});
  return 0;
}

void text_add_json(Text *text, json_t *root) {
  if (!root || json_dump_callback(root, add_piece, text, JSON_COMPACT) != 0)
    text->heap->exhausted = true;
  json_decref(root);
}
