// Floor division and modulo. A divisor is taken to be nonzero, since otherwise the model cannot run.
#include <stdlib.h>

#include "base/checked.h"
#include "ir/algebra_form.h"

static Dim negate(Algebra *algebra, Dim dim) {
  return polynomial_combine(algebra, dim_of(0), -1, dim);
}

// Whether x//divisor is one number for all sizes.
static bool has_fixed_quotient(const Algebra *algebra, Dim x, int64_t divisor, int64_t *quotient) {
  Bounds bounds = bounds_of_dim(algebra, x);
  *quotient = number_floor_divide(bounds.low, divisor);
  return bounds.low != -UNBOUNDED && bounds.high != UNBOUNDED &&
         *quotient == number_floor_divide(bounds.high, divisor);
}

// x = divisor*whole + factor*rest + excess, where the factor divides the divisor and 0 <= excess < factor.
typedef struct {
  Dim whole, rest;
  int64_t factor, excess;
} Split;

static Split split(Algebra *algebra, Dim x, int64_t divisor) {
  Polynomial whole, rest;
  polynomial_start(&whole, algebra, dim_of(number_floor_divide(x.number, divisor)));
  polynomial_start(&rest, algebra, dim_of(0));
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, x.expression, &single, &terms);
  for (size_t i = 0; i < count; i++) {
    if (terms[i].coefficient % divisor == 0)
      polynomial_add_term(&whole, 1, terms[i].coefficient / divisor, terms[i].monomial);
    else
      polynomial_add_term(&rest, 1, terms[i].coefficient, terms[i].monomial);
  }
  int64_t factor = polynomial_gcd(&rest, divisor), constant = number_modulo(x.number, divisor);
  for (size_t i = 0; i < rest.count; i++)
    rest.terms[i].coefficient /= factor;
  polynomial_add_term(&rest, 1, constant / factor, FORM_ONE);
  return (Split){polynomial_finish(&whole), polynomial_finish(&rest), factor, constant % factor};
}

static bool has_only_negative_terms(const Algebra *algebra, Dim x) {
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, x.expression, &single, &terms);
  for (size_t i = 0; i < count; i++)
    if (terms[i].coefficient > 0)
      return false;
  return true;
}

// (p//a + q)//b is (p + a*q)//(a*b). With two such quotients, neither is preferred, so both stay.
static bool fold_inner_quotient(Algebra *algebra, Dim *x, int64_t *divisor) {
  Term single;
  const Term *terms, *inner = NULL;
  size_t count = form_terms(algebra, x->expression, &single, &terms);
  for (size_t i = 0; i < count; i++) {
    if (!form_is_by_number(form_at(algebra, terms[i].monomial), FORM_QUOTIENT))
      continue;
    if (inner || terms[i].coefficient != 1)
      return false;
    inner = &terms[i];
  }
  if (!inner)
    return false;
  const Dim *operands = form_operands(form_at(algebra, inner->monomial));
  Dim others = polynomial_combine(algebra, *x, -1, form_dim(inner->monomial));
  Dim folded = polynomial_combine(algebra, operands[0], operands[1].number, others);
  int64_t product;
  if (!dim_is_known(folded) || !checked_multiply(*divisor, operands[1].number, &product))
    return false;
  *x = folded;
  *divisor = product;
  return true;
}

// max(a, b)//c is max(a//c, b//c), so that a chain of pools keeps a short formula.
static Dim divide_each_operand(Algebra *algebra, Dim x, int64_t divisor) {
  Form form = form_at(algebra, x.expression);
  Dim result = dim_unknown();
  for (size_t i = 0; i < form_operand_count(form); i++) {
    Dim next = dim_floor_divide(algebra, dim_add(algebra, form_operands(form)[i], dim_of(x.number)),
                                dim_of(divisor));
    result = !i ? next : (form.kind == FORM_MIN ? dim_min : dim_max)(algebra, result, next);
  }
  return result;
}

static Dim divide_by_positive(Algebra *algebra, Dim x, int64_t divisor) {
  if (x.kind == DIM_EXPRESSION && form_is_extremum(form_at(algebra, x.expression)))
    return divide_each_operand(algebra, x, divisor);
  // The answer is total + sign*(x//divisor) throughout.
  Dim total = dim_of(0);
  int64_t sign = 1, fixed;
  while (dim_is_known(x)) {
    Split parts = split(algebra, x, divisor);
    total = polynomial_combine(algebra, total, sign, parts.whole);
    x = parts.rest;
    divisor /= parts.factor;
    if (!dim_is_known(x))
      break;
    if (has_fixed_quotient(algebra, x, divisor, &fixed))
      return polynomial_combine(algebra, total, sign, dim_of(fixed));
    if (has_only_negative_terms(algebra, x)) {
      x = polynomial_combine(algebra, dim_of(divisor - 1), -1, x);
      sign = -sign;
    } else if (!fold_inner_quotient(algebra, &x, &divisor)) {
      Dim quotient = form_atom(algebra, FORM_QUOTIENT, (Dim[]){x, dim_of(divisor)}, 2);
      return polynomial_combine(algebra, total, sign, quotient);
    }
  }
  return dim_unknown();
}

