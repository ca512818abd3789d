// Operators that work on each element alone, with or without broadcasting.
#include "ops/operators.h"

// Before opset 7, B is broadcast only on request, and lines up with A's dimensions from `axis` on.
static void broadcast_on_request(Op *op) {
  Shape a = op_shape(op, 0), b = op_shape(op, 1);
  op_set_shape(op, 0, a);
  if (!op_int(op, "broadcast")) {
    op_require_shape(op, TOLERATED, 1, a, "that of A, unless broadcast=1");
    return;
  }
  Dim count = op_count(op, 1);
  if (a.rank == RANK_UNKNOWN || b.rank == RANK_UNKNOWN || !dim_is_number(count) || dim_is(count, 1))
    return;
  int start =
      op_has_attribute(op, "axis") ? op_axis(op, UNRUNNABLE, op_int(op, "axis"), a.rank) : a.rank - b.rank;
  op_require_broadcast_to(op, UNRUNNABLE, 1, start < 0 ? a : shape_slice(a, start, start + b.rank),
                          "A's dimensions from 'axis' on");
}

static void binary(Op *op) {
  if (op_version(op) < 7)
    broadcast_on_request(op);
  else
    op_set_shape(op, 0, op_broadcast(op, REJECTED, op_shape(op, 0), op_shape(op, 1)));
}

static void require_nonzero_divisor(Op *op) {
  if (!element_is_integer(op_element(op, 1)))
    return;
  Dims divisors = op_integers(op, 1);
  for (size_t i = 0; i < divisors.count; i++) {
    op_require_not_zero(op, divisors.at[i]);
    if (dim_is(divisors.at[i], 0)) {
      op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "divides integers by %s, whose element %zu is 0",
              op_input_text(op, 1), i);
      op_help(op, "an integer quotient or remainder by 0 has no value; correct the divisor");
      return;
    }
  }
}

static void divide(Op *op) {
  binary(op);
  require_nonzero_divisor(op);
}

static void modulo(Op *op) {
  binary(op);
  op_require_between(op, UNRUNNABLE, "fmod", 0, 1);
  if (element_is_float(op_element(op, 0)) && !op_int(op, "fmod")) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "has fmod=0, but %s holds floats",
            op_input_text(op, 0));
    op_help(op, "set fmod=1: only integers have the other kind of remainder");
  }
  require_nonzero_divisor(op);
}

static void variadic(Op *op) {
  Shape shape = op_shape(op, 0);
  bool broadcasts = op_version(op) >= 8;
  for (size_t i = 1; i < op_input_count(op); i++)
    shape = broadcasts ? op_broadcast(op, REJECTED, shape, op_shape(op, i))
                       : op_require_shape(op, UNRUNNABLE, i, shape, "that of the others, before opset 8");
  op_set_shape(op, 0, broadcasts || !op_is_reference(op) ? shape : op_shape(op, 0));
}

static void where(Op *op) {
  op_set_shape(op, 0,
               op_broadcast(op, REJECTED, op_broadcast(op, REJECTED, op_shape(op, 0), op_shape(op, 1)),
                            op_shape(op, 2)));
}

static void clip(Op *op) {
  enum { MIN = 1, MAX };
  op_keep_shape(op);
  op_require_scalar(op, MIN);
  op_require_scalar(op, MAX);
}

static void parametric_relu(Op *op) {
  Shape x = op_shape(op, 0);
  op_set_shape(op, 0, x);
  if (op_version(op) < 7)
    return;
  // Runtimes broadcast both ways, though the specification stretches only the slope.
  op_broadcast(op, UNRUNNABLE, x, op_shape(op, 1));
  bool fits = op_require_broadcast_to(op, TOLERATED, 1, x, "X");
  op_set_shape(op, 0, op_disputed_shape(op, fits ? op_broadcast_target(op, 1, x) : shape_unknown(), x));
}

