// What a run of a graph takes, as inference counts it. docs/costs.md has the conventions.
#pragma once

#include "ir/amount.h"
#include "ir/model.h"

typedef enum {
  COST_GAP_NONE,
  COST_GAP_OPERATOR,
  COST_GAP_SHAPE,
  COST_GAP_DECLARED,
  COST_GAP_TRIPS,
  COST_GAP_LIMIT
} CostGapKind;

// Why a figure leaves something out.
typedef struct {
  CostGapKind kind;
  const Node *node; // or NULL
} CostGap;

typedef struct {
  const struct Schema *schema; // of one of the nodes
  Sum macs;
} OperatorCost;

typedef struct {
  Amount macs, peak_bytes;
  VECTOR(OperatorCost) operators;
  CostGap macs_gap, memory_gap; // the first of each
} GraphCost;
