// What the lints share. Each reports once for a model, however often its pattern occurs.
#pragma once

#include "base/limits.h"
#include "ir/place.h"
#include "lint/lint.h"
#include "schema/schema.h"

typedef struct {
  const Model *model;
  const ValueTable *table;
  Findings *findings;
  Arena *scratch;
} Linter;

// The occurrences of one pattern. Empty when zeroed.
typedef struct {
  size_t count;
  Place place; // of the first
  const Name *names[LIMIT_FOLDED_NAMES];
} Fold;

void fold_add(Fold *fold, Place place, const Name *name);
// Whether there is anything to report, and the rule is on. If so, reports "input 'a' is unused" or
// "5 inputs are unused: 'a', 'b', 'c' and 2 more", and help can follow.
bool fold_report(const Linter *linter, const Fold *fold, RuleId rule, const char *noun, const char *singular,
                 const char *plural);
// What users know a node by: its name, or else its first output.
const Name *node_label(const Node *node);
// Whether the node calls this operator of the default domain, and fits its schema.
static inline bool node_is(const Node *node, const char *op_type) {
  return name_is(node->op_type, op_type) && node->schema && !node->schema->domain[0] && !node->is_faulty;
}

void lint_unused_values(const Linter *linter);
void lint_unused_definitions(const Linter *linter);
void lint_constant_outputs(const Linter *linter);
void lint_pinned_dimensions(const Linter *linter);
void lint_training_mode(const Linter *linter);
void lint_metadata(const Linter *linter);
