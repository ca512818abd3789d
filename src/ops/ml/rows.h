// What the operators of ai.onnx.ml share: a batch of rows of features goes in, and labels and scores come
// out.
#pragma once

#include "ops/columns.h"

#define ML_DOMAIN "ai.onnx.ml"

// A vector is one row.
static inline Dim rows_count(const Op *op, size_t input) {
  return op_rank(op, input) == 1 ? dim_of(1) : op_dim(op, input, 0);
}

// How many values a forest gives each row; unknown after a fault.
static inline Dim rows_targets(Op *op) {
  column_require_present(op, UNRUNNABLE, "n_targets");
  return op_size_attribute(op, UNRUNNABLE, "n_targets");
}

// `labels` is the attribute that lists them.
static inline void rows_set_classes(Op *op, const char *labels, Dim scores) {
  Element element = column_label_element(op, labels);
  op_set_tensor(op, 0, element, SHAPE(rows_count(op, 0)));
  op_set_shape(op, 1, SHAPE(rows_count(op, 0), scores));
}
