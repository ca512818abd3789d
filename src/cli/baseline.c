#include "cli/baseline.h"

#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"
#include "cli/paths.h"
#include "json/file.h"

enum { BASELINE_VERSION = 1 };

typedef struct Accepted {
  const char *model, *rule, *identity, *message; // printable; the message is only for people
  onnxcheck_severity severity;                   // the worst that is accepted
  bool is_matched;                               // while the model is filtered
  struct Accepted *next;                         // of the same model
} Accepted;

typedef struct {
  Accepted *entries;
  bool is_recorded;
} ModelEntries;

struct Baseline {
  Program *program;
  const char *folder;
  Map models;  // ModelEntries by path
  Map entries; // by path, rule and identity
};

Baseline *baseline_new(Program *program, const char *folder) {
  Baseline *baseline = ARENA_NEW(&program->arena, Baseline, 1);
  if (baseline)
    *baseline = (Baseline){program, folder, map_new(&program->arena), map_new(&program->arena)};
  return baseline;
}

static const char *model_name(Baseline *baseline, const char *absolute) {
  Arena *arena = &baseline->program->arena;
  Text name = {.heap = arena->heap};
  text_add_printable(&name, slice_of(path_relative(arena, baseline->folder, absolute)));
  return text_finish(&name, arena);
}

static Slice key_of(Baseline *baseline, const Accepted *entry) {
  return slice_if(
      arena_format(&baseline->program->arena, "%s\n%s\n%s", entry->model, entry->rule, entry->identity));
}

static Accepted entry_for(const char *model, const onnxcheck_diagnostic *diagnostic) {
  return (Accepted){.model = model,
                    .rule = diagnostic_part(diagnostic, ONNXCHECK_RULE).data,
                    .identity = diagnostic_part(diagnostic, ONNXCHECK_IDENTITY).data,
                    .message = diagnostic_part(diagnostic, ONNXCHECK_MESSAGE).data,
                    .severity = onnxcheck_diagnostic_severity(diagnostic)};
}

static ModelEntries *entries_of(Baseline *baseline, const char *model) {
  void **slot = map_slot(&baseline->models, model, strlen(model));
  if (slot && !*slot)
    *slot = ARENA_NEW(&baseline->program->arena, ModelEntries, 1);
  return slot ? *slot : NULL;
}

static const char *keep(Baseline *baseline, const char *string) {
  const char *copy = arena_string(&baseline->program->arena, slice_of(string));
  return copy ? copy : "";
}

static void add(Baseline *baseline, const Accepted *added) {
  ModelEntries *model = entries_of(baseline, added->model);
  Slice key = key_of(baseline, added);
  void **slot = model ? map_slot(&baseline->entries, key.data, key.length) : NULL;
  Accepted *entry = slot ? *slot : NULL;
  if (slot && !entry && (entry = ARENA_NEW(&baseline->program->arena, Accepted, 1))) {
    *entry = (Accepted){.model = model->entries ? model->entries->model : keep(baseline, added->model),
                        .rule = keep(baseline, added->rule),
                        .identity = keep(baseline, added->identity),
                        .next = model->entries};
    *slot = model->entries = entry;
  }
  if (entry) {
    entry->message = keep(baseline, added->message);
    entry->severity = added->severity;
  }
}

// An entry that states none accepts any.
static bool read_severity(JsonFile *file, const json_t *object, onnxcheck_severity *severity) {
  json_t *name;
  if (!json_file_member(file, object, "severity", JSON_STRING, false, &name))
    return false;
  for (*severity = ONNXCHECK_ERROR; *severity > ONNXCHECK_OFF; --*severity)
    if (!name || strcmp(json_string_value(name), severity_name(*severity)) == 0)
      return true;
  return json_file_fail(file, object, "severity", "'severity' must be \"error\", \"warning\" or \"note\"");
}

