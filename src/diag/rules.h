// The rule table. Each rule is defined once, with its documentation, in a file under rules/.
#pragma once

#include "base/slice.h"

typedef enum { SEVERITY_OFF, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "diag/rules/all.def"
#undef RULE
  RULE_COUNT
} RuleId;

typedef struct {
  const char *name;
  const char *group;
  Severity severity;
  const char *what; // one sentence
  const char *why;
  const char *example; // a model or situation that breaks the rule
  const char *remedy;
} Rule;

const Rule *rule_get(RuleId id);
// RULE_COUNT if there is none.
RuleId rule_named(Slice name);
