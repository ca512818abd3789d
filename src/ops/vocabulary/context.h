// What stands behind an Op. For the vocabulary and for infer/, not for operator rules.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ops/subgraphs.h"
#include "schema/schema.h"

// A call of a local function that is being followed.
typedef struct Call {
  const Node *node; // NULL for a function that is inferred though nothing calls it
  const Function *function;
  const Map *attributes; // from a name's pointer to the Attribute that the call gives it; NULL with no node
  const struct Call *caller;
} Call;

// Where the walk is, as far as the severity of a fault depends on it.
typedef struct {
  const Call *call;
  Reach reach;
  bool is_trial;
  bool reference_is_blind; // onnx.checker reports nothing here
} Situation;

typedef enum { GAVE_UP_RANK, GAVE_UP_EXPRESSION, GAVE_UP_DEPTH, GAVE_UP_WORK, GAVE_UP_COUNT } GiveUp;

typedef struct Inference {
  const Model *model;
  ValueTable *table;
  Findings *findings;
  Situation situation;
  Map reported; // the faults inside functions so far, which other calls must not repeat
  bool has_given_up[GAVE_UP_COUNT];

  void (*run_graph)(struct Inference *inference, Op *op, const Graph *graph, GraphRun run);
  bool (*can_try)(const struct Inference *inference);
} Inference;

struct Op {
  Inference *inference;
  Arena *scratch;
  const Node *node;
  const Schema *schema;
  const Attribute *attributes; // the node's, with references resolved
  size_t attribute_count;
  Fact **inputs; // never NULL: an absent or undefined input has an empty fact
  Fact *outputs;
  const Type *bound[SCHEMA_MOST_TYPE_PARAMETERS]; // the type that the inputs give each parameter

  Doubts doubts; // of all that the rule has looked at
  FaultClass fault_class;
  uint64_t mentioned; // a bit for each input that the message under way names
  bool rests_on_symbols;
  bool has_failed, has_warned;
  bool takes_help;
  bool has_run_graph;
};

typedef struct {
  RuleId rule;
  Place place;
  FaultClass fault_class;
  Doubts doubts;
} Fault;

// Whether onnx.checker would report it.
bool fault_is_shared(const Inference *inference, Fault fault);
// Reports it under the rule that the situation calls for. Returns false if it is left out.
bool fault_report(Inference *inference, Fault fault, const char *format, ...) PRINTF_LIKE(3);
// Reports a limit, once for each kind.
void fault_give_up(Inference *inference, GiveUp kind, Place place);

// Checks the attributes' listed values and the inputs' types. False after a fault.
bool op_check_signature(Op *op);
// The type that the schema's constraints imply for an output, with whatever shape the input has that binds
// it.
const Type *op_implied_type(Op *op, size_t output);
// Gives unset outputs their implied types, and checks the types of the others.
void op_finish_outputs(Op *op);

// Reads a small constant's elements into the fact, if it has not been done.
void fact_load_contents(Inference *inference, Fact *fact, Arena *scratch);
// The tensor's type; unknown in rank past LIMIT_RANK.
const Type *type_of_dims(Inference *inference, Element element, const int64_t *dims, size_t rank,
                         Place place);
// How many elements the shape holds, if its sizes are numbers and that is at most `most`.
bool shape_is_small(Shape shape, size_t most, size_t *count);
