// What may be true of the sizes: comparisons of dimensions, and their combinations. They are interned in an
// algebra, so equal ones are the same pointer. NULL is the one that always holds.
#pragma once

#include "ir/algebra.h"

typedef enum {
  PREDICATE_FALSE,
  PREDICATE_EQUAL,
  PREDICATE_AT_MOST,
  PREDICATE_ALL,
  PREDICATE_ANY,
  PREDICATE_NOT
} PredicateKind;

// It has no padding.
typedef struct Predicate {
  Dim left, right;                        // of a comparison
  const struct Predicate *first, *second; // of a combination; PREDICATE_NOT has one
  uint32_t kind;                          // PredicateKind
  uint32_t size;                          // how many comparisons
} Predicate;

static inline bool predicate_is(const Predicate *predicate, PredicateKind kind) {
  return predicate && predicate->kind == kind;
}

const Predicate *predicate_false(void);
// As it is. `kind` is PREDICATE_EQUAL or PREDICATE_AT_MOST, and both sides are known.
const Predicate *predicate_compare(Algebra *algebra, PredicateKind kind, Dim left, Dim right);
const Predicate *predicate_all(Algebra *algebra, const Predicate *a, const Predicate *b);
const Predicate *predicate_any(Algebra *algebra, const Predicate *a, const Predicate *b);
const Predicate *predicate_not(Algebra *algebra, const Predicate *predicate);

void predicate_visit_variables(const Algebra *algebra, const Predicate *predicate, VisitVariable *visit,
                               void *context);
// See dim_period().
int64_t predicate_period(const Algebra *algebra, const Predicate *predicate, size_t variable);

// predicate_normal.c. In normal form a comparison is `0 <= right` or `0 == right`, in lowest terms, with no
// minimum or maximum as a term. One that grows too large is dropped, which algebra_take_overflow() tells.

const Predicate *predicate_equal(Algebra *algebra, Dim a, Dim b);
const Predicate *predicate_at_most(Algebra *algebra, Dim a, Dim b);
// See dim_substitute(). The result is in normal form.
const Predicate *predicate_substitute(Algebra *to, const Algebra *from, const Predicate *predicate,
                                      const Dim *values);
// What an equation in normal form makes of the variable; unknown unless it is a term by itself.
Dim predicate_solve(Algebra *algebra, const Predicate *equation, size_t variable);
// A comparison in normal form with each term on the side where it is positive.
void predicate_sides(Algebra *algebra, const Predicate *comparison, Dim *left, Dim *right);

// predicate_text.c

// In Python syntax, for one in normal form.
void predicate_add_text(Text *text, Algebra *algebra, const Predicate *predicate);

// predicate_judge.c

typedef enum { TRUTH_NEVER, TRUTH_ALWAYS, TRUTH_OPEN } Truth;

typedef struct {
  Truth truth;
  int64_t
      period; // if not 0, it is the same at any two points of the box that are so far apart along the sweep
} Outlook;

// What can be said of it in a box, which has bounds for each variable. `sweep` is one of them.
Outlook predicate_judge(const Algebra *algebra, const Predicate *predicate, const Bounds *box, size_t sweep);
// At a point, which is a box of one size each. False if it cannot be worked out.
bool dim_evaluate(const Algebra *algebra, Dim dim, const Bounds *point, int64_t *value);
// Where it lies for every point of the box.
Bounds dim_range(const Algebra *algebra, Dim dim, const Bounds *box);
