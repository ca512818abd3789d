// SARIF 2.1.0, with what GitHub's code scanning asks for. The results come before the tool's description, so
// that it can list only the rules that they use.
#include "base/limits.h"
#include "report/escape.h"
#include "report/phrases.h"
#include "report/report.h"
#include "report/sarif_backlog.h"
#include "report/source_files.h"

enum { IN_RUN = 3 }; // the writer's depth

static void begin(Report *report) {
  report->backlog = ARENA_NEW(report->arena, Backlog, 1);
  JsonWriter *json = &report->json;
  write_object(json, NULL);
  write_string(json, "$schema",
               "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
  write_break(json, 1);
  write_string(json, "version", "2.1.0");
  write_break(json, 1);
  write_list(json, "runs");
  write_object(json, NULL);
  write_list(json, "results");
}

// Writes the scratch text, which it clears, as a message. There braces mark placeholders, and [...](...) is a
// link.
static void write_message(Report *report, const char *key) {
  Text *text = &report->scratch;
  escape_characters(text, 0, "{}", (const char *const[]){"{{", "}}"});
  if (strstr(text_string(text), "]("))
    escape_characters(text, 0, "[]", (const char *const[]){"\\[", "\\]"});
  write_object(&report->json, key);
  write_bytes(&report->json, "text", text_slice(text));
  write_end(&report->json);
  text_clear(text);
}

// Line 0 stands for the whole file.
static void write_locations(Report *report, const char *key, Anchor anchor, Slice place) {
  JsonWriter *json = &report->json;
  unsigned depth = json->depth;
  text_clear(&report->scratch);
  escape_file_uri(&report->scratch, anchor.path);
  write_list(json, key);
  write_object(json, NULL);
  write_object(json, "physicalLocation");
  write_object(json, "artifactLocation");
  write_bytes(json, "uri", text_slice(&report->scratch));
  write_end(json);
  if (anchor.line) {
    write_object(json, "region");
    write_integer(json, "startLine", anchor.line);
  }
  write_end_to(json, depth + 2);
  if (place.length) {
    write_list(json, "logicalLocations");
    write_object(json, NULL);
    write_bytes(json, "fullyQualifiedName", place);
  }
  write_end_to(json, depth);
}

static JsonWriter *begin_entry(Report *report) {
  text_clear(&report->scratch);
  write_break(&report->json, 2);
  write_object(&report->json, NULL);
  return &report->json;
}

static void write_result(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  const Name *rule = names_intern(&report->rules, diagnostic_part(diagnostic, ONNXCHECK_RULE));
  if (!rule)
    return;
  JsonWriter *json = begin_entry(report);
  write_string(json, "ruleId", rule->text);
  write_integer(json, "ruleIndex", rule->id);
  write_string(json, "level", severity_name(onnxcheck_diagnostic_severity(diagnostic)));
  add_anchored_message(report, outcome, diagnostic, "\n");
  write_message(report, "message");
  Slice place = diagnostic_part(diagnostic, ONNXCHECK_PATH);
  Anchor anchor = anchor_of(report, outcome, diagnostic);
  // Given a line, GitHub's uploader would hash the whole model, and warn that our fingerprint is not that
  // hash.
  if (!anchor.is_source)
    anchor.line = 0;
  write_locations(report, "locations", anchor, place);
  if (anchor.is_source)
    write_locations(report, "relatedLocations", anchor_of(report, outcome, NULL), place);
  write_object(json, "partialFingerprints");
  write_fingerprint(report, "primaryLocationLineHash", outcome, diagnostic);
  write_end_to(json, IN_RUN + 1);
}

static void hold_result(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  onnxcheck_severity severity = onnxcheck_diagnostic_severity(diagnostic);
  if (!backlog_admit(report->backlog, severity))
    return;
  Text text = {.heap = report->arena->heap};
  JsonWriter to_stream = report->json;
  report->json.out = &text;
  report->json.has_item = true;
  write_result(report, outcome, diagnostic);
  report->json = to_stream;
  backlog_add(report->backlog, report->arena, severity, text_slice(&text));
  text_free(&text);
}

static void add_file(Report *report, const Outcome *outcome) {
  if (!report->backlog)
    return;
  for (size_t severity = 0; severity < COUNT_OF(report->omitted.of); severity++)
    report->backlog->over_cap.of[severity] += report->omitted.of[severity];
  bool wants_all = outcome->has_cap && !outcome->cap;
  if (outcome->failure)
    (void)VECTOR_PUSH(report->arena, report->unchecked, *outcome);
  for (size_t i = 0; i < report->shown.count; i++) {
    if (wants_all)
      write_result(report, outcome, report->shown.at[i]);
    else
      hold_result(report, outcome, report->shown.at[i]);
    stream_flush_if_full(report->stream);
  }
}

static void write_descriptor(Report *report, const onnxcheck_rule *rule) {
  JsonWriter *json = begin_entry(report);
  write_string(json, "id", rule->name);
  text_add(&report->scratch, rule->what);
  write_message(report, "shortDescription");
  text_format(&report->scratch, "%s %s", rule->what, rule->why);
  write_message(report, "fullDescription");
  text_format(&report->scratch, "%s\n\nExample: %s\n\nRemedy: %s", rule->why, rule->example, rule->remedy);
  write_message(report, "help");
  write_object(json, "defaultConfiguration");
  write_string(json, "level", severity_name(rule->severity));
  write_end(json);
  write_object(json, "properties");
  write_list(json, "tags");
  write_string(json, NULL, rule->group);
  write_end_to(json, json->depth - 3);
}

// `limit` is that of the whole report, or 0 if --max-diagnostics is the cause.
static void write_omission(Report *report, const Counts *omitted, int limit) {
  if (!counts_total(omitted))
    return;
  JsonWriter *json = begin_entry(report);
  write_string(json, "level", "warning");
  text_add(&report->scratch, "this report leaves out ");
  add_counts(&report->scratch, omitted);
  if (limit)
    text_format(&report->scratch, ", since GitHub refuses more than %d results", limit);
  text_add(&report->scratch, "; --max-diagnostics 0 gives them all");
  write_message(report, "message");
  write_object(json, "properties");
  write_integer(json, "omittedResults", (int64_t)counts_total(omitted));
  write_end_to(json, json->depth - 2);
}

static void end(Report *report, const Summary *summary) {
  if (!report->backlog)
    return;
  JsonWriter *json = &report->json;
  backlog_write(report->backlog, report);
  write_end(json);
  write_break(json, 1);
  write_object(json, "tool");
  write_object(json, "driver");
  write_string(json, "name", "onnxcheck");
  write_string(json, "version", onnxcheck_version());
  write_list(json, "rules");
  for (size_t i = 0; i < report->rules.all.count; i++)
    write_descriptor(report, onnxcheck_rule_at(report->rules.all.at[i]->text, 0));
  write_end_to(json, IN_RUN);
  write_break(json, 1);
  write_list(json, "invocations");
  write_object(json, NULL);
  write_boolean(json, "executionSuccessful", !summary->unchecked);
  write_list(json, "toolExecutionNotifications");
  for (size_t i = 0; i < report->unchecked.count; i++) {
    write_string(begin_entry(report), "level", "error");
    text_add(&report->scratch, report->unchecked.at[i].failure);
    write_message(report, "message");
    write_locations(report, "locations", anchor_of(report, &report->unchecked.at[i], NULL), (Slice){0});
    write_end(json);
  }
  write_omission(report, &report->backlog->over_cap, 0);
  write_omission(report, &report->backlog->over_limit, LIMIT_SARIF_RESULTS);
  write_end_to(json, 0);
}

const Format sarif_report = {.wants_repository_paths = true, .begin = begin, .add = add_file, .end = end};
