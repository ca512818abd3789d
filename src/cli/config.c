#include "cli/config.h"

#include "cli/pattern.h"
#include "json/file.h"

enum { CONFIG_VERSION = 1 };

typedef struct {
  Program *program;
  Config *config;
  JsonFile file;
  const char *folder;         // of the file, as messages should show it
  onnxcheck_checker *checker; // tries names out, so that a wrong one is blamed on its line
} Reader;

// A member of an object in the file.
typedef struct {
  const json_t *parent;
  const char *key;
  json_t *value;
} Member;

// A member holds one value or a list of them.
static size_t count_of(Member member) {
  return json_is_array(member.value) ? json_array_size(member.value) : 1;
}

static const json_t *item_of(Member member, size_t index) {
  return json_is_array(member.value) ? json_array_get(member.value, index) : member.value;
}

#define WHOLE_MEMBER SIZE_MAX

// Moves the program's error to its place in the file: an item of the member, or WHOLE_MEMBER.
static bool blame(Reader *reader, Member member, size_t index) {
  const char *cause = arena_string(&reader->program->arena, text_slice(&reader->program->error));
  text_clear(&reader->program->error);
  if (!cause)
    return false;
  return json_is_array(member.value) && index < count_of(member)
             ? json_file_fail_at(&reader->file, member.value, index, "%s", cause)
             : json_file_fail(&reader->file, member.parent, member.key, "%s", cause);
}

static bool refuse_type(Reader *reader, Member member, size_t index, const char *wanted) {
  program_fail(reader->program, "'%s' must be %s", member.key, wanted);
  return blame(reader, member, index);
}

static bool read_patterns(Reader *reader, Member member, Patterns *patterns) {
  for (size_t i = 0; i < count_of(member); i++) {
    const char *pattern = json_string_value(item_of(member, i));
    if (!pattern || !*pattern)
      return refuse_type(reader, member, i, "a list of patterns, such as [\"third_party/\"]");
    if (*pattern == '!')
      return refuse_type(reader, member, i,
                         "free of negated patterns; write \\\\! for a name that starts with !");
    const char *kept = arena_string(&reader->program->arena, slice_of(pattern));
    if (!kept || !VECTOR_PUSH(&reader->program->arena, *patterns, kept))
      return false;
  }
  return true;
}

static bool is_link(const char *path) {
  return file_info_unfollowed(path).kind == FILE_LINK;
}

// A configuration can come with a downloaded model, so it must not be able to replace any file it likes.
static bool check_output(Reader *reader, const char *name, const char *path) {
  Arena *arena = &reader->program->arena;
  bool is_inside = !path_root_length(name) && !path_quirk(name) && !strstr(name, "..") && !is_link(path);
  for (const char *rest = name; is_inside && strchr(rest, '/');) {
    rest = path_folder(arena, rest);
    is_inside = !is_link(path_join(arena, reader->folder, rest));
  }
  if (is_inside)
    return true;
  return program_fail(reader->program,
                      "'output' must be in or below this file's folder, and not behind a link; "
                      "use -o to write elsewhere");
}

static bool names_file(Reader *reader, const Setting *setting) {
  ArgumentKind kind = options[setting->option].value.kind;
  if (kind != ARGUMENT_TARGET)
    return kind == ARGUMENT_FILE || kind == ARGUMENT_MODEL;
  FileKind found = file_info(path_join(&reader->program->arena, reader->folder, setting->text)).kind;
  return strchr(setting->text, '/') || path_has_suffix(setting->text, ".json") ||
         (found && found != FILE_FOLDER);
}

static bool complete_setting(Reader *reader, Setting *setting) {
  setting->is_configured = true;
  if (names_file(reader, setting)) {
    const char *name = setting->text;
    setting->text = path_join(&reader->program->arena, reader->folder, name);
    return setting->option != OPTION_OUTPUT || check_output(reader, name, setting->text);
  }
  return setting_apply(setting, reader->checker) == ONNXCHECK_OK ||
         program_fail(reader->program, "%s", onnxcheck_error(reader->checker));
}

