// `onnxcheck diff`, for people and for scripts.
#include "base/limits.h"
#include "report/report.h"

enum { INDENT = 2 };

// Returns the first under the next heading.
static const onnxcheck_difference *add_section(Stream *stream, const onnxcheck_difference *first,
                                               size_t most) {
  stream_show(stream, first->fails ? STYLE_ERROR : STYLE_BOLD, slice_of(first->heading));
  const onnxcheck_difference *difference = first;
  size_t count = 0;
  for (; difference && strcmp(difference->heading, first->heading) == 0; difference = difference->next) {
    if (++count > most)
      continue;
    text_format(&stream->text, "\n%*s", INDENT, "");
    stream_fit(stream, STYLE_PLAIN, slice_of(difference->message), INDENT, 2 * (size_t)INDENT);
    stream_flush_if_full(stream);
  }
  if (count > most)
    text_format(&stream->text, "\n%*s... and %zu more; --max-diagnostics=0 shows all", INDENT, "",
                count - most);
  text_add(&stream->text, "\n");
  return difference;
}

static void add_text(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  const onnxcheck_diff *diff = outcome_diff(outcome);
  for (const onnxcheck_difference *difference = diff->differences; difference;)
    difference = add_section(
        stream, difference,
        outcome_most_shown(outcome, difference->fails ? LIMIT_DIAGNOSTICS_SHOWN : LIMIT_DIFFERENCES_SHOWN));
  if (report->is_quiet)
    return;
  if (!diff->differences)
    text_add(&stream->text, diff->has_compared_weights ? "no changes, in the weights either\n"
                                                       : "no changes in the structure\n");
  if (!diff->has_compared_weights) {
    stream_show(stream, STYLE_FAINT,
                slice_of("the values of the weights were not read; --deep compares them"));
    text_add(&stream->text, "\n");
  }
}

static void add_json(Report *report, const Outcome *outcome) {
  write_object(&report->json, NULL);
  write_integer(&report->json, "version", 1);
  write_diff(&report->json, outcome_diff(outcome));
  write_end_to(&report->json, 0);
}

const Format diff_text_report = {.add = add_text};
const Format diff_json_report = {.add = add_json};
