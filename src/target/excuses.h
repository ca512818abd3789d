// Why a target might never need a kernel for a node: its optimiser may take the node out first.
#pragma once

#include "ir/value_table.h"
#include "target/profile.h"

// From the least to the most likely to spare the node.
typedef enum {
  EXCUSE_NONE,
  EXCUSE_REMOVABLE,
  EXCUSE_CONSTANT,
  EXCUSE_SHAPE_SOURCE,
  EXCUSE_BRANCH,
  EXCUSE_DEAD_CODE,
  EXCUSE_UNUSED_FUNCTION
} Excuse;

// Set the first group of members. The model is analysed at the first question.
typedef struct {
  const Target *target;
  const Model *model;
  const ValueTable *table;
  Arena *arena;

  struct ValueFate *values; // by index
  struct GraphFate *graphs; // by index
  const Graph **ready;      // the roots whose callers have all been analysed
  size_t ready_count;
  const Node *last_node; // asked about once for each of its outputs, which may be many
  Excuse last_excuse;
} Excuses;

Excuse excuse_for_node(Excuses *excuses, const Node *node);
Excuse excuse_for_value(Excuses *excuses, const Value *value);
// Completes "it loads only if".
const char *excuse_condition(Excuse excuse);

// Runtimes ignore training graphs and the graphs of a function's defaults.
bool graph_is_loaded(const Graph *graph);
