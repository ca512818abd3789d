// GitHub Actions workflow commands, which become annotations.
#include <inttypes.h>

#include "report/escape.h"
#include "report/phrases.h"
#include "report/source_files.h"

static const char *const percent_codes[] = {"%25", "%0D", "%0A", "%3A", "%2C"};

static void begin_command(Text *out, const char *level, Anchor anchor, const char *title) {
  text_format(out, "::%s file=", level);
  size_t start = out->bytes.count;
  // Line breaks have an escape here, which keeps the path exact.
  for (const char *rest = anchor.path; *rest;) {
    size_t length = strcspn(rest, "\r\n");
    size_t breaks = strspn(rest + length, "\r\n");
    escape_text(out, (Slice){rest, length});
    text_add_slice(out, (Slice){rest + length, breaks});
    rest += length + breaks;
  }
  escape_characters(out, start, "%\r\n:,", percent_codes);
  text_format(out, ",line=%" PRId64 ",title=onnxcheck (%s)::", anchor.line, title);
}

// The log shows a command's message alone, so that names the model too.
static size_t begin_message(Text *out, const Outcome *outcome) {
  size_t start = out->bytes.count;
  escape_text(out, slice_of(outcome->path));
  text_add(out, ": ");
  return start;
}

static void end_message(Text *out, size_t start) {
  escape_characters(out, start, "%\r\n", percent_codes);
  text_add(out, "\n");
}

static void add_file(Report *report, const Outcome *outcome) {
  Text *out = &report->stream->text;
  if (outcome->failure) {
    begin_command(out, "error", anchor_of(report, outcome, NULL), "not checked");
    size_t start = out->bytes.count;
    escape_text(out, slice_of(outcome->failure));
    end_message(out, start);
  }
  for (size_t i = 0; i < report->shown.count; i++) {
    const onnxcheck_diagnostic *diagnostic = report->shown.at[i];
    onnxcheck_severity severity = onnxcheck_diagnostic_severity(diagnostic);
    begin_command(out, severity == ONNXCHECK_NOTE ? "notice" : severity_name(severity),
                  anchor_of(report, outcome, diagnostic), diagnostic_part(diagnostic, ONNXCHECK_RULE).data);
    size_t start = begin_message(out, outcome);
    add_whole_message(report, out, diagnostic, "\n");
    end_message(out, start);
    stream_flush_if_full(report->stream);
  }
}

// A step shows only ten annotations of each level, so the totals get one of their own.
static void end(Report *report, const Summary *summary) {
  Text *out = &report->stream->text;
  bool has_annotations = counts_total(&summary->counts) || summary->unchecked;
  if (!has_annotations && report->is_quiet)
    return;
  text_add(out, has_annotations ? "::notice title=onnxcheck::" : "onnxcheck: ");
  add_summary(out, summary);
  text_add(out, "\n");
}

const Format github_report = {.wants_repository_paths = true, .add = add_file, .end = end};
