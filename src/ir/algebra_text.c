// Printing expressions as Python. Parts are sorted by their text, not by the order in which they were made.
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "ir/algebra_form.h"

// One of the terms, factors or operands of an expression.
typedef struct {
  Text text;
  int64_t coefficient;
  int rank; // lower ranks come first
} TextPart;

enum { RANK_SYMBOLS, RANK_COMPOUND, RANK_NUMBER, RANK_COUNT };

static void add_dim(Text *text, const Algebra *algebra, Dim dim);

static int compare_parts(const void *left, const void *right) {
  const TextPart *a = left, *b = right;
  if (a->rank != b->rank)
    return a->rank - b->rank;
  int order = slice_compare(text_slice(&a->text), text_slice(&b->text));
  return order ? order : (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

static void add_and_free(Text *text, TextPart *part) {
  text_add_slice(text, text_slice(&part->text));
  text_free(&part->text);
}

// Sorts the parts, adds them and frees them.
static void add_joined(Text *text, TextPart *parts, size_t count, const char *separator) {
  qsort(parts, count, sizeof *parts, compare_parts);
  for (size_t i = 0; i < count; i++) {
    text_add(text, i ? separator : "");
    add_and_free(text, &parts[i]);
  }
  free(parts);
}

static bool is_identifier(const Name *name) {
  static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  bool starts_with_digit = name->bytes[0] >= '0' && name->bytes[0] <= '9';
  return name->length && !starts_with_digit && strspn(name->bytes, characters) == name->length;
}

static bool is_division(Form form) {
  return form.kind == FORM_QUOTIENT || form.kind == FORM_REMAINDER;
}

// Whether it can stand on either side of // or % as it is.
static bool is_indivisible(const Algebra *algebra, Dim dim) {
  if (dim_is_number(dim))
    return dim.number >= 0;
  Form form = form_at(algebra, dim.expression);
  return dim.number == 0 && (form.kind == FORM_SYMBOL || form_is_extremum(form));
}

// Whether it is a product with no sign, which needs no parentheses before // or %.
static bool is_bare_product(const Algebra *algebra, Dim dim) {
  Term single;
  const Term *terms;
  return form_terms(algebra, dim.expression, &single, &terms) == 1 && dim.number == 0 &&
         terms[0].coefficient > 0 && !is_division(form_at(algebra, dim.expression));
}

static void add_operand(Text *text, const Algebra *algebra, Dim dim, bool is_bare) {
  text_add(text, is_bare ? "" : "(");
  add_dim(text, algebra, dim);
  text_add(text, is_bare ? "" : ")");
}

static void add_division(Text *text, const Algebra *algebra, Form form) {
  Dim a = form_operands(form)[0], b = form_operands(form)[1];
  add_operand(text, algebra, a, is_indivisible(algebra, a) || is_bare_product(algebra, a));
  text_add(text, form.kind == FORM_QUOTIENT ? "//" : "%");
  add_operand(text, algebra, b, is_indivisible(algebra, b));
}

static void add_extremum(Text *text, const Algebra *algebra, Form form, int64_t shift) {
  size_t count = form_operand_count(form);
  TextPart *parts = heap_array(text->heap, count, sizeof *parts);
  if (!parts)
    return;
  for (size_t i = 0; i < count; i++) {
    Dim operand = form_operands(form)[i];
    operand.number += shift;
    parts[i] =
        (TextPart){.text = {.heap = text->heap}, .rank = dim_is_number(operand) ? RANK_NUMBER : RANK_SYMBOLS};
    add_dim(&parts[i].text, algebra, operand);
  }
  text_add(text, form.kind == FORM_MIN ? "min(" : "max(");
  add_joined(text, parts, count, ", ");
  text_add(text, ")");
}

static void add_atom(Text *text, const Algebra *algebra, Form form, bool is_factor) {
  bool is_bare = form.kind == FORM_SYMBOL ? is_identifier(form.key) : !(is_factor && is_division(form));
  text_add(text, is_bare ? "" : "(");
  if (form.kind == FORM_SYMBOL)
    text_add_slice(text, name_slice(form.key));
  else if (is_division(form))
    add_division(text, algebra, form);
  else
    add_extremum(text, algebra, form, 0);
  text_add(text, is_bare ? "" : ")");
}

// Returns the monomial's rank.
static int add_monomial(Text *text, const Algebra *algebra, FormId monomial, bool is_factor) {
  const FormId *factors;
  size_t count = form_factors(algebra, &monomial, &factors);
  TextPart *parts = heap_array(text->heap, count, sizeof *parts);
  int rank = RANK_SYMBOLS;
  if (!parts)
    return rank;
  for (size_t i = 0; i < count; i++) {
    Form form = form_at(algebra, factors[i]);
    parts[i] = (TextPart){.text = {.heap = text->heap}};
    if (form.kind != FORM_SYMBOL)
      rank = parts[i].rank = RANK_COMPOUND;
    add_atom(&parts[i].text, algebra, form, is_factor || count > 1);
  }
  add_joined(text, parts, count, "*");
  return rank;
}

// Adds the sign and the coefficient, and frees the part.
static void add_term(Text *text, TextPart *part, bool is_first) {
  bool is_negative = part->coefficient < 0, is_constant = part->rank % RANK_COUNT == RANK_NUMBER;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)part->coefficient : (uint64_t)part->coefficient;
  if (is_first)
    text_add(text, is_negative ? "-" : "");
  else
    text_add(text, is_negative ? " - " : " + ");
  if (is_constant || magnitude != 1)
    text_format(text, "%" PRIu64 "%s", magnitude, is_constant ? "" : "*");
  add_and_free(text, part);
}

// What is added comes before what is subtracted. The constant comes last, unless only it can lead: 512 - seq.
static void add_sum(Text *text, const Algebra *algebra, Dim dim) {
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, dim.expression, &single, &terms);
  TextPart *parts = heap_array(text->heap, count + 1, sizeof *parts);
  if (!parts)
    return;
  bool has_positive = false;
  for (size_t i = 0; i < count; i++)
    has_positive |= terms[i].coefficient > 0;
  bool starts_with_minus = !has_positive && dim.number <= 0;
  for (size_t i = 0; i < count; i++) {
    int64_t coefficient = terms[i].coefficient;
    parts[i] = (TextPart){.text = {.heap = text->heap}, .coefficient = coefficient};
    parts[i].rank = add_monomial(&parts[i].text, algebra, terms[i].monomial,
                                 llabs(coefficient) != 1 || starts_with_minus);
    parts[i].rank += coefficient < 0 ? RANK_COUNT : 0;
  }
  if (dim.number)
    parts[count++] = (TextPart){.coefficient = dim.number,
                                .rank = RANK_NUMBER + (has_positive || starts_with_minus ? RANK_COUNT : 0)};
  qsort(parts, count, sizeof *parts, compare_parts);
  for (size_t i = 0; i < count; i++)
    add_term(text, &parts[i], i == 0);
  free(parts);
}

