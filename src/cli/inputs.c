#include "cli/inputs.h"

#include <errno.h>
#include <stdlib.h>

#include "port/process.h"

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
} FolderSearch;

static bool add(FolderSearch *search, const char *path, const char *absolute, const char *failure) {
  Input input = {path, absolute, failure, .setup = setups_get(search->setups, absolute)};
  return input.setup && VECTOR_PUSH(search->arena, *search->inputs, input);
}

static bool add_failure(FolderSearch *search, const char *path, const char *absolute, const char *cause) {
  const char *failure = arena_format(search->arena, "cannot read '%s': %s", path, cause);
  return failure && add(search, path, absolute, failure);
}

static bool search_folder(FolderSearch *search, const char *folder, const char *absolute);

static bool visit_entry(FolderSearch *search, const char *path, const char *absolute) {
  FileInfo file = file_info_unfollowed(path);
  bool is_link = file.kind == FILE_LINK;
  file = is_link ? file_info(path) : file;
  bool is_folder = file.kind == FILE_FOLDER;
  bool could_hide_models = file.error && !is_link && file.error != ENOENT;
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
    return VECTOR_PUSH(search->arena, search->linked, (Folder){path, absolute});
  if (is_folder)
    return search_folder(search, path, absolute);
  if (file.kind != FILE_REGULAR)
    return add_failure(search, path, absolute,
                       file.error ? error_text(file.error).text : "it is not a regular file");
  return add(search, path, absolute, NULL);
}

static bool is_first_visit(FolderSearch *search, const char *folder) {
  FileInfo file = file_info(folder);
  if (file.error)
    return true;
  void **slot = map_slot(&search->visited, file.identity, sizeof file.identity);
  if (!slot || *slot)
    return false;
  *slot = search;
  return true;
}

typedef struct {
  FolderSearch *search;
  Folder folder;
  Arena scratch;
  bool is_good;
} FolderListing;

static bool visit_name(void *context, const char *name) {
  FolderListing *listing = context;
  arena_reset(&listing->scratch);
  listing->is_good = visit_entry(listing->search, path_join(&listing->scratch, listing->folder.path, name),
                                 path_join(&listing->scratch, listing->folder.absolute, name));
  return listing->is_good;
}

static bool search_folder(FolderSearch *search, const char *folder, const char *absolute) {
  if (!is_first_visit(search, folder))
    return true;
  FolderListing listing = {search, {folder, absolute}, {.heap = search->arena->heap}, true};
  int error = folder_visit(folder, visit_name, &listing);
  arena_free(&listing.scratch);
  return error ? add_failure(search, folder, absolute, error_text(error).text) : listing.is_good;
}

static int compare_inputs(const void *a, const void *b) {
  return strcmp(((const Input *)a)->path, ((const Input *)b)->path);
}

static bool add_folder(FolderSearch *search, const char *folder) {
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
  return failure && input.setup && VECTOR_PUSH(search->arena, *search->inputs, input);
}

static const char *refuse_standard_input(const Inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++)
    if (input_is_standard(&inputs->at[i]))
      return "standard input can be read only once";
  return is_terminal(STANDARD_INPUT) ? "standard input is a terminal; pipe a model in, or name a file" : NULL;
}

static bool add_operand(FolderSearch *search, const char *path) {
  Paths *paths = search->setups->paths;
  if (strcmp(path, "-") == 0)
    return add(search, path, paths_absolute(paths, "-"), refuse_standard_input(search->inputs));
  FileInfo file = file_info(path);
  if (file.error)
    return add_failure(search, path, paths_absolute(paths, path), error_text(file.error).text);
  if (file.kind == FILE_FOLDER)
    return add_folder(search, path);
  return add(search, path, paths_absolute(paths, path_is_descriptor(path) ? "-" : path), NULL);
}

static bool add_memory(FolderSearch *search, const char *name, Slice memory) {
  if (!add(search, name, paths_absolute(search->setups->paths, "-"), NULL))
    return false;
  search->inputs->at[search->inputs->count - 1].memory = memory;
  return true;
}

bool inputs_find(Inputs *inputs, Setups *setups) {
  Arena *arena = &setups->program->arena;
  bool is_good = true;
  for (size_t i = 0; is_good && i < setups->arguments->operands.count; i++) {
    FolderSearch search = {.inputs = inputs, .setups = setups, .arena = arena, .visited = map_new(arena)};
    const Host *host = setups->program->host;
    const char *operand = setups->arguments->operands.at[i];
    is_good = host && i < HOST_MODELS && host->models[i].data
                  ? add_memory(&search, operand, host->models[i])
                  : add_operand(&search, path_with_slashes(arena, operand));
  }
  return is_good && !arena->heap->exhausted;
}
