// Quantising, dequantising, and the products and convolutions of quantised tensors.
#include "ops/quantization.h"

#include "ops/channels.h"
#include "ops/convolution.h"
#include "ops/matrix.h"
#include "ops/operators.h"

static bool may_be_single(const Op *op, size_t input) {
  return !op_count_differs(op, input, dim_of(1));
}

// Tools write a single value as a scalar or as a vector, and mix the two.
static bool may_be_scalar(const Op *op, size_t input) {
  return op_rank(op, input) <= 0 || (op_rank(op, input) == 1 && may_be_single(op, input));
}

// A zero point has the shape of its scale.
static void require_pair(Op *op, size_t scale, size_t zero_point) {
  if (may_be_scalar(op, scale) && may_be_scalar(op, zero_point))
    return;
  bool may_broadcast = may_be_single(op, scale) || may_be_single(op, zero_point) ||
                       !op_count_differs(op, zero_point, op_count(op, scale));
  op_require_shape(op, may_broadcast ? TOLERATED : UNRUNNABLE, zero_point, op_shape(op, scale),
                   "that of its scale");
}

void quantization_require_per_tensor(Op *op, size_t input) {
  if (may_be_scalar(op, input))
    return;
  op_require_shape(op, may_be_single(op, input) ? TOLERATED : UNRUNNABLE, input, shape_scalar(),
                   "a scalar's, with one value for the whole tensor");
}

void quantization_require_per_channel(Op *op, size_t input, Dim channels) {
  if (!may_be_scalar(op, input))
    channels_require_vector(op, input, channels, "a scalar's, or [M] with a value for each output channel");
}

// `kept` is the axis along which the values may vary: -2 for rows, -1 for columns.
static void require_per_line(Op *op, size_t input, Shape matrix, int kept) {
  if (may_be_scalar(op, input) || matrix.rank < 2)
    return;
  const char *meaning = kept == -2 ? "the matrix's, with one value for each row"
                                   : "the matrix's, with one value for each column";
  if (op_rank(op, input) == 1) {
    op_require_dim(op, op_count_differs(op, input, shape_dim(matrix, -1)) ? UNRUNNABLE : TOLERATED, input, 0,
                   shape_dim(matrix, kept),
                   kept == -2 ? "1 or the number of rows" : "1 or the number of columns");
    return;
  }
  op_require_broadcast_to(op, UNRUNNABLE, input, matrix, meaning);
  op_require_broadcast_to(op, TOLERATED, input, op_with_dim(op, matrix, kept == -2 ? -1 : -2, dim_of(1)),
                          meaning);
}

static void require_per_row(Op *op, size_t input, Shape matrix) {
  require_per_line(op, input, matrix, -2);
}

void quantization_require_per_column(Op *op, size_t input, Shape matrix) {
  require_per_line(op, input, matrix, -1);
}

void quantization_require_linear(Op *op, Shape shape, size_t scale, size_t zero_point) {
  int64_t block_size = op_int(op, "block_size");
  if (block_size || !may_be_scalar(op, scale)) {
    // A single scale can be applied whatever the attributes say.
    Breach breach = may_be_single(op, scale) ? TOLERATED : UNRUNNABLE;
    op_require_at_least(op, breach, "block_size", 0);
    int axis = op_axis(op, breach, op_int_or(op, "axis", 1), shape.rank);
    Dim size = shape_dim(shape, axis);
    if (block_size > 0)
      op_require_shape(op, breach, scale,
                       op_with_dim(op, shape, axis, op_ceil_divide(op, size, dim_of(block_size))),
                       "the input's, with a value for each block along 'axis'");
    else
      op_require_shape(op, breach, scale, SHAPE(size),
                       "a scalar's, or a vector's as long as the input's dimension 'axis'");
  }
  require_pair(op, scale, zero_point);
}

// Undefined if it is absent or 0.
static Element stated_element(Op *op, Breach breach, const char *attribute) {
  return op_int(op, attribute) ? op_element_attribute(op, breach, attribute, ELEMENT_UNDEFINED)
                               : ELEMENT_UNDEFINED;
}

static void convert_linearly(Op *op, Element element) {
  op_set_tensor(op, 0, element, op_shape(op, 0));
  quantization_require_linear(op, op_shape(op, 0), 1, 2);
  if (op_version(op) < 13 && !may_be_single(op, 1)) {
    op_fail(op, TOLERATED, RULE_SHAPE_MISMATCH, "takes a single scale before opset 13, but has %s",
            op_input_text(op, 1));
    op_help(op, "move to opset 13 or later, which quantises per axis");
  }
}

