#include "cli/paths.h"

#include <strings.h>

#include "base/text.h"

static const char *copy(Arena *arena, Slice text) {
  const char *string = arena_string(arena, text);
  return string ? string : "";
}

Paths paths_new(Arena *arena) {
  char folder[PATH_BYTES];
  // A working folder that was deleted must not keep absolute paths from being checked.
  bool is_found = path_resolve(".", folder);
  return (Paths){.arena = arena,
                 .working_folder = copy(arena, slice_of(is_found ? folder : "/")),
                 .resolved_folders = map_new(arena)};
}

const char *path_with_slashes(Arena *arena, const char *path) {
  char *changed = strchr(path, '\\') ? arena_string(arena, slice_of(path)) : NULL;
  if (changed)
    path_use_slashes(changed);
  return changed ? changed : path;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
  Text path = {.heap = arena->heap};
  if (*folder && !path_root_length(name)) {
    text_add(&path, folder);
    text_add(&path, folder[strlen(folder) - 1] == '/' ? "" : "/");
  }
  text_add(&path, name);
  return text_finish(&path, arena);
}

static Slice folder_of(const char *path) {
  size_t length = path_folder_length(path);
  return length ? (Slice){path, length - (length > path_root_length(path))} : slice_of(".");
}

const char *path_folder(Arena *arena, const char *path) {
  return copy(arena, folder_of(path));
}

const char *path_below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  length -= length && length == path_root_length(folder) && folder[length - 1] == '/';
  if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
    return NULL;
  return path + length + (path[length] == '/');
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
  Text way = {.heap = arena->heap};
  for (; !path_below(folder, path) && !path_is_root(folder); folder = path_folder(arena, folder))
    text_add(&way, "../");
  const char *rest = path_below(folder, path);
  if (!rest)
    text_clear(&way);
  text_add(&way, rest ? rest : path);
  return text_finish(&way, arena);
}

bool path_has_suffix(const char *path, const char *suffix_in_any_case) {
  size_t length = strlen(path);
  size_t suffix_length = strlen(suffix_in_any_case);
  return length >= suffix_length && strcasecmp(path + length - suffix_length, suffix_in_any_case) == 0;
}

// Drops `.` and repeated slashes, and resolves `..` by name.
static const char *normalise(Arena *arena, const char *absolute) {
  Text path = {.heap = arena->heap};
  size_t root = path_root_length(absolute);
  root -= root && absolute[root - 1] == '/';
  text_add_slice(&path, (Slice){absolute, root});
  for (const char *rest = absolute + root; *(rest += strspn(rest, "/"));) {
    Slice part = {rest, strcspn(rest, "/")};
    rest += part.length;
    if (slice_is(part, "..")) {
      while (path.bytes.count > root && path.bytes.at[--path.bytes.count] != '/')
        continue;
    } else if (!slice_is(part, ".")) {
      text_add(&path, "/");
      text_add_slice(&path, part);
    }
  }
  text_add(&path, path.bytes.count > root ? "" : "/");
  return text_finish(&path, arena);
}

static const char *resolve_folder(Paths *paths, const char *folder) {
  const char *joined = path_join(paths->arena, paths->working_folder, folder);
  bool is_below = path_below(paths->working_folder, joined) && !strstr(joined, "/..");
  char real[PATH_BYTES];
  return !is_below && path_resolve(folder, real) ? copy(paths->arena, slice_of(real))
                                                 : normalise(paths->arena, joined);
}

const char *paths_absolute(Paths *paths, const char *path) {
  Slice folder = folder_of(path);
  void **resolved = map_slot(&paths->resolved_folders, folder.data, folder.length);
  if (!resolved)
    return "";
  if (!*resolved)
    *resolved = (void *)resolve_folder(paths, copy(paths->arena, folder));
  return path_join(paths->arena, *resolved, path + path_folder_length(path));
}

const char *paths_anchor(Paths *paths, const char *path) {
  FileKind kind = file_info(path).kind;
  if (path_is_descriptor(path) || (kind && kind != FILE_REGULAR))
    return paths->working_folder;
  return path_folder(paths->arena, paths_absolute(paths, path));
}

static const char *find_repository(Paths *paths) {
  for (const char *folder = paths->working_folder; !path_is_root(folder);
       folder = path_folder(paths->arena, folder))
    if (file_info(path_join(paths->arena, folder, ".git")).kind)
      return folder;
  // In an image without git, the runners unpack an archive instead.
  static const char *const variables[] = {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    char folder[PATH_BYTES];
    if (path_of_variable(variables[i], folder) && path_root_length(folder) &&
        path_below(folder, paths->working_folder))
      return copy(paths->arena, slice_of(folder));
  }
  return paths->working_folder;
}

static const char *below_repository(Paths *paths, const char *absolute) {
  if (!paths->repository)
    paths->repository = find_repository(paths);
  return path_below(paths->repository, absolute);
}

const char *paths_in_repository(Paths *paths, const char *absolute) {
  const char *rest = below_repository(paths, absolute);
  return rest && *rest ? rest : absolute;
}

const char *paths_working_folder_in_repository(Paths *paths) {
  const char *rest = below_repository(paths, paths->working_folder);
  return rest ? rest : "";
}
