// The state of one pass over a model, and what stands behind an Op. Not for operator rules.
#pragma once

#include "infer/infer.h"
#include "infer/subgraphs.h"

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
  bool has_steady_loops;    // a trial has been here, and no loop changed its carried shapes
  bool reference_is_silent; // onnx.checker reports nothing here
} Situation;

typedef enum {
  GAVE_UP_RANK,
  GAVE_UP_EXPRESSION,
  GAVE_UP_SYMBOL,
  GAVE_UP_DEPTH,
  GAVE_UP_WORK,
  GAVE_UP_COUNT
} GiveUp;

// Constants that the loader found to repeat share their payload, which is then read once.
enum { RECENT_CONSTANTS = 64, MEMO_SLOTS = 1024 };
typedef struct {
  const void *payload;
  const Contents *contents;
} RecentConstant;

// One pass over a model. Where a fault's severity depends on whether onnx.checker reports it too, a second,
// reference pass settles that: it uses only what onnx.checker works out, and finds only REJECTED.
typedef struct Inference {
  const Model *model;
  ValueTable *table;
  Findings *findings;
  bool is_reference;
  Situation situation;
  Map reported;       // the faults so far, which other calls and iterations must not repeat
  Map extremes;       // of large constants
  size_t fault_count; // trials included
  bool has_error;
  bool has_given_up[GAVE_UP_COUNT];
  RecentConstant constants[RECENT_CONSTANTS];
  struct MemoEntry *memo[MEMO_SLOTS];
  // Counts what a rule does besides setting outputs, and what it reads besides attributes and facts.
  size_t side_effects;
  bool has_changing_loop; // some loop's carried shapes differ from one iteration to the next

  const InferSettings *settings;
  Arena *arena;
  bool *was_run;        // by graph index: since its node started, or ever for a function's body
  uint32_t *open_calls; // by a function's position: how many calls of it are being followed
  Fact absent, unknown;
  Bounds *large_point; // a size for each variable
  Map symbols;         // from a dim_param's bytes to the Dim that it stands for
  Map calls;           // from a call's signature to its outcome
  Text signature;
  struct Meter *meter; // NULL unless costs are counted
  size_t work_left;
  int depth;
  bool has_seen_external_shape;
  struct ReferencePass *reference; // NULL until needed; in that pass, itself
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

  bool has_known_elements, has_extents; // of some input
  bool follows_conflict;                // as in Fact, for some input
  Assumptions assumptions;              // of all that the rule has looked at
  uint64_t mentioned;                   // a bit for each input that the message under way names

  const GraphCost *inner_cost; // see meter_inner()
  Dim inner_times;

  bool has_failed, has_warned;
  bool takes_help;
  bool reference_skips_shapes;
  bool has_met_limit;
  bool attributes_stand_alone; // as in its OperatorRules
};

typedef struct {
  RuleId rule;
  Place place;
  Breach breach;
  Assumptions assumptions;
  const char *subject; // or NULL: see Subject
} Fault;

// Whether onnx.checker would report it.
bool fault_is_rejected(Inference *inference, Fault fault);
// Reports it with the evidence that the situation gives. Returns false if it is left out.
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

static inline Fact *fact_of(const Inference *inference, const Value *value) {
  return &inference->table->facts[value->index];
}

static inline Types *inference_types(const Inference *inference) {
  return &inference->table->types;
}

static inline void inference_spend(Inference *inference, size_t work) {
  inference->work_left -= work < inference->work_left ? work : inference->work_left;
}

// infer.c

// Infers a graph that the op holds, or was passed as an attribute.
void run_graph(Op *op, const Graph *graph, GraphRun run);
// Makes the pass, which has its model, table, findings and settings.
void walk_model(Inference *inference);

// reference.c

// It runs when it is first needed, on the model as it is stored. NULL without memory.
const Inference *reference_pass(Inference *inference);
// Says that onnx.checker gives the node's output another shape than a run does.
void note_dispute(Inference *inference, const Node *node);
// Reports the faults that only it has found: as errors, unless a dispute comes before them.
void finish_reference_pass(Inference *inference);

// graph.c

// Infers a graph whose inputs have their facts.
void walk_graph(Inference *inference, const Graph *graph);
// Gives a graph's inputs their facts first. The run's reach and trial apply on top of the current ones.
void walk_nested_graph(Inference *inference, const Graph *graph, GraphRun run, Assumptions assumptions);

// node.c

// Leaves `scratch` empty.
void walk_node(Inference *inference, const Node *node, Arena *scratch);

// calls.c

// Gives the op the node's attributes, with references replaced. False if they cannot be known.
bool resolve_attributes(Inference *inference, Op *op);
// Infers the function that the op calls, and sets the op's outputs.
void walk_call(Inference *inference, Op *op);
void walk_uncalled_function(Inference *inference, const Function *function);

// symbols.c

// What a dim_param stands for. The main graph's inputs must have been seen.
Dim symbol_dim(Inference *inference, const Name *name);
// The same for a formula over the inputs' symbols; unknown if it is none.
Dim symbol_formula(Inference *inference, Slice text);
// NULL if it has no meaning yet. The first that a symbol is given stays, and is returned.
const Dim *symbol_find(const Inference *inference, Slice name);
Dim symbol_define(Inference *inference, Slice name, Dim dim);

// inputs.c

// Makes the variables, and gives the main graph's inputs their facts.
void start_main_inputs(Inference *inference, const Graph *graph);

// declarations.c

const Type *declared_type(Inference *inference, const DeclaredType *type, Place place);
// Checks the fact against the declaration, reporting at `place`, and adds what only the declaration says.
void apply_declaration(Inference *inference, const Graph *graph, const Declaration *declaration, Fact *fact,
                       Place place, Breach breach);
// Compares the declarations that inference did not apply, such as a second one for a value.
void check_spare_declarations(Inference *inference, const Graph *graph);
// Gives an input that is also an output the output's declared type, as onnx.checker does.
void believe_outputs(Inference *inference, const Graph *graph);

// vocabulary/requirements.c

// These two do nothing where no run comes, and in a trial.
void require_of_sizes(Inference *inference, const Node *node, const Predicate *predicate);
void leave_gap(Inference *inference, const Node *node, GapKind kind);
// Leaves a gap if the op's outputs have unknown shapes.
void note_unknown_shapes(const Op *op);

// vocabulary/extents.c

// For an operator with no rule for them: its integers may follow from the sizes in any way.
void op_lose_extents(Op *op);

// negatives.c

void report_negative_dimensions(const Model *model, Findings *findings);

// meter.c. Each does nothing unless costs are counted.

// A graph that is being walked.
typedef struct OpenRun {
  struct OpenRun *outer;
  const Graph *graph;
  GraphCost *cost;
  Arena scratch;
  const Amount **inner_peaks; // by position: what the node needs besides its operands; or NULL
  uint32_t outer_position;    // in an earlier run of the same graph that is still open
} OpenRun;

void meter_start(Inference *inference);
// Between these two, the walk goes through the graph's nodes in order.
void meter_enter(Inference *inference, OpenRun *run, const Graph *graph);
void meter_leave(Inference *inference, OpenRun *run);
// Once the node's outputs are stored. `is_understood` says that a rule or a function's body has run.
void meter_node(Op *op, bool is_understood);
// Of the graph's last run; or NULL.
const GraphCost *meter_cost_of(const Inference *inference, const Graph *graph);
// The node runs what has this cost, or another that it names too.
void meter_inner(Op *op, const GraphCost *cost, Dim times);