// max(n - 4, 0) + 1 reads better as max(n - 3, 1).
static bool takes_constant_in(const Algebra *algebra, Dim dim, Term *term) {
  Term single;
  const Term *terms;
  if (!dim.number || form_terms(algebra, dim.expression, &single, &terms) != 1)
    return false;
  *term = terms[0];
  Form form = form_at(algebra, term->monomial);
  if (!form_is_extremum(form) || form_operand_count(form) != 2 || term->coefficient < 0 ||
      dim.number % term->coefficient)
    return false;
  int64_t sum;
  const Dim *operands = form_operands(form);
  return (dim_is_number(operands[0]) || dim_is_number(operands[1])) &&
         checked_add(operands[0].number, dim.number / term->coefficient, &sum) &&
         checked_add(operands[1].number, dim.number / term->coefficient, &sum);
}

static void add_shifted_extremum(Text *text, const Algebra *algebra, Dim dim, Term term) {
  if (term.coefficient > 1)
    text_format(text, "%" PRId64 "*", term.coefficient);
  add_extremum(text, algebra, form_at(algebra, term.monomial), dim.number / term.coefficient);
}

static void add_factors(Text *text, Algebra *algebra, const Dim factors[static 2]);

// Returns its rank among the factors.
static int add_factor(Text *text, Algebra *algebra, Dim factor) {
  Factoring inner;
  if (factoring_of(algebra, factor, &inner) && !inner.rest) {
    add_factors(text, algebra, inner.factors);
    return RANK_COMPOUND;
  }
  Term term;
  bool is_bare = is_bare_product(algebra, factor) || takes_constant_in(algebra, factor, &term);
  add_operand(text, algebra, factor, is_bare);
  return is_bare ? RANK_SYMBOLS : RANK_COMPOUND;
}

static void add_factors(Text *text, Algebra *algebra, const Dim factors[static 2]) {
  TextPart *parts = heap_array(text->heap, 2, sizeof *parts);
  for (size_t i = 0; parts && i < 2; i++) {
    parts[i].text.heap = text->heap;
    parts[i].rank = add_factor(&parts[i].text, algebra, factors[i]);
  }
  if (parts)
    add_joined(text, parts, 2, "*");
}

// Factoring makes forms, so it works on a copy. False unless the factors are shorter than the sum.
static bool add_factored(Text *text, const Algebra *algebra, Dim dim) {
  Arena arena = {.heap = text->heap};
  Algebra *copy = algebra_new(&arena);
  Text factored = {.heap = text->heap}, sum = factored;
  Factoring factoring;
  if (copy && factoring_of(copy, dim_substitute(copy, algebra, dim, NULL), &factoring)) {
    add_factors(&factored, copy, factoring.factors);
    if (factoring.rest)
      add_term(&factored, &(TextPart){.coefficient = factoring.rest, .rank = RANK_NUMBER}, false);
    add_sum(&sum, algebra, dim);
  }
  bool is_shorter = factored.bytes.count && factored.bytes.count <= sum.bytes.count;
  if (is_shorter)
    text_add_slice(text, text_slice(&factored));
  text_free(&factored);
  text_free(&sum);
  arena_free(&arena);
  return is_shorter;
}

static bool is_sum_of_products(const Algebra *algebra, Dim dim) {
  Term single;
  const Term *terms;
  size_t count = form_terms(algebra, dim.expression, &single, &terms);
  for (size_t i = 0; count > 1 && i < count; i++)
    if (form_at(algebra, terms[i].monomial).kind == FORM_PRODUCT)
      return true;
  return false;
}

static void add_dim(Text *text, const Algebra *algebra, Dim dim) {
  Term term;
  if (dim_is_number(dim))
    text_format(text, "%" PRId64, dim.number);
  else if (takes_constant_in(algebra, dim, &term))
    add_shifted_extremum(text, algebra, dim, term);
  else if (!is_sum_of_products(algebra, dim) || !add_factored(text, algebra, dim))
    add_sum(text, algebra, dim);
}

void dim_add_text(Text *text, const Algebra *algebra, Dim dim) {
  if (dim_origin(algebra, dim) == ORIGIN_UNNAMED)
    text_add(text, "?");
  else if (!dim_is_number(dim) && dim.number == 0 && form_at(algebra, dim.expression).kind == FORM_SYMBOL)
    text_add_slice(text, name_slice(form_at(algebra, dim.expression).key));
  else
    add_dim(text, algebra, dim);
}
