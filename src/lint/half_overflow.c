// Constants that are infinite in float16, and reach a node that makes NaN of that.
#include "lint/constants.h"
#include "lint/half.h"
#include "lint/linter.h"

typedef struct {
  const Value *constant; // NULL if there is none
  double number;
  bool may_vanish;  // data or a slice may take it away, unless it is a mask
  bool spares_rows; // each row of the constant keeps a finite element
  bool is_tested;   // a node compares it, so a Where may replace it
  const Node *cast;
  bool is_reported;
} Overflow;

typedef struct {
  const Linter *linter;
  ConstantReader *reader;
  Overflow **carried; // by value: the infinity that it may hold. NULL until there is one
} OverflowSearch;

static bool spares_rows(const TracedConstant *constant, Numbers numbers) {
  const Tensor *tensor = constant->tensor;
  if (!tensor || !tensor->rank || numbers.count < 2)
    return false;
  size_t width = (size_t)tensor->dims[tensor->rank - 1], masked = 0;
  for (size_t i = 0; i < numbers.count && masked < width; i++)
    masked = (i % width ? masked : 0) + half_overflows(numbers.at[i]);
  return masked < width;
}

static Overflow overflow_in(ConstantReader *reader, const TracedConstant *constant) {
  if (constant->narrowing || constant->element == ELEMENT_FLOAT16)
    return (Overflow){0};
  Numbers numbers = constant_read(reader, constant);
  for (size_t i = 0; i < numbers.count; i++)
    if (half_overflows(numbers.at[i]))
      return (Overflow){.constant = constant->value,
                        .number = numbers.at[i],
                        .spares_rows = spares_rows(constant, numbers)};
  return (Overflow){0};
}

// The inputs from `first` up to `end`.
typedef struct {
  size_t first, end;
} InputRange;

// Those whose elements may come out as they went in.
static InputRange copied_inputs(const ConstantReader *reader, const Node *node) {
  if (node_is(node, "Where"))
    return (InputRange){1, 3};
  if (node_is(node, "Concat"))
    return (InputRange){0, node->input_count};
  Element target = cast_target(reader, node);
  bool copies = target == ELEMENT_FLOAT || target == ELEMENT_DOUBLE || node_rearranges(node) ||
                NODE_IS_ANY(node, "Slice", "Trilu");
  return (InputRange){0, copies};
}

// Masks are built in float32, by selection or as (1 - mask) * lowest, and cast afterwards.
static Overflow overflow_before(ConstantReader *reader, const Value *value, int *steps_left) {
  TracedConstant constant = constant_behind(reader, value);
  const Node *node = producer_of(value);
  if (constant.value || !node)
    return overflow_in(reader, &constant);
  bool combines = NODE_IS_ANY(node, "Add", "Mul");
  InputRange inputs = combines ? (InputRange){0, 2} : copied_inputs(reader, node);
  for (size_t i = inputs.first; i < inputs.end && *steps_left; i++) {
    --*steps_left;
    Overflow overflow = overflow_before(reader, input_value(node, i), steps_left);
    bool may_vanish = combines || node_is(node, "Slice");
    overflow.may_vanish |= may_vanish;
    // To add one number to all is to shift the data.
    bool shifts = node_is(node, "Add") && constant_behind(reader, input_value(node, i)).count == 1;
    if (!overflow.constant || shifts || (may_vanish && overflow.number > 0))
      continue;
    // A constant factor may be there to bring it into range.
    if (!node_is(node, "Mul") || !constant_behind(reader, input_value(node, 1 - i)).value)
      return overflow;
  }
  return (Overflow){0};
}

static Overflow *carried_by(const OverflowSearch *search, const Node *node, size_t input) {
  const Value *value = input_value(node, input);
  return value && search->carried ? search->carried[value->index] : NULL;
}

static void carry(OverflowSearch *search, const Node *node, Overflow *overflow) {
  const Value *output = node->output_count ? node_outputs(node)->value : NULL;
  if (!search->carried)
    search->carried = ARENA_NEW(search->linter->scratch, Overflow *, search->linter->model->values.count);
  if (search->carried && output &&
      (!search->carried[output->index] || search->carried[output->index]->spares_rows))
    search->carried[output->index] = overflow;
}

static void start_at_cast(OverflowSearch *search, const Node *cast) {
  int steps_left = LIMIT_TRACED_NODES;
  Overflow overflow = overflow_before(search->reader, input_value(cast, 0), &steps_left);
  overflow.cast = cast;
  if (overflow.constant)
    carry(search, cast, arena_copy(search->linter->scratch, &overflow, 1, sizeof overflow));
  else if (carried_by(search, cast, 0))
    carry(search, cast, carried_by(search, cast, 0));
}

