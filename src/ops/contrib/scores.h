// The masks and biases that attention operators apply to their scores.
#pragma once

#include "infer/op.h"

// The scores are [batch, heads, queries, keys], where the keys include those in the cache.
typedef struct {
  Dim batch, heads, queries, keys;
} Scores;

// Lengths or positions in a vector, or flags in 2 to 4 dimensions.
void scores_require_mask(Op *op, size_t input, Scores scores);
void scores_require_bias(Op *op, size_t input, Scores scores);
