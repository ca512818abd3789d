// What inference knows of each value, by the value's index.
#pragma once

#include "base/limits.h"
#include "diag/judge.h"
#include "ir/cost.h"
#include "ir/requirement.h"
#include "ir/type.h"

typedef union {
  Dim integer;
  double real;
} ContentsElement;

// The elements of a small tensor, in row-major order. A float tensor that was cast from sizes holds integers.
typedef struct {
  uint32_t count;
  uint16_t are_reals;
  uint16_t divisor; // if not 0, each element is its integer divided by this, as `height / 2.0` is
  ContentsElement elements[];
} Contents;

typedef struct {
  Dim least, greatest;
} Extent;

// The range of the values of a tensor, unless it is empty. Unknown ends say that they depend on the sizes in
// a way that was lost. For a sequence, both are its length.
typedef struct {
  Extent at[LIMIT_EXTENTS];
  uint32_t count;        // 0 if nothing is known; else 1, or one for each position along the last axis
  bool is_reached;       // both ends are among the values
  bool is_consecutive;   // in row-major order, they count up by 1
  bool is_per_iteration; // the ends are reached in some iteration of a loop
  bool zero;             // in place of padding
} Extents;

typedef struct {
  const Type *type;
  const Tensor *tensor;     // the initializer or Constant that holds the elements, or NULL
  const Contents *contents; // interned; NULL if unknown, or not read from `tensor` yet
  const Extents *extents;   // interned; NULL if the elements are known, or have nothing to do with the sizes
  Assumptions assumptions;  // about the shape
  Assumptions element_assumptions;
  bool follows_conflict; // an earlier value's declaration was rejected, so its own may be stale too
  bool is_absent;        // an optional input that the node or the function's caller leaves out
} Fact;

// A value inside a function has the fact of the last call that was inferred.
typedef struct {
  Types types;
  Names contents; // the bytes of each name are a Contents or an Extents
  Fact *facts;    // NULL until inference has run
  Requirements requirements;
  const GraphCost *cost; // of the main graph, if it was counted; else NULL
} ValueTable;

// Zeroed elements, for `count` up to LIMIT_CONSTANT_ELEMENTS. These return NULL when memory runs out.
Contents *contents_new(Arena *arena, size_t count, bool are_reals);
const Contents *contents_intern(ValueTable *table, const Contents *contents);
const Extents *extents_intern(ValueTable *table, const Extents *extents);

static inline const Type *value_type(const ValueTable *table, const Value *value) {
  return value && table->facts ? table->facts[value->index].type : NULL;
}

// The integers as dimensions; an unknown rank for reals, for NULL and for more than a shape can hold.
static inline Shape contents_as_shape(const Contents *contents) {
  _Static_assert(sizeof(ContentsElement) == sizeof(Dim), "the elements are read as an array of dimensions");
  bool is_shape = contents && !contents->are_reals && !contents->divisor && contents->count <= LIMIT_RANK;
  return is_shape ? (Shape){(const Dim *)contents->elements, (int)contents->count} : shape_unknown();
}
