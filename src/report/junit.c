// JUnit XML: a suite for each file and a test for each diagnostic, which fails if it fails the run.
#include "report/escape.h"
#include "report/phrases.h"
#include "report/report.h"

static void begin(Report *report) {
  text_add(&report->stream->text,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"onnxcheck\">\n");
}

static void add_attribute(Text *out, const char *name, Slice value) {
  text_format(out, " %s=\"", name);
  escape_xml(out, value);
  text_add(out, "\"");
}

// Viewers drop a test whose name they have seen, so a repeated name gets a number.
static void begin_test(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  Text *name = &report->scratch;
  text_clear(name);
  if (diagnostic) {
    text_add_slice(name, diagnostic_part(diagnostic, ONNXCHECK_RULE));
    text_add(name, " in ");
  }
  text_add(name, outcome->path);
  if (diagnostic && diagnostic_part(diagnostic, ONNXCHECK_PATH).length) {
    text_add(name, " at ");
    add_place(name, diagnostic);
  }
  size_t repetition = report_repetition(report, "", text_slice(name));
  if (repetition > 1)
    text_format(name, " (%zu)", repetition);

  Text *out = &report->stream->text;
  text_add(out, "    <testcase");
  add_attribute(out, "name", text_slice(name));
  add_attribute(out, "classname", slice_of(outcome->path));
  add_attribute(out, "file", slice_of(outcome->repository_path));
  text_add(out, ">");
}

static bool fails(const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  return onnxcheck_diagnostic_severity(diagnostic) >=
         (outcome->is_strict ? ONNXCHECK_WARNING : ONNXCHECK_ERROR);
}

static void add_diagnostic(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  Text *out = &report->stream->text;
  begin_test(report, outcome, diagnostic);
  const char *element = fails(outcome, diagnostic) ? "failure" : "system-out";
  text_format(out, "<%s", element);
  if (fails(outcome, diagnostic)) {
    add_attribute(out, "type", diagnostic_part(diagnostic, ONNXCHECK_RULE));
    add_attribute(out, "message", diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  }
  text_format(out, ">%s: ", severity_name(onnxcheck_diagnostic_severity(diagnostic)));
  size_t start = out->bytes.count;
  add_whole_message(report, out, diagnostic, "\n");
  escape_markup(out, start);
  text_format(out, "</%s></testcase>\n", element);
}

static void add_file(Report *report, const Outcome *outcome) {
  Text *out = &report->stream->text;
  size_t failures = 0;
  for (size_t i = 0; i < report->shown.count; i++)
    failures += fails(outcome, report->shown.at[i]);
  text_add(out, "  <testsuite");
  add_attribute(out, "name", slice_of(outcome->path));
  text_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%d\">\n",
              report->shown.count ? report->shown.count : 1, failures, outcome->failure != NULL);
  for (size_t i = 0; i < report->shown.count; i++) {
    add_diagnostic(report, outcome, report->shown.at[i]);
    stream_flush_if_full(report->stream);
  }
  if (!report->shown.count) {
    begin_test(report, outcome, NULL);
    if (outcome->failure) {
      text_add(out, "<error");
      add_attribute(out, "message", slice_of(outcome->failure));
      text_add(out, "/>");
    }
    text_add(out, "</testcase>\n");
  }
  text_add(out, "  </testsuite>\n");
}

static void end(Report *report, const Summary *summary) {
  (void)summary;
  text_add(&report->stream->text, "</testsuites>\n");
}

const Format junit_report = {.wants_repository_paths = true, .begin = begin, .add = add_file, .end = end};
