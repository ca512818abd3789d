#include "runtime/catalog.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "port/files.h"

enum { PROFILE_VERSION = 1 };

// Free of pointers, so that the table costs nothing until it is read.
typedef struct {
  char name[32];
  uint32_t start, length; // in `profile_texts`
} Embedded;

// Defines `embedded`, with each runtime's releases oldest first, and `profile_texts`.
#include "runtime/profiles.gen.h"

enum { BUILTIN_COUNT = COUNT_OF(embedded) };

static const Target *open_builtin(Catalog *catalog, size_t index);

// Of "onnxruntime-1.26", "onnxruntime".
static Slice runtime_of(const char *name) {
  const char *dash = strrchr(name, '-');
  return dash ? (Slice){name, (size_t)(dash - name)} : slice_of(name);
}

// A patch release, such as "onnxruntime-1.26.1", goes by its series. BUILTIN_COUNT if there is none.
static size_t builtin_named(const char *name) {
  for (size_t i = 0; i < BUILTIN_COUNT; i++) {
    if (!slice_starts_with(slice_of(name), embedded[i].name))
      continue;
    const char *rest = name + strlen(embedded[i].name);
    if (!*rest || (rest[0] == '.' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]))
      return i;
  }
  return BUILTIN_COUNT;
}

static void add_known_names(Text *text, const char *misspelt) {
  Suggestion suggestion = suggestion_for(runtime_of(misspelt));
  Slice runtime = {0};
  for (size_t i = 0; i < BUILTIN_COUNT; i++) {
    Slice candidate = runtime_of(embedded[i].name);
    if (slice_equals(candidate, suggestion.misspelt) || suggestion_offer(&suggestion, candidate))
      runtime = candidate;
  }
  const char *separator = "; the built-in ones are ";
  for (size_t i = 0; i < BUILTIN_COUNT; i++) {
    if (!runtime.data || slice_equals(runtime, runtime_of(embedded[i].name))) {
      text_format(text, "%s%s", separator, embedded[i].name);
      separator = ", ";
    }
  }
}

static bool is_older(const char *a, const char *b) {
  for (a = strrchr(a, '-'), b = strrchr(b, '-'); a && b; a = strchr(a + 1, '.'), b = strchr(b + 1, '.')) {
    long left = strtol(a + 1, NULL, 10), right = strtol(b + 1, NULL, 10);
    if (left != right)
      return left < right;
  }
  return false;
}

static void refuse_name(const char *name, Text *error) {
  const char *older = NULL;
  for (size_t i = 0; i < BUILTIN_COUNT; i++)
    if (slice_equals(runtime_of(name), runtime_of(embedded[i].name)) && is_older(embedded[i].name, name))
      older = embedded[i].name;
  text_format(error, "unknown target '%s'", name);
  if (older) {
    text_format(error, "; use %s, the nearest older one (`onnxcheck targets` lists them all)", older);
    return;
  }
  add_known_names(error, name);
  text_add(error, "; or give the path of a profile");
}

static bool start_from_base(Catalog *catalog, JsonFile *file, Target *target) {
  json_t *name;
  if (!json_file_member(file, file->root, "extends", JSON_STRING, false, &name))
    return false;
  if (!name)
    return true;
  size_t index = builtin_named(json_string_value(name));
  if (index == BUILTIN_COUNT) {
    json_file_fail(file, file->root, "extends", "'%s' is no built-in target", json_string_value(name));
    add_known_names(file->error, json_string_value(name));
    return false;
  }
  const Target *base = open_builtin(catalog, index);
  if (base)
    *target = *base;
  target->base = base;
  return base != NULL;
}

