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
  Extents values;
} Argument;

// What a graph that may not run requires of the sizes.
typedef ARRAY(const Requirement) Demands;

typedef struct {
  const Argument *arguments;
  size_t count;
  Reach reach;        // whether it runs when the node does
  bool is_trial;      // report nothing
  Demands *demands;   // or NULL, to drop them
  bool repeats_trial; // the last trial of the graph had the same arguments
} GraphRun;

// Infers the graph, and returns false if it has a fault. A graph that the rule does not run is run
// afterwards, with unknown inputs.
bool op_run_graph(Op *op, const Graph *graph, GraphRun run);
// For the costs: the node runs the graph so many times, which may be unknown. Of several, it runs one.
void op_count_runs(Op *op, const Graph *graph, Dim times);
// They hold except at the sizes at which the graph is `skipped`.
void op_require_unless(Op *op, Demands demands, Condition skipped);
// One of the two graphs runs, and the sizes do not say which.
void op_require_of_either(Op *op, Demands a, Demands b);
// What has been left open or assumed so far. A more exact run of a graph can go back to the caveats from
// before it.
typedef struct {
  Gap gap;
  Assumptions assumptions;
} Caveats;
Caveats op_caveats(const Op *op);
void op_set_caveats(Op *op, Caveats caveats);
// The sizes decide the rank of this output of an If, so it may pay to analyse each branch apart.
void op_offer_fork(Op *op, size_t output);
// In such an analysis, 0 or 1, which it requires of the condition; else unknown.
Dim op_chosen_branch(Op *op, Dim condition);
// Whether the work budget has room for a trial.
bool op_can_try(Op *op);
bool op_is_in_trial(const Op *op);
// Says that the shapes which the node carries change, as far as its trials tell.
void op_note_changing_loop(Op *op);
// Whether an enclosing loop's trial has found that they do not, so that this node needs none of its own.
bool op_is_steady_loop(const Op *op);
// Whether the elements that the rule has read may decide what runs: no caller can override them.
bool op_is_certain(const Op *op);
// The same, provided that the declared shapes that lead here are right.
bool op_is_certain_as_declared(const Op *op);
// Whether a value that the graph reads from outside is this input of the node.
bool op_has_as_input(const Op *op, size_t input, const Value *value);
// The type of an output in the graph's last run.
const Type *op_graph_output(Op *op, const Graph *graph, size_t output);
// The same for one that does not run, whose assumptions are then not the node's.
const Type *op_idle_graph_output(Op *op, const Graph *graph, size_t output);
// Its one element, if that is certain.
Dim op_graph_integer(Op *op, const Graph *graph, size_t output);
// Gives the node's output the elements of the graph's.
void op_keep_graph_elements(Op *op, size_t output, const Graph *graph, size_t graph_output);
