// The state of one pass over a model, shared by the files of this folder.
#pragma once

#include "infer/echoes.h"
#include "infer/infer.h"
#include "ops/operators.h"
#include "ops/vocabulary/context.h"

typedef struct SchemaCode {
  OperatorCode rule, elements;
  bool is_looked_up;
} SchemaCode;

typedef struct Walker {
  Inference inference; // first, so that the vocabulary's callbacks can find the walker
  const Schemas *schemas;
  SchemaCode *code; // by schema id
  const InferSettings *settings;
  Arena *arena;

  bool *was_run;         // by graph index: since its node started, or ever for a function's body
  uint32_t *open_calls;  // by a function's position: how many calls of it are being followed
  uint32_t *first_value; // by graph index: where its inputs and initializers start in the model's values
  Fact absent, unknown;

  Map symbols; // from a dim_param's name to the Dim that it stands for
  Map calls;   // from a call's signature to its outcome
  Text signature;
  Echoes echoes;
  VECTOR(Arena) spare_scratch; // left by graphs that have been walked
  size_t work_left;
  int depth;
  bool has_seen_external_shape;

  struct PlainPass *plain_as_stored, *plain_as_set; // without and with the user's sizes; NULL until needed
} Walker;

static inline Fact *fact_of(const Walker *walker, const Value *value) {
  return &walker->inference.table->facts[value->index];
}

static inline Types *walker_types(const Walker *walker) {
  return &walker->inference.table->types;
}

static inline void walker_spend(Walker *walker, size_t work) {
  walker->work_left -= work < walker->work_left ? work : walker->work_left;
}

// infer.c

// Makes the pass, for a walker that has its model, table, findings, schemas, code and settings. Free it
// afterwards.
void walk_model(Walker *walker);
void walker_free(Walker *walker);

// plain.c

// The plain pass that judges faults in the current situation, run when first needed. NULL without memory.
const Inference *plain_pass(Inference *inference);
// Reports the errors that only they have found, and frees them.
void finish_plain_passes(Walker *walker);

// graph.c

// Infers a graph whose inputs have their facts.
void walk_graph(Walker *walker, const Graph *graph);
// Gives a graph's inputs their facts first. The run's reach and trial apply on top of the current ones.
void walk_nested_graph(Walker *walker, const Graph *graph, GraphRun run, Doubts doubts);

// node.c

// Leaves `scratch` empty.
void walk_node(Walker *walker, const Node *node, Arena *scratch);

// calls.c

// Gives the op the node's attributes, with references replaced. False if they cannot be known.
bool resolve_attributes(Walker *walker, Op *op);
// Infers the function that the op calls, and sets the op's outputs.
void walk_call(Walker *walker, Op *op);
void walk_uncalled_function(Walker *walker, const Function *function);

// symbols.c

// What a dim_param stands for. The main graph's inputs must have been seen.
Dim symbol_dim(Walker *walker, const Name *name);
// Makes the symbols of the main graph's inputs, and gives those inputs their facts.
void start_main_inputs(Walker *walker, const Graph *graph);

// declarations.c

const Type *declared_type(Walker *walker, const DeclaredType *type, Place place);
// Checks the fact against the declaration, reporting at `place`, and adds what only the declaration says.
void apply_declaration(Walker *walker, const Graph *graph, const Declaration *declaration, Fact *fact,
                       Place place, FaultClass fault_class);
// Compares the declarations that inference did not apply, such as a second one for a value.
void check_spare_declarations(Walker *walker, const Graph *graph);
// Gives an input that is also an output the output's declared type, as onnx.checker does.
void believe_outputs(Walker *walker, const Graph *graph);

// negatives.c

void report_negative_dimensions(const Model *model, Findings *findings);
