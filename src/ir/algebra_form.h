// The normal form of expressions, private to the algebra: an integer polynomial over atoms.
// Forms are numbered in the order of their making, so a form's parts have lower numbers than it has.
#pragma once

#include "base/limits.h"
#include "ir/algebra.h"

// Dim.expression is one. An atom is its own monomial, and a monomial is its own sum.
typedef uint32_t FormId;
#define FORM_ONE ((FormId)0) // the monomial of a constant term
#define FORM_FAILED UINT32_MAX

// With what each kind's key holds.
typedef enum {
  FORM_SYMBOL,    // the name; an unnamed symbol has no key
  FORM_QUOTIENT,  // two Dims; a divisor that is a number is above 1
  FORM_REMAINDER, // likewise
  FORM_MIN,       // two or more Dims, sorted
  FORM_MAX,       // likewise
  FORM_PRODUCT,   // the FormIds of two or more atoms, sorted
  FORM_SUM,       // Terms, sorted by monomial, with no constant
  FORM_KIND_COUNT,
} FormKind;

typedef struct {
  const Name *key;
  Bounds bounds;
  int64_t size_from; // with this constant or a greater one it is assumed not to be negative; else UNBOUNDED
  uint32_t size;     // symbols and operations
  uint32_t variable; // 1 + its index, if it is one
  uint8_t kind;      // FormKind
  uint8_t origin;
} Form;

typedef struct {
  int64_t coefficient; // never 0; INT64_MIN only in a constant
  FormId monomial;
  uint32_t zero; // in place of padding, since terms are hashed
} Term;

// An operation joins each part to the next, so no form has more parts than this.
enum { FORM_MOST_PARTS = (LIMIT_EXPRESSION_SIZE + 1) / 2 };

typedef struct {
  Names keys;
  VECTOR(FormId) ids; // by the key's id
} FormTable;

struct Algebra {
  Arena *arena;
  VECTOR(Form) forms; // by FormId, less one
  FormTable tables[FORM_KIND_COUNT];
  Names predicates;           // the bytes of each name are a Predicate
  struct CachedResult *cache; // of recent results
  size_t fresh_count, assumption_count;
  bool has_overflowed;
};

// A copy, since making a form moves the others.
static inline Form form_at(const Algebra *algebra, FormId id) {
  return algebra->forms.at[id - 1];
}

static inline Dim form_dim(FormId id) {
  return id == FORM_FAILED ? dim_unknown() : (Dim){.expression = id, .kind = DIM_EXPRESSION};
}

static inline const Dim *form_operands(Form form) {
  return (const void *)form.key->bytes;
}

static inline size_t form_operand_count(Form form) {
  return form.key->length / sizeof(Dim);
}

static inline bool form_is_extremum(Form form) {
  return form.kind == FORM_MIN || form.kind == FORM_MAX;
}

// Whether it is of that kind, FORM_QUOTIENT or FORM_REMAINDER, with a number as its divisor.
static inline bool form_is_by_number(Form form, FormKind kind) {
  return form.kind == kind && dim_is_number(form_operands(form)[1]);
}

// These two may point at `*id` and `*single`. The terms are those of an expression, without its constant.
size_t form_factors(const Algebra *algebra, const FormId *id, const FormId **factors);
size_t form_terms(const Algebra *algebra, FormId id, Term *single, const Term **terms);

// These take parts that are already in normal form. They fail when the result is too large or memory runs
// out.
Dim form_atom(Algebra *algebra, FormKind kind, const Dim *operands, size_t count);
FormId form_product(Algebra *algebra, const FormId *factors, size_t count);
FormId form_sum(Algebra *algebra, const Term *terms, size_t count);

// algebra_polynomial.c

FormId monomial_multiply(Algebra *algebra, FormId a, FormId b);
// FORM_FAILED if `b` does not divide `a`.
FormId monomial_divide(Algebra *algebra, FormId a, FormId b);
FormId monomial_gcd(Algebra *algebra, FormId a, FormId b);
// An order that multiplication keeps, as long division needs.
bool monomial_precedes(const Algebra *algebra, FormId a, FormId b);

