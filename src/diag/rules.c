#include "diag/rules.h"

static const onnxcheck_rule rules[RULE_COUNT] = {
#define RULE(id, rule_name, rule_severity, ...) \
  [RULE_##id] = {.name = (rule_name), .group = GROUP, .severity = ONNXCHECK_##rule_severity, __VA_ARGS__},
#include "diag/rules/all.def"
#undef RULE
};

const onnxcheck_rule *rule_get(RuleId id) {
  return &rules[id];
}

RuleId rule_named(Slice name) {
  RuleId id = 0;
  while (id < RULE_COUNT && !slice_is(name, rules[id].name))
    id++;
  return id;
}