static const Target *read_target(Catalog *catalog, JsonFile *file, bool is_builtin) {
  Target *target = ARENA_NEW(&catalog->cache->arena, Target, 1);
  if (!target || !json_file_check_version(file, PROFILE_VERSION))
    return NULL;
  target->elements = UINT64_MAX;
  if (!start_from_base(catalog, file, target))
    return NULL;
  target->is_builtin = is_builtin;
  bool is_read = profile_read(&(ProfileReader){file, &catalog->cache->arena, target});
  return is_read && !catalog->arena->heap->exhausted ? target : NULL;
}

// The tests read every built-in profile, so only memory can fail here.
static const Target *open_builtin(Catalog *catalog, size_t index) {
  const Target *target = cache_get(catalog->cache, CACHED_BUILTIN, embedded[index].name);
  if (target)
    return target;
  JsonFile file;
  Text error = {.heap = catalog->arena->heap};
  Slice content = {profile_texts + embedded[index].start, embedded[index].length};
  if (json_file_parse(&file, embedded[index].name, content, &error))
    target = read_target(catalog, &file, true);
  json_file_close(&file);
  text_free(&error);
  catalog->arena->heap->exhausted |= !target;
  return cache_put(catalog->cache, CACHED_BUILTIN, embedded[index].name, target);
}

static const Target *builtin_at(Catalog *catalog, size_t index) {
  cache_lock(catalog->cache, catalog->arena->heap);
  const Target *target = open_builtin(catalog, index);
  cache_unlock(catalog->cache);
  return target;
}

static const Target *open_file(Catalog *catalog, const char *path, Text *error) {
  cache_lock(catalog->cache, catalog->arena->heap);
  JsonFile file = {0};
  const Target *target = cache_get(catalog->cache, CACHED_PROFILE, path);
  if (!target && json_file_open(&file, path, error))
    target = cache_put(catalog->cache, CACHED_PROFILE, path, read_target(catalog, &file, false));
  json_file_close(&file);
  cache_unlock(catalog->cache);
  return target;
}

static bool is_path(const char *word) {
  FileKind kind = file_info(word).kind;
  return strchr(word, '/') || strstr(word, ".json") || (kind && kind != FILE_FOLDER);
}

// People write a release as their package manager does: OnnxRuntime==1.20.1, onnxruntime@1.20.
static void respell(Text *name, const char *typed) {
  for (size_t signs; *typed; typed += signs ? signs : 1) {
    signs = strspn(typed, "=@_ ");
    if (typed[signs])
      text_format(name, "%c", signs ? '-' : ascii_lower(*typed));
  }
}

bool catalog_choose(Catalog *catalog, const char *name_or_path, Text *error) {
  Text name = {.heap = catalog->arena->heap};
  // Only a built-in target's exact name wins over a file.
  bool is_file = builtin_named(name_or_path) == BUILTIN_COUNT && is_path(name_or_path);
  respell(&name, name_or_path);
  size_t index = builtin_named(text_string(&name));
  const Target *target = is_file                 ? open_file(catalog, name_or_path, error)
                         : index < BUILTIN_COUNT ? builtin_at(catalog, index)
                                                 : NULL;
  if (!is_file && index == BUILTIN_COUNT)
    refuse_name(text_string(&name), error);
  text_free(&name);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    if (catalog->chosen.at[i] == target)
      return true;
  return target && VECTOR_PUSH(catalog->arena, catalog->chosen, target);
}

size_t catalog_count(const Catalog *catalog) {
  return catalog->chosen.count ? catalog->chosen.count : BUILTIN_COUNT;
}

const Target *catalog_listed(Catalog *catalog, size_t index) {
  return catalog->chosen.count ? catalog->chosen.at[index] : builtin_at(catalog, index);
}

const Target *catalog_successor(Catalog *catalog, const Target *target) {
  size_t next = target->is_builtin ? builtin_named(target->name) + 1 : BUILTIN_COUNT;
  bool is_same_runtime =
      next < BUILTIN_COUNT && slice_equals(runtime_of(target->name), runtime_of(embedded[next].name));
  return is_same_runtime ? builtin_at(catalog, next) : NULL;
}
