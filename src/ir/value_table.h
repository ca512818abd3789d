// What inference knows of each value, by the value's index.
#pragma once

#include "base/limits.h"
#include "diag/judge.h"
#include "ir/model.h"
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
  const Type *type;
  const Tensor *tensor;     // the initializer or Constant that holds the elements, or NULL
  const Contents *contents; // interned; NULL if unknown, or not read from `tensor` yet
  Assumptions assumptions;  // about the shape
  Assumptions element_assumptions;
  bool is_absent; // an optional input that the node or the function's caller leaves out
} Fact;

// A value inside a function has the fact of the last call that was inferred.
typedef struct {
  Types types;
  Names contents; // the bytes of each name are a Contents
  Fact *facts;    // NULL until inference has run
} ValueTable;

// Zeroed elements, for `count` up to LIMIT_CONSTANT_ELEMENTS. Both return NULL when memory runs out.
Contents *contents_new(Arena *arena, size_t count, bool are_reals);
const Contents *contents_intern(ValueTable *table, const Contents *contents);

static inline const Type *value_type(const ValueTable *table, const Value *value) {
  return value && table->facts ? table->facts[value->index].type : NULL;
}

// The integers as dimensions; an unknown rank for reals, for NULL and for more than a shape can hold.
static inline Shape contents_as_shape(const Contents *contents) {
  _Static_assert(sizeof(ContentsElement) == sizeof(Dim), "the elements are read as an array of dimensions");
  bool is_shape = contents && !contents->are_reals && !contents->divisor && contents->count <= LIMIT_RANK;
  return is_shape ? (Shape){(const Dim *)contents->elements, (int)contents->count} : shape_unknown();
}