static bool read_entry(Baseline *baseline, JsonFile *file, const json_t *list, size_t index) {
  static const char *const keys[] = {"path", "rule", "identity", "severity", "message", NULL};
  const json_t *object = json_array_get(list, index);
  if (!json_is_object(object))
    return json_file_fail_at(file, list, index, "a finding must be an object");
  json_t *path, *rule, *identity, *message;
  onnxcheck_severity severity;
  if (!json_file_check_keys(file, object, keys) ||
      !json_file_member(file, object, "path", JSON_STRING, true, &path) ||
      !json_file_member(file, object, "rule", JSON_STRING, true, &rule) ||
      !json_file_member(file, object, "identity", JSON_STRING, true, &identity) ||
      !json_file_member(file, object, "message", JSON_STRING, false, &message) ||
      !read_severity(file, object, &severity))
    return false;
  const ModelEntries *known = map_get(&baseline->models, json_string_value(path), json_string_length(path));
  if (known && known->is_recorded)
    return true;
  add(baseline, &(Accepted){.model = json_string_value(path),
                            .rule = json_string_value(rule),
                            .identity = json_string_value(identity),
                            .message = message ? json_string_value(message) : "",
                            .severity = severity});
  return true;
}

// Close the file either way.
static bool read_file(Baseline *baseline, JsonFile *file, const char *path) {
  size_t most_bytes = file_info(path).kind == FILE_REGULAR ? LIMIT_BASELINE_BYTES : LIMIT_JSON_BYTES;
  json_t *list = NULL;
  bool is_good = json_file_open_within(file, path, most_bytes, &baseline->program->error) &&
                 json_file_check_version(file, BASELINE_VERSION) &&
                 json_file_check_keys(file, file->root, (const char *const[]){"version", "findings", NULL}) &&
                 json_file_member(file, file->root, "findings", JSON_ARRAY, true, &list);
  for (size_t i = 0; is_good && i < json_array_size(list); i++)
    is_good = read_entry(baseline, file, list, i);
  return is_good;
}

// A baseline that is merely damaged can be written anew. Another kind of file, or a later version, cannot.
static bool is_replaceable(const JsonFile *file) {
  return file->is_read && json_integer_value(json_object_get(file->root, "version")) <= BASELINE_VERSION &&
         (!json_object_size(file->root) || json_object_get(file->root, "findings"));
}

bool baseline_read(Baseline *baseline, const char *path) {
  JsonFile file;
  bool is_good = read_file(baseline, &file, path);
  if (!is_good && (is_replaceable(&file) || !file_info(path).kind))
    program_fail(baseline->program, "; --write-baseline makes a new baseline");
  json_file_close(&file);
  return is_good;
}

bool baseline_merge(Baseline *baseline, const char *path) {
  JsonFile file;
  bool is_good = read_file(baseline, &file, path) || is_replaceable(&file) || !file_info(path).kind;
  json_file_close(&file);
  if (is_good)
    text_clear(&baseline->program->error);
  return is_good ||
         program_fail(baseline->program, "; --write-baseline would overwrite it, so name another file");
}

bool baseline_knows(Baseline *baseline, const char *model) {
  const char *name = model_name(baseline, model);
  return map_get(&baseline->models, name, strlen(name)) != NULL;
}

void baseline_filter(Baseline *baseline, const char *model, Diagnostics *diagnostics, Summary *summary) {
  const char *name = model_name(baseline, model);
  const ModelEntries *known = map_get(&baseline->models, name, strlen(name));
  if (!known)
    return;
  for (Accepted *entry = known->entries; entry; entry = entry->next)
    entry->is_matched = false;
  size_t kept = 0;
  for (size_t i = 0; i < diagnostics->count; i++) {
    Accepted found = entry_for(name, diagnostics->at[i]);
    Slice key = key_of(baseline, &found);
    Accepted *entry = map_get(&baseline->entries, key.data, key.length);
    if (entry)
      entry->is_matched = true;
    if (!entry || found.severity > entry->severity)
      diagnostics->at[kept++] = diagnostics->at[i];
  }
  summary->baselined += diagnostics->count - kept;
  diagnostics->count = kept;
  for (const Accepted *entry = known->entries; entry; entry = entry->next)
    summary->outdated += !entry->is_matched;
}

