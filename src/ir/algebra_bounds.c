// Interval arithmetic. It saturates at plus and minus UNBOUNDED, which stand for that much or more.
#include <stdlib.h>

#include "base/checked.h"
#include "ir/algebra_form.h"

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static Bounds exactly(int64_t number) {
  number = greatest(number, -UNBOUNDED);
  return (Bounds){number, number};
}

// `open` is the value that says nothing at this end.
static int64_t add_ends(int64_t a, int64_t b, int64_t open) {
  int64_t sum;
  if (a == open || b == open)
    return open;
  if (!checked_add(a, b, &sum))
    return a < 0 ? -UNBOUNDED : UNBOUNDED;
  return greatest(sum, -UNBOUNDED);
}

Bounds bounds_add(Bounds a, Bounds b) {
  return (Bounds){add_ends(a.low, b.low, -UNBOUNDED), add_ends(a.high, b.high, UNBOUNDED)};
}

static int64_t multiply_ends(int64_t a, int64_t b) {
  int64_t product;
  if (!checked_multiply(a, b, &product))
    return (a < 0) != (b < 0) ? -UNBOUNDED : UNBOUNDED;
  return greatest(product, -UNBOUNDED);
}

Bounds bounds_multiply(Bounds a, Bounds b) {
  int64_t w = multiply_ends(a.low, b.low), x = multiply_ends(a.low, b.high);
  int64_t y = multiply_ends(a.high, b.low), z = multiply_ends(a.high, b.high);
  return (Bounds){least(least(w, x), least(y, z)), greatest(greatest(w, x), greatest(y, z))};
}

Bounds bounds_divide(Bounds a, Bounds b) {
  if (b.low < 0) {
    int64_t magnitude = greatest(llabs(a.low), llabs(a.high));
    return (Bounds){-magnitude, magnitude};
  }
  int64_t smallest = greatest(b.low, 1);
  Bounds quotient = {-UNBOUNDED, UNBOUNDED};
  if (a.low >= 0)
    quotient.low = b.high == UNBOUNDED ? 0 : a.low / greatest(b.high, 1);
  else if (a.low != -UNBOUNDED)
    quotient.low = number_floor_divide(a.low, smallest);
  if (a.high != UNBOUNDED)
    quotient.high = a.high < 0 ? number_floor_divide(a.high, greatest(b.high, 1)) : a.high / smallest;
  return quotient;
}

Bounds bounds_modulo(Bounds a, Bounds b) {
  int64_t high = b.high == UNBOUNDED ? UNBOUNDED : greatest(b.high - 1, 0);
  return (Bounds){least(b.low, 0), a.low >= 0 ? least(a.high, high) : high};
}

Bounds bounds_extremum(FormKind kind, Bounds a, Bounds b) {
  int64_t (*pick)(int64_t, int64_t) = kind == FORM_MIN ? least : greatest;
  return (Bounds){pick(a.low, b.low), pick(a.high, b.high)};
}

static Bounds of_extremum(const Algebra *algebra, Form form) {
  Bounds bounds = bounds_of_dim(algebra, form_operands(form)[0]);
  for (size_t i = 1; i < form_operand_count(form); i++)
    bounds = bounds_extremum(form.kind, bounds, bounds_of_dim(algebra, form_operands(form)[i]));
  return bounds;
}

static Bounds of_product(const Algebra *algebra, const FormId *factors, size_t count) {
  Bounds bounds = exactly(1);
  for (size_t i = 0; i < count; i++)
    bounds = bounds_multiply(bounds, form_at(algebra, factors[i]).bounds);
  return bounds;
}

Bounds bounds_of_form(const Algebra *algebra, Form form) {

  if (form.kind == FORM_SUM)
    return bounds_of_terms(algebra, (const void *)form.key->bytes, form.key->length / sizeof(Term));
  if (form.kind == FORM_PRODUCT)
    return of_product(algebra, (const void *)form.key->bytes, form.key->length / sizeof(FormId));
  if (form_is_extremum(form))
    return of_extremum(algebra, form);
  Bounds a = bounds_of_dim(algebra, form_operands(form)[0]),
         b = bounds_of_dim(algebra, form_operands(form)[1]);
  return form.kind == FORM_QUOTIENT ? bounds_divide(a, b) : bounds_modulo(a, b);
}

Bounds bounds_of_terms(const Algebra *algebra, const Term *terms, size_t count) {
  Bounds bounds = exactly(0);
  for (size_t i = 0; i < count; i++) {
    Bounds term = exactly(terms[i].coefficient);
    if (terms[i].monomial != FORM_ONE)
      term = bounds_multiply(term, form_at(algebra, terms[i].monomial).bounds);
    bounds = bounds_add(bounds, term);
  }
  return bounds;
}

Bounds bounds_of_dim(const Algebra *algebra, Dim dim) {
  Bounds constant = exactly(dim.number);
  return dim_is_number(dim) ? constant : bounds_add(constant, form_at(algebra, dim.expression).bounds);
}
