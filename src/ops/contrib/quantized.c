// Quantising, and standard operators on quantised tensors, each of which a scale and a zero point follow.
#include "ops/contrib/common.h"
#include "ops/joining.h"
#include "ops/quantization.h"
#include "ops/reduction.h"

static void convert_linearly(Op *op) {
  op_keep_shape(op);
  quantization_require_linear(op, op_shape(op, 0), 1, 2);
}

static void quantize_linear(Op *op) {
  enum { ZERO_POINT = 2 };
  convert_linearly(op);
  if (!op_has_input(op, ZERO_POINT))
    op_set_element(op, 0, ELEMENT_UINT8);
}

static void dequantize_with_order(Op *op) {
  op_set_tensor(op, 0, op_element_attribute(op, UNRUNNABLE, "to", ELEMENT_UNDEFINED), op_shape(op, 0));
}

static void quantize_blocks(Op *op) {
  int rank = op_rank(op, 0);
  op_set_shape(op, 0, op_any_shape(op, 1));
  for (size_t output = 1; output <= 2; output++)
    op_set_shape(op, output, SHAPE(rank == RANK_UNKNOWN ? dim_unknown() : dim_of(rank)));
}

static void dequantize_blocks(Op *op) {
  op_set_tensor(op, 0, op_element_attribute(op, UNRUNNABLE, "dtype", ELEMENT_FLOAT),
                op_shape_of(op, op_integers(op, 1)));
}

static void require_unary_scales(Op *op) {
  enum { X_SCALE = 1, Y_SCALE = 3 };
  contrib_require_quantized(op, X_SCALE);
  contrib_require_quantized(op, Y_SCALE);
}

static void unary(Op *op) {
  op_keep_shape(op);
  require_unary_scales(op);
}

static void softmax(Op *op) {
  op_axis(op, UNRUNNABLE, op_int(op, "axis"), op_rank(op, 0));
  op_keep_shape(op);
}

static void reduce(Op *op) {
  op_set_shape(op, 0, reduction_shape(op, UNRUNNABLE, op_shape(op, 0), op_attribute_dims(op, "axes")));
}

static void reduce_mean(Op *op) {
  reduce(op);
  require_unary_scales(op);
}

static void binary(Op *op) {
  enum { A, A_SCALE, B = 3, B_SCALE, C_SCALE = 6 };
  op_set_shape(op, 0, op_broadcast(op, UNRUNNABLE, op_shape(op, A), op_shape(op, B)));
  contrib_require_quantized(op, A_SCALE);
  contrib_require_quantized(op, B_SCALE);
  contrib_require_quantized(op, C_SCALE);
}

static void multiply_integers(Op *op) {
  enum { A, B = 2 };
  op_set_shape(op, 0, op_broadcast(op, UNRUNNABLE, op_shape(op, A), op_shape(op, B)));
}

static void where(Op *op) {
  enum { CONDITION, X, Y = 4 };
  Shape choices = op_broadcast(op, UNRUNNABLE, op_shape(op, X), op_shape(op, Y));
  op_set_shape(op, 0, op_broadcast(op, UNRUNNABLE, op_shape(op, CONDITION), choices));
}

static void concat(Op *op) {
  enum { FIRST = 2, EACH = 3 };
  if (op_input_count(op) % EACH != FIRST) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND,
            "has %zu inputs, which do not fall into threes after the first two", op_input_count(op));
    op_help(op, "pass Y_scale and Y_zero_point, then each tensor followed by its scale and zero point");
  }
  joining_concatenate(op, FIRST, EACH);
}

static const Operator operators[] = {
    {"DequantizeBFP", 1, dequantize_blocks},
    {"DequantizeLinear", 1, convert_linearly},
    {"DequantizeWithOrder", 1, dequantize_with_order},
    {"MulInteger", 1, multiply_integers},
    {"QLinearAdd", 1, binary},
    {"QLinearConcat", 1, concat},
    {"QLinearLeakyRelu", 1, unary},
    {"QLinearMul", 1, binary},
    {"QLinearReduceMean", 1, reduce_mean},
    {"QLinearSigmoid", 1, unary},
    {"QLinearSoftmax", 1, softmax},
    {"QLinearWhere", 1, where},
    {"QuantizeBFP", 1, quantize_blocks},
    {"QuantizeLinear", 1, quantize_linear},
    {"QuantizeWithOrder", 1, op_keep_shape},
    {"ReduceSumInteger", 1, reduce},
};

const Family contrib_quantized_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
