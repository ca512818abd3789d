// Conditions on sizes.
#include "infer/inference.h"

static Condition comparison(Op *op, PredicateKind kind, Dim a, Dim b, bool is_refuted) {
  if (dim_is_number(a) && dim_is_number(b))
    return known_to(!is_refuted);
  Algebra *algebra = op_algebra(op);
  Condition condition = {.refutation = is_refuted ? REFUTED_BY_SYMBOLS : UNREFUTED};
  condition.is_partial = dim_origin(algebra, a) != ORIGIN_INPUT || dim_origin(algebra, b) != ORIGIN_INPUT;
  if (!condition.is_partial && !op->inference->is_reference)
    condition.predicate = is_refuted ? predicate_false() : predicate_compare(algebra, kind, a, b);
  return condition;
}

static void mark_wished_zero(void *requirements, size_t variable) {
  ((Requirements *)requirements)->variables.at[variable].is_wished_zero = true;
}

// Variables count from 1, which is no reason to refuse a model that is made for an empty input.
static void note_wish_for_zero(Op *op, Dim size) {
  if (op_always_at_least(op, size, dim_of(1)))
    dim_visit_variables(op_algebra(op), size, mark_wished_zero, &op->inference->table->requirements);
}

Condition op_equal(Op *op, Dim a, Dim b) {
  if (!dim_is_known(a) || !dim_is_known(b) || dim_same(a, b))
    return known_to(true);
  if (dim_is(a, 0) || dim_is(b, 0))
    note_wish_for_zero(op, dim_is(a, 0) ? b : a);
  return comparison(op, PREDICATE_EQUAL, a, b, op_always_differs(op, a, b));
}

Condition op_at_most(Op *op, Dim a, Dim b) {
  if (!dim_is_known(a) || !dim_is_known(b) || op_always_at_least(op, b, a))
    return known_to(true);
  return comparison(op, PREDICATE_AT_MOST, a, b, op_always_less(op, b, a));
}

Condition op_divides(Op *op, Dim divisor, Dim dividend) {
  bool is_open = op_modulo(op, dividend, divisor).kind == DIM_EXPRESSION;
  bool are_numbers = dim_is_number(divisor) && dim_is_number(dividend);
  if (is_open && !dim_cancel(op_algebra(op), &dividend, &divisor))
    return (Condition){.is_partial = true};
  Condition divides = op_equal(op, op_modulo(op, dividend, divisor), dim_of(0));
  divides.refutation = divides.refutation && !are_numbers ? REFUTED_BY_SYMBOLS : divides.refutation;
  return divides;
}

Condition op_either(Op *op, Condition a, Condition b) {
  if (condition_is_met(a) || condition_is_met(b))
    return known_to(true);
  return (Condition){predicate_any(op_algebra(op), a.predicate, b.predicate),
                     a.refutation < b.refutation ? a.refutation : b.refutation, a.is_partial || b.is_partial};
}

Condition op_both(Op *op, Condition a, Condition b) {
  if (condition_is_met(a) || condition_is_met(b))
    return condition_is_met(a) ? b : a;
  return (Condition){predicate_all(op_algebra(op), a.predicate, b.predicate),
                     a.refutation < b.refutation ? b.refutation : a.refutation, a.is_partial || b.is_partial};
}

Condition op_is_empty(Op *op, Shape shape) {
  Condition is_empty = known_to(shape.rank == RANK_UNKNOWN);
  for (int i = 0; i < shape.rank; i++)
    if (!op_always_at_least(op, shape.dims[i], dim_of(1)))
      is_empty = op_either(op, is_empty, op_equal(op, shape.dims[i], dim_of(0)));
  return is_empty;
}

static Condition within(Op *op, Dim value, Dim lowest, Dim highest) {
  return op_both(op, op_at_most(op, lowest, value), op_at_most(op, value, highest));
}

Condition op_indexes(Op *op, Dim index, Dim size) {
  if (dim_is_number(index) && dim_is_number(size) && index.number >= 0 && index.number < size.number)
    return known_to(true);
  Dim last = op_subtract(op, size, dim_of(1));
  if (op_always_at_least(op, index, dim_of(0)))
    return op_at_most(op, index, last);
  return within(op, index, op_subtract(op, dim_of(0), size), last);
}

// A number between two that were compared adds nothing.
Condition op_all_within(Op *op, Dims values, Dim lowest, Dim highest, Dim *culprit) {
  Condition all = known_to(true);
  Bounds numbers = {INT64_MAX, INT64_MIN};
  *culprit = dim_unknown();
  for (size_t i = 0; i < values.count && all.refutation != REFUTED; i++) {
    Dim value = values.at[i];
    if (dim_is_number(value) && value.number >= numbers.low && value.number <= numbers.high)
      continue;
    Condition one = within(op, value, lowest, highest);
    *culprit = one.refutation > all.refutation ? value : *culprit;
    if (dim_is_number(value)) {
      numbers = (Bounds){value.number < numbers.low ? value.number : numbers.low,
                         value.number > numbers.high ? value.number : numbers.high};
      one = (Condition){.refutation = one.refutation};
    }
    all = op_both(op, all, one);
  }
  if (numbers.low > numbers.high)
    return all;
  return op_both(op, all,
                 op_both(op, op_at_most(op, lowest, dim_of(numbers.low)),
                         op_at_most(op, dim_of(numbers.high), highest)));
}

bool op_is_mostly_positive(const Op *op, Dim dim) {
  if (op_always_at_least(op, dim, dim_of(1)))
    return true;
  const Bounds *large = op->inference->large_point;
  int64_t value;
  bool is_evaluated = dim_origin(op_algebra(op), dim) == ORIGIN_INPUT && large &&
                      dim_evaluate(op_algebra(op), dim, large, &value);
  return is_evaluated ? value > 0 : !op_always_at_least(op, dim_of(0), dim);
}
