// What stands behind an Op. For the vocabulary and for infer/, not for operator rules.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ops/subgraphs.h"
#include "schema/schema.h"

typedef ARRAY(const Attribute) Attributes;

// A call of a local function that is being followed.
typedef struct Call {
  const Node *node; // NULL for a function that is inferred though nothing calls it
  const Function *function;
  Attributes given, defaults; // sorted by the names' ids
  const struct Call *caller;
} Call;

// Where the walk is, as far as the severity of a fault depends on it.
typedef struct {
  const Call *call;
  Reach reach;
  bool is_trial;
  bool reference_is_blind; // onnx.checker reports nothing here
} Situation;

typedef enum {
  GAVE_UP_RANK,
  GAVE_UP_EXPRESSION,
  GAVE_UP_SYMBOL,
  GAVE_UP_DEPTH,
  GAVE_UP_WORK,
  GAVE_UP_COUNT
} GiveUp;

// Constants that the loader found to be twins share their payload, which is then read once.
enum { RECENT_CONSTANTS = 64 };
typedef struct {
  const void *payload;
  const Contents *contents;
} RecentConstant;

// One pass over a model. Where a fault's severity depends on whether onnx.checker reports it too, a second,
// plain pass settles that: it uses only what onnx.checker works out, and finds only FAULTS_SHARED.
typedef struct Inference {
  const Model *model;
  ValueTable *table;
  Findings *findings;
  bool is_plain;
  Situation situation;
  Map reported;       // the faults so far, which other calls and iterations must not repeat
  Map extremes;       // of large constants
  size_t fault_count; // trials included
  bool has_error;     // even one whose rule is off
  bool has_given_up[GAVE_UP_COUNT];
  RecentConstant constants[RECENT_CONSTANTS];

  // What the walk does for the vocabulary.
  void (*run_graph)(Op *op, const Graph *graph, GraphRun run);
  const Type *(*resolve_type)(Op *op, const DeclaredType *type);
  bool (*can_try)(const struct Inference *inference);
  const struct Inference *(*plain_pass)(struct Inference *inference);
} Inference;

struct Op {
  Inference *inference;
  Arena *scratch;
  const Node *node;
  const Schema *schema;
  Attributes attributes; // the node's, with references resolved
  Fact **inputs;         // never NULL: an absent or undefined input has an empty fact
  Fact *outputs;
  const Type **bound; // the type that the inputs give each parameter

  bool has_known_elements; // of some input
  Doubts doubts;           // of all that the rule has looked at
  FaultClass fault_class;
  uint64_t mentioned; // a bit for each input that the message under way names
  bool rests_on_symbols;
  bool has_failed, has_warned;
  bool takes_help;
  bool has_looked_upstream; // at what made an input, so the outcome does not follow from the facts alone
  bool outputs_are_ours;
  bool attributes_stand_alone;
};

typedef struct {
  RuleId rule;
  Place place;
  FaultClass fault_class;
  Doubts doubts;
} Fault;

// Whether onnx.checker would report it.
bool fault_is_shared(Inference *inference, Fault fault);
// Reports it under the rule that the situation calls for. Returns false if it is left out.
bool fault_report(Inference *inference, Fault fault, const char *format, ...) COLD PRINTF_LIKE(3);
// What to do about a part that went unchecked.
#define HELP_PAST_LIMIT "faults that depend on it are not found; test this part in a runtime"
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
