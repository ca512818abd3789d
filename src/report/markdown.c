// The report for a pull request's comment or a job's summary.
#include "report/markdown.h"

#include "base/limits.h"
#include "report/markdown_text.h"
#include "report/phrases.h"

static void begin(Report *report) {
  report->page = ARENA_NEW(report->arena, Page, 1);
  if (report->page)
    *report->page = (Page){.arena = report->arena, .draft = &report->scratch};
}

static void add_places(Report *report, const onnxcheck_diagnostic *diagnostic) {
  Text *out = report->page->draft, place = {.heap = out->heap};
  add_place(&place, diagnostic);
  if (place.bytes.count) {
    text_add(out, "- at ");
    markdown_add_code(out, text_slice(&place));
    text_add(out, "\n");
  }
  const onnxcheck_source *first = onnxcheck_diagnostic_source(diagnostic);
  for (const onnxcheck_source *source = first; source; source = source->inner) {
    text_clear(&place);
    add_source(report, &place, source);
    text_add(out, source == first ? "- source: " : "- inside: ");
    markdown_add_code(out, text_slice(&place));
    text_add(out, "\n");
  }
  text_free(&place);
}

static void add_remark(Text *out, const char *label, Slice prose) {
  if (!prose.length)
    return;
  text_format(out, "- %s: ", label);
  markdown_add_prose(out, prose);
  text_add(out, "\n");
}

static Tier tier_of(onnxcheck_severity severity) {
  return severity == ONNXCHECK_ERROR ? TIER_ERROR : severity == ONNXCHECK_WARNING ? TIER_WARNING : TIER_NOTE;
}

static void add_diagnostic(Report *report, const onnxcheck_diagnostic *diagnostic) {
  Text *out = report->page->draft;
  onnxcheck_severity severity = onnxcheck_diagnostic_severity(diagnostic);
  text_format(out, "\n**%s** `%s`: ", severity_name(severity),
              diagnostic_part(diagnostic, ONNXCHECK_RULE).data);
  markdown_add_prose(out, diagnostic_part(diagnostic, ONNXCHECK_MESSAGE));
  text_add(out, "\n");
  add_places(report, diagnostic);
  add_remark(out, "help", diagnostic_part(diagnostic, ONNXCHECK_HELP));
  const onnxcheck_fix *fix = onnxcheck_diagnostic_fix(diagnostic);
  if (fix)
    add_remark(out, fix->is_safe ? "fix" : "unsafe fix", slice_of(fix->message));
  page_add(report->page, tier_of(severity), diagnostic);
}

static void add_findings(Report *report) {
  for (size_t i = 0; i < report->shown.count; i++)
    add_diagnostic(report, report->shown.at[i]);
  if (!counts_total(&report->omitted))
    return;
  Text *out = report->page->draft;
  text_format(out, "\n... and %zu more in this file (", counts_total(&report->omitted));
  add_counts(out, &report->omitted);
  text_add(out, "); `--max-diagnostics` shows more.\n");
  page_add(report->page, TIER_TABLE, NULL);
}

static void add_file(Report *report, const Outcome *outcome) {
  Page *page = report->page;
  if (!page)
    return;
  page_begin_section(page, outcome);
  if (outcome->failure) {
    text_add(page->draft, "\n**not checked**: ");
    markdown_add_prose(page->draft, slice_of(outcome->failure));
    text_add(page->draft, "\n");
    page_add(page, TIER_FAILURE, NULL);
    return;
  }
  if (outcome_diff(outcome)) {
    page->compared++;
    markdown_add_diff(page, outcome_diff(outcome));
    return;
  }
  add_findings(report);
  page->described += outcome_info(outcome) || outcome_verdicts(outcome);
  if (outcome_info(outcome))
    markdown_add_info(page, outcome_info(outcome));
  if (outcome_verdicts(outcome))
    markdown_add_verdicts(page, outcome_verdicts(outcome));
  if (outcome_sizes(outcome))
    markdown_add_sizes(page, outcome_sizes(outcome));
  if (report->has_values && outcome->result)
    markdown_add_values(page, outcome->result);
}

// A model that was only described was not judged, so it is not among those with "no problems".
static void add_headline(Text *out, const Page *page, Summary summary) {
  text_add(out, "**onnxcheck: ");
  summary.files -= page->described;
  if (page->described)
    text_format(out, "%zu model%s described%s", page->described, PLURAL(page->described),
                summary.files ? "; " : "");
  add_summary(out, &summary);
  text_add(out, "**\n");
  if (summary.safe_fixes || summary.unsafe_fixes) {
    text_add(out, "\n");
    add_fixable(out, &summary);
    text_add(out, ".\n");
  }
}

static void end(Report *report, const Summary *summary) {
  if (!report->page)
    return;
  if (!report->page->compared)
    add_headline(&report->stream->text, report->page, *summary);
  page_write(report->page, &report->stream->text);
}

const Format markdown_report = {
    .default_cap = LIMIT_DIAGNOSTICS_SHOWN, .begin = begin, .add = add_file, .end = end};
