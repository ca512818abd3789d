// The elements of operators that compute them.
#include <math.h>

#include "ops/elements/numbers.h"
#include "ops/elements/view.h"
#include "ops/operators.h"

typedef Scalar Unary(const Op *op, Scalar x);
typedef Scalar Binary(const Op *op, Scalar a, Scalar b);

// Area and volume. A higher power of a size would soon overflow.
enum { HIGHEST_SYMBOLIC_POWER = 3 };

static Element result_element(Op *op) {
  return type_element(op_output_type(op, 0));
}

static void map(Op *op, Unary *function) {
  Scalars x = op_scalars(op, 0), result = op_new_scalars(op, 0);
  Element element = result_element(op);
  for (size_t i = 0; i < result.count; i++)
    result.at[i] = scalar_convert(op, function(op, scalars_at(x, i)), element);
  op_set_scalars(op, 0, result);
}

// Over all the inputs, from the left, with broadcasting.
static void fold(Op *op, Binary *function) {
  // Before opset 7 this attribute lines the operands up in another way.
  if (op_has_attribute(op, "axis"))
    return;
  Scalars result = op_new_scalars(op, 0);
  Shape shape = output_shape(op, 0);
  Element element = result_element(op);
  for (size_t input = 0; input < op_input_count(op); input++) {
    View view = view_of(op, input);
    for (size_t i = 0; i < result.count; i++) {
      Scalar next = view_at(&view, shape, i);
      result.at[i] = input ? scalar_convert(op, function(op, result.at[i], next), element) : next;
    }
  }
  op_set_scalars(op, 0, result);
}

static Scalar zero_like(Scalar x) {
  return x.is_real ? scalar_of_real(0) : scalar_of(dim_of(0));
}

static Scalar unchanged(const Op *op, Scalar x) {
  (void)op;
  return x;
}

static Scalar negative(const Op *op, Scalar x) {
  return scalar_subtract(op, zero_like(x), x);
}

static Scalar absolute(const Op *op, Scalar x) {
  return scalar_max(op, x, negative(op, x));
}

static Scalar positive_part(const Op *op, Scalar x) {
  return scalar_max(op, x, zero_like(x));
}

static Scalar round_down(const Op *op, Scalar x) {
  return scalar_round(op, x, ROUND_DOWN);
}

static Scalar round_up(const Op *op, Scalar x) {
  return scalar_round(op, x, ROUND_UP);
}

static Scalar square_root(const Op *op, Scalar x) {
  (void)op;
  return x.is_real && x.real >= 0 ? scalar_of_real(sqrt(x.real)) : scalar_unknown();
}

static Scalar reciprocal(const Op *op, Scalar x) {
  return scalar_divide(op, scalar_of_real(1), x);
}

static Scalar divide(const Op *op, Scalar a, Scalar b) {
  return element_is_float(op_element(op, 0)) ? scalar_divide(op, a, b)
                                             : scalar_of(truncated_quotient(op, a.integer, b.integer));
}

static Scalar remainder_of(const Op *op, Scalar a, Scalar b) {
  if (a.is_real && b.is_real)
    return b.real == 0 ? scalar_unknown() : scalar_of_real(fmod(a.real, b.real));
  Dim x = scalar_whole(a), y = scalar_whole(b);
  if (!op_int(op, "fmod"))
    return scalar_of(op_modulo(op, x, y));
  return scalar_of(op_subtract(op, x, op_multiply(op, y, truncated_quotient(op, x, y))));
}

// Libraries differ in the last bit of a power, unless it is a square root or a small whole number.
static Scalar power(const Op *op, Scalar base, Scalar exponent) {
  if (exponent.is_real && exponent.real == 0.5 && base.is_real)
    return square_root(op, base);
  Dim x = scalar_whole(base), n = scalar_whole(exponent);
  if (dim_is_number(x) && (exponent.is_real || dim_is_number(n))) {
    double real = pow((double)x.number, exponent.is_real ? exponent.real : (double)n.number);
    return fabs(real) <= 0x1p24 ? scalar_of(dim_of_real(real)) : scalar_unknown();
  }
  if (!dim_is_number(n) || n.number < 1 || n.number > HIGHEST_SYMBOLIC_POWER)
    return scalar_unknown();
  Dim product = x;
  for (int64_t i = 1; i < n.number; i++)
    product = op_multiply(op, product, x);
  return scalar_of(product);
}

static Scalar logical_not(const Op *op, Scalar x) {
  return scalar_of(op_subtract(op, dim_of(1), x.integer));
}

static Scalar conjunction(const Op *op, Scalar a, Scalar b) {
  return dim_is(a.integer, 0) ? a : dim_is(b.integer, 0) ? b : scalar_min(op, a, b);
}

static Scalar disjunction(const Op *op, Scalar a, Scalar b) {
  return dim_is(a.integer, 1) ? a : dim_is(b.integer, 1) ? b : scalar_max(op, a, b);
}

static Scalar unequal(const Op *op, Scalar a, Scalar b) {
  return logical_not(op, scalar_equal(op, a, b));
}

static Scalar greater(const Op *op, Scalar a, Scalar b) {
  return scalar_less(op, b, a);
}

static Scalar at_least(const Op *op, Scalar a, Scalar b) {
  return a.is_real && b.is_real ? scalar_of(dim_of(a.real >= b.real))
                                : logical_not(op, scalar_less(op, a, b));
}

