// Looking into expressions, and building them again from other parts.
#include "ir/algebra_form.h"

size_t dim_as_variable(const Algebra *algebra, Dim dim) {
  uint32_t variable =
      dim.kind == DIM_EXPRESSION && !dim.number ? form_at(algebra, dim.expression).variable : 0;
  return variable ? variable - 1 : NO_VARIABLE;
}

// The forms that it is made of, one at each call; FORM_FAILED after the last. A number's is FORM_ONE.
static FormId part_at(Form form, size_t index) {
  if (form.kind == FORM_SYMBOL)
    return FORM_FAILED;
  const void *parts = form.key->bytes;
  if (form.kind == FORM_SUM)
    return index < form.key->length / sizeof(Term) ? ((const Term *)parts)[index].monomial : FORM_FAILED;
  if (form.kind == FORM_PRODUCT)
    return index < form.key->length / sizeof(FormId) ? ((const FormId *)parts)[index] : FORM_FAILED;
  return index < form_operand_count(form) ? form_operands(form)[index].expression : FORM_FAILED;
}

static void visit_form(const Algebra *algebra, FormId id, VisitVariable *visit, void *context) {
  if (id == FORM_ONE)
    return;
  Form form = form_at(algebra, id);
  if (form.variable)
    visit(context, form.variable - 1);
  for (size_t i = 0; (id = part_at(form, i)) != FORM_FAILED; i++)
    visit_form(algebra, id, visit, context);
}

void dim_visit_variables(const Algebra *algebra, Dim dim, VisitVariable *visit, void *context) {
  visit_form(algebra, dim.expression, visit, context);
}

static void cross_out(void *context, size_t variable) {
  size_t *wanted = context;
  *wanted = variable == *wanted ? NO_VARIABLE : *wanted;
}

bool dim_has_variable(const Algebra *algebra, Dim dim, size_t variable) {
  dim_visit_variables(algebra, dim, cross_out, &variable);
  return variable == NO_VARIABLE;
}

static Dim copy_symbol(Algebra *to, Form form) {
  if (form.variable)
    return dim_variable(to, name_slice(form.key), form.variable - 1, form.bounds);
  return form.key ? dim_declared(to, name_slice(form.key)) : dim_unknown();
}

static Dim substitute_in(Algebra *to, const Algebra *from, FormId id, const Dim *values) {
  static Dim (*const operations[])(Algebra *, Dim, Dim) = {[FORM_QUOTIENT] = dim_floor_divide,
                                                           [FORM_REMAINDER] = dim_modulo,
                                                           [FORM_MIN] = dim_min,
                                                           [FORM_MAX] = dim_max,
                                                           [FORM_PRODUCT] = dim_multiply,
                                                           [FORM_SUM] = dim_add};
  Form form = form_at(from, id);
  if (form.kind == FORM_SYMBOL)
    return !values ? copy_symbol(to, form) : form.variable ? values[form.variable - 1] : dim_unknown();
  Dim result = dim_unknown();
  for (size_t i = 0; (id = part_at(form, i)) != FORM_FAILED; i++) {
    Dim part = form.kind == FORM_SUM || form.kind == FORM_PRODUCT
                   ? substitute_in(to, from, id, values)
                   : dim_substitute(to, from, form_operands(form)[i], values);
    if (form.kind == FORM_SUM)
      part = dim_multiply(to, part, dim_of(((const Term *)(const void *)form.key->bytes)[i].coefficient));
    result = i ? operations[form.kind](to, result, part) : part;
  }
  return result;
}

Dim dim_substitute(Algebra *to, const Algebra *from, Dim dim, const Dim *values) {
  if (dim.kind != DIM_EXPRESSION)
    return dim;
  return dim_add(to, substitute_in(to, from, dim.expression, values), dim_of(dim.number));
}

// Of a maximum, an operand that never gets so high plays no part, and one that gets no higher may as well be
// there.
Dim dim_where_at_least(Algebra *algebra, Dim dim, int64_t lowest) {
  if (dim.kind != DIM_EXPRESSION || form_at(algebra, dim.expression).kind != FORM_MAX)
    return dim;
  Form form = form_at(algebra, dim.expression);
  Dim result = dim_unknown();
  for (size_t i = 0; i < form_operand_count(form); i++) {
    Dim operand = dim_add(algebra, form_operands(form)[i], dim_of(dim.number));
    if (!dim_is_known(operand))
      return dim;
    int64_t high = bounds_of_dim(algebra, operand).high;
    operand = high == lowest ? dim_of(lowest) : operand;
    if (high >= lowest)
      result = dim_is_known(result) ? dim_max(algebra, result, operand) : operand;
  }
  return dim_is_known(result) ? result : dim;
}

static int64_t period_of(const Algebra *algebra, FormId id, size_t variable) {
  if (id == FORM_ONE || !dim_has_variable(algebra, form_dim(id), variable))
    return 1;
  Form form = form_at(algebra, id);
  int64_t period = 1;
  for (size_t i = 0; (id = part_at(form, i)) != FORM_FAILED; i++)
    period = period_of_both(period, period_of(algebra, id, variable));
  if (!form_is_by_number(form, FORM_QUOTIENT) && !form_is_by_number(form, FORM_REMAINDER))
    return period;
  int64_t divisor = form_operands(form)[1].number;
  return divisor <= LIMIT_PERIOD ? period_of_both(period * divisor, 1) : 0;
}

int64_t dim_period(const Algebra *algebra, Dim dim, size_t variable) {
  return period_of(algebra, dim.expression, variable);
}
