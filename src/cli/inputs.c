#include "cli/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  const char *path, *absolute;
} Folder;

// The search below one folder that was typed.
typedef struct {
  Inputs *inputs;
  Setups *setups;
  Arena *arena;
  Map visited;           // so that links lead to no folder twice
  VECTOR(Folder) linked; // folders behind links, which wait so that real names come first
  size_t excluded_count;
} Search;

static bool add(Search *search, const char *path, const char *absolute, const char *failure) {
  Input input = {path, absolute, failure, .setup = setups_get(search->setups, absolute)};
  return input.setup && VECTOR_PUSH(search->arena->heap, *search->inputs, input);
}

static bool add_failure(Search *search, const char *path, const char *absolute, const char *cause) {
  const char *failure = arena_format(search->arena, "cannot read '%s': %s", path, cause);
  return failure && add(search, path, absolute, failure);
}

static bool search_folder(Search *search, const char *folder, const char *absolute);

static bool visit_entry(Search *search, const char *path, const char *absolute) {
  struct stat status;
  bool is_found = lstat(path, &status) == 0;
  bool is_link = is_found && S_ISLNK(status.st_mode);
  int error = !is_found || (is_link && stat(path, &status) != 0) ? errno : 0;
  bool is_folder = !error && S_ISDIR(status.st_mode);
  bool could_hide_models = error && !is_link && error != ENOENT;
  if (!is_folder && !could_hide_models && !path_has_suffix(path, ".onnx"))
    return true;

  bool is_excluded;
  if (!setups_exclude(search->setups, absolute, &is_excluded))
    return false;
  search->excluded_count += is_excluded;
  if (is_excluded)
    return true;
  path = arena_string(search->arena, slice_of(path));
  absolute = arena_string(search->arena, slice_of(absolute));
  if (!path || !absolute)
    return false;
  if (is_folder && is_link)
    return VECTOR_PUSH(search->arena->heap, search->linked, (Folder){path, absolute});
  if (is_folder)
    return search_folder(search, path, absolute);
  if (error || !S_ISREG(status.st_mode))
    return add_failure(search, path, absolute, error ? strerror(error) : "it is not a regular file");
  return add(search, path, absolute, NULL);
}

static bool is_first_visit(Search *search, const char *folder) {
  struct stat status;
  if (stat(folder, &status) != 0)
    return true;
  uint64_t identity[] = {(uint64_t)status.st_dev, (uint64_t)status.st_ino};
  void **slot = map_slot(&search->visited, identity, sizeof identity);
  if (!slot || *slot)
    return false;
  *slot = search;
  return true;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

static bool search_folder(Search *search, const char *folder, const char *absolute) {
  if (!is_first_visit(search, folder))
    return true;
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, compare_entries);
  if (count < 0)
    return add_failure(search, folder, absolute, strerror(errno));
  Arena scratch = {.heap = search->arena->heap};
  bool is_good = true;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (is_good && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      is_good = visit_entry(search, path_join(&scratch, folder, name), path_join(&scratch, absolute, name));
    arena_reset(&scratch);
    free(entries[i]);
  }
  arena_free(&scratch);
  free(entries);
  return is_good;
}

static int compare_inputs(const void *a, const void *b) {
  return strcmp(((const Input *)a)->path, ((const Input *)b)->path);
}

static bool add_folder(Search *search, const char *folder) {
  Paths *paths = search->setups->paths;
  const char *inside = paths_absolute(paths, path_join(search->arena, folder, "-"));
  const char *absolute = path_folder(search->arena, inside);
  size_t first = search->inputs->count;
  bool is_good = search_folder(search, folder, absolute);
  for (size_t i = 0; is_good && i < search->linked.count; i++)
    is_good = search_folder(search, search->linked.at[i].path, search->linked.at[i].absolute);
  if (!is_good)
    return false;
  if (search->inputs->count > first) {
    qsort(search->inputs->at + first, search->inputs->count - first, sizeof(Input), compare_inputs);
    return true;
  }
  const char *failure =
      arena_format(search->arena, "there is no *.onnx file in or below '%s'%s", folder,
                   search->excluded_count ? " that the configuration does not exclude" : "");
  Input input = {folder, absolute, failure, .setup = setups_get(search->setups, inside)};
  return failure && input.setup && VECTOR_PUSH(search->arena->heap, *search->inputs, input);
}

static const char *refuse_standard_input(const Inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++)
    if (input_is_standard(&inputs->at[i]))
      return "standard input can be read only once";
  return isatty(STDIN_FILENO) ? "standard input is a terminal; pipe a model in, or name a file" : NULL;
}

static bool add_operand(Search *search, const char *path) {
  Paths *paths = search->setups->paths;
  if (strcmp(path, "-") == 0)
    return add(search, path, paths_absolute(paths, "-"), refuse_standard_input(search->inputs));
  struct stat status;
  if (stat(path, &status) != 0) {
    const char *cause = strerror(errno);
    return add_failure(search, path, paths_absolute(paths, path), cause);
  }
  if (S_ISDIR(status.st_mode))
    return add_folder(search, path);
  return add(search, path, paths_absolute(paths, path_is_descriptor(path) ? "-" : path), NULL);
}

bool inputs_find(Inputs *inputs, Setups *setups) {
  Arena *arena = &setups->program->arena;
  bool is_good = true;
  for (size_t i = 0; is_good && i < setups->arguments->operands.count; i++) {
    Search search = {.inputs = inputs, .setups = setups, .arena = arena, .visited = map_new(arena)};
    is_good = add_operand(&search, setups->arguments->operands.at[i]);
    map_free(&search.visited);
    free(search.linked.at);
  }
  return is_good && !arena->heap->exhausted;
}
