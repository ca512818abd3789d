#include "schema/reader.h"

#include "base/limits.h"
#include "base/suggest.h"

bool reader_string(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                   const char **string) {
  json_t *member;
  if (!json_file_member(reader->file, object, key, JSON_STRING, is_required, &member))
    return false;
  if (member)
    *string = json_string_value(member);
  return true;
}

bool reader_keep(SchemaReader *reader, const char **string) {
  *string = arena_string(reader->arena, slice_of(*string));
  return *string != NULL;
}

bool reader_name(SchemaReader *reader, const json_t *object, const char **name) {
  if (!reader_string(reader, object, "name", true, name))
    return false;
  return **name ? reader_keep(reader, name) : json_file_fail(reader->file, object, "name", "'name' is empty");
}

bool reader_skip_string(SchemaReader *reader, const json_t *object, const char *key) {
  const char *ignored;
  return reader_string(reader, object, key, false, &ignored);
}

bool reader_flag(SchemaReader *reader, const json_t *object, const char *key, bool *flag) {
  json_t *member;
  bool is_read = json_file_member(reader->file, object, key, JSON_TRUE, false, &member);
  *flag = json_is_true(member);
  return is_read;
}

bool reader_count(SchemaReader *reader, const json_t *object, const char *key, uint32_t lowest,
                  uint32_t highest, uint32_t *count) {
  json_t *member;
  if (!json_file_member(reader->file, object, key, JSON_INTEGER, false, &member))
    return false;
  json_int_t number = member ? json_integer_value(member) : *count;
  if (number < lowest || number > highest)
    return json_file_fail(reader->file, object, key, "'%s' must be from %u to %u, not %lld", key, lowest,
                          highest, (long long)number);
  *count = (uint32_t)number;
  return true;
}

bool reader_list(SchemaReader *reader, const json_t *object, const char *key, json_t **list) {
  if (!json_file_member(reader->file, object, key, JSON_ARRAY, false, list))
    return false;
  return json_array_size(*list) <= LIMIT_SCHEMA_ITEMS ||
         json_file_fail(reader->file, object, key, "'%s' has %zu items, but the limit is %d", key,
                        json_array_size(*list), LIMIT_SCHEMA_ITEMS);
}

// Where in `list` the object of that name is, among the first `count`; `count` if nowhere.
static size_t index_of_name(const json_t *list, size_t count, const char *name) {
  size_t index = 0;
  while (index < count &&
         strcmp(json_string_value(json_object_get(json_array_get(list, index), "name")), name) != 0)
    index++;
  return index;
}

bool reader_item(SchemaReader *reader, const json_t *list, size_t index, const char *const *keys,
                 const char **name) {
  const json_t *item = json_array_get(list, index);
  if (!json_is_object(item))
    return json_file_fail_at(reader->file, list, index, "this must be an object with a 'name' and a 'type'");
  if (!json_file_check_keys(reader->file, item, keys) || !reader_name(reader, item, name))
    return false;
  return index_of_name(list, index, *name) == index ||
         json_file_fail(reader->file, item, "name", "the name '%s' occurs twice in this list", *name);
}

bool reader_choice(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                   const char *const *choices, size_t count, size_t *index) {
  const char *word = NULL;
  if (!reader_string(reader, object, key, is_required, &word))
    return false;
  if (!word)
    return true;
  Suggestion suggestion = suggestion_for(slice_of(word));
  for (*index = 0; *index < count; ++*index) {
    if (strcmp(word, choices[*index]) == 0)
      return true;
    suggestion_offer(&suggestion, slice_of(choices[*index]));
  }
  Text advice = {.heap = reader->arena->heap};
  if (suggestion.best.data)
    text_format(&advice, "did you mean '%s'?", suggestion.best.data);
  for (size_t i = 0; i < count && !suggestion.best.data; i++)
    text_format(&advice, "%s'%s'", i == 0 ? "write " : i + 1 < count ? ", " : " or ", choices[i]);
  json_file_fail(reader->file, object, key, "'%s' cannot be '%s'; %s", key, word,
                 count ? text_string(&advice) : "there is nothing for it to name");
  text_free(&advice);
  return false;
}
