// Matrix products that are fused with transposes, activations or quantisation.
#include "ops/contrib/common.h"
#include "ops/matrix.h"
#include "ops/quantization.h"

enum { A, B };

static const char each_column[] = "a value for each column of the product";

// An input as it is multiplied. A vector is never transposed.
static Shape transposed(Op *op, size_t input, const char *of_matrix, const char *of_batch) {
  Shape shape = op_shape(op, input);
  if (op_int(op, of_batch) && op_require_rank_at_least(op, UNRUNNABLE, input, 3) &&
      shape.rank != RANK_UNKNOWN)
    shape = op_with_new_dim(op, shape_from(shape, 1), shape.rank - 2, shape_dim(shape, 0));
  if (op_int(op, of_matrix) && shape.rank >= 2)
    shape = op_join(op, shape_slice(shape, 0, -2), SHAPE(shape_dim(shape, -1), shape_dim(shape, -2)));
  return shape;
}

static void fused_matmul(Op *op) {
  Shape a = transposed(op, A, "transA", "transBatchA"), b = transposed(op, B, "transB", "transBatchB");
  op_set_shape(op, 0, matrix_product(op, a, b));
}

static Shape multiply(Op *op) {
  Shape product = matrix_product(op, op_shape(op, A), op_shape(op, B));
  op_set_shape(op, 0, product);
  return product;
}

static void gemm_fast_gelu(Op *op) {
  enum { BIAS = 2 };
  op_require_count(op, UNRUNNABLE, BIAS, shape_dim(multiply(op), -1), each_column);
}

static void matmul_integer_16(Op *op) {
  Element a = op_element(op, A), b = op_element(op, B);
  multiply(op);
  if (a == ELEMENT_INT16 || b == ELEMENT_INT16)
    op_set_element(op, 0, ELEMENT_INT32);
  else if (a && b)
    op_set_element(op, 0, ELEMENT_UINT32);
}

// Scales that are not the columns' are broadcast with the product afterwards, and may enlarge it.
static void scale_product(Op *op, size_t first_scale, size_t last_scale, size_t b_zero_point, size_t bias) {
  Shape b = op_shape(op, B), product = multiply(op);
  quantization_require_per_column(op, b_zero_point, b);
  for (size_t scale = first_scale; scale <= last_scale; scale++)
    if (product.rank > 0 && !op_require_broadcast_to(op, TOLERATED, scale, product, "the product's"))
      op_set_shape(op, 0, shape_unknown());
  if (b.rank >= 2)
    op_require_count(op, TOLERATED, bias, shape_dim(b, -1), each_column);
}

static void dynamic_quantize_matmul(Op *op) {
  enum { B_SCALE = 2, B_ZERO_POINT, BIAS };
  scale_product(op, B_SCALE, B_SCALE, B_ZERO_POINT, BIAS);
}

static void matmul_integer_to_float(Op *op) {
  enum { A_SCALE = 2, B_SCALE, B_ZERO_POINT = 5, BIAS };
  scale_product(op, A_SCALE, B_SCALE, B_ZERO_POINT, BIAS);
}

static Shape general_product(Op *op, size_t b, size_t c, Element element) {
  Shape product = matrix_general_product(op, A, b);
  op_require_broadcast_to(op, UNRUNNABLE, c, product, "the product's [M, N]");
  op_set_tensor(op, 0, element, product);
  return product;
}

static void gemm_float8(Op *op) {
  enum { C = 2 };
  general_product(op, B, C, op_element_attribute(op, UNRUNNABLE, "dtype", ELEMENT_FLOAT));
}

static void quantized_gemm(Op *op) {
  enum { A_SCALE = 1, WEIGHTS = 3, B_SCALE, B_ZERO_POINT, C, Y_SCALE, Y_ZERO_POINT };
  Element element = op_has_input(op, Y_ZERO_POINT) ? op_element(op, Y_ZERO_POINT) : ELEMENT_FLOAT;
  Dim columns = shape_dim(general_product(op, WEIGHTS, C, element), 1);
  contrib_require_quantized(op, A_SCALE);
  quantization_require_per_channel(op, B_SCALE, columns);
  quantization_require_per_channel(op, B_ZERO_POINT, columns);
  contrib_require_quantized(op, Y_SCALE);
}

static void ordered_matmul(Op *op) {
  enum { WEIGHTS = 2 };
  op_set_shape(op, 0, matrix_product(op, op_shape(op, A), op_shape(op, WEIGHTS)));
}

static void pairwise_distances(Op *op) {
  Shape a = contrib_ranked(op, UNRUNNABLE, A, 2);
  op_require_shape(op, UNRUNNABLE, B, SHAPE(dim_unknown(), shape_dim(a, 1)), "[K, N], where A is [M, N]");
  op_set_shape(op, 0, SHAPE(shape_dim(a, 0), op_dim(op, B, 0)));
}

static const Operator operators[] = {
    {"CDist", 1, pairwise_distances},
    {"DynamicQuantizeMatMul", 1, dynamic_quantize_matmul},
    {"FusedMatMul", 1, fused_matmul},
    {"FusedMatMulActivation", 1, fused_matmul},
    {"GemmFastGelu", 1, gemm_fast_gelu},
    {"GemmFloat8", 1, gemm_float8},
    {"MatMulInteger16", 1, matmul_integer_16},
    {"MatMulIntegerToFloat", 1, matmul_integer_to_float},
    {"QGemm", 1, quantized_gemm},
    {"QOrderedMatMul", 1, ordered_matmul},
    {"SparseToDenseMatMul", 1, fused_matmul},
    {"TransposeMatMul", 1, fused_matmul},
};

const Family contrib_products_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
