// Type and shape inference over a model that has been through the structural check.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ir/value_table.h"
#include "schema/registry.h"

typedef struct {
  const char *symbol;
  int64_t size;
} DimSetting;

typedef struct {
  const char *input;
  const int64_t *sizes;
  size_t rank;
} ShapeSetting;

struct Op;

typedef struct {
  Map dims;   // from a symbol to its DimSetting
  Map shapes; // from an input's name to its ShapeSetting
  // Runs in place of an operator's rule where the schema has `callbacks`.
  void (*infer_custom)(struct Op *op);
} InferSettings;

// Which code stands for each schema, as far as it has been looked up. Start it zeroed, keep it for as many
// models as you like, and free(codes.at).
typedef VECTOR(struct SchemaCode) OperatorCodes;

// Fills `table`, which starts zeroed. Returns false, with the cause in `error`, if a setting does not fit the
// model.
bool infer_model(const Model *model, const Schemas *schemas, OperatorCodes *codes,
                 const InferSettings *settings, ValueTable *table, Findings *findings, Text *error);
void value_table_free(ValueTable *table);