static bool add_setting(Reader *reader, Settings *settings, OptionId option, const char *value) {
  size_t first = settings->count;
  bool is_good = settings_parse(reader->program, settings, option, value, reader->folder);
  for (size_t i = first; is_good && i < settings->count; i++)
    is_good = complete_setting(reader, &settings->at[i]);
  return is_good;
}

static bool add_number(Reader *reader, Settings *settings, OptionId option, int64_t number) {
  return VECTOR_PUSH(&reader->program->arena, *settings, (Setting){.option = option, .number = number});
}

// Spells a string, a whole number, a boolean or a list of them as the command line does.
static bool spell(Text *out, const json_t *value, bool takes_booleans) {
  if (json_is_string(value))
    text_add(out, json_string_value(value));
  if (json_is_integer(value))
    text_format(out, "%lld", (long long)json_integer_value(value));
  if (json_is_boolean(value))
    text_add(out, json_is_true(value) ? "1" : "0");
  for (size_t i = 0; i < json_array_size(value); i++) {
    text_add(out, i ? "," : "");
    if (json_is_array(json_array_get(value, i)) || !spell(out, json_array_get(value, i), takes_booleans))
      return false;
  }
  return json_is_string(value) || json_is_integer(value) || json_is_array(value) ||
         (takes_booleans && json_is_boolean(value));
}

// {"batch": 8}, {"macs": "2G"} or {"image": [1, 3, 224, 224]}
static bool read_sizes(Reader *reader, Member member, OptionId option, Settings *settings) {
  Member size = {.parent = member.value};
  json_object_foreach(member.value, size.key, size.value) {
    Text text = {.heap = &reader->program->heap};
    text_format(&text, "%s=", size.key);
    bool is_spelt = spell(&text, size.value, option == OPTION_INPUT_VALUE);
    const char *value = text_finish(&text, &reader->program->arena);
    if (!is_spelt)
      return refuse_type(reader, size, WHOLE_MEMBER,
                         option == OPTION_DIM           ? "a whole number or a range such as \"1..8\""
                         : option == OPTION_BUDGET      ? "a whole number or an amount such as \"50MB\""
                         : option == OPTION_INPUT_SHAPE ? "a list of whole numbers"
                                                        : "true, false, or whole numbers");
    if (!add_setting(reader, settings, option, value))
      return blame(reader, size, WHOLE_MEMBER);
  }
  return true;
}

static bool read_option(Reader *reader, Member member, OptionId option, Settings *settings) {
  ArgumentKind kind = options[option].value.kind;
  if (kind == ARGUMENT_NONE)
    return json_is_boolean(member.value) ? add_number(reader, settings, option, json_is_true(member.value))
                                         : refuse_type(reader, member, WHOLE_MEMBER, "true or false");
  if (kind == ARGUMENT_NUMBER)
    return json_is_integer(member.value) && json_integer_value(member.value) >= 0
               ? add_number(reader, settings, option, json_integer_value(member.value))
               : refuse_type(reader, member, WHOLE_MEMBER, "a whole number from 0 up");
  if ((kind == ARGUMENT_DIM || kind == ARGUMENT_SHAPE || kind == ARGUMENT_VALUE || kind == ARGUMENT_BUDGET) &&
      json_is_object(member.value))
    return read_sizes(reader, member, option, settings);
  if (!options[option].is_repeatable && !json_is_string(member.value))
    return refuse_type(reader, member, WHOLE_MEMBER, "a string");
  for (size_t i = 0; i < count_of(member); i++) {
    const char *value = json_string_value(item_of(member, i));
    if (!value)
      return refuse_type(reader, member, i, "a string or a list of strings");
    if (!add_setting(reader, settings, option, value))
      return blame(reader, member, i);
  }
  return true;
}

static bool is_severity(const Setting *setting) {
  return setting->option == OPTION_IGNORE || setting->option == OPTION_WARN ||
         setting->option == OPTION_ERROR;
}

