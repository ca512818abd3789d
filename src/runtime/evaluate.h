// Holding a predicate against a node. What is not known of the node makes no predicate true.
#pragma once

#include "runtime/elimination.h"
#include "runtime/expression.h"
#include "runtime/match.h"

typedef struct {
  Optimiser *optimiser; // has the model and its values
  const Map *tolerated; // from a node to its tolerated fault
  Arena scratch;
} Inspector;

bool predicate_holds(Inspector *inspector, const Expression *predicate, const NodeUse *use);

// For evaluate.c and terms.c.

typedef enum { DATUM_UNKNOWN, DATUM_ABSENT, DATUM_NUMBER, DATUM_TEXT, DATUM_LIST } DatumKind;

typedef struct Datum {
  DatumKind kind;
  union {
    double number; // a truth is 0 or 1
    Slice text;
    ARRAY(const struct Datum) list;
  };
} Datum;

static inline Datum datum_of(double number) {
  return (Datum){DATUM_NUMBER, .number = number};
}

// A name, or a call that takes a name or nothing.
Datum term_of_node(Inspector *inspector, const Expression *term, const NodeUse *use);
