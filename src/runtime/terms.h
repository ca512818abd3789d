// The values that predicates compute with, and those that they get from a node.
#pragma once

#include "runtime/evaluate.h"

typedef enum { DATUM_UNKNOWN, DATUM_ABSENT, DATUM_NUMBER, DATUM_TEXT, DATUM_LIST } DatumKind;

typedef struct Datum {
  DatumKind kind;
  union {
    double number; // a truth is 0 or 1
    Slice text;
    ARRAY(const struct Datum) list;
  };
} Datum;

static const Datum unknown = {DATUM_UNKNOWN, .number = 0}, absent = {DATUM_ABSENT, .number = 0};

static inline Datum datum_of(double number) {
  return (Datum){DATUM_NUMBER, .number = number};
}

static inline Datum text_datum(Slice text) {
  return (Datum){DATUM_TEXT, .text = text};
}

// terms.c

Datum elements_datum(Inspector *inspector, const Fact *fact);
// A name, or a call that takes a name or nothing.
Datum term_of_node(Inspector *inspector, const Expression *term, const NodeUse *use);

// surroundings.c

// Unknown in a branch that may take the place of its If, because the condition is constant.
Datum is_outer(Inspector *inspector, const Node *node, const Value *value);
// Whether another node of the same operator in the graph reads the value, or a small constant equal to it.
Datum is_shared(Inspector *inspector, const Node *node, const Value *value);
// The operator of the one reader of the node's first output; empty if that is an output of the graph.
Datum follower_of(Inspector *inspector, const Node *node);
