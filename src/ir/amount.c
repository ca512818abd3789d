#include "ir/amount.h"

#include "ir/algebra_form.h"
#include "ir/predicate.h"

// What looking up the order of two products, and proving it, count for in LIMIT_COST_WORK.
enum { LOOKUP_WORK = 16, PROOF_WORK = 256 };

Ledger ledger_new(Algebra *algebra, Arena *arena) {
  return (Ledger){algebra, arena, map_new(arena), LIMIT_COST_WORK, false};
}

static bool is_out_of_work(Ledger *ledger) {
  ledger->has_given_up |= ledger->work_left < 0;
  return ledger->work_left < 0;
}

static Dim monomial_dim(uint32_t monomial) {
  return monomial == FORM_ONE ? dim_of(1) : form_dim(monomial);
}

static size_t position_of(Sum sum, uint32_t monomial) {
  size_t i = 0;
  while (i < sum.count && sum.at[i].monomial != monomial)
    i++;
  return i;
}

static int64_t coefficient_of(Sum sum, uint32_t monomial) {
  size_t i = position_of(sum, monomial);
  return i < sum.count ? sum.at[i].coefficient : 0;
}

// Coefficients stay so small that the difference of two is an integer too.
static void add_term(Ledger *ledger, Sum *sum, int64_t scale, int64_t coefficient, uint32_t monomial) {
  size_t i = position_of(*sum, monomial);
  int64_t total;
  if (!checked_multiply(scale, coefficient, &total) ||
      !checked_add(total, i < sum->count ? sum->at[i].coefficient : 0, &total) || total > INT64_MAX / 2 ||
      total < -INT64_MAX / 2 || (total && i == LIMIT_COST_TERMS))
    ledger->has_given_up = true;
  else if (i < sum->count)
    sum->at[i] = total ? (Summand){total, monomial} : sum->at[--sum->count];
  else if (total)
    (void)VECTOR_PUSH(ledger->arena, *sum, (Summand){total, monomial});
}

void sum_add(Ledger *ledger, Sum *sum, int64_t scale, Dim dim) {
  ledger->has_given_up |= !dim_is_known(dim);
  if (dim.number)
    add_term(ledger, sum, scale, dim.number, FORM_ONE);
  Term single;
  const Term *terms;
  size_t count =
      dim.kind == DIM_EXPRESSION ? form_terms(ledger->algebra, dim.expression, &single, &terms) : 0;
  for (size_t i = 0; i < count; i++)
    add_term(ledger, sum, scale, terms[i].coefficient, terms[i].monomial);
}

void sum_add_times(Ledger *ledger, Sum *sum, Sum other, Dim times) {
  for (size_t i = 0; i < other.count; i++)
    sum_add(ledger, sum, other.at[i].coefficient,
            dim_multiply(ledger->algebra, monomial_dim(other.at[i].monomial), times));
}

Sum sum_substitute(Ledger *to, const Algebra *from, Sum sum, const Dim *values) {
  Sum result = {0};
  for (size_t i = 0; i < sum.count; i++)
    sum_add(to, &result, sum.at[i].coefficient,
            dim_substitute(to->algebra, from, monomial_dim(sum.at[i].monomial), values));
  return result;
}

static bool is_never_smaller(Ledger *ledger, uint32_t a, uint32_t b) {
  if (a == FORM_ONE || b == FORM_ONE)
    return a != FORM_ONE && form_at(ledger->algebra, a).bounds.low >= 1;
  void **slot = map_slot(&ledger->order, (const uint32_t[]){a, b}, 2 * sizeof a);
  ledger->work_left -= slot && *slot ? LOOKUP_WORK : PROOF_WORK;
  if (slot && !*slot) {
    FormId quotient = monomial_divide(ledger->algebra, a, b);
    bool is_proved = quotient != FORM_FAILED
                         ? dim_always_at_least(ledger->algebra, monomial_dim(quotient), dim_of(1))
                         : dim_always_at_least(ledger->algebra, monomial_dim(a), monomial_dim(b));
    *slot = arena_copy(ledger->arena, &is_proved, 1, sizeof is_proved);
  }
  return slot && *slot && *(const bool *)*slot;
}

// Whether each part that `b` has more of is made up for by a part of `a` that is never smaller. The products
// are sizes of tensors, so none is negative where the model runs.
static bool sum_covers(Ledger *ledger, Sum a, Sum b) {
  Summand gaps[2 * LIMIT_COST_TERMS];
  size_t count = 0;
  ledger->work_left -= (int64_t)(a.count * b.count);
  for (size_t i = 0; i < a.count; i++)
    gaps[count++] = (Summand){a.at[i].coefficient - coefficient_of(b, a.at[i].monomial), a.at[i].monomial};
  for (size_t i = 0; i < b.count; i++)
    if (position_of(a, b.at[i].monomial) == a.count)
      gaps[count++] = (Summand){-b.at[i].coefficient, b.at[i].monomial};
  for (Summand *short_of = gaps; short_of < gaps + count; short_of++) {
    for (Summand *spare = gaps; spare < gaps + count && short_of->coefficient < 0; spare++) {
      if (spare->coefficient <= 0 || !is_never_smaller(ledger, spare->monomial, short_of->monomial))
        continue;
      int64_t moved =
          spare->coefficient < -short_of->coefficient ? spare->coefficient : -short_of->coefficient;
      spare->coefficient -= moved;
      short_of->coefficient += moved;
    }
    if (short_of->coefficient < 0)
      return false;
  }
  return true;
}

