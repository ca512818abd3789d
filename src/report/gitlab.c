// GitLab's Code Quality report.
#include "report/escape.h"
#include "report/fingerprint.h"
#include "report/phrases.h"

static void begin(Report *report) {
  text_add(&report->stream->text, "[");
}

// `diagnostic` is NULL for the file's failure.
static void add_issue(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  static const char *const severities[] = {
      [ONNXCHECK_NOTE] = "info", [ONNXCHECK_WARNING] = "minor", [ONNXCHECK_ERROR] = "major"};
  Text *out = &report->stream->text;
  text_clear(&report->scratch);
  if (diagnostic)
    add_whole_message(&report->scratch, diagnostic, "; ");
  else
    text_add(&report->scratch, outcome->failure);

  begin_json_entry(report);
  text_format(out, "{\"check_name\": \"%s\", \"severity\": \"%s\", \"description\": ",
              diagnostic ? diagnostic_part(diagnostic, ONNXCHECK_RULE).data : "not-checked",
              diagnostic ? severities[onnxcheck_diagnostic_severity(diagnostic)] : "blocker");
  escape_json(out, text_slice(&report->scratch));
  text_add(out, ", \"fingerprint\": ");
  add_fingerprint(report, outcome, diagnostic);
  text_add(out, ", \"location\": {\"path\": ");
  escape_json(out, slice_of(outcome->repository_path));
  text_add(out, ", \"lines\": {\"begin\": 1}}}");
  stream_flush_if_full(report->stream);
}

static void add_file(Report *report, const Outcome *outcome) {
  if (outcome->failure)
    add_issue(report, outcome, NULL);
  for (size_t i = 0; i < report->shown.count; i++)
    add_issue(report, outcome, report->shown.at[i]);
}

static void end(Report *report, const Summary *summary) {
  (void)summary;
  text_add(&report->stream->text, "]\n");
}

const Format gitlab_report = {.wants_repository_paths = true, .begin = begin, .add = add_file, .end = end};
