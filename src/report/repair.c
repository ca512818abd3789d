// What `fix` has done, or would do.
#include "report/escape.h"
#include "report/report.h"

static void add_change(Stream *stream, const onnxcheck_change *change) {
  Text *out = &stream->text;
  text_add(out, change->reason ? "  withheld: " : "  ");
  stream_show(stream, change->reason ? STYLE_WARNING : STYLE_PLAIN, slice_of(change->fix->message));
  if (change->name) {
    text_add(out, ": '");
    escape_text(out, slice_of(change->name));
    text_add(out, "'");
  }
  if (change->count > 1)
    text_format(out, change->name ? " and %zu more" : ": %zu places", change->count - (change->name != NULL));
  stream_style(stream, STYLE_FAINT);
  if (change->rule)
    text_format(out, "  [%s%s]", change->rule->name, change->fix->is_safe ? "" : ", unsafe");
  stream_style(stream, STYLE_PLAIN);
  text_add(out, change->reason ? "\n    " : "");
  if (change->reason)
    stream_fit(stream, STYLE_PLAIN, slice_of(change->reason), 4, 4);
  text_add(out, "\n");
}

void repair_add_text(Stream *stream, const Outcome *outcome) {
  const onnxcheck_repair *repair = outcome_repair(outcome);
  Text *out = &stream->text;
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  text_add(out, repair->is_refused ? ": nothing is written, as the model would not pass with these sizes"
                : !repair->applied ? (repair->withheld ? ": kept as it was" : ": nothing to fix")
                : repair_is_delivered(repair) ? ": fixed"
                                              : ": --in-place or --save FILE would");
  if (repair->is_saved && outcome->destination != outcome->path) {
    text_add(out, "; saved as ");
    escape_text(out, slice_of(outcome->destination));
  }
  text_add(out, "\n");
  for (const onnxcheck_change *change = repair->applied; change; change = change->next)
    add_change(stream, change);
  for (const onnxcheck_change *change = repair->withheld; change; change = change->next)
    add_change(stream, change);
  text_add(out, repair->applied || repair->withheld || outcome->diagnostics.count ? "\n" : "");
}

static void write_changes(JsonWriter *json, const char *key, const onnxcheck_change *change) {
  write_break(json, 3);
  for (write_list(json, key); change; change = change->next) {
    write_break(json, 4);
    write_object(json, NULL);
    write_string(json, "rule", change->rule ? change->rule->name : NULL);
    write_string(json, "message", change->fix->message);
    write_boolean(json, "safe", change->fix->is_safe);
    write_integer(json, "count", (int64_t)change->count);
    write_unless_empty(json, "name", slice_if(change->name));
    write_unless_empty(json, "reason", slice_if(change->reason));
    write_end(json);
  }
  write_end(json);
}

void repair_write(JsonWriter *json, const Outcome *outcome) {
  const onnxcheck_repair *repair = outcome_repair(outcome);
  write_changes(json, "fixes", repair->applied);
  write_changes(json, "withheld", repair->withheld);
  write_string(json, "saved", repair->is_saved ? outcome->destination : NULL);
}
