#include "runtime/terms.h"

#include <math.h>

static Datum evaluate(Inspector *inspector, const Expression *expression, const NodeUse *use);

// What is no list counts as a list of itself.
static size_t length_of(Datum datum) {
  return datum.kind == DATUM_LIST ? datum.list.count : 1;
}

static Datum item_of(Datum datum, size_t index) {
  return datum.kind == DATUM_LIST ? datum.list.at[index % datum.list.count] : datum;
}

// 0, 1 or unknown.
static Datum truth_of(Datum datum) {
  datum = length_of(datum) == 1 ? item_of(datum, 0) : unknown;
  return datum.kind == DATUM_ABSENT   ? datum_of(0)
         : datum.kind == DATUM_NUMBER ? datum_of(datum.number != 0)
                                      : unknown;
}

static bool is_number(Datum datum, double number) {
  return datum.kind == DATUM_NUMBER && datum.number == number;
}

static Datum combine_numbers(ExpressionKind kind, double a, double b) {
  switch (kind) {
  case EXPRESSION_EQUAL:
    return datum_of(a == b);
  case EXPRESSION_UNEQUAL:
    return datum_of(a != b);
  case EXPRESSION_AT_MOST:
    return datum_of(a <= b);
  case EXPRESSION_AT_LEAST:
    return datum_of(a >= b);
  case EXPRESSION_LESS:
    return datum_of(a < b);
  case EXPRESSION_GREATER:
    return datum_of(a > b);
  case EXPRESSION_ADD:
    return datum_of(a + b);
  case EXPRESSION_SUBTRACT:
    return datum_of(a - b);
  case EXPRESSION_MULTIPLY:
    return datum_of(a * b);
  default:
    return b == 0 ? unknown : datum_of(a - floor(a / b) * b);
  }
}

static Datum combine_items(ExpressionKind kind, Datum a, Datum b) {
  if (a.kind == DATUM_ABSENT || b.kind == DATUM_ABSENT)
    return absent;
  if (a.kind == DATUM_NUMBER && b.kind == DATUM_NUMBER)
    return combine_numbers(kind, a.number, b.number);
  if (a.kind == DATUM_TEXT && b.kind == DATUM_TEXT &&
      (kind == EXPRESSION_EQUAL || kind == EXPRESSION_UNEQUAL))
    return datum_of(slice_equals(a.text, b.text) == (kind == EXPRESSION_EQUAL));
  return unknown;
}

// Lists go item by item, and the shorter one is repeated.
static Datum combine(Inspector *inspector, ExpressionKind kind, Datum a, Datum b) {
  if (!length_of(a) || !length_of(b))
    return absent;
  size_t count = length_of(a) > length_of(b) ? length_of(a) : length_of(b);
  if (count == 1)
    return combine_items(kind, item_of(a, 0), item_of(b, 0));
  Datum *items = ARENA_NEW(&inspector->scratch, Datum, count);
  for (size_t i = 0; items && i < count; i++)
    items[i] = combine_items(kind, item_of(a, i), item_of(b, i));
  return items ? (Datum){DATUM_LIST, .list = {items, count}} : unknown;
}

// `decisive` is 1 for "or", and 0 for "and".
static Datum connect(Datum a, Datum b, double decisive) {
  return is_number(a, decisive) || (a.kind == DATUM_UNKNOWN && !is_number(b, decisive)) ? a : b;
}

static Datum reduce(Callee callee, Datum list) {
  if (list.kind == DATUM_UNKNOWN || list.kind == DATUM_ABSENT)
    return list;
  if (callee == CALL_LEN)
    return datum_of((double)length_of(list));
  Datum result = callee == CALL_ANY ? datum_of(0) : absent;
  for (size_t i = 0; i < length_of(list); i++) {
    Datum item = item_of(list, i);
    if (callee == CALL_ANY)
      result = connect(result, truth_of(item), 1);
    else if (item.kind != DATUM_NUMBER)
      return unknown;
    else if (!i || (callee == CALL_MIN ? item.number < result.number : item.number > result.number))
      result = item;
  }
  return result;
}

static Datum index_into(Datum list, double index) {
  if (list.kind != DATUM_LIST)
    return list.kind == DATUM_ABSENT ? absent : unknown;
  index += index < 0 ? (double)list.list.count : 0;
  return index >= 0 && index < (double)list.list.count ? list.list.at[(size_t)index] : absent;
}

static Datum find_in(Inspector *inspector, Datum item, const Expression *tuple, const NodeUse *use) {
  Datum found = datum_of(0);
  for (; tuple; tuple = tuple->right)
    found = connect(
        found, truth_of(combine(inspector, EXPRESSION_EQUAL, item, evaluate(inspector, tuple->left, use))),
        1);
  return found;
}

static Datum evaluate(Inspector *inspector, const Expression *expression, const NodeUse *use) {
  ExpressionKind kind = expression->kind;
  if (kind == EXPRESSION_NUMBER)
    return datum_of(expression->number);
  if (kind == EXPRESSION_TEXT)
    return (Datum){DATUM_TEXT, .text = expression->text};
  if (kind == EXPRESSION_NAME || (kind == EXPRESSION_CALL && expression->callee < CALL_LEN))
    return term_of_node(inspector, expression, use);
  Datum left = evaluate(inspector, expression->left, use);
  switch (kind) {
  case EXPRESSION_CALL:
    return reduce(expression->callee, left);
  case EXPRESSION_INDEX:
    return index_into(left, expression->number);
  case EXPRESSION_NOT:
    return combine_items(EXPRESSION_EQUAL, truth_of(left), datum_of(0));
  case EXPRESSION_IN:
    return find_in(inspector, left, expression->right, use);
  case EXPRESSION_NOT_IN:
    return left.kind == DATUM_ABSENT
               ? absent
               : combine_items(EXPRESSION_EQUAL, find_in(inspector, left, expression->right, use),
                               datum_of(0));
  case EXPRESSION_OR:
  case EXPRESSION_AND: {
    double decisive = kind == EXPRESSION_OR;
    left = truth_of(left);
    return is_number(left, decisive)
               ? left
               : connect(left, truth_of(evaluate(inspector, expression->right, use)), decisive);
  }
  default:
    return combine(inspector, kind, left, evaluate(inspector, expression->right, use));
  }
}

bool predicate_holds(Inspector *inspector, const Expression *predicate, const NodeUse *use) {
  bool holds = is_number(truth_of(evaluate(inspector, predicate, use)), 1);
  arena_reset(&inspector->scratch);
  return holds;
}
