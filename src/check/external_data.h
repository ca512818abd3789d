// A tensor's external_data entries.
#pragma once

#include "check/tensor.h"

// Fills in `tensor->external` if the bytes can be read, and marks the tensor as faulty if the entries are.
void check_external_data(Checker *checker, Tensor *tensor, const TensorSite *site);
