// The elements of small tensors, in one form for integers, floats and symbolic sizes.
#pragma once

#include "infer/op.h"

// Unknown when zeroed. A float is a real if it is a number; one that was computed from symbolic sizes is an
// integer, or an integer over a divisor.
typedef struct {
  Dim integer;
  double real;
  uint16_t divisor; // 0 for a whole number
  bool is_real;
} Scalar;

// In row-major order.
typedef struct {
  Scalar *at;
  size_t count;
} Scalars;

static inline Scalar scalar_unknown(void) {
  return (Scalar){0};
}

static inline Scalar scalar_of(Dim integer) {
  return (Scalar){.integer = integer};
}

static inline Scalar scalar_of_real(double real) {
  return (Scalar){.real = real, .is_real = true};
}

static inline Scalar scalars_at(Scalars scalars, size_t index) {
  return index < scalars.count ? scalars.at[index] : scalar_unknown();
}

// None unless the input has at most LIMIT_COMPUTED_ELEMENTS and something is known of them.
Scalars op_scalars(Op *op, size_t input);
// The first element of a tensor that is an attribute.
Scalar op_tensor_scalar(Op *op, const Tensor *tensor);
// What every element is, however many there are, if a ConstantOfShape with a value made the input.
Scalar op_fill(Op *op, size_t input);
// As many unknowns as the output holds; none if that is more than LIMIT_COMPUTED_ELEMENTS.
Scalars op_new_scalars(Op *op, size_t output);
void op_set_scalars(Op *op, size_t output, Scalars scalars);
