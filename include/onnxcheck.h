/* libonnxcheck: checks ONNX models. docs/library.md has a whole example.
 *
 * A checker holds settings, and each check yields a result that holds diagnostics and values. A checker and
 * its results are for one thread at a time; separate checkers share nothing but a cache that you give them.
 * The library never prints or exits. Strings that you pass are copied. Strings that you get live as long as
 * the object that they came from. */
#ifndef ONNXCHECK_H
#define ONNXCHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define ONNXCHECK_API __attribute__((visibility("default")))
#else
#define ONNXCHECK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct onnxcheck_checker onnxcheck_checker;
typedef struct onnxcheck_result onnxcheck_result;
typedef struct onnxcheck_diagnostic onnxcheck_diagnostic;
typedef struct onnxcheck_value onnxcheck_value;
typedef struct onnxcheck_graph onnxcheck_graph;
typedef struct onnxcheck_graph_node onnxcheck_graph_node;
typedef struct onnxcheck_cache onnxcheck_cache;

/* A model with faults is still ONNXCHECK_OK: its result lists them. */
typedef enum {
  ONNXCHECK_OK = 0,
  ONNXCHECK_BAD_SETTING = 1, /* an unknown name, a bad settings file, or sizes that do not fit the model */
  ONNXCHECK_UNREADABLE = 2,
  ONNXCHECK_NO_MEMORY = 3,
  ONNXCHECK_UNWRITABLE = 4 /* a fixed model could not be saved; what was there before is whole */
} onnxcheck_status;

typedef enum {
  ONNXCHECK_OFF = 0,
  ONNXCHECK_NOTE = 1,
  ONNXCHECK_WARNING = 2,
  ONNXCHECK_ERROR = 3
} onnxcheck_severity;

ONNXCHECK_API const char *onnxcheck_version(void);

/* The structs of this header are only read, through the pointers that the library gives. Later releases add
 * members at the end. A list is linked through `next`, and is NULL if it is empty. */

/* Any bytes, with a NUL after them. `data` is NULL if there are none. */
typedef struct {
  const char *data;
  size_t length;
} onnxcheck_bytes;

#define ONNXCHECK_UNKNOWN (-1)

/* Rules */

typedef struct {
  const char *name, *group;
  onnxcheck_severity severity;
  const char *what; /* one sentence */
  const char *why;
  const char *example; /* a model or situation that breaks the rule */
  const char *remedy;
} onnxcheck_rule;

/* Of the rules that `name` covers, by group: it is a rule, a group, or NULL for all. NULL past the last. */
ONNXCHECK_API const onnxcheck_rule *onnxcheck_rule_at(const char *name, size_t index);

/* Checkers */

/* NULL when memory runs out. */
ONNXCHECK_API onnxcheck_checker *onnxcheck_new(void);
/* Its results stay valid. Like every function here that frees, it takes NULL. */
ONNXCHECK_API void onnxcheck_free(onnxcheck_checker *checker);
/* Checkers that are made with one cache read each target, schema file and older model once between them, on
 * any threads. Free it after them. The first two return NULL when memory runs out. */
ONNXCHECK_API onnxcheck_cache *onnxcheck_cache_new(void);
ONNXCHECK_API onnxcheck_checker *onnxcheck_new_with_cache(onnxcheck_cache *cache);
ONNXCHECK_API void onnxcheck_cache_free(onnxcheck_cache *cache);
/* Why the checker's last call that did not return ONNXCHECK_OK failed: one printable line. */
ONNXCHECK_API const char *onnxcheck_error(const onnxcheck_checker *checker);

typedef enum {
  ONNXCHECK_INFER = 0,      /* infer types and shapes; the only one that is on at first */
  ONNXCHECK_DEEP = 1,       /* read the weights too */
  ONNXCHECK_NOTES = 2,      /* report advice */
  ONNXCHECK_EXCERPTS = 3,   /* fill in ONNXCHECK_EXCERPT */
  ONNXCHECK_INFO = 4,       /* prepare onnxcheck_info_of() and onnxcheck_result_info() */
  ONNXCHECK_VERDICTS = 5,   /* prepare onnxcheck_verdicts_of() and onnxcheck_result_verdicts() */
  ONNXCHECK_UNFOLDED = 6,   /* give each occurrence of a lint its own diagnostic and identity */
  ONNXCHECK_NO_JSON = 7,    /* prepare the info, the verdicts and the sizes as structs alone */
  ONNXCHECK_SIZES = 8,      /* prepare onnxcheck_sizes_of() and onnxcheck_result_sizes() */
  ONNXCHECK_UNSAFE = 9,     /* also apply the fixes that may change what callers see */
  ONNXCHECK_COMPARABLE = 10 /* prepare the result to be the older model of onnxcheck_compare_with() */
} onnxcheck_feature;