// Something with the same remainder: small coefficients, and y in place of y%m where the modulus divides m.
static Dim reduce(Algebra *algebra, Dim x, int64_t modulus) {
  Polynomial sum;
  polynomial_start(&sum, algebra, dim_of(number_modulo(x.number, modulus)));
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, x.expression, &single, &terms);
  for (size_t i = 0; i < count; i++) {
    Form form = form_at(algebra, terms[i].monomial);
    bool is_redundant =
        form_is_by_number(form, FORM_REMAINDER) && form_operands(form)[1].number % modulus == 0;
    polynomial_add(&sum, terms[i].coefficient % modulus, FORM_ONE,
                   is_redundant ? form_operands(form)[0] : form_dim(terms[i].monomial));
  }
  return polynomial_finish(&sum);
}

static Dim modulo_positive(Algebra *algebra, Dim x, int64_t modulus) {
  for (Dim before = dim_unknown(); !dim_same(x, before); x = reduce(algebra, x, modulus)) {
    int64_t fixed;
    if (!dim_is_known(x))
      return x;
    if (has_fixed_quotient(algebra, x, modulus, &fixed))
      return polynomial_combine(algebra, x, -modulus, dim_of(fixed));
    before = x;
  }
  Split parts = split(algebra, x, modulus);
  if (parts.factor == 1)
    return form_atom(algebra, FORM_REMAINDER, (Dim[]){x, dim_of(modulus)}, 2);
  Dim remainder = modulo_positive(algebra, parts.rest, modulus / parts.factor);
  return polynomial_combine(algebra, dim_of(parts.excess), parts.factor, remainder);
}

// The greatest term that divides both `common`, which is positive, and every term of the polynomial.
static Term common_factor(const Polynomial *polynomial, Term common) {
  for (size_t i = 0; i < polynomial->count; i++) {
    common.coefficient = number_gcd(common.coefficient, polynomial->terms[i].coefficient);
    common.monomial = monomial_gcd(polynomial->algebra, common.monomial, polynomial->terms[i].monomial);
  }
  return common;
}

static Dim divide_by_factor(const Polynomial *polynomial, Term factor) {
  Polynomial quotient;
  polynomial_start(&quotient, polynomial->algebra, dim_of(0));
  for (size_t i = 0; i < polynomial->count; i++)
    polynomial_add_term(&quotient, 1, polynomial->terms[i].coefficient / factor.coefficient,
                        monomial_divide(polynomial->algebra, polynomial->terms[i].monomial, factor.monomial));
  return polynomial_finish(&quotient);
}

static Term leading_term(const Polynomial *polynomial) {
  Term leading = polynomial->terms[0];
  for (size_t i = 1; i < polynomial->count; i++)
    if (monomial_precedes(polynomial->algebra, leading.monomial, polynomial->terms[i].monomial))
      leading = polynomial->terms[i];
  return leading;
}

Dim division_long(Algebra *algebra, Dim a, Dim b, int64_t *left) {
  Polynomial rest, quotient;
  polynomial_start(&rest, algebra, b);
  if (!rest.count)
    return dim_unknown();
  Term divisor = leading_term(&rest);
  polynomial_start(&rest, algebra, a);
  polynomial_start(&quotient, algebra, dim_of(0));
  // Each round gives the quotient a new term, so it fails before long.
  while (rest.count > polynomial_first_variable(&rest) && !quotient.has_failed) {
    Term leading = leading_term(&rest);
    FormId monomial = monomial_divide(algebra, leading.monomial, divisor.monomial);
    if (monomial == FORM_FAILED || leading.coefficient % divisor.coefficient != 0)
      return dim_unknown();
    int64_t coefficient = leading.coefficient / divisor.coefficient;
    polynomial_add_term(&quotient, 1, coefficient, monomial);
    polynomial_add(&rest, -coefficient, monomial, b);
  }
  *left = rest.count ? rest.terms[0].coefficient : 0;
  return rest.has_failed ? dim_unknown() : polynomial_finish(&quotient);
}

static Dim divide_exactly(Algebra *algebra, Dim a, Dim b) {
  int64_t rest = 0;
  Dim quotient = division_long(algebra, a, b, &rest);
  return rest ? dim_unknown() : quotient;
}

static Term content_of(const Polynomial *polynomial) {
  Term last = polynomial->terms[polynomial->count - 1];
  return common_factor(polynomial, (Term){llabs(last.coefficient), last.monomial, 0});
}

Term division_content(Algebra *algebra, Dim dim, Dim *primitive) {
  Polynomial sum;
  polynomial_start(&sum, algebra, dim);
  Term content = sum.count && !dim_is_number(dim) ? content_of(&sum) : (Term){1, FORM_ONE, 0};
  *primitive = sum.has_failed ? dim_unknown() : divide_by_factor(&sum, content);
  return content;
}

