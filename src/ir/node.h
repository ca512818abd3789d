// Nodes and their attributes.
#pragma once

#include "ir/declaration.h"

// Numbered as AttributeProto.AttributeType.
typedef enum {
  ATTRIBUTE_UNDEFINED,
  ATTRIBUTE_FLOAT,
  ATTRIBUTE_INT,
  ATTRIBUTE_STRING,
  ATTRIBUTE_TENSOR,
  ATTRIBUTE_GRAPH,
  ATTRIBUTE_FLOATS,
  ATTRIBUTE_INTS,
  ATTRIBUTE_STRINGS,
  ATTRIBUTE_TENSORS,
  ATTRIBUTE_GRAPHS,
  ATTRIBUTE_SPARSE_TENSOR,
  ATTRIBUTE_SPARSE_TENSORS,
  ATTRIBUTE_TYPE_PROTO,
  ATTRIBUTE_TYPE_PROTOS,
  ATTRIBUTE_TYPE_COUNT
} AttributeType;

typedef struct {
  const Name *name;
  const Name *reference; // ref_attr_name, or NULL if that is empty
  // Only the value of `type` is kept. A singular message is an array of one, or of none if it is absent.
  union {
    int64_t integer;
    float real;
    List list; // STRING (as bytes), FLOATS, INTS and STRINGS
    ARRAY(Tensor) tensors;
    ARRAY(SparseTensor) sparse_tensors;
    ARRAY(struct Graph *) graphs;
    ARRAY(DeclaredType) types;
  };
  uint16_t fields; // a bit for each AttributeType whose field is present or not empty
  uint8_t type;    // AttributeType; that of the first field present if the file states none
  bool has_type;
} Attribute;

typedef struct {
  const Name *name;    // empty for an operand that is left out
  struct Value *value; // set by the structural check; NULL if left out or undefined
} Operand;

typedef struct {
  int64_t axis;
  bool has_axis;
  bool has_every_shard_count; // each simple_sharding states num_shards
} ShardedDim;

typedef struct {
  const Name *tensor_name;
  ARRAY(ShardedDim) dims;
} Sharding;

typedef struct {
  const Name *configuration_id;
  ARRAY(Sharding) shardings;
} NodeDevices;

// What few nodes have.
typedef struct {
  const Name *overload;
  const Notes *notes;
  ARRAY(NodeDevices) devices;
} NodeExtras;

typedef struct Node {
  const Name *name;
  const Name *op_type;
  const Name *domain; // as in the file
  Operand *operands;  // the inputs, then the outputs
  Attribute *attributes;
  const NodeExtras *extras; // or NULL
  struct Graph *graph;
  uint32_t input_count, output_count, attribute_count;
  uint32_t offset;

  // Set by the structural check. An operator that nothing describes has neither schema nor function.
  const struct Schema *schema;
  const struct Function *function;
  int32_t opset;  // the version of the node's domain that is in force; 0 if none is
  bool is_faulty; // its operands or attributes do not fit its schema or function
  bool is_later;  // its opset is newer than any that is known
} Node;

static inline Operand *node_inputs(const Node *node) {
  return node->operands;
}

static inline Operand *node_outputs(const Node *node) {
  return node->operands + node->input_count;
}

// What users know it by: its name, or else its first output.
static inline const Name *node_label(const Node *node) {
  return node->name->length || !node->output_count ? node->name : node_outputs(node)->name;
}

// The first attribute of that name, or NULL.
const Attribute *node_attribute(const Node *node, const char *name);
// Whether its value is `list`.
static inline bool attribute_is_list(const Attribute *attribute) {
  return 1U << attribute->type &
         (1U << ATTRIBUTE_STRING | 1U << ATTRIBUTE_FLOATS | 1U << ATTRIBUTE_INTS | 1U << ATTRIBUTE_STRINGS);
}

// How many of `attribute->graphs` there are; 0 for an attribute of another type.
size_t attribute_graph_count(const Attribute *attribute);
// In lower case, as in schema files.
const char *attribute_type_name(AttributeType type);