ONNXCHECK_API onnxcheck_status onnxcheck_enable(onnxcheck_checker *checker, onnxcheck_feature feature,
                                                bool is_on);
/* `rules` is a rule, a group or "all". The last call that covers a rule wins. "all" leaves out the
 * errors for a file that is no model. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_severity(onnxcheck_checker *checker, const char *rules,
                                                      onnxcheck_severity severity);
ONNXCHECK_API onnxcheck_status onnxcheck_set_dim(onnxcheck_checker *checker, const char *symbol,
                                                 int64_t size);
/* An empty name stands for a model's only input. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_input_shape(onnxcheck_checker *checker, const char *input,
                                                         const int64_t *sizes, size_t rank);

/* Every size from `low` to `high`; or with a `low` of ONNXCHECK_UNKNOWN, those that the model takes. */
typedef struct {
  const char *symbol; /* to call the dimension by; or NULL */
  int64_t low, high;
} onnxcheck_range;

/* The check then proves each size of the ranges, or reports the smallest that fails. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_dim_range(onnxcheck_checker *checker, const char *symbol,
                                                       int64_t low, int64_t high);
ONNXCHECK_API onnxcheck_status onnxcheck_set_input_ranges(onnxcheck_checker *checker, const char *input,
                                                          const onnxcheck_range *dims, size_t rank);
/* For a small input of integers or booleans, in row-major order. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_input_value(onnxcheck_checker *checker, const char *input,
                                                         const int64_t *values, size_t count);
/* A model that lacks this symbol or input, which has been set, is checked without it and not refused. */
ONNXCHECK_API void onnxcheck_make_size_optional(onnxcheck_checker *checker, const char *name);
/* A built-in target's name, or the path of a profile. */
ONNXCHECK_API onnxcheck_status onnxcheck_add_target(onnxcheck_checker *checker, const char *name_or_path);
ONNXCHECK_API onnxcheck_status onnxcheck_add_schemas(onnxcheck_checker *checker, const char *path);
/* Also check that callers of the model at `path` keep working. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_interface(onnxcheck_checker *checker, const char *path);

/* Fails a model above the limit. `name` is "macs", "memory", "weights", "parameters", "nodes" or "file". */
ONNXCHECK_API onnxcheck_status onnxcheck_set_budget(onnxcheck_checker *checker, const char *name,
                                                    int64_t limit);

ONNXCHECK_API onnxcheck_status onnxcheck_check_file(onnxcheck_checker *checker, const char *path,
                                                    onnxcheck_result **result);
/* Where the external data is of a model that comes from a descriptor, a pipe or a buffer. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_data_folder(onnxcheck_checker *checker, const char *folder);
/* Without that folder, these two leave the files of external data unchecked. The descriptor stays open, and
 * the buffer is not needed after the call. On any status but ONNXCHECK_OK, `*result` is NULL. */
ONNXCHECK_API onnxcheck_status onnxcheck_check_descriptor(onnxcheck_checker *checker, int descriptor,
                                                          onnxcheck_result **result);
ONNXCHECK_API onnxcheck_status onnxcheck_check_buffer(onnxcheck_checker *checker, const void *data,
                                                      size_t size, onnxcheck_result **result);
ONNXCHECK_API void onnxcheck_result_free(onnxcheck_result *result);
/* Whether the model has the symbol or input, and was checked at the size that is set for it. */
ONNXCHECK_API bool onnxcheck_size_was_used(const onnxcheck_result *result, const char *name);
/* The paths of the files of external data that were found. NULL past the last. */
ONNXCHECK_API const char *onnxcheck_data_file_at(const onnxcheck_result *result, size_t index);

/* Diagnostics, in model order */

typedef enum {
  ONNXCHECK_RULE = 0,
  ONNXCHECK_MESSAGE = 1,
  ONNXCHECK_HELP = 2,
  ONNXCHECK_PATH = 3,     /* can follow `model.` in Python; empty for the file as a whole */
  ONNXCHECK_NODE = 4,     /* the node's name: any bytes */
  ONNXCHECK_OPERATOR = 5, /* the node's op_type: any bytes */
  ONNXCHECK_EXCERPT = 6,  /* the node and its operands, on several lines */
  ONNXCHECK_IDENTITY = 7  /* the same for this finding after other nodes are added or moved */
} onnxcheck_diagnostic_part;

