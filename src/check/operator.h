// What a node's op_type means: a schema, a function of the model, or nothing that we know.
#pragma once

#include "check/checker.h"

typedef struct {
  const Name *op_type, *domain, *overload;
  int64_t opset;
} OperatorKey;

typedef enum {
  OPERATOR_GOOD,
  OPERATOR_DEPRECATED,
  OPERATOR_RUNTIME_ONLY,
  OPERATOR_EXPERIMENTAL,
  OPERATOR_UNKNOWN,     // in a domain that ONNX itself defines
  OPERATOR_NO_OVERLOAD, // the model has functions of this name, with other overloads
  OPERATOR_UNCHECKED,
} OperatorStatus;

typedef struct ResolvedOperator {
  OperatorKey key;
  const Schema *schema;
  const Function *function;
  OperatorStatus status;
  const Name **attribute_names; // of the schema's attributes; NULL where the model has no such name
  size_t required_count;        // of those attributes
} ResolvedOperator;

// At the node's opset. NULL when memory runs out.
const ResolvedOperator *operator_of(Checker *checker, const Node *node);
// Says what is amiss with an operator whose status is not good.
void report_operator(Checker *checker, const Node *node, const ResolvedOperator *op);

// node.c

// Sets the node's schema, function, opset and is_faulty.
void check_node(Checker *checker, Node *node);
// Whether an attribute has a name, a type and no value of another type; a finding says what it lacks.
bool check_attribute_form(Checker *checker, const Attribute *attribute, Place place);

static inline bool attribute_is_well_formed(const Attribute *attribute) {
  return attribute->name->length && attribute->has_type && !(attribute->fields & ~(1U << attribute->type));
}

// signature.c

// Whether they fit; findings say where they do not.
bool check_signature(Checker *checker, const Node *node, const ResolvedOperator *op);
