// The rule table, the sink, and what becomes of its findings.
#include "api/conclude.h"
#include "unit.h"

typedef struct {
  Heap heap;
  Arena arena;
  SeveritySettings settings;
  Findings findings;
} Sink;

static Findings *sink_open(Sink *sink) {
  *sink = (Sink){.arena = {.heap = &sink->heap}, .findings = findings_new(&sink->arena)};
  return &sink->findings;
}

static void sink_set(Sink *sink, RuleId rule, onnxcheck_severity severity) {
  sink->settings.is_set[rule] = true;
  sink->settings.severity[rule] = severity;
}

static void conclude(Sink *sink) {
  findings_judge(&sink->findings);
  findings_fold(&sink->findings, false);
  findings_filter(&sink->findings, &sink->settings);
  findings_word(&sink->findings);
}

static void sink_close(Sink *sink) {
  assert_false(sink->heap.exhausted);
  arena_free(&sink->arena);
}

TEST(each_rule_is_found_by_its_name) {
  for (RuleId id = 0; id < RULE_COUNT; id++)
    assert_int_equal(rule_named(slice_of(rule_get(id)->name)), id);
  assert_int_equal(rule_named(slice_of("shape")), RULE_COUNT);
}

TEST(findings_end_in_model_order_and_ties_in_the_order_found) {
  static const uint32_t offsets[] = {30, 10, 30, 10, 0};
  Sink sink;
  Findings *findings = sink_open(&sink);
  for (size_t i = 0; i < COUNT_OF(offsets); i++)
    findings_add(findings, RULE_SHAPE_MISMATCH, (Place){.offset = offsets[i]}, "%zu", i);
  conclude(&sink);
  assert_int_equal(findings->all.count, COUNT_OF(offsets));
  for (size_t i = 0; i < findings->all.count; i++)
    assert_int_equal(findings->all.at[i]->message[0], "41302"[i]);
  sink_close(&sink);
}

TEST(message_and_help_are_made_printable) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){0}, "'%s' is odd", "a\nb");
  findings_help(findings, "try '%s'", "\xff");
  conclude(&sink);
  assert_string_equal(findings_last(findings)->message, "'a\\nb' is odd");
  assert_string_equal(findings_last(findings)->help, "try '\\xff'");
  sink_close(&sink);
}

TEST(an_ignored_finding_is_kept_until_the_filter) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  sink_set(&sink, RULE_TYPE_MISMATCH, ONNXCHECK_OFF);
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){0}, "kept");
  findings_add(findings, RULE_TYPE_MISMATCH, (Place){0}, "ignored");
  findings_help(findings, "help");
  findings_add(findings, RULE_LEAKY_METADATA, (Place){0}, "a note");
  assert_int_equal(findings->all.count, 3);
  conclude(&sink);
  assert_int_equal(findings->all.count, 1);
  assert_null(findings->all.at[0]->help);
  sink_close(&sink);
}

TEST(the_user_overrides_a_severity_but_not_a_withdrawal) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  sink_set(&sink, RULE_SYMBOL_MISMATCH, ONNXCHECK_ERROR);
  findings_add(findings, RULE_SYMBOL_MISMATCH, (Place){0}, "withdrawn")->evidence.reach = REACH_NEVER;
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){0}, "raised")->evidence.is_symbolic = true;
  conclude(&sink);
  assert_int_equal(findings->all.count, 1);
  assert_string_equal(findings->all.at[0]->message, "raised");
  assert_int_equal(findings->all.at[0]->judgement.severity, ONNXCHECK_ERROR);
  sink_close(&sink);
}

TEST(a_cause_is_one_finding_with_all_its_places_and_their_worst_severity) {
  Sink sink;
  Findings *findings = sink_open(&sink);
  Cause cause = {.rule = RULE_UNDEFINED_NAME};
  assert_false(findings_repeat(findings, cause, (Place){.offset = 5}));
  findings_add(findings, RULE_UNDEFINED_NAME, (Place){.offset = 5}, "gone")->evidence.is_tolerated = true;
  findings_lead(findings, cause, "uses");
  findings_add(findings, RULE_SHAPE_MISMATCH, (Place){.offset = 6}, "other");
  assert_true(findings_repeat(findings, cause, (Place){.offset = 7}));
  assert_true(findings_repeat(findings, cause, (Place){.offset = 9}));
  findings_last(findings)->evidence.is_tolerated = false;
  conclude(&sink);
  assert_int_equal(findings->all.count, 2);
  const Finding *first = findings->all.at[0];
  assert_string_equal(first->message, "gone (3 uses)");
  assert_int_equal(first->judgement.severity, ONNXCHECK_ERROR);
  assert_int_equal(first->next_place->place.offset, 7);
  assert_int_equal(first->next_place->next_place->place.offset, 9);
  sink_close(&sink);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_rule_is_found_by_its_name),
      cmocka_unit_test(a_cause_is_one_finding_with_all_its_places_and_their_worst_severity),
      cmocka_unit_test(findings_end_in_model_order_and_ties_in_the_order_found),
      cmocka_unit_test(message_and_help_are_made_printable),
      cmocka_unit_test(an_ignored_finding_is_kept_until_the_filter),
      cmocka_unit_test(the_user_overrides_a_severity_but_not_a_withdrawal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
