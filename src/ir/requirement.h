// What a model asks of the sizes of its inputs, as inference collects it.
#pragma once

#include "ir/model.h"
#include "ir/predicate.h"

typedef struct SizePlace {
  const Declaration *input;
  int axis;
  struct SizePlace *next;
} SizePlace;

// A dynamic size of the main graph's inputs.
typedef struct {
  Slice spelling; // in formulas: its symbol, or a name that is made up
  bool has_symbol;
  bool is_cache;       // something is appended to it, so it may start out empty
  bool is_wished_zero; // a node needs a size to be 0 that grows with it
  Dim dim;             // a number in a pass at one point
  Dim label;           // what its symbol claims, if that is a formula such as `past + 1`
  Bounds range;        // that the user has asked about; `low` is negative if none
  SizePlace *places, *last_place;
} Variable;

typedef struct {
  const Predicate *predicate;
  const Node *node;
} Requirement;

// A number that is declared for a size which follows from the variables.
typedef struct {
  const Graph *graph;
  const Declaration *declaration;
  Dim declared, actual;
} Claim;

// Why a size may fail though it meets every requirement.
typedef enum { GAP_NONE, GAP_OPERATOR, GAP_SHAPE, GAP_VALUES, GAP_BRANCH, GAP_LIMIT } GapKind;

typedef struct {
  GapKind kind;
  const Node *node; // or NULL
} Gap;

typedef struct {
  VECTOR(Variable) variables;
  VECTOR(Requirement) all; // in the order of a run; a formula in one may rest on those before it
  VECTOR(Claim) claims;
  Gap gap;               // the first
  const Node *fork;      // the first If whose branches give different ranks, by the sizes; or NULL
  bool has_kernel_limit; // some node may break one, which counts only under a target that has it
  bool has_overflowed;   // a formula was dropped for its size
} Requirements;
