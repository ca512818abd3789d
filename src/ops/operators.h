// Which code stands for which operator.
#pragma once

#include "ops/op.h"
#include "schema/schema.h"

typedef void (*OperatorCode)(Op *op);

typedef struct {
  const char *name;
  int reviewed; // the newest version whose specification the code was checked against
  OperatorCode code;
} Operator;

// The operators of one file.
typedef struct {
  const char *domain;
  const Operator *operators;
  size_t count;
} Family;

#define FAMILY(name) extern const Family name##_family;
#define ELEMENTS(name) extern const Family name##_family;
#include "ops/families.def"
#undef FAMILY
#undef ELEMENTS

// What the operator demands, and its outputs' types; NULL if no rule is written.
const Operator *operator_rule(const Schema *schema);
// Computes the first output's elements. It runs after the rule, if that found no fault, the output has at
// most LIMIT_COMPUTED_ELEMENTS, and some input's elements are known. NULL for most operators.
const Operator *operator_elements(const Schema *schema);
