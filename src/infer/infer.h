// Type and shape inference over a model that has been through the structural check.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ir/value_table.h"
#include "schema/registry.h"

// A size that the user has set: an input's shape, or a symbol's one size.
typedef struct {
  const char *name;
  int64_t *sizes;
  size_t rank;
  bool is_optional;
} GivenSize;

// Each maps a name to its GivenSize.
typedef struct {
  Map dims, shapes;
} GivenSizes;

static inline const GivenSize *given_size(const Map *given, const Name *name) {
  return name ? map_get(given, name->bytes, name->length) : NULL;
}

// Fills `used` with those that the graph's inputs have. False, with the cause in `error`, if one that is not
// optional names nothing there, or if one contradicts them.
bool given_sizes_select(const GivenSizes *given, const Graph *graph, GivenSizes *used, Text *error);

struct Op;
typedef void (*OperatorRule)(struct Op *op);

// What stands for a schema. Either may be NULL.
typedef struct {
  OperatorRule shapes; // what the operator demands, and its outputs' types
  // Computes the first output's elements. It runs after `shapes`, if that found no fault, the output has at
  // most LIMIT_COMPUTED_ELEMENTS, and some input's elements are known.
  OperatorRule elements;
  bool is_looked_up;
  bool attributes_stand_alone; // a bad one is a fault even if an input's shape is only declared
} OperatorRules;

typedef struct {
  GivenSizes sizes; // that were selected for the model
  OperatorRules (*find_rules)(const Schema *schema);
  OperatorRules *rules; // by schema id: those found so far, for this model or earlier ones
} InferSettings;

// Fills `table`, which starts zeroed.
void infer_model(const Model *model, const InferSettings *settings, ValueTable *table, Findings *findings);
