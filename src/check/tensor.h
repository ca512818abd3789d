// Dense tensors: their type, their shape and the size of their payload.
#pragma once

#include "check/checker.h"

// Where a tensor is.
typedef struct {
  Place place;
  const Attribute *attribute; // that holds it; NULL for an initializer
  const Value *value;         // that it gives, if it is an initializer or a Constant; else NULL
  const char *part;           // "values" or "indices" of a sparse tensor; else NULL
} TensorSite;

// Sets the tensor's is_faulty, and resolves its external data.
void check_tensor(Checker *checker, Tensor *tensor, const TensorSite *site);

// The last finding stops whoever reads the tensor's elements.
void stop_readers(Checker *checker, const Tensor *tensor, const TensorSite *site);

// For messages: "initializer 'w'", and "float[2,3]". Never NULL.
const char *tensor_subject(Checker *checker, const TensorSite *site);
const char *tensor_type_text(Checker *checker, const Tensor *tensor);

// data_file.c

// NULL if the file cannot be used. Each location is looked at once, and its finding counts the tensors.
const ExternalFile *data_file_at(Checker *checker, const Name *location, const Tensor *tensor,
                                 const TensorSite *site);

// external_data.c

// Fills in `tensor->external` if the bytes can be read, and marks the tensor as faulty if the entries are.
void check_external_data(Checker *checker, Tensor *tensor, const TensorSite *site);

// sparse.c

// After any fault, its values and indices are both marked as faulty.
void check_sparse_tensor(Checker *checker, SparseTensor *sparse, const TensorSite *site);
