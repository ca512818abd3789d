// The rule table. Each rule is defined once, with its documentation, in a file under rules/.
#pragma once

#include "base/slice.h"
#include "onnxcheck.h"

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "diag/rules/all.def"
#undef RULE
  RULE_COUNT
} RuleId;

const onnxcheck_rule *rule_get(RuleId id);
// RULE_COUNT if there is none.
RuleId rule_named(Slice name);
