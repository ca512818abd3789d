// Operators that draw random numbers.
#include "ops/operators.h"

static void draw(Op *op) {
  op_require_at_least(op, REJECTED, "shape", 0);
  op_set_tensor(op, 0, op_element_attribute(op, REJECTED, "dtype", ELEMENT_FLOAT),
                op_shape_of(op, op_attribute_dims(op, "shape")));
}

static void draw_like(Op *op) {
  op_set_tensor(op, 0, op_element_attribute(op, REJECTED, "dtype", op_element(op, 0)), op_shape(op, 0));
}

static void multinomial(Op *op) {
  Element element = op_element_attribute(op, REJECTED, "dtype", ELEMENT_INT32);
  op_require_rank(op, REJECTED, 0, 2);
  op_require_at_least(op, UNRUNNABLE, "sample_size", 0);
  op_set_tensor(op, 0, element, SHAPE(op_dim(op, 0, 0), dim_of(op_int(op, "sample_size"))));
  if (op_require_size(op, UNRUNNABLE, op_dim(op, 0, 1), 1)) {
    op_fail(op, UNRUNNABLE, RULE_SHAPE_MISMATCH, "has no classes to draw from in %s", op_input_text(op, 0));
    op_help(op, "the input is [batch_size, class_size], with at least one class");
  }
}

static const Operator operators[] = {
    {"Bernoulli", 22, draw_like}, {"Multinomial", 22, multinomial},
    {"RandomNormal", 22, draw},   {"RandomNormalLike", 22, draw_like},
    {"RandomUniform", 22, draw},  {"RandomUniformLike", 22, draw_like},
};

const Family random_family = {"", operators, COUNT_OF(operators)};
