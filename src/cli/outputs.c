#include "cli/outputs.h"

#include <unistd.h>

static bool is_at(const struct stat *file, const char *path) {
  struct stat status;
  bool is_found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) == 0 : stat(path, &status) == 0;
  return is_found && is_same_file(file, &status);
}

static bool is_regular_file(const char *path, struct stat *status) {
  return path && strcmp(path, "-") != 0 && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

static bool refuse(Program *program, OptionId option, const char *path, const char *role) {
  return program_fail(program, "--%s would overwrite '%s', which is %s; name another file",
                      options[option].name, path, role);
}

bool check_writable(Program *program, const Settings *settings, OptionId option) {
  const char *path = settings_text(settings, option);
  struct stat file;
  if (!is_regular_file(path, &file))
    return true;
  // `-o *.onnx` takes the first model for the report's name.
  if (path_has_suffix(path, ".onnx"))
    return refuse(program, option, path, "a model");
  if (path_has_suffix(path, CONFIG_NAME))
    return refuse(program, option, path, "a configuration");
  for (size_t i = 0; i < settings->count; i++) {
    OptionId other = settings->at[i].option;
    bool is_read =
        value_takes_files(&options[other].value) && other != OPTION_OUTPUT && other != OPTION_WRITE_BASELINE;
    bool is_update = option == OPTION_WRITE_BASELINE && other == OPTION_BASELINE;
    if (is_read && !is_update && is_at(&file, settings->at[i].text))
      return refuse(program, option, path, "an input of this run");
  }
  return true;
}

static bool check_not_input(Program *program, const Settings *settings, OptionId option,
                            const Inputs *inputs) {
  const char *path = settings_text(settings, option);
  struct stat file;
  if (!is_regular_file(path, &file))
    return true;
  for (size_t i = 0; i < inputs->count; i++)
    if (is_at(&file, inputs->at[i].path))
      return refuse(program, option, path, "a model to check");
  return check_writable(program, settings, option);
}

static const Format *format_for(CommandId command, FormatId format) {
  static const Format *const formats[] = {
      [FORMAT_TEXT] = &text_report,     [FORMAT_JSON] = &json_report,     [FORMAT_SARIF] = &sarif_report,
      [FORMAT_GITHUB] = &github_report, [FORMAT_GITLAB] = &gitlab_report, [FORMAT_JUNIT] = &junit_report};
  if (command == COMMAND_INFO)
    return format == FORMAT_JSON ? &info_json_report : &info_text_report;
  if (command == COMMAND_TARGETS)
    return format == FORMAT_JSON ? &targets_json_report : &targets_text_report;
  return formats[format];
}

static bool open_report(Outputs *outputs, CommandId command, const Settings *settings, FormatId format,
                        const char *path) {
  ReportOutput *output = &outputs->reports[outputs->report_count++];
  output->report = (Report){.format = format_for(command, format),
                            .stream = &output->destination.stream,
                            .arena = &outputs->program->arena,
                            .has_values = command == COMMAND_SHAPES,
                            .is_quiet = settings_number(settings, OPTION_QUIET)};
  outputs->wants_excerpts |= output->report.format->wants_excerpts;
  outputs->wants_repository_paths |= output->report.format->wants_repository_paths;
  bool is_open = destination_open(&output->destination, outputs->program, path,
                                  (ColorChoice)settings_number(settings, OPTION_COLOR));
  report_begin(&output->report);
  return is_open;
}

static bool open_baseline(Outputs *outputs, Paths *paths, const char *path) {
  Program *program = outputs->program;
  outputs->baseline = baseline_new(program, paths_anchor(paths, path));
  if (!outputs->baseline || !destination_open(&outputs->baseline_destination, program, path, COLOR_NEVER))
    return false;
  // The old file has the findings of models outside this run. If it is missing or damaged, it has nothing to
  // keep.
  if (outputs->baseline_destination.replaced && !baseline_read(outputs->baseline, path))
    text_clear(&program->error);
  return true;
}

bool outputs_open(Outputs *outputs, Setups *setups, const Settings *settings, const Inputs *inputs) {
  Program *program = outputs->program = setups->program;
  Paths *paths = setups->paths;
  CommandId command = setups->arguments->command;
  const char *report = settings_text(settings, OPTION_OUTPUT);
  const char *baseline = settings_text(settings, OPTION_WRITE_BASELINE);
  if (report && baseline && strcmp(paths_absolute(paths, report), paths_absolute(paths, baseline)) == 0)
    return refuse(program, OPTION_OUTPUT, report, "the new baseline");
  if (!check_not_input(program, settings, OPTION_OUTPUT, inputs) ||
      !check_not_input(program, settings, OPTION_WRITE_BASELINE, inputs) ||
      (baseline && !open_baseline(outputs, paths, baseline)))
    return false;
  bool has_standard_output = !baseline || !destination_is_standard_output(&outputs->baseline_destination);
  if (!open_report(outputs, command, settings, (FormatId)settings_number(settings, OPTION_FORMAT),
                   report || has_standard_output ? report : "/dev/stderr"))
    return false;
  return !has_standard_output || destination_is_standard_output(&outputs->reports[0].destination) ||
         open_report(outputs, command, settings, FORMAT_TEXT, NULL);
}

bool outputs_add(Outputs *outputs, const Outcome *outcome) {
  for (size_t i = 0; i < outputs->report_count; i++)
    report_add(&outputs->reports[i].report, outcome);
  return !outputs->reports[0].destination.stream.error;
}

static bool commit_baseline(Outputs *outputs, const Summary *summary) {
  if (summary->unchecked)
    return program_fail(outputs->program, "the baseline was not written, because not every path was checked");
  baseline_write(outputs->baseline, &outputs->baseline_destination.stream);
  return destination_commit(&outputs->baseline_destination);
}

bool outputs_commit(Outputs *outputs, const Summary *summary) {
  for (size_t i = 0; i < outputs->report_count; i++) {
    report_end(&outputs->reports[i].report, summary);
    if (!destination_commit(&outputs->reports[i].destination))
      return false;
  }
  return !outputs->baseline || commit_baseline(outputs, summary);
}

void outputs_close(Outputs *outputs) {
  for (size_t i = 0; i < outputs->report_count; i++) {
    report_free(&outputs->reports[i].report);
    destination_close(&outputs->reports[i].destination);
  }
  baseline_free(outputs->baseline);
  destination_close(&outputs->baseline_destination);
}
