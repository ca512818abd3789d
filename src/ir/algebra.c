// The operations. Numbers and trivial cases are answered at once. The rest go through a table of recent
// results, since the layers of a model repeat the same few sums.
#include "base/checked.h"
#include "ir/algebra_form.h"

typedef enum {
  OPERATION_ADD,
  OPERATION_SUBTRACT,
  OPERATION_MULTIPLY,
  OPERATION_FLOOR_DIVIDE,
  OPERATION_CEIL_DIVIDE,
  OPERATION_MODULO,
  OPERATION_MIN,
  OPERATION_MAX,
  OPERATION_AT_LEAST, // gives 1 if proved, or else 0
  OPERATION_DIFFERS,  // likewise
} Operation;

enum { CACHE_BITS = 8 };

typedef struct CachedResult {
  Dim a, b, result;
  Operation operation;
  bool has_overflowed;
} CachedResult;

static Dim add_scaled(Algebra *algebra, Dim a, int64_t scale, Dim b) {
  Polynomial sum;
  polynomial_start(&sum, algebra, a);
  polynomial_add(&sum, scale, FORM_ONE, b);
  division_absorb_remainder(&sum);
  return polynomial_finish(&sum);
}

// The two operands of a minimum or maximum; NULL if it is anything else.
static const Dim *pair_of(const Algebra *algebra, Dim dim, FormKind kind) {
  if (dim.kind != DIM_EXPRESSION)
    return NULL;
  Form form = form_at(algebra, dim.expression);
  return form.kind == kind && form_operand_count(form) == 2 ? form_operands(form) : NULL;
}

// min(x, y) + max(x + c, y + c) is x + y + c: the two parts of a tensor that is cut and joined, as a roll is.
// Unknown if they are no such pair.
static Dim rejoin(Algebra *algebra, Dim least, Dim greatest) {
  const Dim *low = pair_of(algebra, least, FORM_MIN), *high = pair_of(algebra, greatest, FORM_MAX);
  for (size_t i = 0; low && high && i < 2; i++) {
    Dim sum = add_scaled(algebra, low[0], 1, high[i]);
    if (dim_same(sum, add_scaled(algebra, low[1], 1, high[1 - i])))
      return dim_add(algebra, dim_add(algebra, sum, dim_of(least.number)), dim_of(greatest.number));
  }
  return dim_unknown();
}

static Dim add(Algebra *algebra, Dim a, Dim b) {
  Dim whole = pair_of(algebra, a, FORM_MIN) ? rejoin(algebra, a, b) : rejoin(algebra, b, a);
  return dim_is_known(whole) ? whole : add_scaled(algebra, a, 1, b);
}

static Dim multiply(Algebra *algebra, Dim a, Dim b) {
  Polynomial left, product;
  polynomial_start(&left, algebra, a);
  polynomial_start(&product, algebra, dim_of(0));
  for (size_t i = 0; i < left.count; i++)
    polynomial_add(&product, left.terms[i].coefficient, left.terms[i].monomial, b);
  return polynomial_finish(&product);
}

static Dim compute(Algebra *algebra, Operation operation, Dim a, Dim b) {
  switch (operation) {
  case OPERATION_ADD:
    return add(algebra, a, b);
  case OPERATION_SUBTRACT:
    return add_scaled(algebra, a, -1, b);
  case OPERATION_MULTIPLY:
    return multiply(algebra, a, b);
  case OPERATION_FLOOR_DIVIDE:
    return division_floor(algebra, a, b);
  case OPERATION_CEIL_DIVIDE:
    return division_ceiling(algebra, a, b);
  case OPERATION_MODULO:
    return division_remainder(algebra, a, b);
  case OPERATION_MIN:
    return proof_extremum(algebra, FORM_MIN, a, b);
  case OPERATION_MAX:
    return proof_extremum(algebra, FORM_MAX, a, b);
  case OPERATION_AT_LEAST:
    return dim_of(proof_at_least(algebra, a, b));
  case OPERATION_DIFFERS:
    return dim_of(proof_differs(algebra, a, b));
  }
  return dim_unknown();
}

// No key is needed: a collision costs only the work of computing a result again.
static size_t slot_of(Operation operation, Dim a, Dim b) {
  uint64_t hash = ((uint64_t)a.number + ((uint64_t)a.expression << 32) + ((uint64_t)operation << 24));
  hash *= HASH_GOLDEN_RATIO;
  hash = ((hash ^ hash >> 32) + (uint64_t)b.number + ((uint64_t)b.expression << 32)) * HASH_GOLDEN_RATIO;
  return (size_t)(hash >> (64 - CACHE_BITS));
}

static Dim recall(Algebra *algebra, Operation operation, Dim a, Dim b) {
  if (!dim_is_known(a) || !dim_is_known(b))
    return dim_unknown();
  if (!algebra->cache)
    algebra->cache = ARENA_NEW(algebra->arena, CachedResult, 1U << CACHE_BITS);
  if (!algebra->cache)
    return dim_unknown();
  CachedResult *slot = &algebra->cache[slot_of(operation, a, b)];
  if (slot->operation != operation || !dim_same(slot->a, a) || !dim_same(slot->b, b)) {
    // An attempt along the way may be too large while the result is not.
    bool had_overflowed = algebra_take_overflow(algebra);
    Dim result = compute(algebra, operation, a, b);
    *slot = (CachedResult){a, b, result, operation, algebra->has_overflowed && !dim_is_known(result)};
    algebra->has_overflowed = had_overflowed;
  }
  algebra->has_overflowed |= slot->has_overflowed;
  return slot->result;
}