static void dropout(Op *op) {
  op_keep_shape(op);
  if (op_version(op) >= 10 || !op_is_reference(op))
    op_set_shape(op, 1, op_shape(op, 0));
  op_require_rank(op, REJECTED, 1, 0);
  op_require_rank(op, REJECTED, 2, 0);
  double ratio;
  if (op_real(op, 1, &ratio) && !(ratio >= 0 && ratio < 1)) {
    op_fail(op, dim_is(op_integer(op, 2), 1) ? UNRUNNABLE : TOLERATED, RULE_INVALID_OPERAND,
            "has the ratio %g in %s", ratio, op_input_text(op, 1));
    op_help(op, "the ratio must be at least 0 and less than 1");
  }
}

// One to a line would hide how alike they are.
// clang-format off
static const Operator operators[] = {
    {"Abs", 13, op_keep_shape}, {"Acos", 22, op_keep_shape}, {"Acosh", 22, op_keep_shape},
    {"Asin", 22, op_keep_shape}, {"Asinh", 22, op_keep_shape}, {"Atan", 22, op_keep_shape},
    {"Atanh", 22, op_keep_shape}, {"BitwiseNot", 18, op_keep_shape}, {"Ceil", 13, op_keep_shape},
    {"Celu", 12, op_keep_shape}, {"Cos", 22, op_keep_shape}, {"Cosh", 22, op_keep_shape},
    {"Elu", 22, op_keep_shape}, {"Erf", 13, op_keep_shape}, {"Exp", 13, op_keep_shape},
    {"Floor", 13, op_keep_shape}, {"Gelu", 20, op_keep_shape}, {"HardSigmoid", 22, op_keep_shape},
    {"HardSwish", 22, op_keep_shape}, {"IsInf", 20, op_keep_shape}, {"IsNaN", 20, op_keep_shape},
    {"LeakyRelu", 16, op_keep_shape}, {"Log", 13, op_keep_shape}, {"Mish", 22, op_keep_shape},
    {"Neg", 13, op_keep_shape}, {"Not", 1, op_keep_shape}, {"Reciprocal", 13, op_keep_shape},
    {"Relu", 14, op_keep_shape}, {"Round", 22, op_keep_shape}, {"Selu", 22, op_keep_shape},
    {"Shrink", 9, op_keep_shape}, {"Sigmoid", 13, op_keep_shape}, {"Sign", 13, op_keep_shape},
    {"Sin", 22, op_keep_shape}, {"Sinh", 22, op_keep_shape}, {"Softplus", 22, op_keep_shape},
    {"Softsign", 22, op_keep_shape}, {"Sqrt", 13, op_keep_shape}, {"Swish", 24, op_keep_shape},
    {"Tan", 22, op_keep_shape}, {"Tanh", 13, op_keep_shape}, {"ThresholdedRelu", 22, op_keep_shape},

    {"Add", 14, binary}, {"And", 7, binary}, {"BitShift", 11, binary}, {"BitwiseAnd", 18, binary},
    {"BitwiseOr", 18, binary}, {"BitwiseXor", 18, binary}, {"Equal", 19, binary}, {"Greater", 13, binary},
    {"GreaterOrEqual", 16, binary}, {"Less", 13, binary}, {"LessOrEqual", 16, binary}, {"Mul", 14, binary},
    {"Or", 7, binary}, {"Pow", 15, binary}, {"Sub", 14, binary}, {"Xor", 7, binary},

    {"Max", 13, variadic}, {"Mean", 13, variadic}, {"Min", 13, variadic}, {"Sum", 13, variadic},

    {"Clip", 13, clip}, {"Div", 14, divide}, {"Dropout", 22, dropout}, {"Mod", 13, modulo},
    {"PRelu", 16, parametric_relu}, {"Where", 16, where},
};
// clang-format on

const Family elementwise_family = {"", operators, COUNT_OF(operators)};
