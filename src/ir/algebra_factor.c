// Finding the products that the normal form has multiplied out.
#include "ir/algebra_form.h"

// The sum of the terms that have the atom, each without it.
static Dim cofactor_of(Algebra *algebra, Dim dim, FormId atom) {
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, dim.expression, &single, &terms);
  Polynomial cofactor;
  polynomial_start(&cofactor, algebra, dim_of(0));
  for (size_t i = 0; i < count; i++) {
    FormId rest = monomial_divide(algebra, terms[i].monomial, atom);
    if (rest != FORM_FAILED)
      polynomial_add_term(&cofactor, 1, terms[i].coefficient, rest);
  }
  return polynomial_finish(&cofactor);
}

static bool has_factor(Algebra *algebra, Dim dim, Dim factor, Factoring *factoring) {
  if (factor.kind != DIM_EXPRESSION)
    return false;
  *factoring = (Factoring){.factors = {factor}};
  factoring->factors[1] = division_long(algebra, dim, factor, &factoring->rest);
  return factoring->factors[1].kind == DIM_EXPRESSION;
}

bool factoring_of(Algebra *algebra, Dim dim, Factoring *factoring) {
  Term single;
  const Term *terms;
  size_t count = dim_is_known(dim) ? form_terms(algebra, dim.expression, &single, &terms) : 0;
  if (count < 2)
    return false;
  Dim primitive;
  Term content = division_content(algebra, dim, &primitive);
  if (content.monomial != FORM_ONE)
    return has_factor(algebra, dim,
                      dim_multiply(algebra, form_dim(content.monomial), dim_of(content.coefficient)),
                      factoring);
  // An atom of one factor has the other factor in its cofactor.
  for (size_t i = 0; i < count; i++) {
    const FormId *atoms;
    if (form_factors(algebra, &terms[i].monomial, &atoms) < 2)
      continue;
    division_content(algebra, cofactor_of(algebra, dim, atoms[0]), &primitive);
    if (has_factor(algebra, dim, primitive, factoring))
      return true;
  }
  return false;
}
