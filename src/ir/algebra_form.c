// Interning forms, so that equal expressions have equal numbers.
#include "ir/algebra_form.h"

Algebra *algebra_new(Arena *arena) {
  Algebra *algebra = ARENA_NEW(arena, Algebra, 1);
  if (!algebra)
    return NULL;
  algebra->arena = arena;
  algebra->predicates = (Names){.arena = arena, .is_never_shown = true};
  for (size_t kind = 0; kind < FORM_KIND_COUNT; kind++)
    algebra->tables[kind].keys = (Names){.arena = arena, .is_never_shown = true};
  return algebra;
}

bool algebra_take_overflow(Algebra *algebra) {
  bool has_overflowed = algebra->has_overflowed;
  algebra->has_overflowed = false;
  return has_overflowed;
}

static FormId append(Algebra *algebra, Form form) {
  if (algebra->forms.count >= FORM_FAILED - 1) {
    algebra->arena->heap->exhausted = true;
    return FORM_FAILED;
  }
  if (form.kind != FORM_SYMBOL)
    form.bounds = bounds_of_form(algebra, form);
  form.size_from = UNBOUNDED;
  return VECTOR_PUSH(algebra->arena, algebra->forms, form) ? (FormId)algebra->forms.count : FORM_FAILED;
}

// `form` has its kind, size and origin.
static FormId intern(Algebra *algebra, Form form, const void *key, size_t length) {
  if (form.size > LIMIT_EXPRESSION_SIZE) {
    algebra->has_overflowed = true;
    return FORM_FAILED;
  }
  FormTable *table = &algebra->tables[form.kind];
  if (!VECTOR_RESERVE(algebra->arena, table->ids, table->ids.count + 1))
    return FORM_FAILED;
  form.key = names_intern(&table->keys, (Slice){key, length});
  if (!form.key)
    return FORM_FAILED;
  if (form.key->id == table->ids.count)
    table->ids.at[table->ids.count++] = append(algebra, form);
  return table->ids.at[form.key->id];
}

static void include_part(const Algebra *algebra, Form *whole, FormId id) {
  Form part = form_at(algebra, id);
  whole->size += part.size;
  if (part.origin > whole->origin)
    whole->origin = part.origin;
}

static Form symbol_form(Origin origin) {
  return (Form){
      .kind = FORM_SYMBOL, .bounds = {0, ALGEBRA_LARGEST_SIZE}, .size = 1, .origin = (uint8_t)origin};
}

Dim dim_variable(Algebra *algebra, Slice name, size_t index, Bounds bounds) {
  Form form = symbol_form(ORIGIN_INPUT);
  form.bounds = bounds;
  form.variable = (uint32_t)index + 1;
  return form_dim(intern(algebra, form, name.data, name.length));
}

Dim dim_declared(Algebra *algebra, Slice name) {
  return form_dim(intern(algebra, symbol_form(ORIGIN_DECLARED), name.data, name.length));
}

size_t algebra_fresh_count(const Algebra *algebra) {
  return algebra->fresh_count;
}

uint64_t algebra_revision(const Algebra *algebra) {
  return (uint64_t)algebra->fresh_count + algebra->assumption_count;
}

Dim dim_fresh(Algebra *algebra) {
  algebra->fresh_count++;
  return form_dim(append(algebra, symbol_form(ORIGIN_UNNAMED)));
}

Origin dim_origin(const Algebra *algebra, Dim dim) {
  if (dim.kind == DIM_EXPRESSION)
    return (Origin)form_at(algebra, dim.expression).origin;
  return dim_is_number(dim) ? ORIGIN_INPUT : ORIGIN_UNNAMED;
}

Dim form_atom(Algebra *algebra, FormKind kind, const Dim *operands, size_t count) {
  Form form = {.kind = (uint8_t)kind, .size = (uint32_t)count - 1};
  for (size_t i = 0; i < count; i++) {
    if (!dim_is_known(operands[i]))
      return dim_unknown();
    form.size += dim_is_number(operands[i]) || operands[i].number != 0;
    if (!dim_is_number(operands[i]))
      include_part(algebra, &form, operands[i].expression);
  }
  return form_dim(intern(algebra, form, operands, count * sizeof *operands));
}

FormId form_product(Algebra *algebra, const FormId *factors, size_t count) {
  if (count <= 1)
    return count ? factors[0] : FORM_ONE;
  Form form = {.kind = FORM_PRODUCT, .size = (uint32_t)count - 1};
  for (size_t i = 0; i < count; i++)
    include_part(algebra, &form, factors[i]);
  return intern(algebra, form, factors, count * sizeof *factors);
}

FormId form_sum(Algebra *algebra, const Term *terms, size_t count) {
  if (count == 1 && terms[0].coefficient == 1)
    return terms[0].monomial;
  Form form = {.kind = FORM_SUM, .size = (uint32_t)count - 1};
  for (size_t i = 0; i < count; i++) {
    form.size += terms[i].coefficient != 1;
    include_part(algebra, &form, terms[i].monomial);
  }
  return intern(algebra, form, terms, count * sizeof *terms);
}

size_t form_factors(const Algebra *algebra, const FormId *id, const FormId **factors) {
  *factors = id;
  if (*id == FORM_ONE)
    return 0;
  Form form = form_at(algebra, *id);
  if (form.kind != FORM_PRODUCT)
    return 1;
  *factors = (const void *)form.key->bytes;
  return form.key->length / sizeof **factors;
}

size_t form_terms(const Algebra *algebra, FormId id, Term *single, const Term **terms) {
  *single = (Term){.coefficient = 1, .monomial = id};
  *terms = single;
  if (id == FORM_ONE)
    return 0;
  Form form = form_at(algebra, id);
  if (form.kind != FORM_SUM)
    return 1;
  *terms = (const void *)form.key->bytes;
  return form.key->length / sizeof **terms;
}
