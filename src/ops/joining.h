// Concatenation, for the operators that quantise one.
#pragma once

#include "infer/op.h"

// Concat's whole rule, for every `step`th input from `start` on.
void joining_concatenate(Op *op, size_t start, size_t step);
