// Epsilons that are 0 in float16, and so no longer guard a division or a logarithm.
#include "lint/constants.h"
#include "lint/half.h"
#include "lint/linter.h"

// 0 unless the node raises to a constant power.
static double exponent_of(ConstantReader *reader, const Node *node) {
  double number = 0;
  if (node_is(node, "Pow")) {
    TracedConstant exponent = constant_behind(reader, input_value(node, 1));
    constant_read_scalar(reader, &exponent, &number);
  }
  return number;
}

// The operand that must not be 0, or NULL.
static const Value *divisor_of(ConstantReader *reader, const Node *node) {
  if (node_is(node, "Div"))
    return input_value(node, 1);
  return NODE_IS_ANY(node, "Reciprocal", "Log") || exponent_of(reader, node) < 0 ? input_value(node, 0)
                                                                                 : NULL;
}

// The node that decides whether the value is 0, or NULL.
static const Node *source_of_zero(ConstantReader *reader, const Value *value) {
  const Node *node = producer_of(value);
  for (int step = 0; node && step < LIMIT_TRACED_NODES; step++, node = producer_of(input_value(node, 0)))
    if (!node_is(node, "Sqrt") && !node_rearranges(node) && !element_is_float(cast_target(reader, node)) &&
        !(exponent_of(reader, node) > 0))
      return node;
  return NULL;
}

// A stored 0 does not say what it once was, so it counts only beside what epsilons are added to.
static bool needs_epsilon(ConstantReader *reader, const Value *value) {
  const Node *node = source_of_zero(reader, value);
  return node && NODE_IS_ANY(node, "ReduceMean", "ReduceSum", "ReduceSumSquare", "ReduceL1", "ReduceL2",
                             "GlobalAveragePool", "Softmax");
}

static bool has_other_guard(ConstantReader *reader, const Value *value) {
  const Node *node = source_of_zero(reader, value);
  for (size_t i = 0; node && NODE_IS_ANY(node, "Add", "Max", "Clip") && i < 2; i++) {
    TracedConstant bound = constant_behind(reader, input_value(node, i));
    double number;
    if (constant_read_scalar(reader, &bound, &number) && number > HALF_UNDERFLOW)
      return true;
  }
  return false;
}

static void check_epsilon(const Linter *linter, ConstantReader *reader, const Node *guard, size_t input,
                          const Node *node) {
  TracedConstant epsilon = constant_behind(reader, input_value(guard, input));
  double number;
  if ((!epsilon.narrowing && epsilon.element != ELEMENT_FLOAT16) ||
      !constant_read_scalar(reader, &epsilon, &number))
    return;
  const Value *guarded = input_value(guard, 1 - input);
  if (epsilon.narrowing ? !half_underflows(number) || has_other_guard(reader, guarded)
                        : number != 0 || !needs_epsilon(reader, guarded))
    return;
  Findings *findings = linter->findings;
  const char *fate = epsilon.narrowing
                         ? arena_format(linter->scratch, "is %g, which the cast to float16 makes 0", number)
                         : "is stored as 0 in float16";
  if (!fate)
    return;
  findings_add(findings, RULE_FLOAT16_ZERO_EPSILON, place_of_node(node),
               "epsilon '%s' %s, so nothing keeps 0 from %s", epsilon.value->name->text, fate,
               node_is(node, "Log") ? "this logarithm" : "this divisor");
  findings_about(findings, epsilon.value->name->text);
  findings_help(findings, "float16 has nothing between 0 and 6e-8: use an epsilon such as 1e-5, or leave "
                          "these nodes in float32");
  findings_liken(findings, slice_of(epsilon.narrowing ? "epsilon cast to 0" : "epsilon stored as 0"));
}

static void visit(const Linter *linter, ConstantReader *reader, const Node *node) {
  const Node *guard = source_of_zero(reader, divisor_of(reader, node));
  if (!guard || !NODE_IS_ANY(guard, "Add", "Max", "Clip") ||
      (node_is(guard, "Max") && guard->input_count != 2))
    return;
  check_epsilon(linter, reader, guard, 1, node);
  if (!node_is(guard, "Clip"))
    check_epsilon(linter, reader, guard, 0, node);
}

void lint_half_epsilons(const Linter *linter, ConstantReader *reader) {
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      visit(linter, reader, &graph->nodes.at[i]);
      constants_forget(reader);
    }
  }
}
