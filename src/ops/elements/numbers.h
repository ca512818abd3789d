// Arithmetic on scalars. The operands are of one element type, and a result is unknown unless every runtime
// must compute it.
#pragma once

#include "infer/scalars.h"

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

// As Cast does it. Every computed scalar goes through this, to wrap around or be rounded as its type does.
Scalar scalar_convert(const Op *op, Scalar scalar, Element to);
Scalar scalar_round(const Op *op, Scalar scalar, Rounding rounding);

Scalar scalar_add(const Op *op, Scalar a, Scalar b);
Scalar scalar_subtract(const Op *op, Scalar a, Scalar b);
Scalar scalar_multiply(const Op *op, Scalar a, Scalar b);
// Without rounding to a whole number.
Scalar scalar_divide(const Op *op, Scalar a, Scalar b);
Scalar scalar_min(const Op *op, Scalar a, Scalar b);
Scalar scalar_max(const Op *op, Scalar a, Scalar b);

// These give 0, 1 or unknown.
Scalar scalar_equal(const Op *op, Scalar a, Scalar b);
Scalar scalar_less(const Op *op, Scalar a, Scalar b);

// a/b, rounded toward zero.
Dim truncated_quotient(const Op *op, Dim a, Dim b);
// Unknown unless it is a whole number.
Dim scalar_whole(Scalar scalar);
// `truth` is 0 or 1.
Dim select_by(const Op *op, Dim truth, Dim if_true, Dim if_false);