ONNXCHECK_API size_t onnxcheck_count(const onnxcheck_result *result, onnxcheck_severity severity);
/* NULL past the last. */
ONNXCHECK_API const onnxcheck_diagnostic *onnxcheck_diagnostic_at(const onnxcheck_result *result,
                                                                  size_t index);
ONNXCHECK_API onnxcheck_severity onnxcheck_diagnostic_severity(const onnxcheck_diagnostic *diagnostic);
/* Of the record in the file. */
ONNXCHECK_API int64_t onnxcheck_diagnostic_offset(const onnxcheck_diagnostic *diagnostic);
/* NULL if there is no such part. Printable UTF-8, but for the parts that say "any bytes". `length` may be
 * NULL. */
ONNXCHECK_API const char *onnxcheck_diagnostic_text(const onnxcheck_diagnostic *diagnostic,
                                                    onnxcheck_diagnostic_part part, size_t *length);

typedef struct onnxcheck_location {
  const struct onnxcheck_location *next;
  const char *path;
  onnxcheck_bytes node, op;
  int64_t offset;
  const char *relation; /* of a related place: "definition", "declaration", "call" or "requirement" */
} onnxcheck_location;

/* Every place that it stands for, its own first. */
ONNXCHECK_API const onnxcheck_location *
onnxcheck_diagnostic_occurrences(const onnxcheck_diagnostic *diagnostic);
/* Other places that have a part in it, such as an earlier definition, or calls from the innermost on. */
ONNXCHECK_API const onnxcheck_location *onnxcheck_diagnostic_related(const onnxcheck_diagnostic *diagnostic);

/* A line of the program that was exported, as a node's stack trace has it. The strings are printable UTF-8.
 * They come from the model, so `file` may name anything. */
typedef struct onnxcheck_source {
  const char *file;         /* on the machine that exported the model */
  const char *package_file; /* of an installed file, the part from its package on; else NULL */
  int64_t line;             /* from 1 */
  const char *code;         /* NULL if the trace does not quote it */
  /* If this line calls a library's model: the line there that made the node. Else NULL. */
  const struct onnxcheck_source *inner;
} onnxcheck_source;

/* The innermost line of the user's own code, or else of a library's model. NULL if no trace tells. */
ONNXCHECK_API const onnxcheck_source *onnxcheck_diagnostic_source(const onnxcheck_diagnostic *diagnostic);

/* Fixes */

typedef struct onnxcheck_fix {
  const char *message; /* "sort the nodes" */
  bool is_safe;        /* it leaves the results and the callers alone */
} onnxcheck_fix;

/* NULL unless each of its occurrences has one. */
ONNXCHECK_API const onnxcheck_fix *onnxcheck_diagnostic_fix(const onnxcheck_diagnostic *diagnostic);

/* These apply the fixes of every rule that is not turned off, notes included, until none is left, and then
 * declare the sizes that are set. The result is that of a check of the fixed model.
 * `destination` may be the model's own path. With NULL, nothing is written. External data is copied along if
 * the folder is another. */
ONNXCHECK_API onnxcheck_status onnxcheck_fix_file(onnxcheck_checker *checker, const char *path,
                                                  const char *destination, onnxcheck_result **result);
ONNXCHECK_API onnxcheck_status onnxcheck_fix_descriptor(onnxcheck_checker *checker, int descriptor,
                                                        const char *destination, onnxcheck_result **result);
/* The fixed model is in the result. */
ONNXCHECK_API onnxcheck_status onnxcheck_fix_buffer(onnxcheck_checker *checker, const void *data, size_t size,
                                                    onnxcheck_result **result);

/* With a `destination`, it is written there instead. */
ONNXCHECK_API onnxcheck_status onnxcheck_fix_buffer_into(onnxcheck_checker *checker, const void *data,
                                                         size_t size, const char *destination,
                                                         onnxcheck_result **result);

/* One kind of fix, at all its places. */
typedef struct onnxcheck_change {
  const struct onnxcheck_change *next;
  const onnxcheck_rule *rule; /* NULL for the sizes that were set */
  const onnxcheck_fix *fix;
  size_t count;
  const char *name;   /* of the first thing that it concerns, printable; or NULL */
  const char *reason; /* why it was withheld; else NULL */
} onnxcheck_change;

typedef struct {
  const onnxcheck_change *applied;
  const onnxcheck_change *withheld; /* each would have brought a finding that the original had not */
  /* The sizes are among those, so nothing is applied, and the diagnostics are for those sizes. */
  bool is_refused;
  bool is_saved;
  bool had_errors;
  onnxcheck_bytes model; /* from onnxcheck_fix_buffer(), if anything was applied */
} onnxcheck_repair;

