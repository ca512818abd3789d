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

// declarations.c

// Also binds them. Call it when the graph's nodes have been walked.
void check_declarations(Checker *checker, OpenGraph *walk);
void check_attribute_type(Checker *checker, const Attribute *attribute, const DeclaredType *type,
                          Place place);

// gradient.c

static inline bool node_is_gradient(const Node *node) {
  return node->domain->length && name_is(node->domain, "ai.onnx.preview.training") &&
         name_is(node->op_type, "Gradient");
}

// Call it once all the graph's values are defined: the node may come before those that it names.
void check_gradients(Checker *checker, const OpenGraph *walk);

// order.c

// For a graph with early uses, once it has been walked. Sets Graph.order.
void order_nodes(Checker *checker, const OpenGraph *walk);

// training.c

// `outer` is the open walk of the main graph, or NULL if there is none.
void check_training(Checker *checker, OpenGraph *outer);

// values.c

// Makes room for the values of all graphs. False when memory runs out.
bool reserve_values(Model *model);
// Makes all the graph's values, and brings its inputs and initializers into scope.
void make_values(Checker *checker, OpenGraph *walk);
void define_outputs(Checker *checker, const OpenGraph *walk, const Node *node);
void bind_inputs(Checker *checker, OpenGraph *walk, const Node *node);
// The value that a use reads; NULL if there is none, which report_undefined() will say.
Value *bind_use(Checker *checker, OpenGraph *walk, Use use);

const Name *use_name(Use use);
Place place_of_use(Use use);
