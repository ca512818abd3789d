// With --deep: a file of external data that holds much besides the model's tensors.
#pragma once

#include "lint/stored_tensors.h"

// The tensors are those of one file, by offset, and there is at least one.
void check_unreferenced_data(Findings *findings, const StoredTensor *tensors, size_t count);