/* NULL after a mere check, or if the file is no model. */
ONNXCHECK_API const onnxcheck_repair *onnxcheck_repair_of(const onnxcheck_result *result);

/* Values of the main graph and its subgraphs, in the order of definition */

typedef enum {
  ONNXCHECK_VALUE_NAME = 0,   /* any bytes */
  ONNXCHECK_VALUE_GRAPH = 1,  /* the path of the graph that defines it */
  ONNXCHECK_VALUE_TYPE = 2,   /* "seq(tensor(float))"; NULL if unknown */
  ONNXCHECK_VALUE_SUMMARY = 3 /* "float[batch,3]" */
} onnxcheck_value_part;

ONNXCHECK_API size_t onnxcheck_value_count(const onnxcheck_result *result);
/* NULL past the last. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_value_at(const onnxcheck_result *result, size_t index);
/* In the main graph; NULL if it has none of that name. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_value_named(const onnxcheck_result *result, const char *name);
/* The innermost tensor's TensorProto.DataType; 0 if unknown. */
ONNXCHECK_API int onnxcheck_value_element_type(const onnxcheck_value *value);
/* Of the innermost tensor, or ONNXCHECK_UNKNOWN. */
ONNXCHECK_API int onnxcheck_value_rank(const onnxcheck_value *value);
/* ONNXCHECK_UNKNOWN unless the dimension is a number. */
ONNXCHECK_API int64_t onnxcheck_value_size(const onnxcheck_value *value, int axis);
/* These two spell text on demand: `*text` is NULL if there is none, and `length` may be NULL. A dimension is
 * a number, a symbol (any bytes) or an expression in Python syntax. */
ONNXCHECK_API onnxcheck_status onnxcheck_value_text(const onnxcheck_value *value, onnxcheck_value_part part,
                                                    const char **text, size_t *length);
ONNXCHECK_API onnxcheck_status onnxcheck_value_dim(const onnxcheck_value *value, int axis, const char **text,
                                                   size_t *length);

/* Graphs: the main one, subgraphs, training graphs and the bodies of functions. An accessor that takes an
 * index returns NULL past the last. The values in a function have no type, since each call may differ. */

ONNXCHECK_API const onnxcheck_graph *onnxcheck_main_graph(const onnxcheck_result *result);
/* Each comes before those inside it. */
ONNXCHECK_API const onnxcheck_graph *onnxcheck_graph_at(const onnxcheck_result *result, size_t index);
/* For a function's body, the function's. */
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_name(const onnxcheck_graph *graph);

/* The graph whose names this one can read, or NULL. */
ONNXCHECK_API const onnxcheck_graph *onnxcheck_graph_parent(const onnxcheck_graph *graph);
/* These two return the value of that name, wherever in its graph it is defined, or NULL. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_this_graph_has(const onnxcheck_graph *graph, const char *name,
                                                              size_t length);
ONNXCHECK_API const onnxcheck_value *onnxcheck_this_or_ancestor_graph_has(const onnxcheck_graph *graph,
                                                                          const char *name, size_t length);

typedef enum { ONNXCHECK_INPUTS = 0, ONNXCHECK_OUTPUTS = 1 } onnxcheck_side;

/* These two give an input's or output's name, which is empty if it is left out and has no `data` past the
 * last. They set `*value`, to NULL if it is left out or undefined. */
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_operand(const onnxcheck_graph *graph, onnxcheck_side side,
                                                      size_t index, const onnxcheck_value **value);
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_node_operand(const onnxcheck_graph_node *node,
                                                           onnxcheck_side side, size_t index,
                                                           const onnxcheck_value **value);

/* In the order of the file. */
ONNXCHECK_API const onnxcheck_graph_node *onnxcheck_graph_node_at(const onnxcheck_graph *graph, size_t index);
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_node_name(const onnxcheck_graph_node *node);
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_node_operator(const onnxcheck_graph_node *node);
ONNXCHECK_API onnxcheck_bytes onnxcheck_graph_node_domain(const onnxcheck_graph_node *node);
/* The version of its domain that is in force; 0 if none is. */
ONNXCHECK_API int onnxcheck_graph_node_opset(const onnxcheck_graph_node *node);
ONNXCHECK_API const onnxcheck_graph *onnxcheck_graph_node_graph(const onnxcheck_graph_node *node);
/* The graphs in its attributes, in order. */
ONNXCHECK_API const onnxcheck_graph *onnxcheck_graph_node_subgraph(const onnxcheck_graph_node *node,
                                                                   size_t index);

