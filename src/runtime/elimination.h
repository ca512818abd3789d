// Why a target might never need a kernel for a node: its optimiser may take the node out first.
#pragma once

#include "ir/value_table.h"
#include "runtime/catalog.h"

// From the least to the most likely to spare the node. Baselines hold the numbers, so they stay as they are.
typedef enum {
  ELIMINATION_NONE,
  ELIMINATION_REMOVABLE,
  ELIMINATION_CONSTANT,
  ELIMINATION_SHAPE_SOURCE,
  ELIMINATION_BRANCH,
  ELIMINATION_DEAD_CODE,
  ELIMINATION_UNUSED_FUNCTION
} Elimination;

// Set the first group of members. The model is analysed at the first question.
typedef struct {
  Catalog *catalog;
  const Target *target;
  const Model *model;
  const ValueTable *table;
  Arena *arena;

  struct ValueFate *values; // by index
  struct GraphFate *graphs; // by index
  const Graph **ready;      // the roots whose callers have all been analysed
  size_t ready_count;
  const Node *last_node; // asked about once for each of its outputs, which may be many
  Elimination last_elimination;
} Optimiser;

Elimination elimination_of_node(Optimiser *optimiser, const Node *node);
Elimination elimination_of_value(Optimiser *optimiser, const Value *value);
// False if it depends on the elements of an input of the model.
bool optimiser_may_fold(Optimiser *optimiser, const Value *value);
// Whether a run may never come to the graph, as to a branch.
bool optimiser_may_skip(Optimiser *optimiser, const Graph *graph);
// A closer look at a removable node: whether it changes no type, or is of a kind that its neighbours absorb.
bool optimiser_may_merge(const Optimiser *optimiser, const Node *node);
// Whether the node is arithmetic with what may be a lone 0 or 1.
bool optimiser_may_skip_arithmetic(Optimiser *optimiser, const Node *node);

// Completes "it loads only if".
const char *elimination_condition(Elimination elimination);
