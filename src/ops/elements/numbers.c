// Symbolic sizes that pass through floats are taken to stay below 2^24, where a float holds them exactly.
#include "ops/elements/numbers.h"

#include <float.h>
#include <math.h>

// A float that is a multiple of 1/this counts as a fraction. Finer ones would use up the exact range.
enum { FINEST_FRACTION = 64 };
#define LARGEST_EXACT_FLOAT 0x1p24
// float16 and bfloat16 both hold every whole number up to this.
#define LARGEST_EXACT_HALF 256

typedef struct {
  Dim top, bottom; // the bottom is a positive number
} Fraction;

static bool is_at_least(const Op *op, Dim a, int64_t b) {
  return op_always_at_least(op, a, dim_of(b));
}

static bool is_at_most(const Op *op, Dim a, int64_t b) {
  return op_always_at_least(op, dim_of(b), a);
}

static Dim negate(const Op *op, Dim dim) {
  return op_subtract(op, dim_of(0), dim);
}

Dim truncated_quotient(const Op *op, Dim a, Dim b) {
  if (!is_at_least(op, b, 0))
    return is_at_most(op, b, 0) ? negate(op, truncated_quotient(op, a, op_max(op, negate(op, b), dim_of(0))))
                                : dim_unknown();
  Dim down = op_floor_divide(op, a, b);
  if (is_at_least(op, a, 0))
    return down;
  Dim up = op_ceil_divide(op, a, b);
  if (is_at_most(op, a, 0) || dim_same(down, up))
    return up;
  return op_max(op, down, op_min(op, up, dim_of(0)));
}

Dim scalar_whole(Scalar scalar) {
  return scalar.is_real ? dim_of_real(scalar.real) : scalar.divisor ? dim_unknown() : scalar.integer;
}

// Unknown unless a float holds it exactly: a third was rounded, and three times that need not be whole.
static Fraction exact_fraction(Scalar scalar) {
  Fraction unknown = {dim_unknown(), dim_of(1)};
  if (!scalar.is_real) {
    int divisor = scalar.divisor ? scalar.divisor : 1;
    return FINEST_FRACTION % divisor == 0 ? (Fraction){scalar.integer, dim_of(divisor)} : unknown;
  }
  for (int bottom = 1; bottom <= FINEST_FRACTION && fabs(scalar.real) <= LARGEST_EXACT_FLOAT; bottom *= 2) {
    Dim top = dim_of_real(scalar.real * bottom);
    if (dim_is_known(top))
      return (Fraction){top, dim_of(bottom)};
  }
  return unknown;
}

static Scalar quotient(const Op *op, Dim top, Dim bottom) {
  if (dim_is(op_modulo(op, top, bottom), 0))
    return scalar_of(op_floor_divide(op, top, bottom));
  if (!dim_is_known(top) || !dim_is_number(bottom) || bottom.number < 1 || bottom.number > UINT16_MAX)
    return scalar_unknown();
  return (Scalar){.integer = top, .divisor = (uint16_t)bottom.number};
}

static bool are_reals(Scalar a, Scalar b) {
  return a.is_real && b.is_real;
}

static bool are_integers(Scalar a, Scalar b) {
  return !a.is_real && !b.is_real && !a.divisor && !b.divisor;
}

// The two over one bottom, which is returned.
static Dim align(const Op *op, Scalar a, Scalar b, Dim *a_top, Dim *b_top) {
  Fraction x = exact_fraction(a), y = exact_fraction(b);
  int64_t bottom = x.bottom.number > y.bottom.number ? x.bottom.number : y.bottom.number;
  *a_top = op_multiply(op, x.top, dim_of(bottom / x.bottom.number));
  *b_top = op_multiply(op, y.top, dim_of(bottom / y.bottom.number));
  return dim_of(bottom);
}

static Scalar combine(const Op *op, Dim (*operation)(const Op *, Dim, Dim), Scalar a, Scalar b) {
  if (are_integers(a, b))
    return scalar_of(operation(op, a.integer, b.integer));
  Dim x, y, bottom = align(op, a, b, &x, &y);
  return quotient(op, operation(op, x, y), bottom);
}

Scalar scalar_add(const Op *op, Scalar a, Scalar b) {
  return are_reals(a, b) ? scalar_of_real(a.real + b.real) : combine(op, op_add, a, b);
}

Scalar scalar_subtract(const Op *op, Scalar a, Scalar b) {
  return are_reals(a, b) ? scalar_of_real(a.real - b.real) : combine(op, op_subtract, a, b);
}

Scalar scalar_min(const Op *op, Scalar a, Scalar b) {
  if (!are_reals(a, b))
    return combine(op, op_min, a, b);
  return isunordered(a.real, b.real) ? scalar_unknown() : a.real < b.real ? a : b;
}

Scalar scalar_max(const Op *op, Scalar a, Scalar b) {
  if (!are_reals(a, b))
    return combine(op, op_max, a, b);
  return isunordered(a.real, b.real) ? scalar_unknown() : a.real > b.real ? a : b;
}

Scalar scalar_multiply(const Op *op, Scalar a, Scalar b) {
  if (are_reals(a, b))
    return scalar_of_real(a.real * b.real);
  Fraction x = exact_fraction(a), y = exact_fraction(b);
  return quotient(op, op_multiply(op, x.top, y.top), op_multiply(op, x.bottom, y.bottom));
}

Scalar scalar_divide(const Op *op, Scalar a, Scalar b) {
  if (are_reals(a, b))
    return b.real == 0 ? scalar_unknown() : scalar_of_real(a.real / b.real);
  Fraction x = exact_fraction(a), y = exact_fraction(b);
  return quotient(op, op_multiply(op, x.top, y.bottom), op_multiply(op, x.bottom, y.top));
}

