#include "report/report.h"

void report_begin(Report *report) {
  report->json = (JsonWriter){.out = &report->stream->text};
  report->scratch = (Text){.heap = report->arena->heap};
  report->rules = (Names){.arena = report->arena};
  report->repetitions = map_new(report->arena);
  report->local_files = map_new(report->arena);
  report->anchor_path = (Text){.heap = report->arena->heap};
  if (report->format->begin)
    report->format->begin(report);
}

// Errors take the room under the cap first, then warnings, then notes.
static void choose_shown(Report *report, const Outcome *outcome) {
  size_t room = outcome_most_shown(outcome, report->format->default_cap);
  Counts quota = {0};
  for (onnxcheck_severity severity = ONNXCHECK_ERROR; severity > ONNXCHECK_OFF; severity--) {
    size_t count = outcome->counts.of[severity];
    quota.of[severity] = count < room ? count : room;
    report->omitted.of[severity] = count - quota.of[severity];
    room -= quota.of[severity];
  }
  report->shown.count = 0;
  for (size_t i = 0; i < outcome->diagnostics.count; i++) {
    size_t *left = &quota.of[onnxcheck_diagnostic_severity(outcome->diagnostics.at[i])];
    if (*left && VECTOR_PUSH(report->arena, report->shown, outcome->diagnostics.at[i]))
      --*left;
  }
}

void report_add(Report *report, const Outcome *outcome) {
  choose_shown(report, outcome);
  report->format->add(report, outcome);
  stream_flush(report->stream);
}

void report_end(Report *report, const Summary *summary) {
  if (report->format->end)
    report->format->end(report, summary);
  stream_flush(report->stream);
}

void report_free(Report *report) {
  text_free(&report->scratch);
  text_free(&report->anchor_path);
}

void end_json(Report *report, const Summary *summary) {
  (void)summary;
  write_end_to(&report->json, 0);
}