static void quantize_linear(Op *op) {
  Element stated = stated_element(op, REJECTED, "output_dtype"), implied = op_element(op, 2);
  if (stated && implied && stated != implied) {
    op_fail(op, REJECTED, RULE_TYPE_MISMATCH, "has an output_dtype of %s, but the zero point is %s",
            element_name(stated), op_input_text(op, 2));
    op_help(op, "remove 'output_dtype', or give the zero point that type");
  }
  convert_linearly(op, stated ? stated : op_has_input(op, 2) ? implied : ELEMENT_UINT8);
  stated_element(op, TOLERATED, "precision");
}

static void dequantize_linear(Op *op) {
  Element stated = stated_element(op, REJECTED, "output_dtype");
  convert_linearly(op, stated ? stated : op_version(op) < 19 ? ELEMENT_FLOAT : op_element(op, 1));
  Dims zero_points = op_element(op, 0) == ELEMENT_INT32 ? op_integers(op, 2) : (Dims){0};
  for (size_t i = 0; i < zero_points.count; i++) {
    if (dim_is_number(zero_points.at[i]) && zero_points.at[i].number) {
      op_fail(op, TOLERATED, RULE_INVALID_OPERAND, "has a zero point of %s for int32, which takes only 0",
              op_dim_text(op, zero_points.at[i]));
      op_help(op, "subtract it from the input, and leave the zero point out");
      return;
    }
  }
}

static void dynamic_quantize_linear(Op *op) {
  op_keep_shape(op);
  op_set_shape(op, 1, shape_scalar());
  op_set_shape(op, 2, shape_scalar());
}

static void matmul_integer(Op *op) {
  Shape a = op_shape(op, 0), b = op_shape(op, 1);
  op_set_shape(op, 0, matrix_product(op, a, b));
  require_per_row(op, 2, a);
  quantization_require_per_column(op, 3, b);
}

static void conv_integer(Op *op) {
  Shape result = convolution_shape(op, op_shape(op, 0), op_shape(op, 1));
  quantization_require_per_tensor(op, 2);
  quantization_require_per_channel(op, 3, shape_dim(result, 1));
  op_set_shape(op, 0, result);
}

// The inputs of QLinearMatMul and QLinearConv.
enum { X, X_SCALE, X_ZERO_POINT, W, W_SCALE, W_ZERO_POINT, Y_SCALE, Y_ZERO_POINT, BIAS };

static void require_pairs(Op *op) {
  require_pair(op, X_SCALE, X_ZERO_POINT);
  require_pair(op, W_SCALE, W_ZERO_POINT);
  require_pair(op, Y_SCALE, Y_ZERO_POINT);
}

static void qlinear_matmul(Op *op) {
  Shape a = op_shape(op, X), b = op_shape(op, W), product = matrix_product(op, a, b);
  for (size_t i = 0; i < 2; i++) {
    require_per_row(op, X_SCALE + i, a);
    quantization_require_per_column(op, W_SCALE + i, b);
    require_per_row(op, Y_SCALE + i, product);
  }
  require_pairs(op);
  op_set_shape(op, 0, product);
}

static void qlinear_conv(Op *op) {
  Shape result = convolution_shape(op, op_shape(op, X), op_shape(op, W));
  for (size_t i = 0; i < 2; i++) {
    quantization_require_per_tensor(op, X_SCALE + i);
    quantization_require_per_channel(op, W_SCALE + i, shape_dim(result, 1));
    quantization_require_per_tensor(op, Y_SCALE + i);
  }
  require_pairs(op);
  convolution_require_bias(op, BIAS, result);
  op_set_shape(op, 0, result);
}

static const Operator operators[] = {
    {"ConvInteger", 10, conv_integer},
    {"DequantizeLinear", 25, dequantize_linear},
    {"DynamicQuantizeLinear", 11, dynamic_quantize_linear},
    {"MatMulInteger", 10, matmul_integer},
    {"QLinearConv", 10, qlinear_conv},
    {"QLinearMatMul", 21, qlinear_matmul},
    {"QuantizeLinear", 25, quantize_linear},
};

const Family quantization_family = {"", operators, COUNT_OF(operators)};
