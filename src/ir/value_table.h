// What inference knows of each value, by the value's index.
#pragma once

#include "ir/model.h"
#include "ir/type.h"

// The elements of a small tensor, in row-major order. Either array may be NULL.
typedef struct {
  size_t count;
  const Dim *integers; // of an integer or boolean tensor, or of a float one that holds whole numbers
  const double *reals; // of a float tensor
} Contents;

typedef struct {
  const Type *type;
  const Tensor *tensor;     // the initializer or Constant that holds the elements, or NULL
  const Contents *contents; // NULL if unknown, or not read from `tensor` yet
  bool is_literal;          // the elements stand in the model; they were not computed
  bool is_overridable;      // they are only the default of a graph input
  bool is_derived;          // the shape rests on more than onnx.checker's inference knows
} Fact;

// A value inside a function has the fact of the last call that was inferred.
typedef struct {
  Types types;
  Fact *facts; // NULL until inference has run
} ValueTable;

static inline const Type *value_type(const ValueTable *table, const Value *value) {
  return value && table->facts ? table->facts[value->index].type : NULL;
}