// The last candidate becomes one that covers both.
static void round_up(Ledger *ledger, Sum *last, Sum sum) {
  ledger->has_given_up = true;
  for (size_t i = 0; i < sum.count; i++) {
    int64_t missing = sum.at[i].coefficient - coefficient_of(*last, sum.at[i].monomial);
    if (missing > 0)
      add_term(ledger, last, 1, missing, sum.at[i].monomial);
  }
}

void amount_cover(Ledger *ledger, Amount *amount, Sum sum) {
  if (is_out_of_work(ledger))
    return;
  for (size_t i = amount->count; i--;)
    if (sum_covers(ledger, amount->at[i], sum))
      return;
  Sum copy = {0};
  size_t kept = 0;
  for (size_t i = 0; i < amount->count; i++) {
    if (sum_covers(ledger, sum, amount->at[i]))
      copy = amount->at[i]; // for its memory
    else
      amount->at[kept++] = amount->at[i];
  }
  amount->count = kept;
  if (kept == LIMIT_COST_CANDIDATES) {
    round_up(ledger, &amount->at[kept - 1], sum);
  } else if (sum.count && VECTOR_RESERVE(ledger->arena, copy, sum.count)) {
    memcpy(copy.at, sum.at, sum.count * sizeof *sum.at);
    copy.count = sum.count;
    (void)VECTOR_PUSH(ledger->arena, *amount, copy);
  }
}

static void cover_total(Ledger *ledger, Amount *amount, Sum base, Sum other, Dim times) {
  if (is_out_of_work(ledger))
    return;
  Summand room[LIMIT_COST_TERMS];
  Sum total = {room, 0, LIMIT_COST_TERMS};
  sum_add_times(ledger, &total, base, dim_of(1));
  sum_add_times(ledger, &total, other, times);
  amount_cover(ledger, amount, total);
}

void amount_cover_above(Ledger *ledger, Amount *amount, Sum base, Amount other) {
  for (size_t i = 0; i < other.count; i++)
    cover_total(ledger, amount, base, other.at[i], dim_of(1));
}

static bool has_a_sum(Ledger *ledger, Amount *amount) {
  return amount->count || VECTOR_PUSH(ledger->arena, *amount, (Sum){0});
}

void amount_add(Ledger *ledger, Amount *amount, Dim dim) {
  for (size_t i = 0; has_a_sum(ledger, amount) && i < amount->count; i++)
    sum_add(ledger, &amount->at[i], 1, dim);
}

void amount_add_times(Ledger *ledger, Amount *amount, Amount other, Dim times) {
  if (!other.count || is_out_of_work(ledger) || !has_a_sum(ledger, amount))
    return;
  if (other.count == 1) {
    for (size_t i = 0; i < amount->count; i++)
      sum_add_times(ledger, &amount->at[i], other.at[0], times);
    return;
  }
  Amount totals = {0};
  for (size_t i = 0; i < amount->count; i++)
    for (size_t j = 0; j < other.count; j++)
      cover_total(ledger, &totals, amount->at[i], other.at[j], times);
  *amount = totals;
}

Amount amount_substitute(Ledger *to, const Algebra *from, Amount amount, const Dim *values) {
  Amount result = {0};
  for (size_t i = 0; i < amount.count; i++)
    amount_cover(to, &result, sum_substitute(to, from, amount.at[i], values));
  return result;
}

int64_t amount_ceiling(const Algebra *algebra, Amount amount, const Bounds *box) {
  int64_t ceiling = 0;
  for (size_t i = 0; i < amount.count; i++) {
    Bounds total = {0, 0};
    for (size_t j = 0; j < amount.at[i].count; j++) {
      Summand part = amount.at[i].at[j];
      total = bounds_add(total, bounds_multiply((Bounds){part.coefficient, part.coefficient},
                                                dim_range(algebra, monomial_dim(part.monomial), box)));
    }
    ceiling = total.high > ceiling ? total.high : ceiling;
  }
  return ceiling;
}

void amount_visit_variables(const Algebra *algebra, Amount amount, VisitVariable *visit, void *context) {
  for (size_t i = 0; i < amount.count; i++)
    for (size_t j = 0; j < amount.at[i].count; j++)
      dim_visit_variables(algebra, monomial_dim(amount.at[i].at[j].monomial), visit, context);
}

// In as few formulas of dimensions as hold it.
static void add_sum_text(Text *text, Algebra *algebra, Sum sum) {
  Dim held = dim_of(0);
  for (size_t i = 0; i < sum.count; i++) {
    Dim part = dim_multiply(algebra, dim_of(sum.at[i].coefficient), monomial_dim(sum.at[i].monomial));
    Dim more = dim_add(algebra, held, part);
    if (!dim_is_known(more)) {
      dim_add_text(text, algebra, held);
      text_add(text, " + ");
    }
    if (!dim_is_known(part)) {
      text_format(text, "%lld*(", (long long)sum.at[i].coefficient);
      dim_add_text(text, algebra, monomial_dim(sum.at[i].monomial));
      text_add(text, ") + ");
    }
    held = dim_is_known(more) ? more : dim_is_known(part) ? part : dim_of(0);
  }
  dim_add_text(text, algebra, held);
}

void amount_add_text(Text *text, Algebra *algebra, Amount amount) {
  text_add(text, amount.count > 1 ? "max(" : amount.count ? "" : "0");
  for (size_t i = 0; i < amount.count; i++) {
    text_add(text, i ? ", " : "");
    add_sum_text(text, algebra, amount.at[i]);
  }
  text_add(text, amount.count > 1 ? ")" : "");
  (void)algebra_take_overflow(algebra);
}
