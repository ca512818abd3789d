// Severity, as a table of the evidence.
#include "diag/judge.h"
#include "unit.h"

#define INFERRED(...) \
  { .is_inferred = true, __VA_ARGS__ }
#define ERROR_UNDER(rule) \
  { rule, ONNXCHECK_ERROR, PROVISO_NONE, RULING_NONE }
#define WARNING_UNDER(rule) \
  { rule, ONNXCHECK_WARNING, PROVISO_NONE, RULING_NONE }
#define NOTHING_UNDER(rule) \
  { rule, ONNXCHECK_OFF, PROVISO_NONE, RULING_NONE }
#define ONLY_IF(proviso) \
  { RULE_CONDITIONAL_FAULT, ONNXCHECK_WARNING, proviso, RULING_NONE }

static const struct {
  RuleId rule;
  Evidence evidence;
  Judgement judgement;
} table[] = {
    // The structural check.
    {RULE_UNDEFINED_NAME, {0}, ERROR_UNDER(RULE_UNDEFINED_NAME)},
    {RULE_UNDEFINED_NAME, {.is_tolerated = true}, WARNING_UNDER(RULE_UNDEFINED_NAME)},
    {RULE_UNDEFINED_NAME, {.reach = REACH_UNUSED}, WARNING_UNDER(RULE_UNDEFINED_NAME)},
    {RULE_LEAKY_METADATA,
     {.reach = REACH_UNUSED},
     {RULE_LEAKY_METADATA, ONNXCHECK_NOTE, PROVISO_NONE, RULING_NONE}},
    // What is trivial.
    {RULE_UNUSED_INITIALIZER,
     {.is_trivial = true},
     {RULE_UNUSED_INITIALIZER, ONNXCHECK_NOTE, PROVISO_NONE, RULING_NONE}},
    {RULE_UNDEFINED_NAME, {.is_trivial = true}, ERROR_UNDER(RULE_UNDEFINED_NAME)},
    {RULE_UNUSED_NODE,
     {.is_trivial = true, .is_refused = true},
     {RULE_UNUSED_NODE, ONNXCHECK_ERROR, PROVISO_NONE, RULING_RAISED}},
    // Inference.
    {RULE_SHAPE_MISMATCH, INFERRED(), ERROR_UNDER(RULE_SHAPE_MISMATCH)},
    {RULE_SHAPE_MISMATCH, INFERRED(.is_symbolic = true), WARNING_UNDER(RULE_SYMBOL_MISMATCH)},
    {RULE_SHAPE_MISMATCH, INFERRED(.is_tolerated = true), WARNING_UNDER(RULE_TOLERATED_FAULT)},
    {RULE_SHAPE_MISMATCH, INFERRED(.is_tolerated = true, .reach = REACH_MAYBE),
     WARNING_UNDER(RULE_TOLERATED_FAULT)},
    {RULE_SHAPE_MISMATCH, INFERRED(.is_tolerated = true, .is_rejected = true),
     ERROR_UNDER(RULE_SHAPE_MISMATCH)},
    {RULE_SHAPE_MISMATCH, INFERRED(.reach = REACH_MAYBE), ONLY_IF(PROVISO_RUNS)},
    {RULE_SHAPE_MISMATCH, INFERRED(.reach = REACH_UNUSED), ONLY_IF(PROVISO_CALLED)},
    {RULE_SHAPE_MISMATCH, INFERRED(.reach = REACH_NEVER), NOTHING_UNDER(RULE_SHAPE_MISMATCH)},
    {RULE_SHAPE_MISMATCH, INFERRED(.reach = REACH_NEVER, .is_rejected = true),
     ERROR_UNDER(RULE_SHAPE_MISMATCH)},
    {RULE_SHAPE_MISMATCH, INFERRED(.assumptions = ASSUMES_DEFAULT), ONLY_IF(PROVISO_DEFAULT)},
    {RULE_SHAPE_MISMATCH, INFERRED(.assumptions = ASSUMES_DEFAULT | ASSUMES_DECLARED),
     ONLY_IF(PROVISO_DECLARED)},
    {RULE_TYPE_MISMATCH, INFERRED(.assumptions = ASSUMES_DECLARED), ERROR_UNDER(RULE_TYPE_MISMATCH)},
    {RULE_TYPE_MISMATCH, INFERRED(.reach = REACH_MAYBE), ONLY_IF(PROVISO_RUNS)},
    {RULE_DECLARED_SHAPE_MISMATCH, INFERRED(), WARNING_UNDER(RULE_STALE_SHAPE)},
    {RULE_DECLARED_SHAPE_MISMATCH, INFERRED(.is_rejected = true), ERROR_UNDER(RULE_DECLARED_SHAPE_MISMATCH)},
    {RULE_REFERENCE_REFUSES, INFERRED(), NOTHING_UNDER(RULE_REFERENCE_REFUSES)},
    {RULE_REFERENCE_REFUSES, INFERRED(.is_rejected = true), WARNING_UNDER(RULE_REFERENCE_REFUSES)},
    // A later release of ONNX.
    {RULE_TYPE_NOT_ALLOWED,
     INFERRED(.is_rejected = true, .may_be_new = true),
     {RULE_TYPE_NOT_ALLOWED, ONNXCHECK_WARNING, PROVISO_UNCHANGED, RULING_NONE}},
    {RULE_UNKNOWN_ATTRIBUTE, {.is_announced = true}, WARNING_UNDER(RULE_UNKNOWN_ATTRIBUTE)},
    // Targets.
    {RULE_TARGET_MISSING_KERNEL, {.is_uncertain = true}, WARNING_UNDER(RULE_TARGET_MAY_REFUSE)},
    {RULE_UNUSED_NODE,
     {.is_refused = true},
     {RULE_UNUSED_NODE, ONNXCHECK_ERROR, PROVISO_NONE, RULING_RAISED}},
    {RULE_UNUSED_NODE, {.is_accepted = true}, WARNING_UNDER(RULE_UNUSED_NODE)},
    {RULE_UNDEFINED_NAME, {.is_refused = true}, ERROR_UNDER(RULE_UNDEFINED_NAME)},
    {RULE_UNSORTED_NODES,
     {.is_accepted = true},
     {RULE_UNSORTED_NODES, ONNXCHECK_WARNING, PROVISO_NONE, RULING_LOWERED}},
    {RULE_MISSING_SHAPE,
     {.is_accepted = true},
     {RULE_MISSING_SHAPE, ONNXCHECK_ERROR, PROVISO_NONE, RULING_OVERLOOKED}},
};

TEST(each_row_holds) {
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    Judgement given = judge(table[i].rule, table[i].evidence);
    if (memcmp(&given, &table[i].judgement, sizeof given) != 0)
      fail_msg("row %zu gives %s, severity %d, proviso %d, ruling %d", i, rule_get(given.rule)->name,
               given.severity, given.proviso, given.ruling);
  }
}

// Without a target, an error is what onnx.checker rejects or what is sure to fail.
TEST(no_doubt_leaves_an_error) {
  for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
    const Evidence doubtful[] = {{.reach = REACH_MAYBE}, {.reach = REACH_UNUSED}, {.reach = REACH_NEVER},
                                 {.is_tolerated = true}, {.is_symbolic = true},   {.is_uncertain = true}};
    for (size_t i = 0; i < 2 * sizeof doubtful / sizeof *doubtful; i++) {
      Evidence evidence = doubtful[i / 2];
      evidence.is_inferred = i % 2;
      assert_true(judge(rule, evidence).severity < ONNXCHECK_ERROR);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_row_holds),
                                     cmocka_unit_test(no_doubt_leaves_an_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
