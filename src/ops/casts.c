// Operators that keep a value's shape, and change at most its element type.
#include "ops/operators.h"

static void identity(Op *op) {
  op_set_type(op, 0, op_type(op, 0));
}

// The first version names the type, as in "FLOAT".
static Element named_element(Op *op) {
  Slice name = op_string(op, "to");
  for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
    if (slice_is_in_any_case(name, element_name(element)))
      return element;
  op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "has to='%s', which is no element type",
          op_slice_text(op, name));
  op_help(op, "before opset 6 it takes the name of a TensorProto.DataType, such as 'FLOAT' or 'INT64'");
  return ELEMENT_UNDEFINED;
}

static void cast(Op *op) {
  Element element =
      op_version(op) < 6 ? named_element(op) : op_element_attribute(op, REJECTED, "to", ELEMENT_UNDEFINED);
  op_set_tensor(op, 0, element, op_shape(op, 0));
}

static void cast_like(Op *op) {
  op_set_tensor(op, 0, op_element(op, 1), op_shape(op, 0));
}

static void bit_cast(Op *op) {
  Element from = op_element(op, 0), to = op_element_attribute(op, REJECTED, "to", ELEMENT_UNDEFINED);
  int from_bits = element_info(from)->bits, to_bits = element_info(to)->bits;
  if (from_bits && to_bits && from_bits != to_bits) {
    op_fail(op, REJECTED, RULE_TYPE_MISMATCH,
            "cannot read the %d-bit elements of %s as %s, which has %d bits", from_bits, op_input_text(op, 0),
            element_name(to), to_bits);
    op_help(op, "choose a type of %d bits, or use Cast to convert the values", from_bits);
  }
  op_set_tensor(op, 0, to, op_shape(op, 0));
}

static const Operator operators[] = {
    {"BitCast", 26, bit_cast},
    {"Cast", 25, cast},
    {"CastLike", 25, cast_like},
    {"Identity", 25, identity},
};

const Family casts_family = {"", operators, COUNT_OF(operators)};
