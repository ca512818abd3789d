// Limits on what a model may cost.
#pragma once

#include "solve/analysis.h"

typedef enum {
  BUDGET_MACS,
  BUDGET_MEMORY,
  BUDGET_WEIGHTS,
  BUDGET_PARAMETERS,
  BUDGET_NODES,
  BUDGET_FILE,
  BUDGET_COUNT
} BudgetId;

typedef struct {
  int64_t limits[BUDGET_COUNT];
  bool is_set[BUDGET_COUNT];
} Budgets;

// `analysis` is NULL without inference.
void budgets_check(const Budgets *budgets, const Model *model, Analysis *analysis, Findings *findings);
