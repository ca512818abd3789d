// Einsum.
#include "ops/equation.h"
#include "ops/operators.h"

typedef struct {
  Dim sizes[LETTERS];
  size_t uses[LETTERS];
  bool is_stretched[LETTERS]; // its first size was 1, and a later one was not
  Shape ellipsis;             // what all the ellipses broadcast to
  int ellipsis_rank;          // of the last one; RANK_UNKNOWN before the first
} Labels;

static void fail_equation(Op *op, Breach breach, const char *problem, Slice part) {
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, op_slice_text(op, op_string(op, "equation")),
             "has the equation '%s', where '%s' %s", op_slice_text(op, op_string(op, "equation")),
             op_slice_text(op, part), problem);
  op_help(
      op,
      "write a term of letters, with at most one '...', for each input and the output, as in 'bij,bjk->bik'");
}

// Runtimes stretch a size of 1, as NumPy does.
static void label(Op *op, Labels *labels, char letter, Dim size) {
  Dim *known = &labels->sizes[(int)letter];
  if (!labels->uses[(int)letter]++) {
    *known = size;
    return;
  }
  Condition stretches = op_either(op, op_equal(op, *known, dim_of(1)), op_equal(op, size, dim_of(1)));
  Breach broken = op_require(op, UNRUNNABLE, op_either(op, stretches, op_equal(op, *known, size)));
  if (broken) {
    op_fail_on(op, broken, RULE_SHAPE_MISMATCH, (char[]){letter, 0},
               "gives the label '%c' the sizes %s and %s", letter, op_dim_text(op, *known),
               op_dim_text(op, size));
    op_help(op, "dimensions with one label must have one size");
  } else {
    labels->is_stretched[(int)letter] |= dim_is(*known, 1) && !dim_is(size, 1);
    // onnx.checker keeps the first size.
    if (!op_is_reference(op))
      *known = shape_dim(op_broadcast(op, UNRUNNABLE, SHAPE(*known), SHAPE(size)), 0);
  }
}

static void require_same_ellipsis(Op *op, Labels *labels, Shape hidden) {
  if (hidden.rank == RANK_UNKNOWN)
    return;
  if (labels->ellipsis_rank != RANK_UNKNOWN && labels->ellipsis_rank != hidden.rank) {
    op_fail_on(op, REJECTED_IF_SEEN, RULE_RANK_MISMATCH, "...",
               "has a '...' that stands for %d dimension%s, and another for %d", labels->ellipsis_rank,
               PLURAL(labels->ellipsis_rank), hidden.rank);
    op_help(op, "every '...' must stand for as many dimensions; Unsqueeze the shorter input");
  }
  labels->ellipsis_rank = hidden.rank;
}

static void label_input(Op *op, Labels *labels, size_t input, Subscripts term) {
  Shape shape = op_shape(op, input);
  op_require_rank_between(op, REJECTED, input, term.letter_count,
                          term.ellipsis < 0 ? term.letter_count : LIMIT_RANK);
  int seen = 0;
  for (size_t i = 0; i < term.text.length; i++) {
    if (is_subscript(term.text.data[i]))
      label(op, labels, term.text.data[i], shape_dim(shape, subscripts_axis(term, seen++)));
  }
  if (term.ellipsis >= 0) {
    Shape hidden = shape_slice(shape, term.ellipsis, (int64_t)shape.rank - term.letter_count + term.ellipsis);
    require_same_ellipsis(op, labels, hidden);
    // onnx.checker replaces only a 1.
    for (int i = 0; op_is_reference(op) && labels->ellipsis.rank == hidden.rank && i < hidden.rank; i++)
      if (!dim_is_number(labels->ellipsis.dims[i]))
        hidden = op_with_dim(op, hidden, i, dim_of(1));
    labels->ellipsis = op_broadcast(op, UNRUNNABLE, labels->ellipsis, hidden);
  }
}

// The ellipsis, then the labels that occur once, in the order of their codes.
static Shape implicit_output(Op *op, const Labels *labels) {
  Shape shape = labels->ellipsis;
  for (int letter = 0; letter < LETTERS; letter++)
    if (labels->uses[letter] == 1)
      shape = op_append(op, shape, labels->sizes[letter]);
  return shape;
}

static Shape explicit_output(Op *op, const Labels *labels, Subscripts term) {
  bool is_taken[LETTERS] = {false};
  Shape shape = shape_scalar();
  int seen = 0;
  for (size_t i = 0; i < term.text.length; i++) {
    char letter = term.text.data[i];
    if (!is_subscript(letter))
      continue;
    if (is_taken[(int)letter] || !labels->uses[(int)letter]) {
      fail_equation(op, UNRUNNABLE, is_taken[(int)letter] ? "comes twice in the output" : "is in no input",
                    (Slice){&letter, 1});
      return shape_unknown();
    }
    is_taken[(int)letter] = true;
    if (labels->is_stretched[(int)letter]) {
      op_reference_skips_shapes(op);
      op_reference_refuses(op, NULL, "stretches the label '%c' from 1, where onnx.checker keeps the 1",
                           letter);
    }
    shape = op_append(op, seen++ == term.ellipsis ? op_join(op, shape, labels->ellipsis) : shape,
                      labels->sizes[(int)letter]);
  }
  return seen == term.ellipsis ? op_join(op, shape, labels->ellipsis) : shape;
}

static void einsum(Op *op) {
  Equation equation = equation_read(op);
  Slice inputs = equation.inputs, output = equation.output;
  size_t term_count = 1;
  for (size_t i = 0; i < inputs.length; i++)
    term_count += inputs.data[i] == ',';
  if (term_count != op_input_count(op)) {
    op_fail(op, rejected_if(inputs.length), RULE_INVALID_ATTRIBUTE_VALUE,
            "has %zu input%s, but its equation has %zu term%s for them", op_input_count(op),
            PLURAL(op_input_count(op)), term_count, PLURAL(term_count));
    op_help(op, "give the equation a term for each input, with commas between them");
    return;
  }

  Labels labels = {.ellipsis = shape_scalar(), .ellipsis_rank = RANK_UNKNOWN};
  Subscripts result = subscripts_read(output), malformed = result;
  for (size_t i = 0; i < term_count; i++) {
    Subscripts term = equation_take_input(&equation);
    malformed = term.is_malformed ? term : malformed;
    label_input(op, &labels, i, term);
  }
  op_set_shape(op, 0, output.data ? explicit_output(op, &labels, result) : implicit_output(op, &labels));
  if (malformed.is_malformed)
    fail_equation(op, TOLERATED, "is not a term", malformed.text);
}

static const Operator operators[] = {
    {"Einsum", 12, einsum},
};

const Family einsum_family = {"", operators, COUNT_OF(operators)};
