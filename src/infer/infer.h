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

typedef struct {
  GivenSizes sizes; // that were selected for the model
                    // Runs in place of an operator's rule where the schema has `callbacks`.
  void (*infer_custom)(struct Op *op);
} InferSettings;

// Which code stands for each schema, as far as it has been looked up. Start it zeroed, keep it for as many
// models as you like, and free(codes.at).
typedef VECTOR(struct SchemaCode) OperatorCodes;

// Fills `table`, which starts zeroed.
void infer_model(const Model *model, const Schemas *schemas, OperatorCodes *codes,
                 const InferSettings *settings, ValueTable *table, Findings *findings);
void value_table_free(ValueTable *table);
