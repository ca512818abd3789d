// Reads a tensor's elements, whichever field or external file holds them, in constant memory.
#pragma once

#include "ir/model.h"

typedef struct TensorReader TensorReader;

// NULL if the elements cannot be read: strings, a faulty tensor, external data that was not found, no memory.
// The reader lives in `scratch`, but may hold a file open: close it.
TensorReader *tensor_open(const Model *model, const Tensor *tensor, Arena *scratch);
void tensor_close(TensorReader *reader);

// Each returns how many it read: fewer than `most` only at the end, or on a failure.
// The bytes that raw_data would hold. `most` is a multiple of 16.
size_t tensor_read_raw(TensorReader *reader, void *bytes, size_t most);
// For integer and boolean tensors. A uint64 keeps its bits.
size_t tensor_read_integers(TensorReader *reader, int64_t *integers, size_t most);
// For float, double, float16 and bfloat16 tensors; yields nothing for other types.
size_t tensor_read_reals(TensorReader *reader, double *reals, size_t most);