// A sum in the making, on the stack. Once a step fails, it stays failed.
typedef struct {
  Algebra *algebra;
  bool has_failed;
  size_t count;
  Term terms[FORM_MOST_PARTS + 1]; // sorted by monomial, so any constant is first
} Polynomial;

void polynomial_start(Polynomial *polynomial, Algebra *algebra, Dim dim);
// Adds scale * coefficient * monomial.
void polynomial_add_term(Polynomial *polynomial, int64_t scale, int64_t coefficient, FormId monomial);
// Adds scale * monomial * dim.
void polynomial_add(Polynomial *polynomial, int64_t scale, FormId monomial, Dim dim);
Dim polynomial_finish(const Polynomial *polynomial);
// a + scale * b
Dim polynomial_combine(Algebra *algebra, Dim a, int64_t scale, Dim b);
// The greatest common divisor of a positive number and the coefficients, leaving out the constant.
int64_t polynomial_gcd(const Polynomial *polynomial, int64_t positive);

// Where the terms after the constant begin.
static inline size_t polynomial_first_variable(const Polynomial *polynomial) {
  return polynomial->count && polynomial->terms[0].monomial == FORM_ONE;
}

// algebra_bounds.c

Bounds bounds_add(Bounds a, Bounds b);
Bounds bounds_multiply(Bounds a, Bounds b);
Bounds bounds_divide(Bounds a, Bounds b);
Bounds bounds_modulo(Bounds a, Bounds b);
// `kind` is FORM_MIN or FORM_MAX.
Bounds bounds_extremum(FormKind kind, Bounds a, Bounds b);
// For any form but a symbol.
Bounds bounds_of_form(const Algebra *algebra, Form form);
Bounds bounds_of_terms(const Algebra *algebra, const Term *terms, size_t count);
Bounds bounds_of_dim(const Algebra *algebra, Dim dim);

// algebra_division.c. Operands are known, and divisors are not the number 0.

Dim division_floor(Algebra *algebra, Dim a, Dim b);
Dim division_ceiling(Algebra *algebra, Dim a, Dim b);
Dim division_remainder(Algebra *algebra, Dim a, Dim b);
// Rewrites x%c as x - c*(x//c) where that shortens the sum, as in padding to a multiple.
void division_absorb_remainder(Polynomial *sum);

// Long division by an expression. Unknown unless it leaves no more than a number, which goes to `left`.
Dim division_long(Algebra *algebra, Dim a, Dim b, int64_t *left);
// The greatest positive term that divides each of a known dimension's, and what that leaves.
Term division_content(Algebra *algebra, Dim dim, Dim *primitive);

// algebra_factor.c

// factors[0] * factors[1] + rest, where each factor is an expression
typedef struct {
  Dim factors[2];
  int64_t rest;
} Factoring;
// False if it has no such form, or is one term as it is.
bool factoring_of(Algebra *algebra, Dim dim, Factoring *factoring);

// algebra_proof.c. Operands are known.

bool proof_at_least(Algebra *algebra, Dim a, Dim b);
bool proof_differs(Algebra *algebra, Dim a, Dim b);
// `kind` is FORM_MIN or FORM_MAX.
Dim proof_extremum(Algebra *algebra, FormKind kind, Dim a, Dim b);

// Python's // and %, for any divisor but 0 and -1.

static inline int64_t number_floor_divide(int64_t a, int64_t b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int64_t number_modulo(int64_t a, int64_t b) {
  int64_t remainder = a % b;
  return remainder != 0 && (a < 0) != (b < 0) ? remainder + b : remainder;
}

static inline int64_t number_gcd(int64_t positive, int64_t any) {
  for (int64_t rest = number_modulo(any, positive); rest;) {
    int64_t next = positive % rest;
    positive = rest;
    rest = next;
  }
  return positive;
}

// Of two periods; 0 if either is, or past LIMIT_PERIOD.
static inline int64_t period_of_both(int64_t a, int64_t b) {
  int64_t period = a && b ? a / number_gcd(a, b) * b : 0;
  return period <= LIMIT_PERIOD ? period : 0;
}
