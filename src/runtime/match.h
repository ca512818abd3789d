// Matching one node against what a target has of its operator.
#pragma once

#include "ir/value_table.h"
#include "runtime/profile.h"

// In the order in which a node is matched against a form.
typedef enum {
  MISMATCH_NO_OPERATOR,
  MISMATCH_NO_KERNEL,
  MISMATCH_OPSET,
  MISMATCH_INPUT_COUNT,
  MISMATCH_OUTPUT_COUNT,
  MISMATCH_ATTRIBUTE,
  MISMATCH_MISSING_ATTRIBUTE,
  MISMATCH_TYPES,
  MISMATCH_VALUE,
  MISMATCH_NONE
} MismatchKind;

// Why the form that comes nearest does not fit.
typedef struct {
  MismatchKind kind;
  const Kernel *form;
  const Attribute *attribute; // the node's own, for MISMATCH_ATTRIBUTE and MISMATCH_VALUE
  const RefusedValue *value;  // MISMATCH_VALUE
  const char *missing;        // MISMATCH_MISSING_ATTRIBUTE
} Mismatch;

// A node, as a target sees it.
typedef struct {
  const Node *node;
  // One for each of the node's. Where that is a reference, what a call gives, which may be nothing.
  const Attribute *attributes;
  int64_t opset; // 0 if it is unknown
  // By the schema's type parameter. NULL if unknown, or if the schema itself forbids the type.
  const Type *types[LIMIT_TYPE_PARAMETERS];
} NodeUse;

// A reference that a call has left unset.
static inline bool attribute_is_unset(const Attribute *attribute) {
  return attribute->reference && attribute->type == ATTRIBUTE_UNDEFINED;
}

// NULL if it is absent or unset.
const Attribute *attribute_among(const Attribute *attributes, size_t count, const char *name);

void use_start(NodeUse *use, const Node *node, int64_t opset, const ValueTable *table);
// `op` may be NULL. What the node's schema lacks too is left to vendor-schema-mismatch.
Mismatch use_match(const NodeUse *use, const TargetOperator *op);

bool form_covers(const Kernel *form, int64_t opset);
bool form_knows_attribute(const Kernel *form, const Attribute *attribute);
// What the form and the schema both allow for one of the schema's type parameters.
TypeSet form_types(const Kernel *form, const Schema *schema, int parameter);
