// Totals over a whole model, which outgrow the formula of one dimension: sums of products of sizes, and the
// greatest of several such sums.
#pragma once

#include "base/map.h"
#include "ir/algebra.h"

typedef struct {
  int64_t coefficient; // never 0
  uint32_t monomial;   // as Dim.expression; 0 for the constant
} Summand;

// 0 when zeroed.
typedef VECTOR(Summand) Sum;
// The greatest of them; 0 when zeroed.
typedef VECTOR(Sum) Amount;

// What sums are worked out in. Start one with ledger_new().
typedef struct {
  Algebra *algebra;
  Arena *arena;
  Map order; // from two monomials to whether the first is never the smaller
  int64_t work_left;
  bool has_given_up; // a part was dropped or rounded up, at a limit
} Ledger;

Ledger ledger_new(Algebra *algebra, Arena *arena);

// Adds scale * dim, which is a number or a formula of the variables.
void sum_add(Ledger *ledger, Sum *sum, int64_t scale, Dim dim);
void sum_add_times(Ledger *ledger, Sum *sum, Sum other, Dim times);
// See dim_substitute().
Sum sum_substitute(Ledger *to, const Algebra *from, Sum sum, const Dim *values);

// Raises the amount to the sum wherever that is greater.
void amount_cover(Ledger *ledger, Amount *amount, Sum sum);
// The same for `base` plus each sum of `other`.
void amount_cover_above(Ledger *ledger, Amount *amount, Sum base, Amount other);
void amount_add(Ledger *ledger, Amount *amount, Dim dim);
void amount_add_times(Ledger *ledger, Amount *amount, Amount other, Dim times);
Amount amount_substitute(Ledger *to, const Algebra *from, Amount amount, const Dim *values);

// What it does not exceed in the box, which at a point is its value. UNBOUNDED past the range of integers.
int64_t amount_ceiling(const Algebra *algebra, Amount amount, const Bounds *box);
void amount_visit_variables(const Algebra *algebra, Amount amount, VisitVariable *visit, void *context);
// In Python syntax.
void amount_add_text(Text *text, Algebra *algebra, Amount amount);

// It shares the sum's memory.
static inline Amount amount_of(Sum *sum) {
  return (Amount){sum, 1, 1};
}
