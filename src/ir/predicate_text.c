// Printing predicates as Python.
#include "ir/predicate.h"

static void add_comparison(Text *text, Algebra *algebra, const Predicate *comparison) {
  Dim left, right;
  predicate_sides(algebra, comparison, &left, &right);
  bool is_equation = comparison->kind == PREDICATE_EQUAL;
  bool is_turned = dim_is_number(left) || (is_equation && dim_as_variable(algebra, right) != NO_VARIABLE);
  dim_add_text(text, algebra, is_turned ? right : left);
  text_add(text, is_equation ? " == " : is_turned ? " >= " : " <= ");
  dim_add_text(text, algebra, is_turned ? left : right);
}

static void add_member(Text *text, Algebra *algebra, const Predicate *member, PredicateKind whole) {
  bool is_bare = !member->first || member->kind == whole;
  text_add(text, is_bare ? "" : "(");
  predicate_add_text(text, algebra, member);
  text_add(text, is_bare ? "" : ")");
}

void predicate_add_text(Text *text, Algebra *algebra, const Predicate *predicate) {
  if (!predicate || predicate->kind == PREDICATE_FALSE) {
    text_add(text, predicate ? "0 == 1" : "0 == 0");
  } else if (!predicate->first) {
    add_comparison(text, algebra, predicate);
  } else {
    text_add(text, predicate->second ? "" : "not ");
    add_member(text, algebra, predicate->first, predicate->kind);
    if (predicate->second) {
      text_add(text, predicate->kind == PREDICATE_ALL ? " and " : " or ");
      add_member(text, algebra, predicate->second, predicate->kind);
    }
  }
}
