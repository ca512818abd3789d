// What the lints share.
#pragma once

#include "base/limits.h"
#include "ir/place.h"
#include "lint/constants.h"
#include "lint/lint.h"
#include "schema/schema.h"

typedef struct {
  const Model *model;
  const ValueTable *table;
  Analysis *analysis; // NULL without inference
  Findings *findings;
  Arena *scratch;
  bool is_unfolded;
} Linter;

// A lint, and the words for it: "input 'a' is unused", or "5 inputs are unused: 'a', 'b', 'c' and 2 more".
typedef struct {
  RuleId rule;
  const char *noun, *singular, *plural;
  const char *help;
} Lint;

// All of a model's occurrences are one finding, unless a baseline needs to tell them apart. `lint` is static.
void lint_add(const Linter *linter, const Lint *lint, Place place, const Name *name);
// The same, as a note if `is_trivial`.
void lint_add_weighed(const Linter *linter, const Lint *lint, Place place, const Name *name, bool is_trivial);
// Under what users know a node by: its name, or else its first output.
void lint_add_node(const Linter *linter, const Lint *lint, const Node *node);

// Whether the node calls this operator of the default domain, and fits its schema.
static inline bool node_is(const Node *node, const char *op_type) {
  return name_is(node->op_type, op_type) && node->schema && !node->schema->domain[0] && !node->is_faulty;
}

// The same for a list of operators of ONNX or of a vendor, in any domain.
static inline bool node_is_listed(const Node *node, const char *const *op_types, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (name_is(node->op_type, op_types[i]))
      return node->schema && node->schema->origin != SCHEMA_CUSTOM && !node->is_faulty;
  return false;
}

static inline bool node_is_one_of(const Node *node, const char *const *op_types) {
  for (; *op_types; op_types++)
    if (node_is(node, *op_types))
      return true;
  return false;
}

#define NODE_IS_ANY(node, ...) node_is_one_of(node, (const char *const[]){__VA_ARGS__, NULL})

void lint_unused_values(const Linter *linter);
void lint_unused_definitions(const Linter *linter);
void lint_constant_outputs(const Linter *linter);
void lint_stale_value_info(const Linter *linter);
void lint_weights_as_inputs(const Linter *linter);
void lint_sizes(const Linter *linter);
void lint_training_mode(const Linter *linter, ConstantReader *reader);
void lint_metadata(const Linter *linter);
void lint_stray_float64(const Linter *linter);
void lint_file_size(const Linter *linter);
void lint_half_overflow(const Linter *linter, ConstantReader *reader);
void lint_half_epsilons(const Linter *linter, ConstantReader *reader);
void lint_quantization(const Linter *linter, ConstantReader *reader);