ONNXCHECK_API const onnxcheck_graph *onnxcheck_value_graph(const onnxcheck_value *value);
/* NULL for an input or an initializer. */
ONNXCHECK_API const onnxcheck_graph_node *onnxcheck_value_producer(const onnxcheck_value *value);
/* The nodes that have it as an input, in inner graphs too, each once. The first call indexes the model. */
ONNXCHECK_API onnxcheck_status onnxcheck_value_readers(const onnxcheck_value *value,
                                                       const onnxcheck_graph_node *const **readers,
                                                       size_t *count);
/* Dense or sparse. False for an input that has a default. */
ONNXCHECK_API bool onnxcheck_value_is_initializer(const onnxcheck_value *value);

/* The node that its own place is, or is in; or NULL. */
ONNXCHECK_API const onnxcheck_graph_node *onnxcheck_diagnostic_node(const onnxcheck_diagnostic *diagnostic);
/* Which of that node's inputs or outputs the place is; or ONNXCHECK_UNKNOWN. */
ONNXCHECK_API int64_t onnxcheck_diagnostic_operand(const onnxcheck_diagnostic *diagnostic,
                                                   onnxcheck_side side);
/* The value of the operand, declaration or initializer that the place is, or is in; or NULL. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_diagnostic_value(const onnxcheck_diagnostic *diagnostic);

/* What `onnxcheck info` says */

typedef struct onnxcheck_import {
  const struct onnxcheck_import *next;
  onnxcheck_bytes domain;
  int64_t version;
} onnxcheck_import;

typedef struct onnxcheck_dimension {
  const struct onnxcheck_dimension *next;
  onnxcheck_bytes symbol;
  int64_t size; /* or ONNXCHECK_UNKNOWN */
} onnxcheck_dimension;

/* An input or output, as it is declared. */
typedef struct onnxcheck_port {
  const struct onnxcheck_port *next;
  onnxcheck_bytes name;
  const char *type;    /* "seq(tensor(float))"; NULL if unknown */
  const char *summary; /* "float[batch,3]" */
  bool has_shape;
  const onnxcheck_dimension *dims; /* of the innermost tensor */
} onnxcheck_port;

/* How many nodes have an operator, or how many tensors have an element type or a file, and their bytes. */
typedef struct onnxcheck_tally {
  const struct onnxcheck_tally *next;
  onnxcheck_bytes domain, name;
  int64_t count, bytes;
} onnxcheck_tally;

/* A number, or a Python formula over the inputs' dynamic sizes. */
typedef struct {
  int64_t number;      /* ONNXCHECK_UNKNOWN if it depends on the sizes */
  const char *formula; /* printable; for a number, its digits */
} onnxcheck_amount;

typedef struct onnxcheck_operator_cost {
  const struct onnxcheck_operator_cost *next;
  onnxcheck_bytes domain, name;
  onnxcheck_amount macs;
  int percent; /* of all, at `sample` */
} onnxcheck_operator_cost;

/* docs/costs.md has the conventions. */
typedef struct {
  onnxcheck_amount macs, peak_bytes;
  const char *macs_gap, *memory_gap;        /* why the figure leaves something out; or NULL */
  const onnxcheck_operator_cost *operators; /* the costliest first */
  const char *sample;                     /* typical sizes, as "batch=1, seq=128"; empty if none is dynamic */
  int64_t sample_macs, sample_peak_bytes; /* at those; or ONNXCHECK_UNKNOWN */
} onnxcheck_cost;

typedef struct {
  onnxcheck_bytes producer_name, producer_version;
  int64_t ir_version;
  const onnxcheck_import *opsets;
  const onnxcheck_port *inputs, *outputs;
  int64_t nodes, functions, parameters;
  const onnxcheck_tally *operators; /* the commonest first */
  const onnxcheck_tally *element_types, *external_files;
  const onnxcheck_cost *cost; /* NULL without ONNXCHECK_INFER, or if there is no graph */
} onnxcheck_info;

/* NULL without ONNXCHECK_INFO, or if the file is no model. */
ONNXCHECK_API const onnxcheck_info *onnxcheck_info_of(const onnxcheck_result *result);

/* What `onnxcheck sizes` says. Conditions and formulas are Python over the names of the variables. */

typedef struct onnxcheck_axis {
  const struct onnxcheck_axis *next;
  onnxcheck_bytes input;
  int axis;
} onnxcheck_axis;

typedef struct onnxcheck_requirement {
  const struct onnxcheck_requirement *next;
  const char *condition;
  const onnxcheck_location *location; /* of a node that needs it */
  const char *reason;                 /* "Gather 'positions' reads a table of 512 rows" */
  /* In the simple rule: the one whose members say the same; or NULL. */
  const struct onnxcheck_variable *variable;
  bool is_never_met;
} onnxcheck_requirement;

