#include "json/file.h"

#include <errno.h>

#include "base/limits.h"
#include "base/suggest.h"
#include "port/files.h"
#include "json/parse.h"
#include "json/text.h"

enum { READ_SIZE = 8 << 10 };

// For a fault of the file as a whole.
static bool fail_file(JsonFile *file, const char *cause) {
  text_add_printable(file->error, slice_of(file->path));
  text_format(file->error, ": %s", cause);
  return false;
}

static bool fail_for_memory(JsonFile *file) {
  fail_file(file, "out of memory");
  file->error->heap->exhausted = true;
  return false;
}

static bool fail_for_system(JsonFile *file, int number) {
  if (number == EISDIR)
    return fail_file(file, "this is a folder, not a JSON file");
  fail_file(file, "cannot be read: ");
  text_add(file->error, error_text(number).text);
  return false;
}

// The cause may quote the file, so all of it is made printable.
static bool fail_at_offset(JsonFile *file, size_t offset, Slice cause) {
  JsonPosition position = json_text_position(text_slice(&file->content), offset);
  text_add_printable(file->error, slice_of(file->path));
  text_format(file->error, ":%zu:%zu: ", position.line, position.column);
  text_add_printable(file->error, cause);
  return false;
}

static bool fail_at_child(JsonFile *file, const json_t *parent, size_t child, Text *cause) {
  fail_at_offset(file, json_text_find(text_slice(&file->content), file->root, parent, child),
                 text_slice(cause));
  text_free(cause);
  return false;
}

bool json_file_fail(JsonFile *file, const json_t *parent, const char *key, const char *format, ...) {
  size_t child = JSON_ITSELF, index = 0;
  const char *its_key;
  json_t *member;
  json_object_foreach((json_t *)parent, its_key, member) {
    if (key && strcmp(key, its_key) == 0)
      child = 2 * index + 1;
    index++;
  }
  Text cause = {.heap = file->error->heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&cause, format, arguments);
  va_end(arguments);
  return fail_at_child(file, parent, child, &cause);
}

bool json_file_fail_at(JsonFile *file, const json_t *array, size_t index, const char *format, ...) {
  Text cause = {.heap = file->error->heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&cause, format, arguments);
  va_end(arguments);
  return fail_at_child(file, array, index < json_array_size(array) ? index : JSON_ITSELF, &cause);
}

