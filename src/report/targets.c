// `onnxcheck targets`: the list of targets, and the table of those that load and run a model.
#include <inttypes.h>

#include "report/describe.h"
#include "report/report.h"
#include "report/verdict_words.h"

enum { INDENT = 2, IR_WIDTH = 5, OPSET_WIDTH = 10, VERDICT_WIDTH = 7 };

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
    if (target->judged_by)
      text_format(&stream->text, "Judged by %s ", target->judged_by);
    if (!target->is_verified) {
      text_add(&stream->text, about.length ? " " : "");
      stream_show(stream, STYLE_FAINT, slice_of("(not verified by loading)"));
    }
  }
  text_add(&stream->text, "\n");
}

typedef struct {
  Stream *stream;
  size_t column, count;
} RemarkColumn;

static void add_remark(void *context, Slice remark) {
  RemarkColumn *remarks = context;
  if (remarks->count++)
    text_format(&remarks->stream->text, "\n%*s", (int)remarks->column, "");
  stream_fit(remarks->stream, STYLE_PLAIN, remark, remarks->column, remarks->column + INDENT);
}

static void add_answer(Stream *stream, onnxcheck_effect effect, bool is_verified, bool is_last) {
  static const Style styles[] = {
      [ONNXCHECK_LOADS] = STYLE_GOOD, [ONNXCHECK_UNSURE] = STYLE_WARNING, [ONNXCHECK_REFUSES] = STYLE_ERROR};
  const char *word = verdict_answer(effect);
  stream_show(stream, styles[effect], slice_of(word));
  text_format(&stream->text, "%s%*s", is_verified ? "" : "*",
              is_last ? 0 : (int)(VERDICT_WIDTH - strlen(word) - !is_verified), "");
}

static void add_row(Stream *stream, const onnxcheck_verdict *verdict, Slice name, size_t width) {
  const onnxcheck_device_use *device = verdict->effect == ONNXCHECK_REFUSES ? NULL : verdict->device;
  text_format(&stream->text, "\n%*s", INDENT, "");
  stream_show_cell(stream, STYLE_PLAIN, name, width);
  add_answer(stream, verdict->effect, verdict->is_verified, false);
  add_answer(stream, verdict->runs, verdict->is_verified,
             !verdict->reasons && !verdict->run_reasons && !device && !verdict->judged_by);
  RemarkColumn remarks = {stream, INDENT + width + 2 * (size_t)VERDICT_WIDTH, 0};
  verdict_word_remarks(stream->text.heap, verdict, add_remark, &remarks);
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
  Text name = {.heap = stream->text.heap};
  size_t width = 0;
  bool has_reasons = false, has_unverified = false;
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = verdict_row_end(verdict)->next) {
    width = cell_width(width, verdict_row_name(&name, verdict));
    has_reasons |=
        verdict->reasons || verdict->run_reasons || (verdict->device && verdict->device->fallbacks);
    has_unverified |= !verdict->is_verified;
  }
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  text_format(&stream->text, "\n%*s%-*sRuns", (int)(INDENT + width), "", VERDICT_WIDTH, "Loads");
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = verdict_row_end(verdict)->next)
    add_row(stream, verdict, verdict_row_name(&name, verdict), width);
  text_add(&stream->text, "\n");
  text_free(&name);
  if (has_unverified)
    add_footnote(stream, UNVERIFIED_FOOTNOTE);
  if (has_reasons && !report->is_quiet)
    add_footnote(stream, "`onnxcheck --target NAME MODEL` gives each place and remedy");
}

const Format targets_text_report = {.add = add_table};
