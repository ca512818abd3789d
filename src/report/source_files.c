#include "report/source_files.h"

#include "base/limits.h"
#include "port/files.h"

// The names after the last `..`, with slashes between them, so that the result cannot lead out of a folder.
static void add_names(Text *tail, const char *path) {
  while (*(path += strspn(path, "/\\"))) {
    Slice name = {path, strcspn(path, "/\\")};
    path += name.length;
    if (slice_is(name, "..")) {
      text_clear(tail);
    } else if (!slice_is(name, ".")) {
      text_add(tail, tail->bytes.count ? "/" : "");
      text_add_slice(tail, name);
    }
  }
}

// Leaves `path` as it was.
static bool is_file_below(char *path) {
  if (path_root_length(path) || path_quirk(path))
    return false;
  for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    FileKind kind = file_info_unfollowed(path).kind;
    *slash = '/';
    if (kind != FILE_FOLDER)
      return false;
  }
  return file_info_unfollowed(path).kind == FILE_REGULAR;
}

// The longest tail that is a file. Every package has an __init__.py, so that name alone proves nothing.
static const char *find_tail(Text *path) {
  size_t start = path->bytes.count;
  const char *found = NULL;
  for (int names = 0; start && names < LIMIT_SOURCE_DEPTH; names++) {
    for (start--; start && path->bytes.at[start - 1] != '/';)
      start--;
    char *tail = path->bytes.at + start;
    if (strcmp(tail, "__init__.py") != 0 && is_file_below(tail))
      found = tail;
  }
  return found;
}

// An installed file is the project's only if the project holds that package: its modeling.py is not ours.
static const char *find_file(Arena *arena, const onnxcheck_source *source) {
  Text path = {.heap = arena->heap};
  add_names(&path, source->package_file ? source->package_file : source->file);
  const char *found = arena->heap->exhausted ? NULL : find_tail(&path);
  if (source->package_file && found != path.bytes.at)
    found = NULL;
  found = found ? arena_string(arena, slice_of(found)) : NULL;
  text_free(&path);
  return found;
}

// The file's path from the working folder, or NULL if it is not below that.
static const char *local_file(Report *report, const onnxcheck_source *source) {
  size_t known = report->local_files.values.count;
  void **slot = map_slot(&report->local_files, source->file, strlen(source->file));
  if (slot && report->local_files.values.count > known)
    *slot = (void *)find_file(report->arena, source);
  return slot ? *slot : NULL;
}

const char *source_shown_file(Report *report, const onnxcheck_source *source) {
  const char *local = local_file(report, source);
  return local ? local : source->package_file ? source->package_file : source->file;
}

Anchor anchor_of(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  const onnxcheck_source *source = diagnostic ? onnxcheck_diagnostic_source(diagnostic) : NULL;
  const char *local = source ? local_file(report, source) : NULL;
  if (!local)
    return (Anchor){outcome->repository_path, 1, false};
  Text *path = &report->anchor_path;
  text_clear(path);
  text_format(path, "%s%s%s", outcome->working_folder, *outcome->working_folder ? "/" : "", local);
  return (Anchor){text_string(path), source->line, true};
}
