// Which node of a newer model stands for which of an older one.
#pragma once

#include "base/map.h"
#include "diff/outline.h"

enum { OLD, NEW };

// Two graphs that stand for each other.
typedef struct {
  const Graph *of[2];
} GraphPair;

// Each array is by OLD and NEW.
typedef struct {
  const Outline *outlines[2];
  const Node **partners[2]; // by node number
  const Value **inputs[2];  // by value index: for an input of a graph, the other model's
  VECTOR(GraphPair) graphs;
} Matching;

// It takes time in step with the models. It is void if memory runs out.
Matching match_models(const Outline *old, const Outline *new, Arena *arena);

static inline const Node *partner_of(const Matching *matching, int side, const Node *node) {
  return matching->partners[side][node_number(matching->outlines[side], node)];
}

// Visits the inputs or outputs that stand for each other: in the main graph by name, and else by position.
void visit_ports(GraphPair graphs, bool are_inputs, Arena *arena,
                 void (*visit)(void *context, const Declaration *old, const Declaration *new), void *context);
