#include "cli/outputs.h"

#include "cli/fixing.h"
#include "cli/overwrite.h"

static const Format *format_for(CommandId command, FormatId format) {
  static const Format *const formats[] = {
      [FORMAT_TEXT] = &text_report,     [FORMAT_JSON] = &json_report,     [FORMAT_SARIF] = &sarif_report,
      [FORMAT_GITHUB] = &github_report, [FORMAT_GITLAB] = &gitlab_report, [FORMAT_JUNIT] = &junit_report};
  if (format == FORMAT_MARKDOWN)
    return &markdown_report;
  if (command == COMMAND_DIFF)
    return format == FORMAT_JSON ? &diff_json_report : &diff_text_report;
  if (command == COMMAND_INFO)
    return format == FORMAT_JSON ? &json_report_without_summary : &info_text_report;
  if (command == COMMAND_TARGETS)
    return format == FORMAT_JSON ? &json_report_without_summary : &targets_text_report;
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
  return outputs->baseline && destination_open(&outputs->baseline_destination, program, path, COLOR_NEVER);
}

bool outputs_open(Outputs *outputs, Setups *setups, const Settings *settings, const Inputs *inputs) {
  outputs->program = setups->program;
  Paths *paths = setups->paths;
  CommandId command = setups->arguments->command;
  const char *report = settings_text(settings, OPTION_OUTPUT);
  const char *baseline = settings_text(settings, OPTION_WRITE_BASELINE);
  if (!overwrite_check_run(setups, settings, inputs) || !fixing_check(setups, inputs) ||
      (baseline && !open_baseline(outputs, paths, baseline)))
    return false;
  bool has_standard_output = !fixing_takes_standard_output(settings) &&
                             (!baseline || !destination_is_standard_output(&outputs->baseline_destination));
  if (!open_report(outputs, command, settings, (FormatId)settings_number(settings, OPTION_FORMAT),
                   report || has_standard_output ? report : "/dev/stderr"))
    return false;
  if (has_standard_output && !destination_is_standard_output(&outputs->reports[0].destination) &&
      !open_report(outputs, command, settings, FORMAT_TEXT, NULL))
    return false;
  if (!outputs->program->host)
    return true;
  Stream *facts = &outputs->reports[outputs->report_count].destination.stream;
  bool is_open = open_report(outputs, command, settings, FORMAT_JSON, NULL);
  facts->sink = &outputs->program->host->json;
  return is_open;
}

bool outputs_add(Outputs *outputs, const Outcome *outcome) {
  // A limit on what is shown must not hide findings from a host.
  Outcome whole = *outcome;
  whole.has_cap = false;
  for (size_t i = 0; i < outputs->report_count; i++)
    report_add(&outputs->reports[i].report,
               outputs->program->host && i + 1 == outputs->report_count ? &whole : outcome);
  return !outputs->reports[0].destination.stream.error;
}

static bool commit_baseline(Outputs *outputs, const Summary *summary) {
  if (summary->unchecked)
    return program_fail(outputs->program, "the baseline was not written, because not every path was checked");
  // The old file has the findings of other models, and other runs may be adding to them.
  Destination *destination = &outputs->baseline_destination;
  int lock = destination->replaced ? folder_lock(destination->folder) : -1;
  bool is_written = (!destination->replaced || baseline_merge(outputs->baseline, destination->path)) &&
                    baseline_write(outputs->baseline, &destination->stream) &&
                    destination_commit(destination);
  file_close(lock);
  return is_written;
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
  destination_close(&outputs->baseline_destination);
}
