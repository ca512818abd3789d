// Arithmetic on monomials and on sums of them.
#include "base/checked.h"
#include "ir/algebra_form.h"

typedef enum { MERGE_PRODUCT, MERGE_QUOTIENT, MERGE_COMMON } Merge;

// Walks two sorted lists of factors together.
static FormId merge(Algebra *algebra, Merge how, FormId a, FormId b) {
  if (a == FORM_FAILED || b == FORM_FAILED)
    return FORM_FAILED;
  const FormId *left, *right;
  size_t left_count = form_factors(algebra, &a, &left), right_count = form_factors(algebra, &b, &right);
  FormId factors[2 * FORM_MOST_PARTS];
  size_t count = 0;
  for (size_t i = 0, j = 0; i < left_count || j < right_count;) {
    bool is_in_left = j == right_count || (i < left_count && left[i] <= right[j]);
    bool is_in_both = how != MERGE_PRODUCT && is_in_left && j < right_count && left[i] == right[j];
    if (how == MERGE_QUOTIENT && !is_in_left)
      return FORM_FAILED;
    FormId factor = is_in_left ? left[i++] : right[j++];
    j += is_in_both;
    if (is_in_both == (how == MERGE_COMMON))
      factors[count++] = factor;
  }
  return form_product(algebra, factors, count);
}

FormId monomial_multiply(Algebra *algebra, FormId a, FormId b) {
  if (a == FORM_ONE || b == FORM_ONE)
    return a == FORM_ONE ? b : a;
  return merge(algebra, MERGE_PRODUCT, a, b);
}

FormId monomial_divide(Algebra *algebra, FormId a, FormId b) {
  return b == FORM_ONE ? a : merge(algebra, MERGE_QUOTIENT, a, b);
}

FormId monomial_gcd(Algebra *algebra, FormId a, FormId b) {
  return a == b ? a : merge(algebra, MERGE_COMMON, a, b);
}

bool monomial_precedes(const Algebra *algebra, FormId a, FormId b) {
  const FormId *left, *right;
  size_t left_count = form_factors(algebra, &a, &left), right_count = form_factors(algebra, &b, &right);
  if (left_count != right_count)
    return left_count < right_count;
  for (size_t i = 0; i < left_count; i++)
    if (left[i] != right[i])
      return left[i] < right[i];
  return false;
}

void polynomial_start(Polynomial *polynomial, Algebra *algebra, Dim dim) {
  polynomial->algebra = algebra;
  polynomial->has_failed = false;
  polynomial->count = 0;
  polynomial_add(polynomial, 1, FORM_ONE, dim);
}

static bool accumulate(Polynomial *polynomial, int64_t coefficient, FormId monomial) {
  Term *end = polynomial->terms + polynomial->count, *at = end;
  while (at > polynomial->terms && at[-1].monomial >= monomial)
    at--;
  if (at == end || at->monomial != monomial) {
    if (polynomial->count == COUNT_OF(polynomial->terms)) {
      polynomial->algebra->has_overflowed = true;
      return false;
    }
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = (Term){.monomial = monomial};
    polynomial->count++;
  }
  int64_t total;
  if (!checked_add(at->coefficient, coefficient, &total) || (total == INT64_MIN && monomial != FORM_ONE))
    return false;
  at->coefficient = total;
  if (total == 0) {
    memmove(at, at + 1, (size_t)(end - at - 1) * sizeof *at);
    polynomial->count--;
  }
  return true;
}

void polynomial_add_term(Polynomial *polynomial, int64_t scale, int64_t coefficient, FormId monomial) {
  if (polynomial->has_failed || scale == 0 || coefficient == 0)
    return;
  if (monomial == FORM_FAILED || !checked_multiply(scale, coefficient, &coefficient) ||
      !accumulate(polynomial, coefficient, monomial)) {
    polynomial->has_failed = true;
    polynomial->count = 0;
  }
}

void polynomial_add(Polynomial *polynomial, int64_t scale, FormId monomial, Dim dim) {
  if (!dim_is_known(dim)) {
    polynomial_add_term(polynomial, 1, 1, FORM_FAILED);
    return;
  }
  polynomial_add_term(polynomial, scale, dim.number, monomial);
  Term single;
  const Term *terms;
  size_t count = form_terms(polynomial->algebra, dim.expression, &single, &terms);
  for (size_t i = 0; i < count && !polynomial->has_failed; i++)
    polynomial_add_term(polynomial, scale, terms[i].coefficient,
                        monomial_multiply(polynomial->algebra, monomial, terms[i].monomial));
}

Dim polynomial_finish(const Polynomial *polynomial) {
  if (polynomial->has_failed)
    return dim_unknown();
  size_t first = polynomial_first_variable(polynomial);
  int64_t constant = first ? polynomial->terms[0].coefficient : 0;
  if (first == polynomial->count)
    return dim_of(constant);
  Dim dim = form_dim(form_sum(polynomial->algebra, polynomial->terms + first, polynomial->count - first));
  if (dim_is_known(dim))
    dim.number = constant;
  return dim;
}

Dim polynomial_combine(Algebra *algebra, Dim a, int64_t scale, Dim b) {
  Polynomial sum;
  polynomial_start(&sum, algebra, a);
  polynomial_add(&sum, scale, FORM_ONE, b);
  return polynomial_finish(&sum);
}

int64_t polynomial_gcd(const Polynomial *polynomial, int64_t positive) {
  for (size_t i = polynomial_first_variable(polynomial); i < polynomial->count; i++)
    positive = number_gcd(positive, polynomial->terms[i].coefficient);
  return positive;
}
