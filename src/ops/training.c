// The optimisers and Gradient, of ai.onnx.preview.training.
#include "ops/operators.h"

// The learning rate and the update count come first. Then there are groups of equal length: the tensors,
// their gradients, and each kind of state. The outputs are the same groups without the gradients.
enum { FIRST_TENSOR = 2, STATELESS_GROUPS = 2 };

// An update has the type of what it replaces. The specification lets broadcasting make it larger, while
// onnx.checker does not, so only what both agree on is kept.
static void set_update(Op *op, size_t output, size_t input, Shape broadcast) {
  const Type *before = op_type(op, input), *after = type_with_shape(op_types(op), before, broadcast);
  const Type *agreed = type_shapes_conflict(before, after) ? type_union(op_types(op), before, after) : before;
  op_set_type(
      op, output,
      type_with_shape(op_types(op), before, op_disputed_shape(op, type_shape(agreed), type_shape(before))));
}

static void update_tensor(Op *op, size_t index, size_t tensors, size_t states) {
  size_t tensor = FIRST_TENSOR + index, gradient = tensor + tensors;
  Shape step = op_broadcast(op, UNRUNNABLE, op_shape(op, tensor), op_shape(op, gradient)), whole = step;
  for (size_t i = 1; i <= states; i++) {
    size_t state = gradient + i * tensors;
    set_update(op, index + i * tensors, state, op_broadcast(op, UNRUNNABLE, step, op_shape(op, state)));
    whole = op_broadcast(op, UNRUNNABLE, whole, op_shape(op, state));
  }
  set_update(op, index, tensor, whole);
}

static void optimizer(Op *op) {
  size_t states = op_is(op, "Adam") ? 2 : 1, groups = STATELESS_GROUPS + states;
  size_t given = op_input_count(op) - FIRST_TENSOR, tensors = given / groups,
         updates = tensors * (1 + states);
  if (given % groups) {
    op_fail(op,
            !op_is(op, "Adagrad") ? REJECTED
            : tensors             ? TOLERATED
                                  : UNRUNNABLE,
            RULE_INVALID_OPERAND, "has %zu input%s after R and T, which is no multiple of %zu", given,
            PLURAL(given), groups);
    op_help(op, "list the tensors, then their gradients, then their accumulated state");
  }
  if (op_output_count(op) != updates) {
    op_fail(op, rejected_if(op_output_count(op) < updates), RULE_INVALID_OPERAND,
            "has %zu output%s, but needs %zu", op_output_count(op), PLURAL(op_output_count(op)), updates);
    op_help(op, "list the new value of each tensor, then that of each accumulated state");
  }
  for (size_t i = 0; i < tensors; i++)
    update_tensor(op, i, tensors, states);
  op_require_single(op, TOLERATED, 0);
  op_require_single(op, TOLERATED, 1);
}

static void gradient(Op *op) {
  size_t xs = op_list(op, "xs").count, named = xs + op_list(op, "zs").count;
  if (op_input_count(op) != named) {
    op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "xs",
               "has %zu input%s, but 'xs' and 'zs' name %zu", op_input_count(op), PLURAL(op_input_count(op)),
               named);
    op_help(op, "pass a value for each name in 'xs', then for each in 'zs'");
  }
  if (op_output_count(op) > xs) {
    op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "xs", "has %zu output%s, but 'xs' names %zu",
               op_output_count(op), PLURAL(op_output_count(op)), xs);
    op_help(op, "there is one gradient for each name in 'xs'");
  }
  for (size_t i = 0; i < op_output_count(op); i++) {
    Element element = op_element(op, i);
    op_set_tensor(op, i, element_is_float(element) ? element : ELEMENT_UNDEFINED, op_shape(op, i));
  }
}

static const Operator operators[] = {
    {"Adagrad", 1, optimizer},
    {"Adam", 1, optimizer},
    {"Gradient", 1, gradient},
    {"Momentum", 1, optimizer},
};

const Family training_family = {"ai.onnx.preview.training", operators, COUNT_OF(operators)};