typedef enum { ONNXCHECK_NOT_KNOWN = 0, ONNXCHECK_YES = 1, ONNXCHECK_NO = 2 } onnxcheck_answer;

/* A dynamic size of the inputs, and what the simple rule says of it alone. */
typedef struct onnxcheck_variable {
  const struct onnxcheck_variable *next;
  const char *name;
  onnxcheck_bytes symbol;
  const onnxcheck_axis *places;
  int64_t example;     /* or ONNXCHECK_UNKNOWN */
  const char *formula; /* if it follows from others; else NULL */
  int64_t low, high;   /* `high` is ONNXCHECK_UNKNOWN if there is no limit */
  int64_t multiple, remainder;
  int64_t below, above;          /* so many neighbours of each such size are known to work too */
  int64_t failing;               /* a round size between the bounds that fails; or ONNXCHECK_UNKNOWN */
  bool is_related;               /* a part of the simple rule that has no `variable` restricts it too */
  onnxcheck_answer may_be_empty; /* for the length of a cache: whether the rule holds at 0 too */
} onnxcheck_variable;

typedef struct {
  const onnxcheck_variable *variables;
  const onnxcheck_requirement *requirements; /* each holds wherever the model runs */
  const onnxcheck_requirement *simple;       /* together they imply those, and may leave out odd sizes */
  bool has_example;
  const char *gap; /* why a size may fail though it meets the requirements; NULL if none can */
} onnxcheck_sizes;

/* NULL without ONNXCHECK_SIZES and ONNXCHECK_INFER, or if the file is no model. */
ONNXCHECK_API const onnxcheck_sizes *onnxcheck_sizes_of(const onnxcheck_result *result);

/* Targets */

typedef struct onnxcheck_opsets {
  const struct onnxcheck_opsets *next;
  const char *domain; /* empty for the default one */
  int64_t oldest, newest;
} onnxcheck_opsets;

typedef struct onnxcheck_target {
  const struct onnxcheck_target *next;
  const char *name, *description, *release; /* the last two may be NULL */
  bool is_verified;
  int64_t newest_ir;              /* 0 for any */
  const onnxcheck_opsets *opsets; /* it takes any version of another domain */
  /* For a release that has no profile, the targets that it is judged by: "a-1.2 and a-1.4". Else NULL. */
  const char *judged_by;
} onnxcheck_target;

/* The targets that were added, or the built-in ones if none was. They live until the checker's next
 * description. */
ONNXCHECK_API onnxcheck_status onnxcheck_list_targets(onnxcheck_checker *checker,
                                                      const onnxcheck_target **targets);

typedef enum { ONNXCHECK_LOADS = 0, ONNXCHECK_UNSURE = 1, ONNXCHECK_REFUSES = 2 } onnxcheck_effect;

/* What a target refuses or may refuse, or an error that it overlooks. */
typedef struct onnxcheck_reason {
  const struct onnxcheck_reason *next;
  const onnxcheck_rule *rule;
  onnxcheck_effect effect;
  const char *message;
  const char *clause; /* the message without the target's name before it */
  const char *help;   /* or NULL */
  const char *path;
} onnxcheck_reason;

/* A node that the target's device leaves to the CPU. */
typedef struct onnxcheck_fallback {
  const struct onnxcheck_fallback *next;
  const char *path, *op, *reason;
} onnxcheck_fallback;

/* Of the nodes that compute with the model's data; arithmetic on shapes is left out. */
typedef struct {
  size_t on_device, on_cpu;
  size_t crossings; /* values that are copied from the one to the other */
  const onnxcheck_fallback *fallbacks;
} onnxcheck_device_use;

typedef struct onnxcheck_verdict {
  const struct onnxcheck_verdict *next;
  const char *target;
  bool is_verified;
  onnxcheck_effect effect; /* the worst of its reasons', whatever rules are turned off */
  const onnxcheck_reason *reasons;
  /* ONNXCHECK_LOADS stands for "it runs". The worst of `effect` and those of `run_reasons`. */
  onnxcheck_effect runs;
  const onnxcheck_reason *run_reasons;
  const onnxcheck_device_use *device; /* NULL if the target has no fallback */
  const char *judged_by;              /* as in onnxcheck_target */
  bool is_next_release;               /* after the target before it in the list */
} onnxcheck_verdict;

/* One for each listed target. NULL without ONNXCHECK_VERDICTS, or if the file is no model. */
ONNXCHECK_API const onnxcheck_verdict *onnxcheck_verdicts_of(const onnxcheck_result *result);