static Scalar at_most(const Op *op, Scalar a, Scalar b) {
  return at_least(op, b, a);
}

static void where(Op *op) {
  Scalars result = op_new_scalars(op, 0);
  Shape shape = output_shape(op, 0);
  View conditions = view_of(op, 0), if_true = view_of(op, 1), if_false = view_of(op, 2);
  for (size_t i = 0; i < result.count; i++) {
    Dim condition = view_at(&conditions, shape, i).integer;
    Scalar a = view_at(&if_true, shape, i), b = view_at(&if_false, shape, i);
    if (dim_is_number(condition))
      result.at[i] = condition.number ? a : b;
    else if (dim_is(scalar_equal(op, a, b).integer, 1))
      result.at[i] = a;
    else if (!a.is_real && !b.is_real && !a.divisor && !b.divisor)
      result.at[i] = scalar_of(select_by(op, condition, a.integer, b.integer));
  }
  op_set_scalars(op, 0, result);
}

static Scalar single(Op *op, size_t input) {
  return scalars_at(op_scalars(op, input), 0);
}

static void clip(Op *op) {
  // Before opset 11 the bounds are attributes, and it takes no integers.
  if (op_version(op) < 11)
    return;
  Scalars x = op_scalars(op, 0), result = op_new_scalars(op, 0);
  Scalar low = single(op, 1), high = single(op, 2);
  for (size_t i = 0; i < result.count; i++) {
    Scalar raised = op_has_input(op, 1) ? scalar_max(op, scalars_at(x, i), low) : scalars_at(x, i);
    result.at[i] = op_has_input(op, 2) ? scalar_min(op, raised, high) : raised;
  }
  op_set_scalars(op, 0, result);
}

// In whole numbers only: runtimes differ in how they add up fractions.
static void range(Op *op) {
  Scalars result = op_new_scalars(op, 0);
  Dim next = op_integer(op, 0), delta = op_integer(op, 2);
  for (size_t i = 0; i < result.count; i++, next = op_add(op, next, delta)) {
    result.at[i] = scalar_convert(op, scalar_of(next), result_element(op));
    if (result.at[i].is_real && fabs(result.at[i].real) >= 0x1p24)
      return;
  }
  op_set_scalars(op, 0, result);
}

// Down to one element, where the order does not matter: it does for a sum or product of floats.
static void reduce(Op *op, Binary *function) {
  Scalars x = op_scalars(op, 0), result = op_new_scalars(op, 0);
  bool picks_one = function == scalar_min || function == scalar_max;
  if (result.count != 1 || !x.count || !(picks_one || element_is_integer(result_element(op))))
    return;
  Scalar total = x.at[0];
  for (size_t i = 1; i < x.count; i++)
    total = function(op, total, x.at[i]);
  // Runtimes differ in whether a total wraps around.
  result.at[0] = scalar_convert(op, total, result_element(op));
  if (picks_one || dim_same(result.at[0].integer, total.integer))
    op_set_scalars(op, 0, result);
}

// The operator, the version reviewed, how its inputs are walked, and what is done with each element.
#define COMPUTATIONS(X)                      \
  X(Abs, 13, map, absolute)                  \
  X(Add, 14, fold, scalar_add)               \
  X(And, 7, fold, conjunction)               \
  X(Cast, 25, map, unchanged)                \
  X(CastLike, 25, map, unchanged)            \
  X(Ceil, 13, map, round_up)                 \
  X(Div, 14, fold, divide)                   \
  X(Equal, 19, fold, scalar_equal)           \
  X(Floor, 13, map, round_down)              \
  X(Greater, 13, fold, greater)              \
  X(GreaterOrEqual, 16, fold, at_least)      \
  X(Less, 13, fold, scalar_less)             \
  X(LessOrEqual, 16, fold, at_most)          \
  X(Max, 13, fold, scalar_max)               \
  X(Min, 13, fold, scalar_min)               \
  X(Mod, 13, fold, remainder_of)             \
  X(Mul, 14, fold, scalar_multiply)          \
  X(Neg, 13, map, negative)                  \
  X(Not, 1, map, logical_not)                \
  X(Or, 7, fold, disjunction)                \
  X(Pow, 15, fold, power)                    \
  X(Reciprocal, 13, map, reciprocal)         \
  X(ReduceMax, 20, reduce, scalar_max)       \
  X(ReduceMin, 20, reduce, scalar_min)       \
  X(ReduceProd, 18, reduce, scalar_multiply) \
  X(ReduceSum, 13, reduce, scalar_add)       \
  X(Relu, 14, map, positive_part)            \
  X(Sqrt, 13, map, square_root)              \
  X(Sub, 14, fold, scalar_subtract)          \
  X(Xor, 7, fold, unequal)

#define DEFINE_CODE(name, reviewed, walk, function) \
  static void compute_##name(Op *op) {              \
    walk(op, function);                             \
  }
COMPUTATIONS(DEFINE_CODE)

#define LIST_OPERATOR(name, reviewed, walk, function) {#name, reviewed, compute_##name},
static const Operator operators[] = {
    {"Clip", 13, clip}, {"Range", 27, range}, {"Where", 16, where}, COMPUTATIONS(LIST_OPERATOR)};

const Family arithmetic_family = {"", operators, COUNT_OF(operators)};
