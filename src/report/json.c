// The report for scripts: a line for each file, diagnostic and value.
#include <inttypes.h>

#include "report/escape.h"
#include "report/phrases.h"
#include "report/values.h"

static void begin(Report *report) {
  text_add(&report->stream->text, "{\"version\": 1,\n \"files\": [");
}

static void add_member_if_present(Text *out, const char *key, Slice value) {
  if (!value.length)
    return;
  text_format(out, ", \"%s\": ", key);
  escape_json(out, value);
}

static void add_count_if_any(Text *out, const char *key, size_t count) {
  if (count)
    text_format(out, ", \"%s\": %zu", key, count);
}

static void add_diagnostic(Text *out, const onnxcheck_diagnostic *diagnostic) {
  text_format(out, "{\"rule\": \"%s\", \"severity\": \"%s\", \"message\": ",
              diagnostic_part(diagnostic, ONNXCHECK_RULE).data,
              severity_name(onnxcheck_diagnostic_severity(diagnostic)));
  escape_json(out, diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  add_member_if_present(out, "help", diagnostic_part(diagnostic, ONNXCHECK_HELP));
  text_add(out, ", \"location\": {\"path\": ");
  escape_json(out, diagnostic_part(diagnostic, ONNXCHECK_PATH));
  add_member_if_present(out, "node", diagnostic_part(diagnostic, ONNXCHECK_NODE));
  add_member_if_present(out, "op", diagnostic_part(diagnostic, ONNXCHECK_OPERATOR));
  text_format(out, ", \"offset\": %" PRId64 "}}", onnxcheck_diagnostic_offset(diagnostic));
}

static void begin_file(Report *report, const Outcome *outcome) {
  begin_json_entry(report);
  text_add(&report->stream->text, "{\"path\": ");
  escape_json(&report->stream->text, slice_of(outcome->path));
}

static void add_file(Report *report, const Outcome *outcome) {
  Text *out = &report->stream->text;
  begin_file(report, outcome);
  if (outcome->failure)
    add_member_if_present(out, "error", slice_of(outcome->failure));
  text_add(out, ", \"diagnostics\": [");
  for (size_t i = 0; i < report->shown.count; i++) {
    text_add(out, i ? ",\n    " : "\n    ");
    add_diagnostic(out, report->shown.at[i]);
    stream_flush_if_full(report->stream);
  }
  text_add(out, "]");
  add_count_if_any(out, "omitted", counts_total(&report->omitted));
  if (report->has_values) {
    text_add(out, ",\n   \"values\": ");
    if (outcome->result)
      values_add_json(report->stream, outcome->result);
    else
      text_add(out, "[]");
  }
  text_add(out, "}");
}

static void end(Report *report, const Summary *summary) {
  Text *out = &report->stream->text;
  text_format(out, "],\n \"summary\": {\"files\": %zu, \"errors\": %zu, \"warnings\": %zu", summary->files,
              summary->counts.of[ONNXCHECK_ERROR], summary->counts.of[ONNXCHECK_WARNING]);
  add_count_if_any(out, "notes", summary->counts.of[ONNXCHECK_NOTE]);
  add_count_if_any(out, "unchecked", summary->unchecked);
  add_count_if_any(out, "baselined", summary->baselined);
  text_add(out, "}}\n");
}

const Format json_report = {.begin = begin, .add = add_file, .end = end};

static void add_info(Report *report, const Outcome *outcome) {
  const char *info = outcome_info(outcome);
  if (!info) {
    add_file(report, outcome);
    return;
  }
  Text *out = &report->stream->text;
  begin_file(report, outcome);
  text_add(out, ", ");
  const char *after_brace = info + 1;
  escape_encoded_json(out, slice_of(after_brace));
}

static void add_verdicts(Report *report, const Outcome *outcome) {
  const char *verdicts = outcome_verdicts(outcome);
  if (!verdicts) {
    add_file(report, outcome);
    return;
  }
  Text *out = &report->stream->text;
  begin_file(report, outcome);
  text_add(out, ", \"targets\": ");
  escape_encoded_json(out, slice_of(verdicts));
  text_add(out, "}");
}

static void end_without_summary(Report *report, const Summary *summary) {
  (void)summary;
  text_add(&report->stream->text, "]}\n");
}

const Format info_json_report = {.begin = begin, .add = add_info, .end = end_without_summary};
const Format targets_json_report = {.begin = begin, .add = add_verdicts, .end = end_without_summary};
