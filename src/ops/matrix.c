// Matrix products and determinants.
#include "ops/matrix.h"

#include "ops/operators.h"

static void require_inner_sizes(Op *op, Breach breach, Dim columns, Dim rows) {
  Breach broken = op_require(op, breach, op_equal(op, columns, rows));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "cannot multiply %s columns by %s rows",
            op_dim_text(op, columns), op_dim_text(op, rows));
    op_help(op, "the first matrix needs as many columns as the second has rows; is one of them transposed?");
  }
}

Shape matrix_product(Op *op, Shape a, Shape b) {
  if (a.rank == 0 || b.rank == 0) {
    op_fail(op, REJECTED, RULE_RANK_MISMATCH, "cannot multiply by a scalar");
    op_help(op, "use Mul, or Unsqueeze the scalar");
  }
  if (a.rank <= 0 || b.rank <= 0)
    return shape_unknown();
  require_inner_sizes(op, REJECTED, shape_dim(a, -1), shape_dim(b, b.rank == 1 ? 0 : -2));

  // A vector contributes no dimension to the result.
  if (b.rank <= 2)
    return op_join(op, shape_slice(a, 0, -1), shape_from(b, 1));
  Shape batch = op_broadcast(op, REJECTED, shape_slice(a, 0, -2), shape_slice(b, 0, -2));
  return op_join(op, batch, a.rank == 1 ? shape_from(b, -1) : SHAPE(shape_dim(a, -2), shape_dim(b, -1)));
}

static void matmul(Op *op) {
  op_set_shape(op, 0, matrix_product(op, op_shape(op, 0), op_shape(op, 1)));
}

Shape matrix_general_product(Op *op, size_t a, size_t b) {
  op_require_rank(op, REJECTED, a, 2);
  op_require_rank(op, REJECTED, b, 2);
  int a_rows = op_int(op, "transA") != 0, b_rows = op_int(op, "transB") != 0;
  require_inner_sizes(op, rejected_if(op_version(op) >= 13), op_dim(op, a, !a_rows), op_dim(op, b, b_rows));
  return op_append(op, SHAPE(op_dim(op, a, a_rows)), op_dim(op, b, !b_rows));
}

static void gemm(Op *op) {
  Shape product = matrix_general_product(op, 0, 1);
  op_set_shape(op, 0, op_is_reference(op) ? product : op_broadcast_target(op, 2, product));
  op_require_broadcast_to(op, UNRUNNABLE, 2, product, "the product's [M, N]");
}

void matrix_require_square(Op *op, size_t input) {
  op_require_rank_at_least(op, REJECTED, input, 2);
  op_require_dim(op, REJECTED, input, -1, op_dim(op, input, -2),
                 "the one before it: the matrices are square");
}

static void determinant(Op *op) {
  matrix_require_square(op, 0);
  op_set_shape(op, 0, shape_slice(op_shape(op, 0), 0, -2));
}

static const Operator operators[] = {
    {"Det", 22, determinant},
    {"Gemm", 13, gemm},
    {"MatMul", 13, matmul},
};

const Family matrix_family = {"", operators, COUNT_OF(operators)};
