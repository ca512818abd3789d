// Proving inequalities, and the minima and maxima that they decide. A goal is a polynomial that must not be
// negative. Where its bounds do not settle that, one atom is replaced by something simpler that bounds it.
#include <stdlib.h>

#include "base/checked.h"
#include "ir/algebra_form.h"

enum {
  MOST_STEPS = 2 * LIMIT_EXPRESSION_SIZE,
  MOST_DEPTH = LIMIT_EXPRESSION_SIZE / 4, // each level has a polynomial on the stack
};

typedef struct {
  Algebra *algebra;
  int steps, depth;
} Prover;

// An atom in one term of a goal: the term is coefficient * cofactor * atom.
typedef struct {
  const Polynomial *goal;
  Term term;
  FormId atom, cofactor;
  bool is_rising; // the goal grows with the atom
} Occurrence;

typedef bool Claim(Prover *prover, const Polynomial *goal);

static bool is_never_negative(Prover *prover, const Polynomial *goal);

// Tries the claim with `value` in place of divisor*atom. The goal is scaled to keep it whole, and an integer
// that is above -1 is not negative, which gains scale - 1.
static bool holds_with(Prover *prover, Claim *claim, const Occurrence *at, Dim value, int64_t divisor) {
  if (prover->steps >= MOST_STEPS || prover->depth >= MOST_DEPTH)
    return false;
  int64_t common = number_gcd(divisor, at->term.coefficient), scale = divisor / common;
  Polynomial next;
  polynomial_start(&next, prover->algebra, dim_of(scale - 1));
  for (size_t i = 0; i < at->goal->count; i++)
    if (at->goal->terms[i].monomial != at->term.monomial)
      polynomial_add_term(&next, scale, at->goal->terms[i].coefficient, at->goal->terms[i].monomial);
  polynomial_add(&next, at->term.coefficient / common, at->cofactor, value);
  prover->steps++;
  prover->depth++;
  bool holds = !next.has_failed && claim(prover, &next);
  prover->depth--;
  return holds;
}

// A minimum or maximum equals one of its operands.
static bool holds_with_each_operand(Prover *prover, Claim *claim, const Occurrence *at) {
  Form form = form_at(prover->algebra, at->atom);
  for (size_t i = 0; i < form_operand_count(form); i++)
    if (!holds_with(prover, claim, at, form_operands(form)[i], 1))
      return false;
  return true;
}

static bool follows_from(Prover *prover, const Occurrence *at, Dim bound) {
  return holds_with(prover, is_never_negative, at, bound, 1);
}

static bool follows_from_operands(Prover *prover, const Occurrence *at) {
  Algebra *algebra = prover->algebra;
  Form form = form_at(algebra, at->atom);
  const Dim *operands = form_operands(form);
  if (form_is_extremum(form)) {
    for (size_t i = 0; i < form_operand_count(form); i++)
      if (follows_from(prover, at, operands[i]))
        return true;
    return false;
  }
  Dim x = operands[0], divisor = operands[1];
  if (form_is_by_number(form, FORM_QUOTIENT)) {
    Dim bound = at->is_rising ? dim_subtract(algebra, x, dim_of(divisor.number - 1)) : x;
    return holds_with(prover, is_never_negative, at, bound, divisor.number);
  }
  if (at->is_rising || bounds_of_dim(algebra, divisor).low < 0)
    return false;
  if (form.kind == FORM_REMAINDER && follows_from(prover, at, dim_subtract(algebra, divisor, dim_of(1))))
    return true;
  return bounds_of_dim(algebra, x).low >= 0 && follows_from(prover, at, x);
}

// Whether every operand must be tried, which loses nothing.
static bool needs_each_operand(const Algebra *algebra, const Occurrence *at) {
  return form_at(algebra, at->atom).kind == (at->is_rising ? FORM_MIN : FORM_MAX);
}

// Returns false if the rest of the term may have either sign.
static bool find_direction(Algebra *algebra, Occurrence *at) {
  at->cofactor = monomial_divide(algebra, at->term.monomial, at->atom);
  if (at->cofactor == FORM_FAILED)
    return false;
  Term slope = {.coefficient = at->term.coefficient, .monomial = at->cofactor};
  Bounds bounds = bounds_of_terms(algebra, &slope, 1);
  at->is_rising = bounds.low >= 0;
  return bounds.low >= 0 || bounds.high <= 0;
}

