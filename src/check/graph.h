// The walk over a graph, which makes its values, binds each use to one and checks its nodes.
#pragma once

#include "check/checker.h"

// A use of a value that is defined only later.
typedef struct {
  Use use;
  const Node *reader; // the node of the value's own graph that has the use, itself or in a subgraph
  const Value *value;
} EarlyUse;

// A graph whose scope is open.
typedef struct OpenGraph {
  struct OpenGraph *parent;
  Graph *graph;
  Scope scope;
  Scope upcoming;   // its table is NULL until a lookup fails
  const Node *node; // where the walk has got to
  VECTOR(EarlyUse) early_uses;
} OpenGraph;

// Checks the graph and all that is in it, and leaves its scope open. False when memory runs out; otherwise
// call graph_leave().
bool graph_enter(Checker *checker, OpenGraph *walk, OpenGraph *parent, Graph *graph);
void graph_leave(Checker *checker, OpenGraph *walk);
// Both at once.
void check_graph(Checker *checker, OpenGraph *parent, Graph *graph);

// Checks the tensors, types and graphs that an attribute holds. `node` is NULL for a function's default.
void check_attribute_contents(Checker *checker, OpenGraph *walk, const Node *node, Attribute *attribute,
                              Place place);
void check_graph_names(Checker *checker);
