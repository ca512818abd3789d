// `onnxcheck targets`: the list of targets, and the table of those that load a model.
#include <inttypes.h>

#include "base/limits.h"
#include "report/describe.h"
#include "report/report.h"

enum { INDENT = 2, IR_WIDTH = 5, OPSET_WIDTH = 10, VERDICT_WIDTH = 8 };

static void add_ceilings(Stream *stream, const onnxcheck_target *target) {
  const onnxcheck_opsets *range = target->opsets;
  while (range && *range->domain)
    range = range->next;
  Text cell = {.heap = stream->text.heap};
  text_format(&cell, "%" PRId64, target->newest_ir);
  stream_show_cell(stream, STYLE_PLAIN, target->newest_ir ? text_slice(&cell) : slice_of("any"), IR_WIDTH);
  text_clear(&cell);
  if (range)
    text_format(&cell, "%" PRId64 "-%" PRId64, range->oldest, range->newest);
  stream_show_cell(stream, STYLE_PLAIN, range ? text_slice(&cell) : slice_of("any"), OPSET_WIDTH);
  text_free(&cell);
}

void targets_list(Stream *stream, const onnxcheck_target *targets) {
  size_t width = cell_width(0, slice_of("Target"));
  for (const onnxcheck_target *target = targets; target; target = target->next)
    width = cell_width(width, slice_of(target->name));
  stream_show_cell(stream, STYLE_BOLD, slice_of("Target"), width);
  stream_show_cell(stream, STYLE_BOLD, slice_of("IR"), IR_WIDTH);
  stream_show_cell(stream, STYLE_BOLD, slice_of("Opsets"), OPSET_WIDTH);
  stream_show(stream, STYLE_BOLD, slice_of("Runtime"));
  for (const onnxcheck_target *target = targets; target; target = target->next) {
    Slice about = slice_if(target->description);
    text_add(&stream->text, "\n");
    stream_show_cell(stream, STYLE_PLAIN, slice_of(target->name), width);
    add_ceilings(stream, target);
    stream_show(stream, STYLE_PLAIN, about);
    if (!target->is_verified) {
      text_add(&stream->text, about.length ? " " : "");
      stream_show(stream, STYLE_FAINT, slice_of("(not verified by loading)"));
    }
  }
  text_add(&stream->text, "\n");
}

// The reasons that decide the verdict, a line each. The row names the target, so they need not.
static void add_reasons(Stream *stream, const onnxcheck_verdict *verdict, size_t column) {
  Text line = {.heap = stream->text.heap};
  size_t count = 0;
  for (const onnxcheck_reason *reason = verdict->reasons; reason; reason = reason->next) {
    if (reason->effect != verdict->effect || ++count > LIMIT_REASONS_SHOWN)
      continue;
    if (count > 1)
      text_format(&stream->text, "\n%*s", (int)column, "");
    text_clear(&line);
    if (strcmp(reason->rule->group, "target") != 0)
      text_format(&line, "%s%s: ", verdict->effect == ONNXCHECK_LOADS ? "despite " : "", reason->rule->name);
    text_add(&line, reason->clause);
    stream_fit(stream, STYLE_PLAIN, text_slice(&line), column, column + INDENT);
  }
  if (count > LIMIT_REASONS_SHOWN)
    text_format(&stream->text, "\n%*sand %zu more", (int)column, "", count - LIMIT_REASONS_SHOWN);
  text_free(&line);
}

static void add_row(Stream *stream, const onnxcheck_verdict *verdict, size_t width) {
  static const struct {
    const char *word;
    Style style;
  } answers[] = {[ONNXCHECK_LOADS] = {"yes", STYLE_GOOD},
                 [ONNXCHECK_UNSURE] = {"maybe", STYLE_WARNING},
                 [ONNXCHECK_REFUSES] = {"no", STYLE_ERROR}};
  const char *word = answers[verdict->effect].word;
  text_format(&stream->text, "\n%*s", INDENT, "");
  stream_show_cell(stream, STYLE_PLAIN, slice_of(verdict->target), width);
  stream_show(stream, answers[verdict->effect].style, slice_of(word));
  text_add(&stream->text, verdict->is_verified ? "" : "*");
  if (verdict->reasons)
    text_format(&stream->text, "%*s", (int)(VERDICT_WIDTH - strlen(word) - !verdict->is_verified), "");
  add_reasons(stream, verdict, INDENT + width + VERDICT_WIDTH);
}

static void add_footnote(Stream *stream, const char *text) {
  text_format(&stream->text, "%*s", INDENT, "");
  stream_show(stream, STYLE_FAINT, slice_of(text));
  text_add(&stream->text, "\n");
}

static void add_table(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  const onnxcheck_verdict *verdicts = outcome_verdicts(outcome);
  if (!text_begin_table(report, outcome, verdicts))
    return;
  size_t width = 0;
  bool has_reasons = false, has_unverified = false;
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = verdict->next) {
    width = cell_width(width, slice_of(verdict->target));
    has_reasons |= verdict->reasons != NULL;
    has_unverified |= !verdict->is_verified;
  }
  text_add(&stream->text, "Does it load ");
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  text_add(&stream->text, "?");
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = verdict->next)
    add_row(stream, verdict, width);
  text_add(&stream->text, "\n");
  if (has_unverified)
    add_footnote(stream, "* not verified by loading");
  if (has_reasons && !report->is_quiet)
    add_footnote(stream, "`onnxcheck --target NAME MODEL` gives each place and remedy");
}

const Format targets_text_report = {.add = add_table};
