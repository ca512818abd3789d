// What a model is made of, as hashes that no name, order or encoding has a part in. It outlasts the file.
#pragma once

#include "ir/model.h"

typedef struct {
  uint64_t form;    // its type and shape
  uint64_t content; // 0 if it was not read
  bool is_small;    // a shape or a setting, and no weight
  bool is_default;  // an attribute that might as well be left out
} Digest;

typedef struct {
  uint64_t kind;            // its operator, and the kind of place that it is in
  uint64_t settings;        // with its attributes
  uint64_t label;           // with its constants too, but for the values of weights
  uint64_t above, below;    // with all that it follows from; with all that follows from it
  const Digest *attributes; // by position
} NodeOutline;

typedef struct {
  const Node *node;
  uint32_t input;
} Reading;

typedef struct {
  Digest constant; // zeroed unless it is one
  uint64_t above, below;
  uint32_t first_reading; // those of the next value follow its own
} ValueOutline;

typedef struct Outline {
  const Model *model;
  HashKey key;
  bool has_weights;
  VECTOR(const Node *) order; // producers and inner nodes first; no Constant
  uint32_t *first_nodes;      // by graph: the number of its first node
  size_t node_count;
  NodeOutline *nodes;   // by number
  ValueOutline *values; // by index, and one more
  Reading *readings;
  uint64_t whole;
  const Digest **defaults; // by function and position
  Digest doc;
  const Digest *metadata; // of the model's own entries
  size_t unread_weights;  // with `has_weights`: those whose data was not found
} Outline;

// Two outlines can be compared if they have one key. NULL when memory runs out.
const Outline *outline_of(const Model *model, HashKey key, bool reads_weights);

// The same in two models for functions of one domain, name and overload.
uint64_t function_place(const Outline *outline, const Function *function);

static inline uint32_t node_number(const Outline *outline, const Node *node) {
  return outline->first_nodes[node->graph->index] + (uint32_t)(node - node->graph->nodes.at);
}

static inline const NodeOutline *node_outline(const Outline *outline, const Node *node) {
  return &outline->nodes[node_number(outline, node)];
}

// NULL unless it is an initializer or a Constant's output.
static inline const Digest *constant_digest(const Outline *outline, const Value *value) {
  return value && outline->values[value->index].constant.form ? &outline->values[value->index].constant
                                                              : NULL;
}

static inline uint64_t hash_pair(HashKey key, uint64_t a, uint64_t b) {
  return hash_mix(hash_mix(a ^ key.low, b ^ key.high), key.low) | 1;
}

static inline bool contents_differ(Digest a, Digest b) {
  return a.content && b.content && a.content != b.content;
}

// digests.c

typedef struct {
  Outline *outline;
  Arena scratch;
  unsigned char *chunk;
} Digester;

// The dense tensor that a constant is stored as, or NULL.
const Tensor *constant_tensor(const Value *value);
Digest digest_of_tensor(Digester *digester, const Tensor *tensor);
// For one that is no weight, whatever its type.
Digest digest_of_setting(Digester *digester, const Tensor *tensor);
// The same for each attribute that a Constant may have its value in.
Digest digest_of_constant(Digester *digester, const Node *node);
Digest digest_of_sparse_tensor(Digester *digester, const SparseTensor *sparse);
Digest digest_of_list(Digester *digester, List list, bool is_small);
// That of a graph leaves out what the graph holds. `node` is NULL for a function's default.
Digest digest_of_attribute(Digester *digester, const Node *node, const Attribute *attribute);
