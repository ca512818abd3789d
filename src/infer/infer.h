// Type and shape inference over a model that has been through the structural check.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ir/value_table.h"
#include "schema/registry.h"

typedef struct {
  const char *symbol; // or NULL
  Bounds range;       // `low` is negative if only the symbol is given
} GivenDim;

// What the user has set: an input's shape, a symbol's one size or range, or an input's values.
typedef struct {
  const char *name;
  GivenDim *dims;
  size_t rank;
  bool is_optional;
} GivenSize;

// Each maps a name to its GivenSize.
typedef struct {
  Map dims, shapes, values;
} GivenSizes;

static inline const GivenSize *given_size(const Map *given, const Name *name) {
  return name ? map_get(given, name->bytes, name->length) : NULL;
}

// A Python identifier that resembles the bytes.
void add_identifier(Text *text, Slice bytes);
// What formulas call a dynamic size that has no symbol.
void add_made_up_name(Text *text, const Name *input, size_t axis);
// NULL for a size that has none, or one that exporters write for any size at all.
const Name *dim_own_symbol(const DeclaredDim *dim);

// Fills `used` with those that the graph's inputs have. False, with the cause in `error`, if one that is not
// optional names nothing there, or if one contradicts them.
bool given_sizes_select(const GivenSizes *given, const Graph *graph, GivenSizes *used, Text *error);

// What a runtime's kernels refuse at some sizes, though the specification allows it.
typedef enum {
  KERNEL_REFLECT_PADS,
  KERNEL_EMPTY_PART,
  KERNEL_EMPTY_CONVOLUTION,
  KERNEL_EMPTY_POOL,
  KERNEL_RESIZE_TO_EMPTY,
  KERNEL_WHOLE_MASK,
  KERNEL_WHOLE_POSITIONS,
  KERNEL_ROTARY_ROWS,
  KERNEL_TOTAL_LENGTH,
  KERNEL_ONE_PROMPT,
  KERNEL_LIMIT_COUNT
} KernelLimit;

struct Op;
typedef void (*OperatorRule)(struct Op *op);

// What stands for a schema. Any may be NULL.
typedef struct {
  OperatorRule shapes; // what the operator demands, and its outputs' types
  // Computes the first output's elements. It runs after `shapes`, if that found no fault, the output has at
  // most LIMIT_COMPUTED_ELEMENTS, and some input's elements are known.
  OperatorRule elements;
  OperatorRule extents; // works out the range of the values, where their elements are not known
  OperatorRule work;    // counts its multiply-accumulates, after `shapes` has found no fault
  bool is_looked_up;
  bool attributes_stand_alone; // a bad one is a fault even if an input's shape is only declared
} OperatorRules;

// The branch that an If is taken to run.
typedef struct Fork {
  const Node *node;
  bool truth;
  const struct Fork *earlier;
} Fork;

typedef struct {
  GivenSizes sizes; // that were selected for the model
  OperatorRules (*find_rules)(const Schema *schema);
  OperatorRules *rules; // by schema id: those found so far, for this model or earlier ones
  const char *limited_by[KERNEL_LIMIT_COUNT]; // a target that has the limit, or NULL
  const int64_t *point; // NULL, or for each variable a size; a negative one leaves it free
  const Bounds *bounds; // NULL, or for each variable those that the model is known to need
  const Fork *forks;
  const Schemas *schemas; // for advice
  bool splits_symbols;    // each dynamic size of each input is a variable of its own
  bool is_probe;          // asks only whether the model runs, so a dead end starts no further analyses
  bool counts_costs;
  bool distrusts_declarations; // a declared shape counts only where not even the rank is inferred
  bool runs_every_rule;        // turns infer/memo.h off, so that a test can compare both ways
  void *context;               // for rules that are not the operators' own
} InferSettings;

// Fills `table`, which starts zeroed.
void infer_model(const Model *model, const InferSettings *settings, ValueTable *table, Findings *findings);
