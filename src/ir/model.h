// A loaded model. A string that the file leaves out is the empty name, never NULL, unless a comment says so.
#pragma once

#include "diag/findings.h"
#include "ir/node.h"

typedef enum { VALUE_INPUT, VALUE_INITIALIZER, VALUE_SPARSE_INITIALIZER, VALUE_NODE_OUTPUT } ValueKind;

// One definition of a name. The structural check makes them.
typedef struct Value {
  const Name *name;
  struct Graph *graph;
  union {
    const Node *producer;      // VALUE_NODE_OUTPUT
    const Tensor *initializer; // VALUE_INITIALIZER, and VALUE_INPUT with a dense default; else NULL
    const SparseTensor *sparse_initializer;
  };
  const Declaration *declaration; // what gives it a type: an input, else the last output or value_info
  uint32_t index;                 // in model->values and the value table
  uint32_t position;              // among the graph's inputs or initializers, or the producer's outputs
  uint32_t use_count;             // by node inputs and graph outputs, in inner graphs too
  uint8_t kind;                   // ValueKind
  bool has_default;               // an input that an initializer, dense or sparse, is named after
  bool is_redefined;              // its graph defines the name twice, so that it is not known which is meant
} Value;

typedef ARRAY(Value) Values;

typedef enum {
  GRAPH_MAIN,
  GRAPH_SUBGRAPH,
  GRAPH_FUNCTION,
  GRAPH_FUNCTION_DEFAULT, // in one of a function's attribute_proto
  GRAPH_TRAINING_INITIALIZATION,
  GRAPH_TRAINING_ALGORITHM
} GraphRole;

typedef struct {
  const Name *tensor_name;
  ARRAY(NamePair) parameters;
} QuantizationAnnotation;

// A graph, or the body of a function.
typedef struct Graph {
  const Name *name;
  ARRAY(Node) nodes;
  ARRAY(Declaration) inputs, outputs, value_infos;
  ARRAY(Tensor) initializers;
  ARRAY(SparseTensor) sparse_initializers;
  ARRAY(QuantizationAnnotation) annotations;
  const Notes *notes;

  GraphRole role;
  const Node *parent;              // the node that holds a subgraph; else NULL
  const Attribute *attribute;      // the attribute that holds it, of that node or of the function
  const struct Function *function; // the function that it is in, at any depth; or NULL
  uint32_t position;               // in the attribute's graphs, or in the model's functions or training_info
  uint32_t index;                  // in model->graphs
  uint32_t offset;

  // Set by the structural check if the nodes are unsorted: their indices in an order that works, cycles
  // aside.
  const uint32_t *order;
  Values values;          // set by the structural check: inputs, initializers, then the nodes' outputs
  struct ModelView *view; // set by the API, whose handles lead back to it
} Graph;

typedef struct {
  const Name *domain; // as in the file
  int64_t version;
  bool has_version;
  uint32_t offset;
} OpsetImport;

typedef ARRAY(OpsetImport) OpsetImports;

typedef struct Function {
  const Name *name, *domain, *overload;
  Graph *body; // with the inputs, outputs, value_info and notes
  ARRAY(const Name *) attributes;
  ARRAY(Attribute) defaults; // attribute_proto
  OpsetImports opsets;
  bool has_domain;
  bool is_recursive; // set by the structural check: it is part of a cycle of calls
  bool is_called;    // the same: a graph outside the functions leads to it
} Function;

typedef struct {
  Graph *initialization, *algorithm; // NULL if absent
  ARRAY(NamePair) initialization_bindings, update_bindings;
  uint32_t offset;
} Training;

typedef struct {
  const Name *name;
  int32_t device_count;
  bool has_device_count;
  uint32_t device_name_count;
  uint32_t offset;
} DeviceConfiguration;

enum {
  IR_WITH_OPSETS = 3,
  IR_WITH_CONSTANT_INITIALIZERS = 4,
  IR_WITH_SPARSE_TENSORS = 6,
  IR_WITH_TRAINING = 7,
  IR_WITH_FUNCTIONS = 8,
  IR_WITH_DEFAULTS = 9,
  IR_WITH_OVERLOADS = 10,
  IR_WITH_DEVICES = 11,
};

// Something in a model that not every IR version has.
typedef struct {
  int64_t ir_version;
  const char *what; // static; NULL for nothing
  Place place;
} Feature;

typedef struct {
  Arena *arena;     // holds everything here but the vectors
  Arena name_arena; // within that one
  Names names;
  struct Source *source; // the bytes, for stored lists: see wire/source.h

  int64_t ir_version;
  bool has_ir_version;
  const Name *producer_name, *producer_version, *domain;
  int64_t model_version;
  const Notes *notes;
  OpsetImports opsets;
  Graph *graph; // NULL if absent
  ARRAY(Function) functions;
  ARRAY(Training) trainings;
  ARRAY(DeviceConfiguration) configurations;

  VECTOR(Graph *) graphs; // every graph and function body; each comes before those inside it

  // Set by the structural check.
  Values values; // those of one graph are together
  VECTOR(ExternalFile) data_files;
  VECTOR(const Name *) lost_files; // the other locations of external data
  Feature newest_feature;
} Model;

// The default domain has two spellings.
static inline bool domain_is_default(const Name *domain) {
  return !domain->length || name_is(domain, "ai.onnx");
}

static inline bool node_is_constant(const Node *node) {
  return name_is(node->op_type, "Constant") && domain_is_default(node->domain);
}

// NULL if it is left out or undefined.
static inline const Value *input_value(const Node *node, size_t index) {
  return index < node->input_count ? node_inputs(node)[index].value : NULL;
}

// NULL unless a node computes it.
static inline const Node *value_producer(const Value *value) {
  return value && value->kind == VALUE_NODE_OUTPUT ? value->producer : NULL;
}

// An initializer that no caller can override, or a Constant.
static inline bool value_is_stored(const Value *value) {
  return value->kind == VALUE_INITIALIZER || (value_producer(value) && node_is_constant(value->producer));
}

// The main graph, function body, default or training graph that this one is, or is in.
static inline const Graph *graph_root(const Graph *graph) {
  while (graph->parent)
    graph = graph->parent->graph;
  return graph;
}

static inline GraphRole graph_root_role(const Graph *graph) {
  return graph_root(graph)->role;
}

// Runtimes ignore training graphs and the graphs of a function's defaults.
static inline bool graph_is_loaded(const Graph *graph) {
  GraphRole role = graph_root_role(graph);
  return role == GRAPH_MAIN || role == GRAPH_FUNCTION;
}

// Counts in an order in which producers come before their readers, cycles aside.
static inline const Node *graph_node_in_order(const Graph *graph, size_t position) {
  return &graph->nodes.at[graph->order ? graph->order[position] : position];
}

// Before IR 4 every initializer had to be listed as an input, and no caller could feed it.
static inline bool input_is_weight(const Model *model, const Declaration *input) {
  return input->value && input->value->has_default && model->ir_version < IR_WITH_CONSTANT_INITIALIZERS;
}

// The imports that apply to the graph's nodes.
static inline const OpsetImports *graph_opsets(const Model *model, const Graph *graph) {
  return graph->function ? &graph->function->opsets : &model->opsets;
}
