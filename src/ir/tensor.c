#include "ir/tensor.h"

#include "base/checked.h"

bool dims_count(const int64_t *dims, size_t rank, int64_t *count) {
  *count = 1;
  for (size_t i = 0; i < rank; i++)
    if (dims[i] < 0 || !checked_multiply(*count, dims[i], count))
      return false;
  return true;
}

bool tensor_count(const Tensor *tensor, int64_t *count) {
  return dims_count(tensor->dims, tensor->rank, count);
}
