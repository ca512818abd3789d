#include "cli/overwrite.h"

#include "json/text.h"

enum { HEAD_BYTES = 16 << 10, LONGEST_CHARACTER = 4 };

static const OptionId written[] = {OPTION_OUTPUT, OPTION_SAVE, OPTION_WRITE_BASELINE};

// Absent unless the option names a file that is there to be replaced.
static FileInfo replaced_by(const Settings *settings, OptionId option) {
  const char *path = settings_text(settings, option);
  FileInfo file = path && strcmp(path, "-") != 0 ? file_info(path) : (FileInfo){0};
  return file.kind == FILE_REGULAR ? file : (FileInfo){0};
}

static bool refuse(Program *program, const Settings *settings, OptionId option, const char *role) {
  return program_fail(program, "--%s would overwrite '%s', which is %s; name another file",
                      options[option].name, settings_text(settings, option), role);
}

static bool spares(Program *program, const Settings *settings, OptionId option, const char *path,
                   const char *role) {
  FileInfo file = replaced_by(settings, option);
  return !file.kind ||
         !is_same_file(file, strcmp(path, "-") == 0 ? descriptor_info(STANDARD_INPUT) : file_info(path)) ||
         refuse(program, settings, option, role);
}

static bool both_spare(Program *program, const Settings *settings, const char *path, const char *role) {
  return spares(program, settings, OPTION_OUTPUT, path, role) &&
         spares(program, settings, OPTION_WRITE_BASELINE, path, role);
}

bool overwrite_check_data(Program *program, const Settings *settings, const onnxcheck_result *result) {
  const char *path;
  for (size_t i = 0; result && (path = onnxcheck_data_file_at(result, i)); i++)
    if (!both_spare(program, settings, path, "a model's external data"))
      return false;
  return true;
}

bool overwrite_check_data_of(Program *program, const Settings *settings, const char *model) {
  bool replaces =
      replaced_by(settings, OPTION_OUTPUT).kind || replaced_by(settings, OPTION_WRITE_BASELINE).kind;
  onnxcheck_checker *checker =
      replaces && file_info(model).kind == FILE_REGULAR ? program_new_checker(program) : NULL;
  onnxcheck_result *result = NULL;
  if (checker && onnxcheck_check_file(checker, model, &result) == ONNXCHECK_NO_MEMORY)
    program->heap.exhausted = true;
  bool is_spared = overwrite_check_data(program, settings, result);
  onnxcheck_result_free(result);
  onnxcheck_free(checker);
  return is_spared;
}

static bool spare_files_of(Program *program, const Settings *settings, const Settings *read) {
  for (size_t i = 0; i < read->count; i++) {
    const Setting *setting = &read->at[i];
    bool is_read = value_takes_files(&options[setting->option].value) && setting->option != OPTION_OUTPUT &&
                   setting->option != OPTION_WRITE_BASELINE && setting->option != OPTION_SAVE;
    size_t count = setting->option == OPTION_BASELINE ? COUNT_OF(written) - 1
                                                      : COUNT_OF(written); // a baseline may be updated
    for (size_t j = 0; is_read && j < count; j++)
      if (!spares(program, settings, written[j], setting->text, "an input of this run"))
        return false;
    if (setting->option == OPTION_INTERFACE && !overwrite_check_data_of(program, settings, setting->text))
      return false;
  }
  return true;
}

// In protobuf's text format, JSON or ONNX's own syntax, a model starts with one of its fields.
static bool starts_like_model(const char *text) {
  static const char *const fields[] = {"ir_version",    "irVersion",    "opset_import", "opsetImport",
                                       "producer_name", "producerName", "doc_string",   "docString",
                                       "domain",        "functions",    "graph"};
  while (*(text += strspn(text, " \t\r\n<{\"")) == '#')
    text += strcspn(text, "\n");
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (slice_is((Slice){text, strcspn(text, " :{\"")}, fields[i]))
      return true;
  return false;
}

// What a file that starts like this is, unless it is text that we could have written.
static const char *precious_role(Text *text, Slice head) {
  bool is_decoded = !json_text_decode(text, head) || text->bytes.count > HEAD_BYTES - LONGEST_CHARACTER;
  const char *string = text_string(text);
  // Numbers can pass for UTF-16, which is only for JSON.
  bool is_text = is_decoded && (!memchr(head.data, 0, head.length) || *string == '{');
  for (const char *at = string; is_text && *at; at++)
    is_text = (unsigned char)*at >= ' ' || strchr("\t\n\r\033", *at);
  if (!is_text)
    return "not text, and may be a model or its weights";
  if (slice_starts_with(slice_of(string), "version https://git-lfs"))
    return "a Git LFS pointer";
  return starts_like_model(string) ? "a model" : NULL;
}

static bool spares_content(Program *program, const Settings *settings, OptionId option) {
  const char *path = settings_text(settings, option);
  // What the shell has opened for our output is added to, not replaced.
  FileInfo file = replaced_by(settings, option);
  if (!file.kind || is_same_file(file, descriptor_info(STANDARD_OUTPUT)) ||
      is_same_file(file, descriptor_info(STANDARD_ERROR)))
    return true;
  char head[HEAD_BYTES];
  int descriptor = file_open(path, OPEN_READ_AT_ONCE);
  ptrdiff_t length = descriptor < 0 ? -1 : file_read(descriptor, head, sizeof head);
  file_close(descriptor);
  Text text = {.heap = &program->heap};
  const char *role = path_has_suffix(path, CONFIG_NAME) ? "a configuration"
                     : length < 0                       ? "unreadable, and may be a model"
                                                        : precious_role(&text, (Slice){head, (size_t)length});
  text_free(&text);
  return !role || refuse(program, settings, option, role);
}

bool overwrite_check(Program *program, const Settings *settings) {
  return spare_files_of(program, settings, settings) && spares_content(program, settings, OPTION_OUTPUT) &&
         spares_content(program, settings, OPTION_WRITE_BASELINE);
}

bool overwrite_check_run(const Setups *setups, const Settings *settings, const Inputs *inputs) {
  Program *program = setups->program;
  const char *report = settings_text(settings, OPTION_OUTPUT),
             *baseline = settings_text(settings, OPTION_WRITE_BASELINE);
  if (!report && !baseline && !settings_find(settings, OPTION_SAVE))
    return true;
  if (report && baseline &&
      (strcmp(paths_absolute(setups->paths, report), paths_absolute(setups->paths, baseline)) == 0 ||
       is_same_file(replaced_by(settings, OPTION_OUTPUT), file_info(baseline))))
    return refuse(program, settings, OPTION_OUTPUT, "the new baseline");
  for (size_t i = 0; i < inputs->count; i++)
    if (!both_spare(program, settings, inputs->at[i].path, "a model to check"))
      return false;
  for (size_t i = 0; i < setups->setup_by_sources.values.count; i++)
    if (!spare_files_of(program, settings, &((const Setup *)setups->setup_by_sources.values.at[i])->settings))
      return false;
  return overwrite_check(program, settings);
}
