// `onnxcheck targets`: the list of targets, and the table of those that load and run a model.
#include <inttypes.h>

#include "base/limits.h"
#include "report/describe.h"
#include "report/report.h"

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

// The text of a row after its verdicts.
typedef struct {
  Stream *stream;
  size_t column, count;
  Text line;
} Remarks;

static void add_remark(Remarks *remarks) {
  if (remarks->count++)
    text_format(&remarks->stream->text, "\n%*s", (int)remarks->column, "");
  stream_fit(remarks->stream, STYLE_PLAIN, text_slice(&remarks->line), remarks->column,
             remarks->column + INDENT);
  text_clear(&remarks->line);
}

// The reasons that decide a verdict, a line each. The row names the target, so they need not.
static void add_reasons(Remarks *remarks, const onnxcheck_reason *reason, onnxcheck_effect effect) {
  size_t count = 0;
  for (; reason; reason = reason->next) {
    if (reason->effect != effect || ++count > LIMIT_REASONS_SHOWN)
      continue;
    if (strcmp(reason->rule->group, "target") != 0)
      text_format(&remarks->line, "%s%s: ", effect == ONNXCHECK_LOADS ? "despite " : "", reason->rule->name);
    text_add(&remarks->line, reason->clause);
    add_remark(remarks);
  }
  if (count > LIMIT_REASONS_SHOWN) {
    text_format(&remarks->line, "and %zu more", count - LIMIT_REASONS_SHOWN);
    add_remark(remarks);
  }
}

static void add_device_use(Remarks *remarks, const onnxcheck_device_use *device) {
  size_t total = device->on_device + device->on_cpu, count = 0;
  text_format(&remarks->line, "%zu%% of the nodes on the device",
              total ? device->on_device * 100 / total : 100);
  const char *shown[LIMIT_REASONS_SHOWN];
  for (const onnxcheck_fallback *fallback = device->fallbacks; fallback; fallback = fallback->next) {
    size_t known = 0;
    while (known < count && strcmp(shown[known], fallback->op) != 0)
      known++;
    if (known < count)
      continue;
    text_format(&remarks->line, "%s%s",
                count ? ", " : "; on the CPU: ", count < COUNT_OF(shown) ? fallback->op : "...");
    if (count == COUNT_OF(shown))
      break;
    shown[count++] = fallback->op;
  }
  if (device->crossings)
    text_format(&remarks->line, " (%zu crossing%s)", device->crossings, PLURAL(device->crossings));
  add_remark(remarks);
}

static bool reasons_agree(const onnxcheck_reason *a, const onnxcheck_reason *b) {
  for (; a && b; a = a->next, b = b->next)
    if (a->effect != b->effect || strcmp(a->clause, b->clause) != 0)
      return false;
  return a == b;
}

// The last of the releases that share a row with this one.
static const onnxcheck_verdict *end_of_row(const onnxcheck_verdict *verdict) {
  const onnxcheck_verdict *next;
  while ((next = verdict->next) && next->is_next_release && !next->device &&
         next->is_verified == verdict->is_verified && reasons_agree(verdict->reasons, next->reasons) &&
         reasons_agree(verdict->run_reasons, next->run_reasons))
    verdict = next;
  return verdict;
}

static Slice row_name(Text *name, const onnxcheck_verdict *first) {
  const onnxcheck_verdict *last = end_of_row(first);
  text_clear(name);
  text_add(name, first->target);
  if (last != first)
    text_format(name, " to %s", strrchr(last->target, '-') + 1);
  return text_slice(name);
}

static void add_answer(Stream *stream, onnxcheck_effect effect, bool is_verified, bool is_last) {
  static const struct {
    const char *word;
    Style style;
  } answers[] = {[ONNXCHECK_LOADS] = {"yes", STYLE_GOOD},
                 [ONNXCHECK_UNSURE] = {"maybe", STYLE_WARNING},
                 [ONNXCHECK_REFUSES] = {"no", STYLE_ERROR}};
  const char *word = answers[effect].word;
  stream_show(stream, answers[effect].style, slice_of(word));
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
  Remarks remarks = {stream, INDENT + width + 2 * (size_t)VERDICT_WIDTH, 0, {.heap = stream->text.heap}};
  if (verdict->runs == verdict->effect)
    add_reasons(&remarks, verdict->reasons, verdict->effect);
  else
    add_reasons(&remarks, verdict->run_reasons, verdict->runs);
  if (device)
    add_device_use(&remarks, device);
  if (verdict->judged_by) {
    text_format(&remarks.line, "judged by %s", verdict->judged_by);
    add_remark(&remarks);
  }
  text_free(&remarks.line);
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
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = end_of_row(verdict)->next) {
    width = cell_width(width, row_name(&name, verdict));
    has_reasons |=
        verdict->reasons || verdict->run_reasons || (verdict->device && verdict->device->fallbacks);
    has_unverified |= !verdict->is_verified;
  }
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  text_format(&stream->text, "\n%*s%-*sRuns", (int)(INDENT + width), "", VERDICT_WIDTH, "Loads");
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = end_of_row(verdict)->next)
    add_row(stream, verdict, row_name(&name, verdict), width);
  text_add(&stream->text, "\n");
  text_free(&name);
  if (has_unverified)
    add_footnote(stream, "* not verified by loading");
  if (has_reasons && !report->is_quiet)
    add_footnote(stream, "`onnxcheck --target NAME MODEL` gives each place and remedy");
}

const Format targets_text_report = {.add = add_table};
