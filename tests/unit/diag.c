// The rule table and the sink.
#include "diag/findings.h"
#include "unit.h"

typedef struct {
  Heap heap;
  Arena arena;
  SeveritySettings settings;
  Findings findings;
} Sink;

static Findings *sink_open(Sink *sink) {
  *sink = (Sink){.arena = {.heap = &sink->heap},
                 .findings = {.arena = &sink->arena, .settings = &sink->settings}};
  return &sink->findings;
}

static void sink_set(Sink *sink, RuleId rule, Severity severity) {
  sink->settings.is_set[rule] = true;
  sink->settings.severity[rule] = severity;
}

static void sink_close(Sink *sink) {
  assert_false(sink->heap.exhausted);
  findings_free(&sink->findings);
  arena_free(&sink->arena);
}

TEST(each_rule_is_found_by_its_name) {
  for (RuleId id = 0; id < RULE_COUNT; id++)
    assert_int_equal(rule_named(slice_of(rule_get(id)->name)), id);
  assert_int_equal(rule_named(slice_of("shape")), RULE_COUNT);
}

TEST(notes_are_wanted_only_on_request) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  for (RuleId id = 0; id < RULE_COUNT; id++) {
    sink.settings.wants_notes = false;
    assert_int_equal(findings_wanted(findings, id), rule_get(id)->severity > SEVERITY_NOTE);
    sink.settings.wants_notes = true;
    assert_true(findings_wanted(findings, id));
  }
  sink_close(&sink);
}

TEST(findings_end_in_model_order_and_ties_in_the_order_found) {
  static const uint32_t offsets[] = {30, 10, 30, 10, 0};
  Sink sink;
  Findings *findings = sink_open(&sink);
  for (size_t i = 0; i < COUNT_OF(offsets); i++)
    findings_add(findings, RULE_SHAPE_MISMATCH, (Place){.offset = offsets[i]}, "%zu", i);
  findings_finish(findings);
  assert_int_equal(findings->all.count, COUNT_OF(offsets));
  for (size_t i = 0; i < findings->all.count; i++)
    assert_int_equal(findings->all.at[i].message[0], "41302"[i]);
  sink_close(&sink);
}

TEST(message_and_help_are_made_printable) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){0}, "'%s' is odd", "a\nb");
  findings_help(findings, "try '%s'", "\xff");
  assert_string_equal(findings_last(findings)->message, "'a\\nb' is odd");
  assert_string_equal(findings_last(findings)->help, "try '\\xff'");
  sink_close(&sink);
}

TEST(help_for_an_ignored_finding_goes_nowhere) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  sink_set(&sink, RULE_TYPE_MISMATCH, SEVERITY_OFF);
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){0}, "kept");
  findings_add(findings, RULE_TYPE_MISMATCH, (Place){0}, "ignored");
  findings_help(findings, "help");
  assert_null(findings_last(findings));
  assert_int_equal(findings->all.count, 1);
  assert_null(findings->all.at[0].help);
  sink_close(&sink);
}

TEST(the_user_overrides_a_severity_but_not_a_withdrawal) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  sink_set(&sink, RULE_SYMBOL_MISMATCH, SEVERITY_ERROR);
  findings_add(findings, RULE_SYMBOL_MISMATCH, (Place){0}, "withdrawn");
  findings_last(findings)->severity = SEVERITY_OFF;
  findings_add(findings, RULE_SYMBOL_MISMATCH, (Place){0}, "raised");
  findings_finish(findings);
  assert_int_equal(findings->all.count, 1);
  assert_string_equal(findings->all.at[0].message, "raised");
  assert_int_equal(findings->all.at[0].severity, SEVERITY_ERROR);
  sink_close(&sink);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_rule_is_found_by_its_name),
      cmocka_unit_test(notes_are_wanted_only_on_request),
      cmocka_unit_test(findings_end_in_model_order_and_ties_in_the_order_found),
      cmocka_unit_test(message_and_help_are_made_printable),
      cmocka_unit_test(help_for_an_ignored_finding_goes_nowhere),
      cmocka_unit_test(the_user_overrides_a_severity_but_not_a_withdrawal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