void baseline_record(Baseline *baseline, const char *model, const Diagnostics *diagnostics) {
  const char *name = model_name(baseline, model);
  ModelEntries *known = entries_of(baseline, name);
  if (!known)
    return;
  known->is_recorded = true;
  for (size_t i = 0; i < diagnostics->count; i++) {
    Accepted found = entry_for(name, diagnostics->at[i]);
    add(baseline, &found);
  }
}

static int compare_entries(const void *a, const void *b) {
  const Accepted *left = a;
  const Accepted *right = b;
  int order = strcmp(left->model, right->model);
  order = order ? order : strcmp(left->rule, right->rule);
  return order ? order : strcmp(left->identity, right->identity);
}

static void write_entry(JsonWriter *json, const Accepted *entry) {
  write_break(json, 4);
  write_object(json, NULL);
  write_string(json, "path", entry->model);
  write_string(json, "rule", entry->rule);
  write_string(json, "identity", entry->identity);
  write_string(json, "severity", severity_name(entry->severity));
  write_string(json, "message", entry->message);
  write_end(json);
}

typedef struct {
  Arena *arena;
  Slice printed;
  const char *name; // that prints so, or NULL
} Lookup;

static bool match_printed(void *context, const char *name) {
  Lookup *lookup = context;
  if (slice_is(lookup->printed, text_shown(lookup->arena, slice_of(name))))
    lookup->name = arena_string(lookup->arena, slice_of(name));
  return !lookup->name;
}

// Its path was made printable, so a part with an escape is looked for among its folder's names.
static bool is_deleted(const Baseline *baseline, const char *model) {
  Arena scratch = {.heap = &baseline->program->heap};
  const char *path = baseline->folder;
  for (const char *rest = model; *rest; rest += *rest == '/') {
    Lookup lookup = {&scratch, {rest, strcspn(rest, "/")}, NULL};
    if (memchr(rest, '\\', lookup.printed.length))
      (void)folder_visit(path, match_printed, &lookup);
    const char *name = lookup.name ? lookup.name : arena_string(&scratch, lookup.printed);
    path = path_join(&scratch, path, name ? name : "");
    rest += lookup.printed.length;
  }
  int error = file_info(path).error;
  arena_free(&scratch);
  return error == ENOENT || error == ENOTDIR;
}

bool baseline_write(const Baseline *baseline, Stream *stream) {
  VECTOR(Accepted) sorted = {0};
  for (size_t i = 0; i < baseline->models.values.count; i++) {
    const ModelEntries *model = baseline->models.values.at[i];
    // A model that was not checked keeps its entries for as long as it exists.
    bool is_kept =
        model && model->entries && (model->is_recorded || !is_deleted(baseline, model->entries->model));
    for (const Accepted *entry = is_kept ? model->entries : NULL; entry; entry = entry->next)
      (void)VECTOR_PUSH(&baseline->program->arena, sorted, *entry);
  }
  if (sorted.count)
    qsort(sorted.at, sorted.count, sizeof(Accepted), compare_entries);
  JsonWriter json = {.out = &stream->text};
  write_object(&json, NULL);
  write_break(&json, 2);
  write_integer(&json, "version", BASELINE_VERSION);
  write_break(&json, 2);
  write_list(&json, "findings");
  for (size_t i = 0; i < sorted.count && stream->written <= LIMIT_BASELINE_BYTES; i++) {
    write_entry(&json, &sorted.at[i]);
    stream_flush_if_full(stream);
  }
  write_break(&json, 2);
  write_end(&json);
  write_break(&json, 0);
  write_end_to(&json, 0);
  return stream->written + stream->text.bytes.count <= LIMIT_BASELINE_BYTES ||
         program_fail(baseline->program,
                      "the baseline was not written, because it would pass the limit of %d MiB; ignore the "
                      "commonest rule, or give each folder its own",
                      LIMIT_BASELINE_BYTES >> 20);
}
