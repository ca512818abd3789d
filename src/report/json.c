// The report for scripts: a line for each file, diagnostic and value.
#include "report/report.h"
#include "report/source_files.h"

static void begin(Report *report) {
  write_object(&report->json, NULL);
  write_integer(&report->json, "version", 1);
  write_break(&report->json, 1);
  write_list(&report->json, "files");
}

static void write_count_if_any(JsonWriter *json, const char *key, size_t count) {
  if (count)
    write_integer(json, key, (int64_t)count);
}

static void write_locations(JsonWriter *json, const char *key, const onnxcheck_location *location) {
  for (write_list(json, key); location; location = location->next)
    write_location(json, NULL, location);
  write_end(json);
}

static void write_sources(Report *report, const onnxcheck_source *first) {
  JsonWriter *json = &report->json;
  unsigned depth = json->depth;
  for (const onnxcheck_source *source = first; source; source = source->inner) {
    const char *file = source_shown_file(report, source);
    write_object(json, source == first ? "source" : "inner");
    write_string(json, "file", file);
    write_integer(json, "line", source->line);
    write_unless_empty(json, "code", slice_if(source->code));
    if (strcmp(file, source->file) != 0)
      write_string(json, "recorded_file", source->file);
  }
  write_end_to(json, depth);
}

static void write_diagnostic(Report *report, const onnxcheck_diagnostic *diagnostic) {
  JsonWriter *json = &report->json;
  const onnxcheck_location *occurrences = onnxcheck_diagnostic_occurrences(diagnostic);
  write_break(json, 4);
  write_object(json, NULL);
  write_bytes(json, "rule", diagnostic_part(diagnostic, ONNXCHECK_RULE));
  write_string(json, "severity", severity_name(onnxcheck_diagnostic_severity(diagnostic)));
  write_bytes(json, "message", diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  write_unless_empty(json, "help", diagnostic_part(diagnostic, ONNXCHECK_HELP));
  write_location(json, "location", occurrences);
  write_sources(report, onnxcheck_diagnostic_source(diagnostic));
  const onnxcheck_fix *fix = onnxcheck_diagnostic_fix(diagnostic);
  if (fix) {
    write_object(json, "fix");
    write_string(json, "message", fix->message);
    write_boolean(json, "safe", fix->is_safe);
    write_end(json);
  }
  if (occurrences->next)
    write_locations(json, "occurrences", occurrences);
  if (onnxcheck_diagnostic_related(diagnostic))
    write_locations(json, "related", onnxcheck_diagnostic_related(diagnostic));
  write_end(json);
}

static void write_check(Report *report, const Outcome *outcome) {
  JsonWriter *json = &report->json;
  write_unless_empty(json, "error", slice_if(outcome->failure));
  write_list(json, "diagnostics");
  for (size_t i = 0; i < report->shown.count; i++) {
    write_diagnostic(report, report->shown.at[i]);
    stream_flush_if_full(report->stream);
  }
  write_end(json);
  write_count_if_any(json, "omitted", counts_total(&report->omitted));
  if (report->has_values)
    values_write(report, outcome->result);
  if (outcome_repair(outcome))
    repair_write(json, outcome);
  if (outcome_sizes(outcome)) {
    write_break(json, 3);
    write_sizes(json, "sizes", outcome_sizes(outcome));
  }
}

static void add_file(Report *report, const Outcome *outcome) {
  JsonWriter *json = &report->json;
  write_break(json, 2);
  write_object(json, NULL);
  write_string(json, "path", outcome->path);
  if (outcome_info(outcome))
    write_info(json, outcome_info(outcome));
  else if (outcome_verdicts(outcome))
    write_verdicts(json, "targets", outcome_verdicts(outcome));
  else
    write_check(report, outcome);
  write_end(json);
}

static void end(Report *report, const Summary *summary) {
  JsonWriter *json = &report->json;
  write_end(json);
  write_break(json, 1);
  write_object(json, "summary");
  write_integer(json, "files", (int64_t)summary->files);
  write_integer(json, "errors", (int64_t)summary->counts.of[ONNXCHECK_ERROR]);
  write_integer(json, "warnings", (int64_t)summary->counts.of[ONNXCHECK_WARNING]);
  write_count_if_any(json, "notes", summary->counts.of[ONNXCHECK_NOTE]);
  write_count_if_any(json, "unchecked", summary->unchecked);
  write_count_if_any(json, "baselined", summary->baselined);
  write_end_to(json, 0);
}

const Format json_report = {.begin = begin, .add = add_file, .end = end};
const Format json_report_without_summary = {.begin = begin, .add = add_file, .end = end_json};
