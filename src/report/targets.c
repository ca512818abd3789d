#include "report/targets.h"

#include "base/limits.h"
#include "report/description.h"

enum { INDENT = 2, IR_WIDTH = 5, OPSET_WIDTH = 10, VERDICT_WIDTH = 8 };

static bool is_verified(const json_t *target) {
  return json_is_true(json_object_get(target, "verified"));
}

static void add_ceilings(Stream *stream, const json_t *target) {
  const json_t *range = json_object_get(json_object_get(target, "opsets"), "ai.onnx");
  json_int_t ir = json_integer_value(json_object_get(target, "ir"));
  Text cell = {.heap = stream->text.heap};
  if (ir)
    text_format(&cell, "%" JSON_INTEGER_FORMAT, ir);
  stream_show_cell(stream, STYLE_PLAIN, ir ? text_slice(&cell) : slice_of("any"), IR_WIDTH);
  text_clear(&cell);
  text_format(&cell, "%" JSON_INTEGER_FORMAT "-%" JSON_INTEGER_FORMAT,
              json_integer_value(json_array_get(range, 0)), json_integer_value(json_array_get(range, 1)));
  stream_show_cell(stream, STYLE_PLAIN, range ? text_slice(&cell) : slice_of("any"), OPSET_WIDTH);
  text_free(&cell);
}

void targets_list(Stream *stream, const json_t *description) {
  const json_t *targets = json_object_get(description, "targets");
  size_t width = cell_width(description_width(targets, "name"), slice_of("Target"));
  stream_show_cell(stream, STYLE_BOLD, slice_of("Target"), width);
  stream_show_cell(stream, STYLE_BOLD, slice_of("IR"), IR_WIDTH);
  stream_show_cell(stream, STYLE_BOLD, slice_of("Opsets"), OPSET_WIDTH);
  stream_show(stream, STYLE_BOLD, slice_of("Runtime"));
  for (size_t i = 0; i < json_array_size(targets); i++) {
    const json_t *target = json_array_get(targets, i);
    Slice about = description_member(target, "description");
    text_add(&stream->text, "\n");
    stream_show_cell(stream, STYLE_PLAIN, description_member(target, "name"), width);
    add_ceilings(stream, target);
    stream_show(stream, STYLE_PLAIN, about);
    if (!is_verified(target)) {
      text_add(&stream->text, about.length ? " " : "");
      stream_show(stream, STYLE_FAINT, slice_of("(not verified by loading)"));
    }
  }
  text_add(&stream->text, "\n");
}

static bool has_verdict(const json_t *target, const char *verdict) {
  return slice_is(description_member(target, "verdict"), verdict);
}

// The row names the target, so its messages need not.
static Slice reason_text(const json_t *target, const json_t *reason) {
  Slice message = description_member(reason, "message"), name = description_member(target, "name");
  bool is_named = slice_starts_with(message, name.data) && message.data[name.length] == ' ';
  return is_named ? (Slice){message.data + name.length + 1, message.length - name.length - 1} : message;
}

// The reasons that decide the verdict, a line each. Returns how many there are.
static size_t add_reasons(Stream *stream, const json_t *target, size_t column) {
  const json_t *reasons = json_object_get(target, "reasons");
  Text line = {.heap = stream->text.heap};
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(reasons); i++) {
    const json_t *reason = json_array_get(reasons, i);
    if (!has_verdict(target, description_member(reason, "effect").data) || ++count > LIMIT_REASONS_SHOWN)
      continue;
    if (count > 1)
      text_format(&stream->text, "\n%*s", (int)column, "");
    text_clear(&line);
    if (!slice_starts_with(description_member(reason, "rule"), "target-"))
      text_format(&line, "%s%s: ", has_verdict(target, "loads") ? "despite " : "",
                  description_member(reason, "rule").data);
    text_add_slice(&line, reason_text(target, reason));
    stream_fit(stream, STYLE_PLAIN, text_slice(&line), column, column + INDENT);
  }
  if (count > LIMIT_REASONS_SHOWN)
    text_format(&stream->text, "\n%*sand %zu more", (int)column, "", count - LIMIT_REASONS_SHOWN);
  text_free(&line);
  return count;
}

// Returns whether the row has reasons.
static bool add_row(Stream *stream, const json_t *target, size_t width) {
  Style style = has_verdict(target, "loads")     ? STYLE_GOOD
                : has_verdict(target, "refuses") ? STYLE_ERROR
                                                 : STYLE_WARNING;
  const char *word = style == STYLE_GOOD ? "yes" : style == STYLE_ERROR ? "no" : "maybe";
  text_format(&stream->text, "\n%*s", INDENT, "");
  stream_show_cell(stream, STYLE_PLAIN, description_member(target, "name"), width);
  stream_show(stream, style, slice_of(word));
  text_add(&stream->text, is_verified(target) ? "" : "*");
  if (!json_array_size(json_object_get(target, "reasons")))
    return false;
  text_format(&stream->text, "%*s", (int)(VERDICT_WIDTH - strlen(word) - !is_verified(target)), "");
  return add_reasons(stream, target, INDENT + width + VERDICT_WIDTH);
}

static void add_footnote(Stream *stream, const char *text) {
  text_format(&stream->text, "%*s", INDENT, "");
  stream_show(stream, STYLE_FAINT, slice_of(text));
  text_add(&stream->text, "\n");
}

static void add_table(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  const char *verdicts = outcome_verdicts(outcome);
  if (!text_begin_table(report, outcome, verdicts))
    return;
  json_t *targets = description_parse(report->arena->heap, verdicts);
  size_t width = description_width(targets, "name");
  bool has_reasons = false, has_unverified = false;
  text_add(&stream->text, "Does it load ");
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  text_add(&stream->text, "?");
  for (size_t i = 0; i < json_array_size(targets); i++) {
    has_reasons |= add_row(stream, json_array_get(targets, i), width);
    has_unverified |= !is_verified(json_array_get(targets, i));
  }
  text_add(&stream->text, "\n");
  if (has_unverified)
    add_footnote(stream, "* not verified by loading");
  if (has_reasons && !report->is_quiet)
    add_footnote(stream, "`onnxcheck --target NAME MODEL` gives each place and remedy");
  json_decref(targets);
}

const Format targets_text_report = {.add = add_table};

bool targets_refuse(Heap *heap, const onnxcheck_result *result, bool needs_all) {
  json_t *targets = description_parse(heap, onnxcheck_result_verdicts(result));
  size_t count = json_array_size(targets), refusing = 0;
  for (size_t i = 0; i < count; i++)
    refusing += has_verdict(json_array_get(targets, i), "refuses");
  json_decref(targets);
  return needs_all ? refusing == count : refusing > 0;
}
