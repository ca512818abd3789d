// The vocabulary of operators that hold graphs.
#pragma once

#include "infer/op.h"

// NULL if the node does not have it.
const Graph *op_graph(const Op *op, const char *attribute);
// Requires the graph to have that many inputs or outputs. `meaning` says what they are.
bool op_require_graph_inputs(Op *op, const char *attribute, size_t count, const char *meaning);
bool op_require_graph_outputs(Op *op, const char *attribute, size_t count, const char *meaning);

// One input of a graph, as the node passes it.
typedef struct {
  const Type *type;  // what onnx.checker passes too; a declaration must agree with it
  const Type *known; // what only we know of it, or NULL
} Argument;

typedef struct {
  const Argument *arguments;
  size_t count;
  Reach reach;   // whether it runs when the node does
  bool is_trial; // report nothing
} GraphRun;

// Infers the graph, and returns false if it has a fault. A graph that the rule does not run is run
// afterwards, with unknown inputs.
bool op_run_graph(Op *op, const Graph *graph, GraphRun run);
// Whether the work budget has room for a trial.
bool op_can_try(Op *op);
bool op_is_in_trial(const Op *op);
// Whether the elements that the rule has read may decide what runs: no caller can override them.
bool op_is_certain(const Op *op);
// The same, provided that the declared shapes that lead here are right.
bool op_is_certain_as_declared(const Op *op);
// The type of an output in the graph's last run.
const Type *op_graph_output(Op *op, const Graph *graph, size_t output);
// Its one element, if that is certain.
Dim op_graph_integer(Op *op, const Graph *graph, size_t output);
// Gives the node's output the elements of the graph's.
void op_keep_graph_elements(Op *op, size_t output, const Graph *graph, size_t graph_output);
