#include "runtime/catalog.h"

#include "port/files.h"
#include "runtime/builtin.h"
#include "runtime/releases.h"

enum { PROFILE_VERSION = 1 };

static const Target *open_builtin(Catalog *catalog, size_t index);

// Leaves `*target` alone if the profile lacks the key.
static bool read_builtin_name(Catalog *catalog, JsonFile *file, const char *key, const Target **target) {
  json_t *name;
  if (!json_file_member(file, file->root, key, JSON_STRING, false, &name))
    return false;
  if (!name)
    return true;
  size_t index = release_named(json_string_value(name));
  if (index == builtin_count()) {
    json_file_fail(file, file->root, key, "'%s' is no built-in target", json_string_value(name));
    release_add_known(file->error, json_string_value(name));
    return false;
  }
  *target = open_builtin(catalog, index);
  return *target != NULL;
}

static bool start_from_base(Catalog *catalog, JsonFile *file, Target *target) {
  const Target *extended = NULL, *fallback = NULL;
  if (!read_builtin_name(catalog, file, "extends", &extended) ||
      !read_builtin_name(catalog, file, "fallback", &fallback))
    return false;
  if (fallback && extended)
    return json_file_fail(file, file->root, "fallback", "a profile has 'extends' or 'fallback', not both");
  if (fallback && fallback->fallback)
    return json_file_fail(file, file->root, "fallback", "'%s' falls back itself; name %s", fallback->name,
                          fallback->fallback->name);
  const Target *base = fallback ? fallback : extended;
  if (base)
    *target = *base;
  target->base = base;
  target->hides_base = fallback != NULL;
  target->fallback = fallback ? fallback : target->fallback;
  return true;
}

// `row` is NULL for a user's profile.
static const Target *read_target(Catalog *catalog, JsonFile *file, const uint16_t *row) {
  Target *target = ARENA_NEW(&catalog->cache->arena, Target, 1);
  if (!target || !json_file_check_version(file, PROFILE_VERSION))
    return NULL;
  target->elements = UINT64_MAX;
  if (!start_from_base(catalog, file, target))
    return NULL;
  target->row = row;
  target->is_builtin = row != NULL;
  bool is_read = profile_read(&(ProfileReader){file, &catalog->cache->arena, target});
  return is_read && !catalog->arena->heap->exhausted ? target : NULL;
}

// The tests read every built-in profile, so only memory can fail here and in read_entry().
static const Target *open_builtin(Catalog *catalog, size_t index) {
  const Target *target = cache_get(catalog->cache, CACHED_BUILTIN, builtin_name(index));
  if (target)
    return target;
  JsonFile file;
  Text error = {.heap = catalog->arena->heap};
  if (json_file_parse(&file, builtin_name(index), builtin_header(index), &error))
    target = read_target(catalog, &file, builtin_row(index));
  json_file_close(&file);
  text_free(&error);
  catalog->arena->heap->exhausted |= !target;
  return cache_put(catalog->cache, CACHED_BUILTIN, builtin_name(index), target);
}

// NULL for builtin_count().
static const Target *builtin_at(Catalog *catalog, size_t index) {
  if (index == builtin_count())
    return NULL;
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
    target = cache_put(catalog->cache, CACHED_PROFILE, path, read_target(catalog, &file, NULL));
  json_file_close(&file);
  cache_unlock(catalog->cache);
  return target;
}

static bool is_path(const char *word) {
  FileKind kind = file_info(word).kind;
  return strpbrk(word, PATH_SEPARATORS) || strstr(word, ".json") || (kind && kind != FILE_FOLDER);
}

static const Target *open_between(Catalog *catalog, const char *name, Text *error) {
  for (size_t i = 0; i < catalog->chosen.count; i++)
    if (strcmp(catalog->chosen.at[i]->name, name) == 0 &&
        (catalog->chosen.at[i]->older || catalog->chosen.at[i]->newer))
      return catalog->chosen.at[i];
  Neighbours neighbours = release_neighbours(name);
  const Target *older = builtin_at(catalog, neighbours.older), *newer = builtin_at(catalog, neighbours.newer);
  if (!older && !newer) {
    text_format(error, "unknown target '%s'", name);
    release_add_known(error, name);
    text_add(error, "; or give the path of a profile");
    return NULL;
  }
  Target target = older ? *older : *newer;
  target.name = arena_string(catalog->arena, slice_of(name));
  target.description = target.release = NULL;
  target.is_verified = false;
  target.older = older;
  target.newer = newer;
  return target.name ? arena_copy(catalog->arena, &target, 1, sizeof target) : NULL;
}

