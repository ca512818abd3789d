// Visiting every tensor that a model stores: initializers and attributes, dense or sparse, in any graph.
#pragma once

#include "ir/place.h"

typedef struct {
  const Tensor *tensor;
  Place place;
  bool is_indices; // of a sparse tensor
} StoredTensor;

typedef void (*TensorVisitor)(void *context, const StoredTensor *stored);

void visit_stored_tensors(const Model *model, TensorVisitor visit, void *context);
// What users know it by: a Constant's output, or else the tensor's own name.
const char *stored_tensor_name(const StoredTensor *stored);