/* What `onnxcheck diff` says */

/* Later checks compare their model with this result's, which a checker with the same settings has made under
 * ONNXCHECK_COMPARABLE. That checker and the result must outlive those checks. NULL ends this. */
ONNXCHECK_API onnxcheck_status onnxcheck_compare_with(onnxcheck_checker *checker,
                                                      const onnxcheck_result *older);

typedef struct onnxcheck_difference {
  const struct onnxcheck_difference *next;
  /* "input", "output", "opset", "node", "weight", "sizes", "cost", "target" or "metadata" */
  const char *kind;
  const char *heading; /* "Breaks callers"; those with the same one follow each other */
  const char *message; /* printable */
  bool fails;          /* it breaks callers, or passes a budget */
} onnxcheck_difference;

typedef struct {
  const onnxcheck_difference *differences; /* the most important first */
  bool has_compared_weights;               /* under ONNXCHECK_DEEP */
} onnxcheck_diff;

/* NULL without onnxcheck_compare_with(), or if the file is no model with a graph. */
ONNXCHECK_API const onnxcheck_diff *onnxcheck_diff_of(const onnxcheck_result *result);

/* Operator schemas */

/* One of the three has `count` items, unless that is 0. */
typedef struct {
  size_t count;
  const int64_t *integers;
  const float *reals;
  const char *const *strings;
} onnxcheck_constants;

typedef struct onnxcheck_attribute {
  const struct onnxcheck_attribute *next;
  const char *name, *description;
  const char *type; /* as in schema files: "int", "floats", "graph" */
  bool is_list, is_required;
  const onnxcheck_constants *default_value; /* or NULL */
  const onnxcheck_constants *values;        /* that the specification lists; or NULL */
} onnxcheck_attribute;

typedef struct onnxcheck_formal {
  const struct onnxcheck_formal *next;
  const char *name;
  const char *type; /* a type, or the name of a constraint */
  bool is_optional, is_variadic;
} onnxcheck_formal;

typedef struct onnxcheck_constraint {
  const struct onnxcheck_constraint *next;
  const char *name;
  const char *const *types; /* with NULL after the last */
} onnxcheck_constraint;

typedef struct onnxcheck_schema {
  const struct onnxcheck_schema *next;
  const char *domain, *name;
  const char *link; /* to its specification; or NULL */
  int since;
  bool is_deprecated;
  bool is_runtime_only; /* in the default domain, where only ONNX Runtime knows it */
  const onnxcheck_formal *inputs, *outputs;
  const onnxcheck_constraint *constraints;
  const onnxcheck_attribute *attributes; /* by name */
} onnxcheck_schema;

/* Those that onnxcheck_describe_schemas() would give. They live until the checker's next description. */
ONNXCHECK_API onnxcheck_status onnxcheck_list_schemas(onnxcheck_checker *checker, const char *domain,
                                                      const char *name, int64_t opset,
                                                      const onnxcheck_schema **schemas);

/* Custom operators */

/* A node that is being inferred. It, and all that it gives, is valid until the node's `free` returns. */
typedef struct onnxcheck_node onnxcheck_node;

/* Inference calls `init`, `infer` and `free` in turn, each time that it comes to a node which fits the
 * schema. `free` gets what `init` returned, even NULL, exactly once, whatever happens in between. `infer` is
 * left out if `init` has reported a fault. It returns ONNXCHECK_OK, or ONNXCHECK_NO_MEMORY to end the check;
 * any other status is a fault of the node. A callback must not use the checker, throw, or jump out. */
typedef void *(*onnxcheck_init_callback)(onnxcheck_node *node, void *user_data);
typedef onnxcheck_status (*onnxcheck_infer_callback)(onnxcheck_node *node, void *state);
typedef void (*onnxcheck_free_callback)(void *state);

/* `schema_json` is the text of a schema file, and the callbacks serve each operator in it. Any of them may be
 * NULL. Without `init`, `infer` gets `user_data` as its state, and `free` is not called. */
ONNXCHECK_API onnxcheck_status onnxcheck_add_operator(onnxcheck_checker *checker, const char *schema_json,
                                                      onnxcheck_init_callback init,
                                                      onnxcheck_infer_callback infer,
                                                      onnxcheck_free_callback free_state, void *user_data);

ONNXCHECK_API const char *onnxcheck_node_operator(const onnxcheck_node *node);
/* How many the node lists, those that it leaves out included. */
ONNXCHECK_API size_t onnxcheck_node_input_count(const onnxcheck_node *node);
ONNXCHECK_API size_t onnxcheck_node_output_count(const onnxcheck_node *node);
ONNXCHECK_API bool onnxcheck_node_has_input(const onnxcheck_node *node, size_t input);

