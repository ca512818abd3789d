// What the parts of the structural check share.
#pragma once

#include "base/map.h"
#include "base/suggest.h"
#include "check/marks.h"
#include "check/scope.h"
#include "ir/place.h"
#include "schema/registry.h"

enum { RECENT_OPERATORS = 256 };

// A read of a name: a node's input, or else a graph's output.
typedef struct {
  const Graph *graph;
  const Node *node;
  size_t position;
} Use;

typedef struct {
  Model *model;
  const Schemas *schemas;
  Findings *findings;
  Heap *heap;
  Arena arena;   // lasts as long as the check
  Arena scratch; // for reading one list or tensor
  const Name *empty_name;
  int64_t ir_version; // the model's, or the newest if it states none
  Marks marks;

  // Values.
  ScopeTable defined;      // what is visible where the walk has got to
  ScopeTable upcoming;     // all that the open graphs define; filled only when a lookup fails
  VECTOR(Use) undefined;   // in the main graph or function that is being walked
  size_t suggestion_work;  // comparisons made so far
  bool has_devices;        // some node has a device configuration
  struct Import **imports; // by Name.id of the domain: those in force
  Map model_opsets;        // domain -> the first Import of the model, or else of a function
  struct ResolvedOperator
      *operators[RECENT_OPERATORS]; // by the low bits of the op_type's id: the last one seen
  Map all_operators;                // OperatorKey -> ResolvedOperator, but for functions
  Map functions;                    // (domain, name) -> the first Function; (that one, overload) -> another
  Map parameters;                   // (Function, attribute name) -> Parameter
  VECTOR(Node *) calls;             // of the model's functions
  Map data_files;                   // location -> DataFile
  struct ModelFolders *folders;     // NULL until external data needs them
} Checker;

// checker.c

// Maps whose keys are two pointers.
void **pair_slot(Map *map, const void *first, const void *second);
void *pair_get(const Map *map, const void *first, const void *second);

// Pays for one comparison; false once the check has spent its budget for suggestions.
bool spend_on_suggestion(Checker *checker);
// Pays, and offers the candidate.
bool offer_within_budget(Checker *checker, Suggestion *suggestion, Slice candidate);
// Gives the last finding "did you mean" as its help, if there is a suggestion.
bool help_with_suggestion(Checker *checker, const Suggestion *suggestion);

// Records that the model uses something that came with that IR version. `what` is static.
void note_feature(Checker *checker, int64_t ir_version, const char *what, Place place);
// Reports repeated metadata keys. `notes` may be NULL.
void check_notes(Checker *checker, const Notes *notes, Place owner);

// faults.c

// A fault that may show in many places. Baselines know it by its rule, name, qualifier and scope.
typedef struct {
  RuleId rule;
  const char *places;           // what to call them in the count, as "nodes"; NULL for no count
  const Name *name, *qualifier; // what it is about, as an operator and its domain; or NULL
  const Graph *scope;           // in which it counts as one fault; NULL for the whole model
} Recurring;

// Adds a finding, and returns true if it is the fault's first, whose words and evidence the others repeat.
bool report_once(Checker *checker, Recurring fault, Place place, const char *format, ...) COLD PRINTF_LIKE(4);
// Adds a finding only if it is not the first, and returns whether it did. For where the words are costly.
bool report_again(Checker *checker, Recurring fault, Place place);

// evidence.c

// Neither onnx.checker nor a runtime looks into training graphs or the graphs of a function's defaults.
static inline bool place_is_ignored(Place place) {
  return place.graph && !graph_is_loaded(place.graph);
}

// These state evidence for the last finding. Here onnx.checker and runtimes put up with the fault.
void tolerate(Checker *checker);
// They do if nothing reads `value` (which may be NULL) or calls the function that the finding is in.
void tolerate_if_unused(Checker *checker, const Value *value);
// Adds the evidence that is known only once the whole model has been seen.
void settle_findings(Checker *checker);

// arguments.c

// `order` has the position of each function after those that it calls.
void check_arguments(Checker *checker, const uint32_t *order);

// calls.c

// Call it when every graph has been walked. Sets is_recursive, and is_faulty of the calls.
void check_calls(Checker *checker);

// devices.c

// Call it when every graph has been walked.
void check_devices(Checker *checker);

// encoding.c

// False if a string of the list is not UTF-8; then `position` says which, and `shown` spells it.
bool strings_are_utf8(Checker *checker, List strings, size_t *position, const char **shown);
void check_attribute_strings(Checker *checker, const Node *node, const Attribute *attribute);

// header.c

void check_header(Checker *checker);
// Whether the IR version has all that the model uses. Call it when the rest has been checked.
void check_features(Checker *checker);

// undefined.c

// Call it when the main graph or a function has been left. Its values start at `first_value` of the model's.
void report_undefined(Checker *checker, size_t first_value);
