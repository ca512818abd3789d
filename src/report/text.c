// The report for people.
#include "base/limits.h"
#include "report/escape.h"
#include "report/phrases.h"
#include "report/report.h"

enum { MESSAGE_INDENT = 6, HELP_INDENT = sizeof "   = help: " - 1 };

static void add_excerpt(Stream *stream, Slice excerpt) {
  for (size_t start = 0, end = 0; start < excerpt.length; start = ++end) {
    while (end < excerpt.length && excerpt.data[end] != '\n')
      end++;
    stream_show(stream, STYLE_FRAME, slice_of("   |  "));
    escape_text(&stream->text, (Slice){excerpt.data + start, end - start});
    text_add(&stream->text, "\n");
  }
}

static void begin_remark(Stream *stream, const char *label) {
  stream_show(stream, STYLE_FRAME, slice_of("   = "));
  stream_show(stream, STYLE_BOLD, slice_of(label));
  text_add(&stream->text, ": ");
}

static void add_sources(Report *report, const onnxcheck_source *first) {
  for (const onnxcheck_source *source = first; source; source = source->inner) {
    begin_remark(report->stream, source == first ? "source" : "inside");
    add_source(report, &report->stream->text, source);
    text_add(&report->stream->text, "\n");
  }
}

static void add_diagnostic(Report *report, const char *path, const onnxcheck_diagnostic *diagnostic) {
  Stream *stream = report->stream;
  Text *out = &stream->text;
  onnxcheck_severity severity = onnxcheck_diagnostic_severity(diagnostic);
  stream_style(stream, severity_style(severity));
  size_t start = out->bytes.count;
  text_format(out, "%s[%s]", severity_name(severity), diagnostic_part(diagnostic, ONNXCHECK_RULE).data);
  size_t column = out->bytes.count - start + strlen(": ");
  stream_style(stream, STYLE_PLAIN);
  text_add(out, ": ");
  stream_fit(stream, STYLE_BOLD, diagnostic_part(diagnostic, ONNXCHECK_MESSAGE), column, MESSAGE_INDENT);
  text_add(out, "\n");

  stream_show(stream, STYLE_FRAME, slice_of("  --> "));
  escape_text(out, slice_of(path));
  text_add(out, diagnostic_part(diagnostic, ONNXCHECK_PATH).length ? ": " : "");
  add_place(out, diagnostic);
  text_add(out, "\n");

  add_excerpt(stream, diagnostic_part(diagnostic, ONNXCHECK_EXCERPT));
  add_sources(report, onnxcheck_diagnostic_source(diagnostic));
  Slice help = diagnostic_part(diagnostic, ONNXCHECK_HELP);
  if (help.length) {
    begin_remark(stream, "help");
    stream_fit(stream, STYLE_PLAIN, help, HELP_INDENT, HELP_INDENT);
    text_add(out, "\n");
  }
  const onnxcheck_fix *fix = onnxcheck_diagnostic_fix(diagnostic);
  if (fix) {
    begin_remark(stream, fix->is_safe ? "fix" : "unsafe fix");
    text_format(out, "%s\n", fix->message);
  }
  text_add(out, "\n");
}

static void add_file(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  if (report->has_values && outcome->result)
    values_add_text(stream, outcome);
  if (outcome_repair(outcome))
    repair_add_text(stream, outcome);
  if (outcome_sizes(outcome))
    sizes_add_text(stream, outcome->path, outcome_sizes(outcome));
  for (size_t i = 0; i < report->shown.count; i++) {
    bool is_saved = outcome_repair(outcome) && outcome_repair(outcome)->is_saved;
    add_diagnostic(report, is_saved ? outcome->destination : outcome->path, report->shown.at[i]);
    (void)names_intern(&report->rules, diagnostic_part(report->shown.at[i], ONNXCHECK_RULE));
    stream_flush_if_full(stream);
  }
  size_t omitted = counts_total(&report->omitted);
  if (omitted) {
    text_format(&stream->text, "... and %zu more in ", omitted);
    escape_text(&stream->text, slice_of(outcome->path));
    text_add(&stream->text, " (");
    add_counts(&stream->text, &report->omitted);
    text_add(&stream->text, "); --max-diagnostics=0 shows all\n\n");
  }
}

bool text_begin_table(Report *report, const Outcome *outcome, const void *content) {
  text_add(&report->stream->text, report->is_after_table ? "\n" : "");
  report->is_after_table = content != NULL;
  if (!content)
    add_file(report, outcome);
  return content != NULL;
}

static Style summary_style(const Summary *summary) {
  if (summary->counts.of[ONNXCHECK_ERROR] || summary->unchecked || summary->is_failed_by_strict)
    return STYLE_ERROR;
  return summary->counts.of[ONNXCHECK_WARNING] ? STYLE_WARNING : STYLE_GOOD;
}

static void end(Report *report, const Summary *summary) {
  if (report->is_quiet)
    return;
  Stream *stream = report->stream;
  stream_style(stream, STYLE_FAINT);
  if (report->rules.all.count)
    text_format(&stream->text, "for more about a rule, run: onnxcheck explain %s\n",
                report->rules.all.at[0]->text);
  add_fixable(&stream->text, summary);
  text_add(&stream->text, summary->safe_fixes || summary->unsafe_fixes ? "\n" : "");
  if (summary->outdated)
    text_format(&stream->text,
                "%zu finding%s in the baseline no longer occur%s; --write-baseline updates it\n",
                summary->outdated, PLURAL(summary->outdated), summary->outdated == 1 ? "s" : "");
  stream_style(stream, STYLE_PLAIN);
  stream_style(stream, summary_style(summary));
  add_summary(&stream->text, summary);
  stream_style(stream, STYLE_PLAIN);
  text_add(&stream->text, "\n");
}

const Format text_report = {
    .default_cap = LIMIT_DIAGNOSTICS_SHOWN, .wants_excerpts = true, .add = add_file, .end = end};