// Cancels what a dividend and a divisor that is an expression have in common.
static void cancel(Algebra *algebra, Dim *a, Dim *b) {
  Polynomial dividend, divisor;
  polynomial_start(&divisor, algebra, *b);
  Term content = content_of(&divisor);
  Dim exact =
      divisor.count > 1 ? divide_exactly(algebra, *a, divide_by_factor(&divisor, content)) : dim_unknown();
  if (dim_is_known(exact)) {
    divisor.terms[0] = content;
    divisor.count = 1;
  }
  polynomial_start(&dividend, algebra, dim_is_known(exact) ? exact : *a);
  Term common = common_factor(&dividend, content);
  *a = divide_by_factor(&dividend, common);
  *b = divide_by_factor(&divisor, common);
}

// Keeps the ratio. A divisor that ends as a number is positive. Returns false on overflow.
static bool to_lowest_terms(Algebra *algebra, Dim *a, Dim *b) {
  if (!dim_is_number(*b))
    cancel(algebra, a, b);
  if (dim_is_known(*b) && b->number <= 0 && has_only_negative_terms(algebra, *b)) {
    *a = negate(algebra, *a);
    *b = negate(algebra, *b);
  }
  return dim_is_known(*a) && dim_is_known(*b);
}

bool dim_cancel(Algebra *algebra, Dim *a, Dim *b) {
  if (!dim_is_known(*a) || !dim_is_known(*b) || !to_lowest_terms(algebra, a, b))
    return false;
  Polynomial dividend;
  polynomial_start(&dividend, algebra, *a);
  Term common =
      common_factor(&dividend, (Term){dim_is_number(*b) && b->number > 0 ? b->number : 1, FORM_ONE, 0});
  *a = divide_by_factor(&dividend, common);
  b->number /= common.coefficient;
  return dim_is_known(*a);
}

static bool is_lone_quotient(const Algebra *algebra, Dim dim) {
  return !dim_is_number(dim) && dim.number == 0 && form_at(algebra, dim.expression).kind == FORM_QUOTIENT;
}

Dim division_floor(Algebra *algebra, Dim a, Dim b) {
  while (to_lowest_terms(algebra, &a, &b)) {
    if (is_lone_quotient(algebra, a) && bounds_of_dim(algebra, b).low >= 0) {
      const Dim *inner = form_operands(form_at(algebra, a.expression));
      Dim product = dim_multiply(algebra, inner[1], b);
      if (dim_is_known(product)) {
        a = inner[0];
        b = product;
        continue;
      }
    }
    if (dim_is_number(b))
      return divide_by_positive(algebra, a, b.number);
    return form_atom(algebra, FORM_QUOTIENT, (Dim[]){a, b}, 2);
  }
  return dim_unknown();
}

Dim division_ceiling(Algebra *algebra, Dim a, Dim b) {
  if (!to_lowest_terms(algebra, &a, &b))
    return dim_unknown();
  if (bounds_of_dim(algebra, b).low >= 0) {
    Dim raised = polynomial_combine(algebra, a, 1, dim_subtract(algebra, b, dim_of(1)));
    if (dim_is_known(raised))
      return division_floor(algebra, raised, b);
  }
  return negate(algebra, dim_floor_divide(algebra, negate(algebra, a), b));
}

Dim division_remainder(Algebra *algebra, Dim a, Dim b) {
  if (dim_is_number(b)) {
    if (b.number > 0)
      return modulo_positive(algebra, a, b.number);
    if (b.number == INT64_MIN)
      return dim_unknown();
    return negate(algebra, modulo_positive(algebra, negate(algebra, a), -b.number));
  }
  if (dim_is_known(divide_exactly(algebra, a, b)))
    return dim_of(0);
  if (proof_at_least(algebra, a, dim_of(0)) &&
      dim_always_at_least(algebra, dim_subtract(algebra, b, dim_of(1)), a))
    return a;
  return form_atom(algebra, FORM_REMAINDER, (Dim[]){a, b}, 2);
}

void division_absorb_remainder(Polynomial *sum) {
  Algebra *algebra = sum->algebra;
  size_t first = polynomial_first_variable(sum), variables = sum->count - first;
  for (size_t i = first; i < sum->count && variables > 1; i++) {
    Term term = sum->terms[i];
    Form form = form_at(algebra, term.monomial);
    if (!form_is_by_number(form, FORM_REMAINDER))
      continue;
    Dim x = form_operands(form)[0];
    int64_t modulus = form_operands(form)[1].number;
    Polynomial trial = *sum;
    polynomial_add_term(&trial, -1, term.coefficient, term.monomial);
    polynomial_add(&trial, term.coefficient, FORM_ONE,
                   polynomial_combine(algebra, x, -modulus, divide_by_positive(algebra, x, modulus)));
    if (!trial.has_failed && trial.count - polynomial_first_variable(&trial) < variables) {
      *sum = trial;
      return;
    }
  }
}