/* An absent attribute has the schema's default. Without one, or if its type is another, it is 0 or empty. */
ONNXCHECK_API bool onnxcheck_node_has_attribute(const onnxcheck_node *node, const char *name);
ONNXCHECK_API int64_t onnxcheck_node_int(const onnxcheck_node *node, const char *name);
ONNXCHECK_API float onnxcheck_node_float(const onnxcheck_node *node, const char *name);
ONNXCHECK_API const int64_t *onnxcheck_node_ints(const onnxcheck_node *node, const char *name, size_t *count);
ONNXCHECK_API const float *onnxcheck_node_floats(const onnxcheck_node *node, const char *name, size_t *count);
/* Any bytes, with a NUL after them. `length` may be NULL. */
ONNXCHECK_API const char *onnxcheck_node_string(const onnxcheck_node *node, const char *name, size_t *length);
ONNXCHECK_API const char *const *onnxcheck_node_strings(const onnxcheck_node *node, const char *name,
                                                        size_t *count);

/* A size if it is not negative. A negative one is ONNXCHECK_UNKNOWN, or stands for a symbolic dimension such
 * as `batch`: pass it on as it is, or compute with onnxcheck_node_combine(). */
typedef int64_t onnxcheck_dim;

/* A TensorProto.DataType; 0 if it is unknown or the input is no tensor. */
ONNXCHECK_API int onnxcheck_node_input_element_type(const onnxcheck_node *node, size_t input);
/* Or ONNXCHECK_UNKNOWN. */
ONNXCHECK_API int onnxcheck_node_input_rank(const onnxcheck_node *node, size_t input);
/* A negative axis counts from the end. ONNXCHECK_UNKNOWN if there is no such axis. */
ONNXCHECK_API onnxcheck_dim onnxcheck_node_input_dim(onnxcheck_node *node, size_t input, int axis);
/* An element of a small integer input, such as a shape; ONNXCHECK_UNKNOWN if it is unknown or negative. */
ONNXCHECK_API onnxcheck_dim onnxcheck_node_input_element(onnxcheck_node *node, size_t input, size_t index);
/* `operation` is '+', '-', '*' or '/', which rounds down. A negative result is ONNXCHECK_UNKNOWN. */
ONNXCHECK_API onnxcheck_dim onnxcheck_node_combine(onnxcheck_node *node, onnxcheck_dim a, char operation,
                                                   onnxcheck_dim b);

/* An element type of 0 keeps the one that the schema implies. `rank` may be ONNXCHECK_UNKNOWN. */
ONNXCHECK_API void onnxcheck_node_set_output(onnxcheck_node *node, size_t output, int element_type,
                                             const onnxcheck_dim *dims, int rank);
/* Gives the output the input's whole type, which may be a sequence, a map or an optional. */
ONNXCHECK_API void onnxcheck_node_copy_type(onnxcheck_node *node, size_t output, size_t input);
/* Reports the node's fault; only the first counts. The message follows the operator's name, as in "needs an
 * even width". `help` may be NULL. */
ONNXCHECK_API void onnxcheck_node_fail(onnxcheck_node *node, const char *message, const char *help);

/* Descriptions, as the JSON that the command of the same name prints */

/* A model's entry in `onnxcheck info`; NULL without ONNXCHECK_INFO, or if the file is no model. */
ONNXCHECK_API const char *onnxcheck_result_info(const onnxcheck_result *result);
/* A model's "targets" in `onnxcheck targets`: whether each loads it, and why not. NULL without
 * ONNXCHECK_VERDICTS, or if the file is no model. */
ONNXCHECK_API const char *onnxcheck_result_verdicts(const onnxcheck_result *result);
/* A model's "sizes" in `onnxcheck sizes`. NULL where onnxcheck_sizes_of() is. */
ONNXCHECK_API const char *onnxcheck_result_sizes(const onnxcheck_result *result);
/* `*json` lives until the checker's next description. NULL for `domain` or `name`, or 0 for `opset`, match
 * all; but of several domains that have `name`, NULL picks ONNX's, else a custom one, else a vendor's. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_schemas(onnxcheck_checker *checker, const char *domain,
                                                          const char *name, int64_t opset, const char **json);
/* `name` is a rule, a group, or NULL for all. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_rules(onnxcheck_checker *checker, const char *name,
                                                        const char **json);
/* The targets that were added, or the built-in ones if none was. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_targets(onnxcheck_checker *checker, const char **json);

#ifdef __cplusplus
}
#endif

#endif
