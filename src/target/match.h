// Matching one node against what a target has of its operator.
#pragma once

#include "ir/value_table.h"
#include "target/profile.h"

// In the order in which a node is matched against a form.
typedef enum {
  MISFIT_NO_OPERATOR,
  MISFIT_NO_KERNEL,
  MISFIT_OPSET,
  MISFIT_INPUT_COUNT,
  MISFIT_OUTPUT_COUNT,
  MISFIT_ATTRIBUTE,
  MISFIT_MISSING_ATTRIBUTE,
  MISFIT_TYPES,
  MISFIT_VALUE,
  MISFIT_NONE
} MisfitKind;

// Why the form that comes nearest does not fit.
typedef struct {
  MisfitKind kind;
  const Form *form;
  const Attribute *attribute; // MISFIT_ATTRIBUTE and MISFIT_VALUE
  const RefusedValue *value;  // MISFIT_VALUE
  const char *missing;        // MISFIT_MISSING_ATTRIBUTE
} Misfit;

// A node, as a target sees it.
typedef struct {
  const Node *node;
  int64_t opset; // 0 if it is unknown
  // By the schema's type parameter. NULL if unknown, or if the schema itself forbids the type.
  const Type *types[LIMIT_TYPE_PARAMETERS];
} Use;

void use_start(Use *use, const Node *node, int64_t opset, const ValueTable *table);
// `op` may be NULL. What the node's schema lacks too is left to vendor-schema-mismatch.
Misfit use_match(const Use *use, const TargetOperator *op);

bool form_covers(const Form *form, int64_t opset);
bool form_knows_attribute(const Form *form, const Attribute *attribute);
// What the form and the schema both allow for one of the schema's type parameters.
TypeSet form_types(const Form *form, const Schema *schema, int parameter);
