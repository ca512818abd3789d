#include "report/phrases.h"

#include <inttypes.h>

#include "base/limits.h"
#include "report/escape.h"
#include "report/source_files.h"

Style severity_style(onnxcheck_severity severity) {
  return severity == ONNXCHECK_ERROR     ? STYLE_ERROR
         : severity == ONNXCHECK_WARNING ? STYLE_WARNING
                                         : STYLE_NOTE;
}

void add_place(Text *out, const onnxcheck_diagnostic *diagnostic) {
  escape_text(out, diagnostic_part(diagnostic, ONNXCHECK_PATH));
  Slice node = diagnostic_part(diagnostic, ONNXCHECK_NODE);
  if (!node.length)
    return;
  bool is_cut = node.length > LIMIT_NAME_SHOWN;
  text_add(out, " '");
  escape_text(out, (Slice){node.data, is_cut ? LIMIT_NAME_SHOWN : node.length});
  text_add(out, is_cut ? "...'" : "'");
}

void add_source(Report *report, Text *out, const onnxcheck_source *source) {
  escape_text(out, slice_of(source_shown_file(report, source)));
  text_format(out, ":%" PRId64 "%s", source->line, source->code ? "  " : "");
  escape_text(out, slice_if(source->code));
}

void add_whole_message(Report *report, Text *out, const onnxcheck_diagnostic *diagnostic,
                       const char *separator) {
  escape_text(out, diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  if (diagnostic_part(diagnostic, ONNXCHECK_PATH).length) {
    text_format(out, "%sat ", separator);
    add_place(out, diagnostic);
  }
  const onnxcheck_source *first = onnxcheck_diagnostic_source(diagnostic);
  for (const onnxcheck_source *source = first; source; source = source->inner) {
    text_format(out, "%s%s: ", separator, source == first ? "source" : "inside");
    add_source(report, out, source);
  }
  Slice help = diagnostic_part(diagnostic, ONNXCHECK_HELP);
  if (help.length) {
    text_format(out, "%shelp: ", separator);
    escape_text(out, help);
  }
}

void add_anchored_message(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic,
                          const char *separator) {
  if (anchor_of(report, outcome, diagnostic).is_source) {
    escape_text(&report->scratch, slice_of(outcome->repository_path));
    text_add(&report->scratch, ": ");
  }
  add_whole_message(report, &report->scratch, diagnostic, separator);
}

void add_counts(Text *out, const Counts *counts) {
  size_t left = counts_total(counts);
  const char *separator = "";
  for (onnxcheck_severity severity = ONNXCHECK_ERROR; severity > ONNXCHECK_OFF; severity--) {
    size_t count = counts->of[severity];
    if (!count)
      continue;
    left -= count;
    text_format(out, "%s%zu %s%s", *separator && !left ? " and " : separator, count, severity_name(severity),
                PLURAL(count));
    separator = ", ";
  }
}

void add_summary(Text *out, const Summary *summary) {
  size_t checked = summary->files - summary->unchecked;
  if (counts_total(&summary->counts))
    add_counts(out, &summary->counts);
  else if (checked)
    text_add(out, summary->baselined ? "no new problems" : "no problems");
  if (checked && summary->is_after_fixes)
    text_add(out, summary->is_forecast ? " would be left" : " left");
  if (checked)
    text_format(out, " in %zu file%s", checked, PLURAL(checked));
  if (summary->unchecked)
    text_format(out, "%s%zu path%s could not be checked", checked ? "; " : "", summary->unchecked,
                PLURAL(summary->unchecked));
  if (summary->baselined)
    text_format(out, "; %zu finding%s in the baseline", summary->baselined, PLURAL(summary->baselined));
  if (summary->is_failed_by_strict)
    text_add(out, "; warnings fail under --strict");
}

void add_fixable(Text *out, const Summary *summary) {
  size_t first = summary->safe_fixes ? summary->safe_fixes : summary->unsafe_fixes;
  if (first)
    text_format(out, "%zu finding%s can be fixed with `onnxcheck fix%s`", first, PLURAL(first),
                summary->safe_fixes ? "" : " --unsafe");
  if (summary->safe_fixes && summary->unsafe_fixes)
    text_format(out, ", and %zu more with --unsafe", summary->unsafe_fixes);
}
