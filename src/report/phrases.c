#include "report/phrases.h"

#include <inttypes.h>

#include "base/limits.h"
#include "report/escape.h"

const char *severity_name(onnxcheck_severity severity) {
  static const char *const names[] = {"off", "note", "warning", "error"};
  return names[severity];
}

size_t counts_total(const Counts *counts) {
  return counts->of[ONNXCHECK_ERROR] + counts->of[ONNXCHECK_WARNING] + counts->of[ONNXCHECK_NOTE];
}

Slice diagnostic_part(const onnxcheck_diagnostic *diagnostic, onnxcheck_diagnostic_part part) {
  Slice text = {0};
  text.data = onnxcheck_diagnostic_text(diagnostic, part, &text.length);
  if ((part == ONNXCHECK_NODE || part == ONNXCHECK_OPERATOR) && text.length > LIMIT_NAME_REPORTED)
    text.length = LIMIT_NAME_REPORTED;
  return text.data ? text : (Slice){0};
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

void add_whole_message(Text *out, const onnxcheck_diagnostic *diagnostic, const char *separator) {
  escape_text(out, diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  if (diagnostic_part(diagnostic, ONNXCHECK_PATH).length) {
    text_format(out, "%sat ", separator);
    add_place(out, diagnostic);
  }
  Slice help = diagnostic_part(diagnostic, ONNXCHECK_HELP);
  if (help.length) {
    text_format(out, "%shelp: ", separator);
    escape_text(out, help);
  }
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

void begin_json_entry(Report *report) {
  text_add(&report->stream->text, report->entry_count++ ? ",\n  " : "\n  ");
}

// FNV-1a, which unlike the tables' hash is the same in every run and release.
static uint64_t digest(const char *path, Slice key) {
  uint64_t hash = 0xcbf29ce484222325;
  Slice parts[] = {{path, strlen(path) + 1}, key};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    for (size_t at = 0; at < parts[part].length; at++)
      hash = (hash ^ (unsigned char)parts[part].data[at]) * 0x100000001b3;
  return hash;
}

size_t report_repetition(Report *report, const char *path, Slice key) {
  uint64_t hash = digest(path, key);
  void **slot = map_slot(&report->repetitions, &hash, sizeof hash);
  if (slot && !*slot)
    *slot = ARENA_NEW(report->arena, size_t, 1);
  size_t *count = slot ? *slot : NULL;
  return count ? ++*count : 0;
}

void add_fingerprint(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  Text *key = &report->scratch;
  text_clear(key);
  if (diagnostic) {
    text_add_slice(key, diagnostic_part(diagnostic, ONNXCHECK_RULE));
    text_add(key, " ");
    text_add_slice(key, diagnostic_part(diagnostic, ONNXCHECK_IDENTITY));
  }
  const char *path = outcome->repository_path;
  text_format(&report->stream->text, "\"%016" PRIx64 ":%zu\"", digest(path, text_slice(key)),
              report_repetition(report, path, text_slice(key)));
}