static void finish(const Linter *linter, const Value *constant, const char *likeness) {
  findings_about(linter->findings, constant->name->text);
  findings_help(linter->findings, "keep it within 65504 (a mask needs no more than -1e4), or leave these "
                                  "nodes in float32");
  findings_liken(linter->findings, slice_of(likeness));
}

static void report(const OverflowSearch *search, Overflow *overflow, const Node *node, const char *effect) {
  if (overflow->is_reported)
    return;
  overflow->is_reported = true;
  findings_add(search->linter->findings, RULE_FLOAT16_OVERFLOW, place_of_node(overflow->cast),
               "constant '%s' holds %g, which the cast to float16 makes infinite; it reaches %s '%s', %s",
               overflow->constant->name->text, overflow->number, node->op_type->text, node_label(node)->text,
               effect);
  const char *likeness = arena_format(search->linter->scratch, "%s %g", effect, overflow->number);
  finish(search->linter, overflow->constant, likeness ? likeness : effect);
}

static bool is_never_zero(ConstantReader *reader, const Value *value) {
  TracedConstant constant = constant_behind(reader, value);
  Numbers numbers = constant_read(reader, &constant);
  for (size_t i = 0; i < numbers.count; i++)
    if (numbers.at[i] == 0)
      return false;
  return numbers.count > 0;
}

static bool has_infinity(Numbers numbers) {
  for (size_t i = 0; i < numbers.count; i++)
    if (isinf(numbers.at[i]))
      return true;
  return false;
}

// A stored infinity may be meant, as in a causal mask. As a factor it is not.
static void check_stored_factor(const OverflowSearch *search, const Node *node, size_t input) {
  TracedConstant factor = constant_behind(search->reader, input_value(node, input));
  // Longer ones are the weights of normalisations, which are too many to read.
  if (factor.element != ELEMENT_FLOAT16 || factor.count > LIMIT_COMPUTED_ELEMENTS ||
      !has_infinity(constant_read(search->reader, &factor)) ||
      is_never_zero(search->reader, input_value(node, 1 - input)))
    return;
  findings_add(search->linter->findings, RULE_FLOAT16_OVERFLOW, place_of_node(node),
               "Mul has the infinite float16 constant '%s' as a factor, so 0 gives NaN",
               factor.value->name->text);
  finish(search->linter, factor.value, "stored infinite factor");
}

static void follow(OverflowSearch *search, const Node *node, size_t input, Overflow *overflow) {
  if (NODE_IS_ANY(node, "Softmax", "LogSoftmax")) {
    if (overflow->number > 0)
      report(search, overflow, node, "which then gives NaN");
    else if (!overflow->spares_rows)
      report(search, overflow, node, "where a row that is masked throughout gives NaN");
  } else if (NODE_IS_ANY(node, "IsInf", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Equal")) {
    overflow->is_tested = true;
  } else if (node_is(node, "Slice") && input == 0) {
    overflow->may_vanish = true;
    carry(search, node, overflow->number < 0 ? overflow : NULL);
  } else if (node_is(node, "Mul") && is_never_zero(search->reader, input_value(node, 1 - input))) {
    carry(search, node, overflow);
  } else if (NODE_IS_ANY(node, "Mul", "MatMul", "Conv") || (node_is(node, "Gemm") && input < 2)) {
    if (!overflow->may_vanish)
      report(search, overflow, node, "whose products are then infinite or NaN");
  } else if (!overflow->is_tested || !node_is(node, "Where")) {
    InputRange copied = copied_inputs(search->reader, node);
    if ((input >= copied.first && input < copied.end) || NODE_IS_ANY(node, "Add", "Sub", "Sum", "Neg") ||
        (node_is(node, "Div") && input == 0))
      carry(search, node, overflow);
  }
}

static void visit(OverflowSearch *search, const Node *node) {
  if (cast_target(search->reader, node) == ELEMENT_FLOAT16) {
    start_at_cast(search, node);
    return;
  }
  for (size_t i = 0; i < 2 && node_is(node, "Mul"); i++)
    check_stored_factor(search, node, i);
  for (size_t i = 0; search->carried && i < node->input_count; i++) {
    Overflow *overflow = carried_by(search, node, i);
    if (overflow)
      follow(search, node, i, overflow);
  }
}

void lint_half_overflow(const Linter *linter, ConstantReader *reader) {
  OverflowSearch search = {linter, reader, NULL};
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      visit(&search, graph_node_in_order(graph, i));
      constants_forget(reader);
    }
  }
}
