// Which code stands for which operator.
#pragma once

#include "infer/infer.h"
#include "infer/op.h"

typedef struct {
  const char *name;
  int reviewed; // the newest version whose specification the code was checked against
  OperatorRule code;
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

// The entry that stands for its shapes, or its elements; NULL if none is written.
const Operator *operator_find(const Schema *schema, bool computes_elements);
OperatorRules operator_rules(const Schema *schema);
