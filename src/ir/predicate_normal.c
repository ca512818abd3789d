// The normal form of comparisons, in which those that say the same tend to be the same.
#include "ir/algebra_form.h"
#include "ir/predicate.h"

// Each minimum or maximum that is taken apart doubles the comparisons.
enum { MOST_EXTREMA_EXPANDED = 4 };

static const Predicate *normal(Algebra *algebra, PredicateKind kind, Dim difference, int expanded);

static Dim negated(Algebra *algebra, Dim dim) {
  return dim_subtract(algebra, dim_of(0), dim);
}

// Divides by the factors that are never 0 or less. A constant may be rounded down, as the rest is whole.
static Dim lowest_terms(Algebra *algebra, Dim dim) {
  Dim primitive;
  Term content = division_content(algebra, (Dim){0, dim.expression, dim.kind}, &primitive);
  const FormId *factors;
  size_t count = content.monomial == FORM_FAILED ? 0 : form_factors(algebra, &content.monomial, &factors);
  for (size_t i = 0; i < count; i++)
    if (dim.number || form_at(algebra, factors[i]).bounds.low < 1)
      primitive = dim_multiply(algebra, primitive, form_dim(factors[i]));
  return dim_add(algebra, primitive, dim_of(number_floor_divide(dim.number, content.coefficient)));
}

// The difference is the least or the greatest of those that each operand gives in the term's place.
static const Predicate *expand(Algebra *algebra, PredicateKind kind, Dim difference, Term term,
                               int expanded) {
  Form form = form_at(algebra, term.monomial);
  bool is_least = (form.kind == FORM_MIN) == (term.coefficient > 0);
  Dim rest = polynomial_combine(algebra, difference, -term.coefficient, form_dim(term.monomial));
  const Predicate *all = NULL, *any = predicate_false(), *others = NULL;
  size_t possible = 0;
  for (size_t i = 0; i < form_operand_count(form); i++) {
    Dim one = polynomial_combine(algebra, rest, term.coefficient, form_operands(form)[i]);
    const Predicate *own =
        kind == PREDICATE_EQUAL || !is_least ? normal(algebra, kind, one, expanded + 1) : predicate_false();
    const Predicate *bound =
        kind == PREDICATE_EQUAL || is_least
            ? normal(algebra, PREDICATE_AT_MOST, is_least ? one : negated(algebra, one), expanded + 1)
            : NULL;
    any = predicate_any(algebra, any, own);
    all = predicate_all(algebra, all, bound);
    possible += !predicate_is(own, PREDICATE_FALSE);
    others = predicate_all(algebra, others, predicate_is(own, PREDICATE_FALSE) ? bound : NULL);
  }
  // The only operand that can be equal needs no bound besides.
  return kind == PREDICATE_EQUAL ? predicate_all(algebra, any, possible == 1 ? others : all)
         : is_least              ? all
                                 : any;
}

// Then taking it apart would leave it in the product.
static bool is_factor_too(Algebra *algebra, const Term *terms, size_t count, size_t index) {
  for (size_t i = 0; i < count; i++)
    if (i != index && monomial_divide(algebra, terms[i].monomial, terms[index].monomial) != FORM_FAILED)
      return true;
  return false;
}

// x//c >= k is x >= c*k, and x//c <= k is x < c*(k + 1).
static Dim without_quotient(Algebra *algebra, Term term, int64_t constant) {
  const Dim *operands = form_operands(form_at(algebra, term.monomial));
  Dim scaled = dim_multiply(algebra, operands[1], dim_of(constant));
  if (term.coefficient < 0)
    scaled = dim_add(algebra, scaled, dim_of(operands[1].number - 1));
  return polynomial_combine(algebra, scaled, term.coefficient, operands[0]);
}