// Chooses a case split if there is one, or else the newest atom, which no other contains.
static bool choose(Algebra *algebra, const Polynomial *goal, Occurrence *chosen) {
  *chosen = (Occurrence){.atom = FORM_ONE};
  for (size_t i = 0; i < goal->count; i++) {
    const FormId *factors;
    size_t count = form_factors(algebra, &goal->terms[i].monomial, &factors);
    for (size_t j = 0; j < count; j++) {
      Occurrence at = {.goal = goal, .term = goal->terms[i], .atom = factors[j]};
      if (form_at(algebra, at.atom).kind == FORM_SYMBOL || !find_direction(algebra, &at))
        continue;
      bool is_split = needs_each_operand(algebra, &at);
      if (is_split || at.atom > chosen->atom)
        *chosen = at;
      if (is_split)
        return true;
    }
  }
  return chosen->atom != FORM_ONE;
}

static bool is_in_other_term(Algebra *algebra, const Occurrence *at) {
  for (size_t i = 0; i < at->goal->count; i++)
    if (at->goal->terms[i].monomial != at->term.monomial &&
        monomial_divide(algebra, at->goal->terms[i].monomial, at->atom) != FORM_FAILED)
      return true;
  return false;
}

// A factor that only enlarges its term, as the batch does where a count of elements is compared with one
// size.
static bool choose_spare_factor(Algebra *algebra, const Polynomial *goal, Occurrence *at) {
  for (size_t i = 0; i < goal->count; i++) {
    const FormId *factors;
    size_t count = form_factors(algebra, &goal->terms[i].monomial, &factors);
    for (size_t j = 0; count > 1 && goal->terms[i].coefficient > 0 && j < count; j++) {
      *at = (Occurrence){.goal = goal, .term = goal->terms[i], .atom = factors[j]};
      if (form_at(algebra, at->atom).bounds.low >= 1 && find_direction(algebra, at) && at->is_rising &&
          !is_in_other_term(algebra, at))
        return true;
    }
  }
  return false;
}

static bool is_never_negative(Prover *prover, const Polynomial *goal) {
  Bounds bounds = bounds_of_terms(prover->algebra, goal->terms, goal->count);
  if (bounds.low >= 0)
    return true;
  Occurrence at;
  if (bounds.high < 0)
    return false;
  if (choose_spare_factor(prover->algebra, goal, &at))
    return follows_from(prover, &at, dim_of(form_at(prover->algebra, at.atom).bounds.low));
  if (!choose(prover->algebra, goal, &at))
    return false;
  if (needs_each_operand(prover->algebra, &at))
    return holds_with_each_operand(prover, is_never_negative, &at);
  if (follows_from_operands(prover, &at))
    return true;
  bounds = form_at(prover->algebra, at.atom).bounds;
  int64_t end = at.is_rising ? bounds.low : bounds.high;
  return llabs(end) != UNBOUNDED && follows_from(prover, &at, dim_of(end));
}

static bool is_at_least(Prover *prover, Dim a, Dim b) {
  if (dim_is_number(a) && dim_is_number(b))
    return a.number >= b.number;
  // Whatever a model computes is an int64.
  if (dim_is(a, INT64_MAX) || dim_is(b, INT64_MIN))
    return true;
  int64_t low = bounds_of_dim(prover->algebra, a).low, high = bounds_of_dim(prover->algebra, b).high;
  if (low >= high && low != -UNBOUNDED && high != UNBOUNDED)
    return true;
  Polynomial goal;
  polynomial_start(&goal, prover->algebra, a);
  polynomial_add(&goal, -1, FORM_ONE, b);
  return !goal.has_failed && is_never_negative(prover, &goal);
}

bool proof_at_least(Algebra *algebra, Dim a, Dim b) {
  return is_at_least(&(Prover){.algebra = algebra}, a, b);
}

