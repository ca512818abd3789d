// SARIF 2.1.0, with what GitHub's code scanning asks for. The results come before the tool's description, so
// that they can stream and it can list only the rules that they use.
#include <inttypes.h>

#include "report/description.h"
#include "report/escape.h"
#include "report/fingerprint.h"
#include "report/phrases.h"

static void begin(Report *report) {
  text_add(&report->stream->text,
           "{\"$schema\": \"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
           "schemas/sarif-schema-2.1.0.json\",\n"
           " \"version\": \"2.1.0\",\n"
           " \"runs\": [{\"results\": [");
}

// Adds `text`, which it consumes, as a message. There braces mark placeholders, and [...](...) is a link.
static void add_message(Text *out, const char *key, Text *text) {
  escape_characters(text, 0, "{}", (const char *const[]){"{{", "}}"});
  if (strstr(text_string(text), "]("))
    escape_characters(text, 0, "[]", (const char *const[]){"\\[", "\\]"});
  text_format(out, "\"%s\": {\"text\": ", key);
  escape_json(out, text_slice(text));
  text_add(out, "}");
  text_clear(text);
}

// GitHub wants a line even in a binary file.
static void add_physical_location(Text *out, const Outcome *outcome) {
  text_add(out, "\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
  text_add(out, outcome->repository_path[0] == '/' ? "file://" : "");
  escape_uri(out, slice_of(outcome->repository_path));
  text_add(out, "\"}, \"region\": {\"startLine\": 1}}");
}

static void add_result(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic) {
  Text *out = &report->stream->text;
  const Name *rule = names_intern(&report->rules, diagnostic_part(diagnostic, ONNXCHECK_RULE));
  if (!rule)
    return;
  begin_json_entry(report);
  text_format(out, "{\"ruleId\": \"%s\", \"ruleIndex\": %" PRIu32 ", \"level\": \"%s\", ", rule->text,
              rule->id, severity_name(onnxcheck_diagnostic_severity(diagnostic)));
  text_clear(&report->scratch);
  add_whole_message(&report->scratch, diagnostic, "\n");
  add_message(out, "message", &report->scratch);

  text_add(out, ", \"locations\": [{");
  add_physical_location(out, outcome);
  Slice place = diagnostic_part(diagnostic, ONNXCHECK_PATH);
  if (place.length) {
    text_add(out, ", \"logicalLocations\": [{\"fullyQualifiedName\": ");
    escape_json(out, place);
    text_add(out, "}]");
  }
  text_add(out, "}], \"partialFingerprints\": {\"primaryLocationLineHash\": ");
  add_fingerprint(report, outcome, diagnostic);
  text_add(out, "}}");
}

static void add_notification(Report *report, const Outcome *outcome) {
  Text *out = &report->trailer;
  text_format(out, "%s\n  {\"level\": \"error\", ", out->bytes.count ? "," : "");
  text_clear(&report->scratch);
  text_add(&report->scratch, outcome->failure);
  add_message(out, "message", &report->scratch);
  text_add(out, ", \"locations\": [{");
  add_physical_location(out, outcome);
  text_add(out, "}]}");
}

static void add_file(Report *report, const Outcome *outcome) {
  if (outcome->failure)
    add_notification(report, outcome);
  for (size_t i = 0; i < report->shown.count; i++) {
    add_result(report, outcome, report->shown.at[i]);
    stream_flush_if_full(report->stream);
  }
}

static void add_rule(Report *report, const json_t *rule) {
  Text *out = &report->stream->text;
  Text *text = &report->scratch;
  const char *what = description_member(rule, "what").data;
  const char *why = description_member(rule, "why").data;
  begin_json_entry(report);
  text_format(out, "{\"id\": \"%s\", ", description_member(rule, "name").data);
  text_clear(text);
  text_add(text, what);
  add_message(out, "shortDescription", text);
  text_add(out, ", ");
  text_format(text, "%s %s", what, why);
  add_message(out, "fullDescription", text);
  text_add(out, ", ");
  text_format(text, "%s\n\nExample: %s\n\nRemedy: %s", why, description_member(rule, "example").data,
              description_member(rule, "remedy").data);
  add_message(out, "help", text);
  text_format(out, ", \"defaultConfiguration\": {\"level\": \"%s\"}, \"properties\": {\"tags\": [\"%s\"]}}",
              description_member(rule, "severity").data, description_member(rule, "group").data);
}

static void add_rules(Report *report) {
  report->entry_count = 0;
  for (size_t i = 0; i < report->rules.all.count; i++) {
    json_t *description = description_of_rules(report->arena->heap, report->rules.all.at[i]->text);
    add_rule(report, json_array_get(json_object_get(description, "rules"), 0));
    json_decref(description);
  }
}

static void end(Report *report, const Summary *summary) {
  Text *out = &report->stream->text;
  text_format(out, "],\n \"tool\": {\"driver\": {\"name\": \"onnxcheck\", \"version\": \"%s\", \"rules\": [",
              onnxcheck_version());
  add_rules(report);
  text_format(out, "]}},\n \"invocations\": [{\"executionSuccessful\": %s, \"toolExecutionNotifications\": [",
              summary->unchecked ? "false" : "true");
  text_add_slice(out, text_slice(&report->trailer));
  text_add(out, "]}]}]}\n");
}

const Format sarif_report = {.wants_repository_paths = true, .begin = begin, .add = add_file, .end = end};
