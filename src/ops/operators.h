// Which code stands for which operator.
#pragma once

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
#define EXTENTS(name) extern const Family name##_family;
#include "ops/families.def"
#undef FAMILY
#undef ELEMENTS
#undef EXTENTS

typedef enum { FINDS_SHAPES, FINDS_ELEMENTS, FINDS_EXTENTS } Task;

// NULL if none is written.
const Operator *operator_find(const Schema *schema, Task task);
OperatorRules operator_rules(const Schema *schema);

// work.c

// NULL for an operator that has no multiply-accumulates.
OperatorRule work_rule(const Schema *schema);
