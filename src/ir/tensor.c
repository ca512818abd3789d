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

const Name *tensor_external_entry(const Tensor *tensor, const char *key) {
  for (size_t i = tensor->external ? tensor->external->entries.count : 0; i-- > 0;)
    if (name_is(tensor->external->entries.at[i].key, key))
      return tensor->external->entries.at[i].value;
  return NULL;
}
