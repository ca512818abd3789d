#include "ir/predicate.h"

#include "ir/algebra_form.h"

const Predicate *predicate_false(void) {
  static const Predicate never = {.kind = PREDICATE_FALSE};
  return &never;
}

static const Predicate *intern(Algebra *algebra, Predicate predicate) {
  const Name *copy = names_intern(&algebra->predicates, (Slice){(const char *)&predicate, sizeof predicate});
  return copy ? (const Predicate *)(const void *)copy->bytes : NULL;
}

const Predicate *predicate_compare(Algebra *algebra, PredicateKind kind, Dim left, Dim right) {
  return intern(algebra, (Predicate){left, right, .kind = kind, .size = 1});
}

static const Predicate *combine(Algebra *algebra, PredicateKind kind, const Predicate *a,
                                const Predicate *b) {
  if (a == b || (a->kind == kind && (a->first == b || a->second == b)))
    return a;
  uint32_t size = a->size + b->size < INT32_MAX ? a->size + b->size : INT32_MAX;
  return intern(algebra, (Predicate){.first = a, .second = b, .kind = kind, .size = size});
}

const Predicate *predicate_all(Algebra *algebra, const Predicate *a, const Predicate *b) {
  if (!a || !b)
    return a ? a : b;
  return a->kind == PREDICATE_FALSE   ? a
         : b->kind == PREDICATE_FALSE ? b
                                      : combine(algebra, PREDICATE_ALL, a, b);
}

const Predicate *predicate_any(Algebra *algebra, const Predicate *a, const Predicate *b) {
  if (!a || !b)
    return NULL;
  return a->kind == PREDICATE_FALSE   ? b
         : b->kind == PREDICATE_FALSE ? a
                                      : combine(algebra, PREDICATE_ANY, a, b);
}

const Predicate *predicate_not(Algebra *algebra, const Predicate *predicate) {
  if (!predicate || predicate->kind == PREDICATE_FALSE)
    return predicate ? NULL : predicate_false();
  return intern(algebra, (Predicate){.first = predicate, .kind = PREDICATE_NOT, .size = predicate->size});
}

void predicate_visit_variables(const Algebra *algebra, const Predicate *predicate, VisitVariable *visit,
                               void *context) {
  if (!predicate)
    return;
  dim_visit_variables(algebra, predicate->left, visit, context);
  dim_visit_variables(algebra, predicate->right, visit, context);
  predicate_visit_variables(algebra, predicate->first, visit, context);
  predicate_visit_variables(algebra, predicate->second, visit, context);
}

int64_t predicate_period(const Algebra *algebra, const Predicate *predicate, size_t variable) {
  if (!predicate)
    return 1;
  if (predicate->first)
    return period_of_both(predicate_period(algebra, predicate->first, variable),
                          predicate_period(algebra, predicate->second, variable));
  return period_of_both(dim_period(algebra, predicate->left, variable),
                        dim_period(algebra, predicate->right, variable));
}