static bool are_numbers(Dim a, Dim b) {
  return dim_is_number(a) && dim_is_number(b);
}

// Whether they differ at most in their constants, as any two numbers do.
static bool have_same_terms(Dim a, Dim b) {
  return dim_is_known(a) && a.kind == b.kind && a.expression == b.expression;
}

static Dim shift(Dim dim, int64_t offset) {
  return dim_is_known(dim) && checked_add(dim.number, offset, &dim.number) ? dim : dim_unknown();
}

Dim dim_add(Algebra *algebra, Dim a, Dim b) {
  if (dim_is_number(b))
    return shift(a, b.number);
  return dim_is_number(a) ? shift(b, a.number) : recall(algebra, OPERATION_ADD, a, b);
}

Dim dim_subtract(Algebra *algebra, Dim a, Dim b) {
  if (have_same_terms(a, b))
    a = dim_of(a.number);
  else if (!dim_is_known(a) || !dim_is_number(b))
    return recall(algebra, OPERATION_SUBTRACT, a, b);
  return checked_subtract(a.number, b.number, &a.number) ? a : dim_unknown();
}

Dim dim_multiply(Algebra *algebra, Dim a, Dim b) {
  if (are_numbers(a, b))
    return checked_multiply(a.number, b.number, &a.number) ? a : dim_unknown();
  if (dim_is(a, 1) || dim_is(b, 1))
    return dim_is(a, 1) ? b : a;
  return recall(algebra, OPERATION_MULTIPLY, a, b);
}

static Dim divide(Algebra *algebra, Operation rounding, Dim a, Dim b) {
  if (dim_is(b, 0))
    return dim_unknown();
  if (dim_is(b, 1) || dim_is(b, -1))
    return dim_multiply(algebra, a, b);
  if (!are_numbers(a, b))
    return dim_same(a, b) ? dim_of(1) : recall(algebra, rounding, a, b);
  bool rounds_up = rounding == OPERATION_CEIL_DIVIDE && a.number % b.number != 0;
  return dim_of(number_floor_divide(a.number, b.number) + rounds_up);
}

Dim dim_floor_divide(Algebra *algebra, Dim a, Dim b) {
  return divide(algebra, OPERATION_FLOOR_DIVIDE, a, b);
}

Dim dim_ceil_divide(Algebra *algebra, Dim a, Dim b) {
  return divide(algebra, OPERATION_CEIL_DIVIDE, a, b);
}

Dim dim_modulo(Algebra *algebra, Dim a, Dim b) {
  if (!dim_is_known(a) || dim_is(b, 0))
    return dim_unknown();
  if (dim_is(b, 1) || dim_is(b, -1))
    return dim_of(0);
  return are_numbers(a, b) ? dim_of(number_modulo(a.number, b.number))
                           : recall(algebra, OPERATION_MODULO, a, b);
}

void dim_assume_at_least(Algebra *algebra, Dim dim, int64_t lowest) {
  int64_t constant;
  if (dim.kind != DIM_EXPRESSION || lowest < 0 || !checked_subtract(dim.number, lowest, &constant) ||
      constant == INT64_MIN)
    return;
  Form *form = &algebra->forms.at[dim.expression - 1], before = *form;
  if (form->kind == FORM_SYMBOL)
    constant = dim.number;
  else if (-constant > form->bounds.low && -constant <= form->bounds.high)
    form->bounds.low = -constant;
  form->size_from = constant < form->size_from ? constant : form->size_from;
  algebra->assumption_count += form->size_from != before.size_from || form->bounds.low != before.bounds.low;
}

// Whether `a` was assumed to be a size, and `b` is a number up to `most`.
static bool is_size_above(const Algebra *algebra, Dim a, Dim b, int64_t most) {
  return a.kind == DIM_EXPRESSION && dim_is_number(b) && b.number <= most && a.number != UNBOUNDED &&
         a.number >= form_at(algebra, a.expression).size_from;
}

Dim dim_min(Algebra *algebra, Dim a, Dim b) {
  if (have_same_terms(a, b))
    return a.number < b.number ? a : b;
  return recall(algebra, OPERATION_MIN, a, b);
}

Dim dim_max(Algebra *algebra, Dim a, Dim b) {
  if (have_same_terms(a, b))
    return a.number > b.number ? a : b;
  if (is_size_above(algebra, a, b, 0) || is_size_above(algebra, b, a, 0))
    return dim_is_number(a) ? b : a;
  return recall(algebra, OPERATION_MAX, a, b);
}

bool dim_always_at_least(Algebra *algebra, Dim a, Dim b) {
  if (have_same_terms(a, b))
    return a.number >= b.number;
  return is_size_above(algebra, a, b, 0) || dim_is(recall(algebra, OPERATION_AT_LEAST, a, b), 1);
}

bool dim_always_differs(Algebra *algebra, Dim a, Dim b) {
  if (have_same_terms(a, b))
    return a.number != b.number;
  return is_size_above(algebra, a, b, -1) || is_size_above(algebra, b, a, -1) ||
         dim_is(recall(algebra, OPERATION_DIFFERS, a, b), 1);
}
