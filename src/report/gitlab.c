// GitLab's Code Quality report.
#include "report/phrases.h"
#include "report/report.h"
#include "report/source_files.h"

static void begin(Report *report) {
  write_list(&report->json, NULL);
}

// `diagnostic` is NULL for the file's failure.
static void add_issue(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  static const char *const severities[] = {
      [ONNXCHECK_NOTE] = "info", [ONNXCHECK_WARNING] = "minor", [ONNXCHECK_ERROR] = "major"};
  JsonWriter *json = &report->json;
  text_clear(&report->scratch);
  if (diagnostic)
    add_anchored_message(report, outcome, diagnostic, "; ");
  else
    text_add(&report->scratch, outcome->failure);

  write_break(json, 2);
  write_object(json, NULL);
  write_string(json, "check_name",
               diagnostic ? diagnostic_part(diagnostic, ONNXCHECK_RULE).data : "not-checked");
  write_string(json, "severity",
               diagnostic ? severities[onnxcheck_diagnostic_severity(diagnostic)] : "blocker");
  write_bytes(json, "description", text_slice(&report->scratch));
  write_fingerprint(report, "fingerprint", outcome, diagnostic);
  Anchor anchor = anchor_of(report, outcome, diagnostic);
  write_object(json, "location");
  write_string(json, "path", anchor.path);
  write_object(json, "lines");
  write_integer(json, "begin", anchor.line);
  write_end_to(json, 1);
  stream_flush_if_full(report->stream);
}

static void add_file(Report *report, const Outcome *outcome) {
  if (outcome->failure)
    add_issue(report, outcome, NULL);
  for (size_t i = 0; i < report->shown.count; i++)
    add_issue(report, outcome, report->shown.at[i]);
}

const Format gitlab_report = {
    .wants_repository_paths = true, .begin = begin, .add = add_file, .end = end_json};
