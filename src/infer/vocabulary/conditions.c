// Conditions on sizes.
#include "infer/inference.h"

static Condition refuted_if(bool is_refuted, Dim a, Dim b) {
  return (Condition){!is_refuted                            ? UNREFUTED
                     : dim_is_number(a) && dim_is_number(b) ? REFUTED
                                                            : REFUTED_BY_SYMBOLS};
}

Condition op_equal(Op *op, Dim a, Dim b) {
  return refuted_if(dim_is_known(a) && dim_is_known(b) && !dim_same(a, b) && op_always_differs(op, a, b), a,
                    b);
}

Condition op_at_most(Op *op, Dim a, Dim b) {
  return refuted_if(op_always_less(op, b, a), a, b);
}

Condition op_divides(Op *op, Dim divisor, Dim dividend) {
  Dim rest = op_modulo(op, dividend, divisor);
  return refuted_if(dim_is_number(rest) && rest.number != 0, dividend, divisor);
}

// An unknown bound rules nothing out.
static Condition within(Op *op, Dim value, Dim lowest, Dim highest) {
  return both(dim_is_known(lowest) ? op_at_most(op, lowest, value) : known_to(true),
              dim_is_known(highest) ? op_at_most(op, value, highest) : known_to(true));
}

Condition op_indexes(Op *op, Dim index, Dim size) {
  if (dim_is_number(index) && dim_is_number(size) && index.number >= 0 && index.number < size.number)
    return known_to(true);
  return within(op, index, op_subtract(op, dim_of(0), size), op_subtract(op, size, dim_of(1)));
}

Condition op_all_within(Op *op, Dims values, Dim lowest, Dim highest, Dim *culprit) {
  Condition all = known_to(true);
  *culprit = dim_unknown();
  for (size_t i = 0; i < values.count && all.refutation != REFUTED; i++) {
    Condition one = within(op, values.at[i], lowest, highest);
    *culprit = one.refutation > all.refutation ? values.at[i] : *culprit;
    all = both(all, one);
  }
  return all;
}

// onnx.checker does not reason about symbols.
Breach op_require(Op *op, Breach breach, Condition condition) {
  if (condition.refutation == REFUTED_BY_SYMBOLS)
    return op->inference->is_reference ? 0 : breach | BY_SYMBOLS;
  return condition.refutation == REFUTED ? breach : 0;
}