static const Predicate *normal(Algebra *algebra, PredicateKind kind, Dim difference, int expanded) {
  Dim zero = dim_of(0);
  bool is_equation = kind == PREDICATE_EQUAL;
  if (is_equation ? dim_always_differs(algebra, difference, zero)
                  : dim_always_at_least(algebra, dim_of(-1), difference))
    return predicate_false();
  if (is_equation ? dim_is(difference, 0) : dim_always_at_least(algebra, difference, zero))
    return NULL;
  difference = dim_is_known(difference) ? lowest_terms(algebra, difference) : difference;
  if (dim_is_number(difference))
    return normal(algebra, kind, difference, expanded);
  algebra->has_overflowed |= !dim_is_known(difference);
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, difference.expression, &single, &terms);
  for (size_t i = 0; i < count && expanded < MOST_EXTREMA_EXPANDED; i++)
    if (form_is_extremum(form_at(algebra, terms[i].monomial)) && !is_factor_too(algebra, terms, count, i))
      return expand(algebra, kind, difference, terms[i], expanded);
  if (!is_equation && count == 1 && form_is_by_number(form_at(algebra, terms[0].monomial), FORM_QUOTIENT))
    return normal(algebra, kind, without_quotient(algebra, terms[0], difference.number), expanded);
  if (is_equation && count && terms[count - 1].coefficient < 0)
    return normal(algebra, kind, negated(algebra, difference), expanded);
  return count ? predicate_compare(algebra, kind, zero, difference) : NULL;
}

const Predicate *predicate_equal(Algebra *algebra, Dim a, Dim b) {
  return normal(algebra, PREDICATE_EQUAL, dim_subtract(algebra, b, a), 0);
}

const Predicate *predicate_at_most(Algebra *algebra, Dim a, Dim b) {
  return normal(algebra, PREDICATE_AT_MOST, dim_subtract(algebra, b, a), 0);
}

const Predicate *predicate_substitute(Algebra *to, const Algebra *from, const Predicate *predicate,
                                      const Dim *values) {
  if (!predicate || predicate->kind == PREDICATE_FALSE)
    return predicate;
  if (!predicate->first) {
    Dim left = dim_substitute(to, from, predicate->left, values),
        right = dim_substitute(to, from, predicate->right, values);
    return (predicate->kind == PREDICATE_EQUAL ? predicate_equal : predicate_at_most)(to, left, right);
  }
  const Predicate *first = predicate_substitute(to, from, predicate->first, values);
  if (predicate->kind == PREDICATE_NOT)
    return predicate_not(to, first);
  // What comes second may mean nothing once the first has settled it, as a division by 0 does.
  bool is_all = predicate->kind == PREDICATE_ALL;
  if (is_all ? predicate_is(first, PREDICATE_FALSE) : !first)
    return first;
  return (is_all ? predicate_all : predicate_any)(to, first,
                                                  predicate_substitute(to, from, predicate->second, values));
}

Dim predicate_solve(Algebra *algebra, const Predicate *equation, size_t variable) {
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, equation->right.expression, &single, &terms);
  for (size_t i = 0; i < count; i++) {
    if (form_at(algebra, terms[i].monomial).variable != variable + 1 ||
        (terms[i].coefficient != 1 && terms[i].coefficient != -1))
      continue;
    Dim value =
        polynomial_combine(algebra, form_dim(terms[i].monomial), -terms[i].coefficient, equation->right);
    return dim_has_variable(algebra, value, variable) ? dim_unknown() : value;
  }
  return dim_unknown();
}

void predicate_sides(Algebra *algebra, const Predicate *comparison, Dim *left, Dim *right) {
  Dim difference = comparison->right;
  // (height - 2)*(width - 2) says more than its terms do.
  Factoring factoring;
  if (factoring_of(algebra, difference, &factoring) && factoring.rest) {
    Dim product = dim_subtract(algebra, difference, dim_of(factoring.rest));
    *left = negated(algebra, factoring.rest > 0 ? product : dim_of(factoring.rest));
    *right = factoring.rest > 0 ? dim_of(factoring.rest) : product;
    return;
  }
  Polynomial all, negative;
  polynomial_start(&all, algebra, difference);
  polynomial_start(&negative, algebra, dim_of(0));
  for (size_t i = 0; i < all.count; i++)
    if (all.terms[i].coefficient < 0)
      polynomial_add_term(&negative, -1, all.terms[i].coefficient, all.terms[i].monomial);
  *left = polynomial_finish(&negative);
  *right = polynomial_combine(algebra, difference, 1, *left);
}