// Whether sign*goal is always positive.
static bool has_sign(Prover *prover, const Polynomial *goal, int64_t sign) {
  Polynomial strict;
  polynomial_start(&strict, prover->algebra, dim_of(-1));
  for (size_t i = 0; i < goal->count; i++)
    polynomial_add_term(&strict, sign, goal->terms[i].coefficient, goal->terms[i].monomial);
  return !strict.has_failed && is_never_negative(prover, &strict);
}

static bool is_never_zero(Prover *prover, const Polynomial *goal) {
  size_t first = polynomial_first_variable(goal);
  if (first == goal->count)
    return first != 0;
  if (first && goal->terms[0].coefficient % polynomial_gcd(goal, llabs(goal->terms[1].coefficient)) != 0)
    return true;
  if (has_sign(prover, goal, 1) || has_sign(prover, goal, -1))
    return true;
  for (size_t i = first; i < goal->count; i++) {
    Occurrence at = {.goal = goal, .term = goal->terms[i], .atom = goal->terms[i].monomial};
    if (form_is_extremum(form_at(prover->algebra, at.atom)))
      return holds_with_each_operand(prover, is_never_zero, &at);
  }
  return false;
}

static bool is_below(Bounds a, Bounds b) {
  return a.high < b.low;
}

bool proof_differs(Algebra *algebra, Dim a, Dim b) {
  Bounds left = bounds_of_dim(algebra, a), right = bounds_of_dim(algebra, b);
  if (is_below(left, right) || is_below(right, left))
    return true;
  Polynomial goal;
  polynomial_start(&goal, algebra, a);
  polynomial_add(&goal, -1, FORM_ONE, b);
  return !goal.has_failed && is_never_zero(&(Prover){.algebra = algebra}, &goal);
}

// The operands of a minimum or maximum, of which none is known to make another needless.
typedef struct {
  Prover prover;
  FormKind kind;
  size_t count;
  Dim at[2 * FORM_MOST_PARTS];
} Candidates;

static bool beats(Prover *prover, FormKind kind, Dim a, Dim b) {
  return kind == FORM_MAX ? is_at_least(prover, a, b) : is_at_least(prover, b, a);
}

static void offer(Candidates *candidates, Dim dim) {
  for (size_t i = 0; i < candidates->count; i++)
    if (beats(&candidates->prover, candidates->kind, candidates->at[i], dim))
      return;
  size_t kept = 0;
  for (size_t i = 0; i < candidates->count; i++)
    if (!beats(&candidates->prover, candidates->kind, dim, candidates->at[i]))
      candidates->at[kept++] = candidates->at[i];
  candidates->at[kept] = dim;
  candidates->count = kept + 1;
}

// Offers a + c and b + c in place of min(a, b) + c, unless they overflow.
static void offer_flattened(Candidates *candidates, Dim dim) {
  Algebra *algebra = candidates->prover.algebra;
  Dim operands[FORM_MOST_PARTS];
  size_t count = 0;
  if (!dim_is_number(dim) && form_at(algebra, dim.expression).kind == candidates->kind) {
    Form form = form_at(algebra, dim.expression);
    count = form_operand_count(form);
    for (size_t i = 0; i < count; i++) {
      operands[i] = form_operands(form)[i];
      if (!checked_add(operands[i].number, dim.number, &operands[i].number))
        count = 0;
    }
  }
  if (!count)
    offer(candidates, dim);
  for (size_t i = 0; i < count; i++)
    offer(candidates, operands[i]);
}

static int compare_dims(const void *left, const void *right) {
  const Dim *a = left, *b = right;
  if (a->expression != b->expression)
    return a->expression < b->expression ? -1 : 1;
  return (a->number > b->number) - (a->number < b->number);
}

Dim proof_extremum(Algebra *algebra, FormKind kind, Dim a, Dim b) {
  if (beats(&(Prover){.algebra = algebra}, kind, a, b))
    return a;
  if (beats(&(Prover){.algebra = algebra}, kind, b, a))
    return b;
  Candidates candidates = {.prover = {.algebra = algebra}, .kind = kind};
  offer_flattened(&candidates, a);
  offer_flattened(&candidates, b);
  if (candidates.count == 1)
    return candidates.at[0];
  qsort(candidates.at, candidates.count, sizeof(Dim), compare_dims);
  return form_atom(algebra, kind, candidates.at, candidates.count);
}