// Formatters sort an object's keys, so their order must not matter: a rule beats its group, and that `all`.
static bool order_severities(Reader *reader, Settings *settings) {
  enum { ALL, GROUP, OTHER, RANKS };
  Arena *arena = &reader->program->arena;
  Settings ranked[RANKS] = {0};
  for (size_t i = 0; i < settings->count; i++) {
    const Setting *setting = &settings->at[i];
    bool is_broad = is_severity(setting) && onnxcheck_rule_at(setting->text, 1);
    size_t rank = !is_broad ? OTHER : strcmp(setting->text, "all") == 0 ? ALL : GROUP;
    (void)VECTOR_PUSH(arena, ranked[rank], *setting);
  }
  settings->count = 0;
  for (size_t rank = 0; rank < RANKS; rank++)
    settings_append(arena, settings, &ranked[rank]);
  return !arena->heap->exhausted;
}

// Reads the members that are options of the scope or a narrower one. `other_keys` may be there too.
static bool read_options(Reader *reader, json_t *object, OptionScope scope, const char *const *other_keys,
                         Settings *settings) {
  const char *keys[2 * OPTION_COUNT] = {0};
  size_t key_count = 0;
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (options[id].scope >= scope)
      keys[key_count++] = options[id].name;
    else if (id != OPTION_VERSION && json_object_get(object, options[id].name))
      return json_file_fail(&reader->file, object, options[id].name, "'%s' belongs %s", options[id].name,
                            options[id].scope == SCOPE_RUN
                                ? "at the top of the file: it concerns the whole run"
                                : "on the command line");
  }
  while (*other_keys)
    keys[key_count++] = *other_keys++;
  if (!json_file_check_keys(&reader->file, object, keys))
    return false;

  Member member = {.parent = object};
  json_object_foreach(object, member.key, member.value) {
    OptionId id = option_named(slice_of(member.key));
    if (id < OPTION_COUNT && options[id].scope >= scope && !read_option(reader, member, id, settings))
      return false;
  }
  return order_severities(reader, settings);
}

static bool read_overrides(Reader *reader, const json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    json_t *object = json_array_get(list, i);
    Member paths = {object, "paths", json_object_get(object, "paths")};
    if (!VECTOR_PUSH(&reader->program->arena, reader->config->overrides, (Override){0}))
      return false;
    Override *override = &reader->config->overrides.at[i];
    if (json_is_object(object) &&
        !read_options(reader, object, SCOPE_MODEL, (const char *const[]){"paths", NULL}, &override->settings))
      return false;
    if (!paths.value)
      return json_file_fail_at(&reader->file, list, i, "an override must be an object with 'paths'");
    if (!read_patterns(reader, paths, &override->paths))
      return false;
  }
  return true;
}

static bool read_root(Reader *reader) {
  json_t *root = reader->file.root;
  Member exclude = {root, "exclude", json_object_get(root, "exclude")};
  json_t *overrides = NULL;
  return (!json_object_get(root, "version") || json_file_check_version(&reader->file, CONFIG_VERSION)) &&
         read_options(reader, root, SCOPE_RUN, (const char *const[]){"version", "exclude", "overrides", NULL},
                      &reader->config->settings) &&
         (!exclude.value || read_patterns(reader, exclude, &reader->config->excluded)) &&
         json_file_member(&reader->file, root, "overrides", JSON_ARRAY, false, &overrides) &&
         read_overrides(reader, overrides);
}

bool config_read(Program *program, Paths *paths, const char *path, Config *config) {
  config->folder = paths_anchor(paths, path);
  const char *below = path_below(paths->working_folder, config->folder);
  Reader reader = {.program = program,
                   .config = config,
                   .folder = below ? below : config->folder,
                   .checker = program_new_checker(program)};
  if (!reader.checker)
    return false;
  bool is_read = json_file_open(&reader.file, path, &program->error) && read_root(&reader);
  json_file_close(&reader.file);
  onnxcheck_free(reader.checker);
  return is_read;
}

bool config_matches(const Config *config, Arena *arena, const Patterns *patterns, const char *absolute) {
  if (!patterns->count)
    return false;
  const char *path = path_below(config->folder, absolute);
  path = path ? path : path_relative(arena, config->folder, absolute);
  for (size_t i = 0; i < patterns->count; i++)
    if (pattern_matches(patterns->at[i], path))
      return true;
  return false;
}
