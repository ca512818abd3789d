// Sparse tensors.
#pragma once

#include "check/tensor.h"

// After any fault, its values and indices are both marked as faulty.
void check_sparse_tensor(Checker *checker, SparseTensor *sparse, const TensorSite *site);