// For a comparison that the sizes decide: 1 where the gap is positive, and else 0. Unknown unless that tells
// something of the inputs.
static Dim is_positive(const Op *op, Dim gap) {
  if (op_is_reference(op) || dim_origin(op_algebra(op), gap) != ORIGIN_INPUT)
    return dim_unknown();
  return op_min(op, op_max(op, gap, dim_of(0)), dim_of(1));
}

static Dim differ(const Op *op, Dim a, Dim b) {
  if (dim_same(a, b) || op_always_differs(op, a, b))
    return dim_of(!dim_same(a, b));
  return is_positive(op, op_max(op, op_subtract(op, a, b), op_subtract(op, b, a)));
}

Dim select_by(const Op *op, Dim truth, Dim if_true, Dim if_false) {
  return op_add(op, if_false, op_multiply(op, truth, op_subtract(op, if_true, if_false)));
}

Scalar scalar_equal(const Op *op, Scalar a, Scalar b) {
  if (are_reals(a, b))
    return scalar_of(dim_of(a.real == b.real));
  Dim x, y;
  align(op, a, b, &x, &y);
  return scalar_of(op_subtract(op, dim_of(1), differ(op, x, y)));
}

Scalar scalar_less(const Op *op, Scalar a, Scalar b) {
  if (are_reals(a, b))
    return scalar_of(dim_of(a.real < b.real));
  Dim x, y;
  align(op, a, b, &x, &y);
  if (op_always_less(op, x, y) || op_always_at_least(op, x, y))
    return scalar_of(dim_of(op_always_less(op, x, y)));
  return scalar_of(is_positive(op, op_subtract(op, y, x)));
}

// Rounding a quotient to a float never carries it past a whole number, so the exact one can stand for it.
Scalar scalar_round(const Op *op, Scalar scalar, Rounding rounding) {
  if (scalar.is_real)
    return scalar_of_real((rounding == ROUND_DOWN ? floor
                           : rounding == ROUND_UP ? ceil
                                                  : trunc)(scalar.real));
  if (!scalar.divisor)
    return scalar;
  return scalar_of((rounding == ROUND_DOWN ? op_floor_divide
                    : rounding == ROUND_UP ? op_ceil_divide
                                           : truncated_quotient)(op, scalar.integer, dim_of(scalar.divisor)));
}

static Dim wrap(int64_t number, int bits, bool is_signed) {
  uint64_t span = UINT64_C(1) << bits, low = (uint64_t)number & (span - 1);
  return dim_of(is_signed && low >= span / 2 ? (int64_t)low - (int64_t)span : (int64_t)low);
}

static Dim to_integer(const Op *op, Scalar scalar, const ElementInfo *to) {
  Dim whole = scalar_whole(scalar_round(op, scalar, ROUND_TO_ZERO));
  bool is_signed = to->number_class == NUMBER_SIGNED;
  if (to->bits == 64)
    return is_signed || is_at_least(op, whole, 0) ? whole : dim_unknown();
  if (to->bits < 8)
    return dim_unknown();
  // Integers wrap around, but a float that is out of range gives an undefined result.
  if (dim_is_number(whole) && !scalar.is_real)
    return wrap(whole.number, to->bits, is_signed);
  int64_t limit = INT64_C(1) << (to->bits - is_signed), lowest = is_signed ? -limit : 0;
  // A model that computes sizes in 32 bits works only while they fit, so only the constant term is held to
  // it.
  Dim bounded = to->bits == 32 && is_signed && dim_is_known(whole) ? dim_of(whole.number) : whole;
  return is_at_least(op, bounded, lowest) && is_at_most(op, bounded, limit - 1) ? whole : dim_unknown();
}

static Scalar to_float(Scalar scalar, Element to) {
  if (!scalar.is_real && !dim_is_number(scalar.integer)) {
    bool is_exact = fabs((double)scalar.integer.number) <= LARGEST_EXACT_FLOAT;
    return is_exact && (to == ELEMENT_FLOAT || to == ELEMENT_DOUBLE) ? scalar : scalar_unknown();
  }
  if (!scalar.is_real && !scalar.divisor && to == ELEMENT_FLOAT)
    return scalar_of_real((float)scalar.integer.number);
  double real =
      scalar.is_real ? scalar.real : (double)scalar.integer.number / (scalar.divisor ? scalar.divisor : 1);
  if (to == ELEMENT_DOUBLE)
    return scalar_of_real(real);
  if (to == ELEMENT_FLOAT)
    return fabs(real) <= FLT_MAX ? scalar_of_real((float)real) : scalar_unknown();
  // Runtimes may compute in float and skip the rounding to a narrower type.
  bool is_exact = element_info(to)->bits == 16 && fabs(real) <= LARGEST_EXACT_HALF && real == floor(real);
  return is_exact ? scalar_of_real(real) : scalar_unknown();
}

Scalar scalar_convert(const Op *op, Scalar scalar, Element to) {
  const ElementInfo *info = element_info(to);
  switch (info->number_class) {
  case NUMBER_BOOL:
    if (scalar.is_real)
      return scalar_of(dim_of(scalar.real != 0));
    return scalar_of(differ(op, scalar.integer, dim_of(0)));
  case NUMBER_SIGNED:
  case NUMBER_UNSIGNED:
    return scalar_of(to_integer(op, scalar, info));
  case NUMBER_FLOAT:
    return to_float(scalar, to);
  default:
    return scalar_unknown();
  }
}