static const char *type_noun(json_type type) {
  static const char *const nouns[] = {
      [JSON_OBJECT] = "an object",    [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
      [JSON_INTEGER] = "an integer",  [JSON_REAL] = "a number", [JSON_TRUE] = "true or false",
      [JSON_FALSE] = "true or false", [JSON_NULL] = "null"};
  return nouns[type];
}

static const char *value_noun(const json_t *value) {
  if (json_is_boolean(value))
    return json_is_true(value) ? "true" : "false";
  return json_is_real(value) ? "a decimal number" : type_noun(json_typeof(value));
}

static bool parse_content(JsonFile *file) {
  Slice text = text_slice(&file->content);
  if (strspn(text.data, " \t\r\n") == text.length)
    return fail_file(file, "the file is empty; it must hold a JSON object");
  Text cause = {.heap = file->error->heap};
  size_t offset;
  file->root = json_parse(&file->content, &cause, &offset);
  if (cause.heap->exhausted)
    fail_for_memory(file);
  else if (!file->root)
    fail_at_offset(file, offset, text_slice(&cause));
  text_free(&cause);
  return file->root && (json_is_object(file->root) ||
                        json_file_fail(file, file->root, NULL, "the file must hold an object, not %s",
                                       value_noun(file->root)));
}

bool json_file_parse(JsonFile *file, const char *label, Slice content, Text *error) {
  *file = (JsonFile){.path = label, .error = error, .content = {.heap = error->heap}, .is_read = true};
  const char *fault = json_text_decode(&file->content, content);
  if (error->heap->exhausted)
    return fail_for_memory(file);
  return fault ? fail_at_offset(file, file->content.bytes.count, slice_of(fault)) : parse_content(file);
}

// Stops soon after the limit, since a pipe or device may never end. Returns an errno value, or 0.
static int read_bytes(const char *path, size_t most_bytes, Text *bytes) {
  int descriptor = file_open(path, OPEN_READ);
  ptrdiff_t length = descriptor < 0 ? -1 : READ_SIZE;
  while (length == READ_SIZE && bytes->bytes.count <= most_bytes && !bytes->heap->exhausted) {
    char buffer[READ_SIZE];
    length = file_read(descriptor, buffer, sizeof buffer);
    text_add_slice(bytes, (Slice){buffer, length > 0 ? (size_t)length : 0});
  }
  int failure = length < 0 ? errno : 0;
  file_close(descriptor);
  return failure;
}

bool json_file_open_within(JsonFile *file, const char *path, size_t most_bytes, Text *error) {
  *file = (JsonFile){.path = path, .error = error, .content = {.heap = error->heap}};
  Text bytes = {.heap = error->heap};
  int failure = read_bytes(path, most_bytes, &bytes);
  bool is_parsed = false;
  if (failure) {
    fail_for_system(file, failure);
  } else if (bytes.bytes.count > most_bytes) {
    fail_file(file, "the file is too large: ");
    text_format(error, "the limit for JSON files is %zu MiB", most_bytes >> 20);
  } else {
    is_parsed = json_file_parse(file, path, text_slice(&bytes), error);
  }
  text_free(&bytes);
  return is_parsed;
}

bool json_file_open(JsonFile *file, const char *path, Text *error) {
  return json_file_open_within(file, path, LIMIT_JSON_BYTES, error);
}

void json_file_close(JsonFile *file) {
  json_decref(file->root);
  file->root = NULL;
  text_free(&file->content);
}

bool json_file_check_version(JsonFile *file, int newest) {
  const json_t *version = json_object_get(file->root, "version");
  if (!version)
    return json_file_fail(file, file->root, NULL, "the key 'version' is missing; add \"version\": %d",
                          newest);
  if (!json_is_integer(version) || json_integer_value(version) < 1)
    return json_file_fail(file, file->root, "version", "'version' must be a positive integer, such as %d",
                          newest);
  if (json_integer_value(version) > newest)
    return json_file_fail(file, file->root, "version",
                          "version %lld is newer than this onnxcheck reads, which is %d; upgrade onnxcheck",
                          (long long)json_integer_value(version), newest);
  return true;
}

static bool is_listed(const char *key, const char *const *keys) {
  while (*keys && strcmp(*keys, key) != 0)
    keys++;
  return *keys != NULL;
}

static void explain_unknown_key(Text *cause, const char *key, const char *const *keys) {
  Suggestion suggestion = suggestion_for(slice_of(key));
  for (size_t i = 0; keys[i]; i++)
    suggestion_offer(&suggestion, slice_of(keys[i]));
  text_format(cause, "unknown key '%.*s'", LIMIT_NAME_SHOWN, key);
  if (suggestion.best.data) {
    text_format(cause, "; did you mean '%s'?", suggestion.best.data);
    return;
  }
  for (size_t i = 0; keys[i]; i++)
    text_format(cause, "%s%s", i ? ", " : "; the keys here are ", keys[i]);
}

bool json_file_check_keys(JsonFile *file, const json_t *object, const char *const *keys) {
  if (object && !json_is_object(object))
    return json_file_fail(file, object, NULL, "this must be an object, not %s", value_noun(object));
  size_t index = 0;
  const char *key;
  json_t *member;
  json_object_foreach((json_t *)object, key, member) {
    // Editors look for a JSON schema under this key.
    if (!is_listed(key, keys) && !(object == file->root && strcmp(key, "$schema") == 0)) {
      Text cause = {.heap = file->error->heap};
      explain_unknown_key(&cause, key, keys);
      return fail_at_child(file, object, 2 * index, &cause);
    }
    index++;
  }
  return true;
}

static bool has_type(const json_t *value, json_type type) {
  if (type == JSON_TRUE)
    return json_is_boolean(value);
  return type == JSON_REAL ? json_is_number(value) : json_typeof(value) == type;
}

bool json_file_member(JsonFile *file, const json_t *object, const char *key, json_type type, bool is_required,
                      json_t **member) {
  json_t *found = json_object_get(object, key);
  *member = found && has_type(found, type) ? found : NULL;
  if (found && !*member)
    return json_file_fail(file, object, key, "'%s' must be %s, not %s", key, type_noun(type),
                          value_noun(found));
  if (!found && is_required)
    return json_file_fail(file, object, NULL, "the key '%s' is missing; it must be %s", key, type_noun(type));
  return true;
}
