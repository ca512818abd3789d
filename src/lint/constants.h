// Finding the constant behind an operand, and reading it if it is small.
#pragma once

#include "ir/value_table.h"

// Zeroed if the operand is not known to be one.
typedef struct {
  const Value *value; // the initializer, or the output of the node that holds it
  const Tensor *tensor;
  const Attribute *attribute; // holds the numbers where no tensor does
  const Node *narrowing;      // a cast to float16 on the way, or NULL
  int64_t count;
  Element element;    // as it is stored
  bool is_rearranged; // on the way
} TracedConstant;

// Start one with constants_start(), and end it with constants_end().
typedef struct {
  const Model *model;
  const ValueTable *table;
  Arena scratch;  // holds the numbers that were read
  int64_t budget; // of elements
} ConstantReader;

typedef ARRAY(const double) Numbers;

ConstantReader constants_start(const Model *model, const ValueTable *table);
void constants_end(ConstantReader *reader);

// The default of a main graph's input counts: exporters list weights there, and few callers override one.
TracedConstant constant_held_by(const Value *value);
// The same, looking through changes of shape, and casts to floats.
TracedConstant constant_behind(const ConstantReader *reader, const Value *value);
// The numbers as they are stored. None if they are too many, or cannot be read.
Numbers constant_read(ConstantReader *reader, const TracedConstant *constant);
// False unless it has one element.
bool constant_read_scalar(ConstantReader *reader, const TracedConstant *constant, double *number);
// Releases all the numbers that were read.
void constants_forget(ConstantReader *reader);

// NULL unless a node computes it.
static inline const Node *producer_of(const Value *value) {
  return value && value->kind == VALUE_NODE_OUTPUT && !value->is_redefined ? value->producer : NULL;
}

// The type that a Cast or CastLike yields; undefined for any other node, or if it is not known.
Element cast_target(const ConstantReader *reader, const Node *node);
// Whether its output has all the elements of its first input, and no others.
bool node_rearranges(const Node *node);
// False if a function's caller gives the attribute. An absent one leaves `integer` alone.
bool node_integer(const Node *node, const char *name, int64_t *integer);