bool catalog_choose(Catalog *catalog, const char *name_or_path, Text *error) {
  Text name = {.heap = catalog->arena->heap};
  // Only a built-in target's exact name wins over a file.
  bool is_file = release_named(name_or_path) == builtin_count() && is_path(name_or_path);
  release_respell(&name, name_or_path);
  size_t index = release_named(text_string(&name));
  const Target *target = is_file                   ? open_file(catalog, name_or_path, error)
                         : index < builtin_count() ? builtin_at(catalog, index)
                                                   : open_between(catalog, text_string(&name), error);
  text_free(&name);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    if (catalog->chosen.at[i] == target)
      return true;
  return target && VECTOR_PUSH(catalog->arena, catalog->chosen, target);
}

size_t catalog_count(const Catalog *catalog) {
  return catalog->chosen.count ? catalog->chosen.count : builtin_count();
}

const Target *catalog_listed(Catalog *catalog, size_t index) {
  return catalog->chosen.count ? catalog->chosen.at[index] : builtin_at(catalog, index);
}

const Target *catalog_successor(Catalog *catalog, const Target *target) {
  if (target->older || target->newer || !target->is_builtin)
    return target->newer;
  return builtin_at(catalog, release_after(release_named(target->name)));
}

static const TargetOperator *read_entry(Catalog *catalog, Table table, size_t entry) {
  Target holder = {.is_builtin = true};
  JsonFile file;
  Text error = {.heap = catalog->arena->heap};
  bool is_read = json_file_parse(&file, "a built-in profile", builtin_entry_text(entry), &error) &&
                 profile_read_tables(&(ProfileReader){&file, catalog->arena, &holder});
  json_file_close(&file);
  text_free(&error);
  catalog->arena->heap->exhausted |= !is_read;
  return catalog->arena->heap->exhausted ? NULL : holder.tables[table].at;
}

static const TargetOperator *entry_in_row(Catalog *catalog, const uint16_t *row, Table table,
                                          const Node *node) {
  size_t entry = builtin_entry(row, table, name_slice(node->domain), name_slice(node->op_type));
  if (entry && !catalog->entries)
    catalog->entries = ARENA_NEW(catalog->arena, const TargetOperator *, builtin_entry_count());
  if (!entry || !catalog->entries)
    return NULL;
  if (!catalog->entries[entry])
    catalog->entries[entry] = read_entry(catalog, table, entry);
  return catalog->entries[entry];
}

const TargetOperator *catalog_entry(Catalog *catalog, const Target *target, Table table, const Node *node) {
  if (target->row)
    return entry_in_row(catalog, target->row, table, node);
  Slice domain = name_slice(node->domain), name = name_slice(node->op_type);
  const TargetOperator *own = target_own_entry(target, table, domain, name);
  if (own)
    return own->is_withdrawn ? NULL : own;
  // Limits go with the kernel that they were found on.
  bool is_replaced = table == TABLE_LIMITS && target_own_entry(target, TABLE_OPERATORS, domain, name);
  return target->base && !target->hides_base && !is_replaced
             ? entry_in_row(catalog, target->base->row, table, node)
             : NULL;
}

const TargetOperator *catalog_restrictions(Catalog *catalog, const Node *node) {
  return entry_in_row(catalog, builtin_restrictions(), TABLE_LIMITS, node);
}

const TargetOperator *catalog_operator(Catalog *catalog, const Target *target, const Node *node) {
  const TargetOperator *own = catalog_entry(catalog, target, TABLE_OPERATORS, node),
                       *other = target->fallback
                                    ? catalog_entry(catalog, target->fallback, TABLE_OPERATORS, node)
                                    : NULL;
  return other && (other->forms.count || !own) ? other : own;
}
