#include "ops/equation.h"

static Slice without_spaces(const Op *op, Slice text) {
  char *kept = arena_allocate(op_scratch(op), text.length);
  size_t length = 0;
  for (size_t i = 0; kept && i < text.length; i++)
    if (text.data[i] != ' ')
      kept[length++] = text.data[i];
  return (Slice){kept ? kept : "", length};
}

// Cuts `rest` at the first `separator` and returns what came before. Without one, `rest` ends up with no
// data.
static Slice take_until(Slice *rest, const char *separator) {
  Slice whole = *rest;
  size_t skipped = strlen(separator);
  for (size_t i = 0; i < whole.length; i++) {
    if (slice_starts_with((Slice){whole.data + i, whole.length - i}, separator)) {
      *rest = (Slice){whole.data + i + skipped, whole.length - i - skipped};
      return (Slice){whole.data, i};
    }
  }
  *rest = (Slice){0};
  return whole;
}

Subscripts subscripts_read(Slice text) {
  Subscripts term = {text, 0, -1, false};
  for (size_t i = 0; i < text.length; i++) {
    if (is_subscript(text.data[i])) {
      term.letter_count++;
    } else if (term.ellipsis < 0 && slice_starts_with((Slice){text.data + i, text.length - i}, "...")) {
      term.ellipsis = term.letter_count;
      i += 2;
    } else {
      term.is_malformed = true;
    }
  }
  return term;
}

Equation equation_read(const Op *op) {
  Slice rest = without_spaces(op, op_string(op, "equation")), inputs = take_until(&rest, "->");
  return (Equation){inputs, rest};
}

Subscripts equation_take_input(Equation *equation) {
  return subscripts_read(take_until(&equation->inputs, ","));
}
