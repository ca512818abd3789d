// The vocabulary for the range of a tensor's values. See Extents, in ir/value_table.h.
#pragma once

#include "infer/op.h"

// From its elements if they are known. Its `count` is 0 if the values have nothing to do with the sizes.
Extents op_extents(Op *op, size_t input);
// Whether the input's values depend on the sizes, and not just on constants and the caller's data.
bool op_follows_sizes(Op *op, size_t input);
void op_set_extents(Op *op, size_t output, Extents extents);
// One for all the members.
Extents op_merge_extents(Op *op, Extents extents);

static inline Extents extents_between(Dim least, Dim greatest, bool is_reached) {
  return (Extents){.at = {{least, greatest}}, .count = 1, .is_reached = is_reached};
}

static inline Extents extents_lost(void) {
  return extents_between(dim_unknown(), dim_unknown(), false);
}

// A sequence's; unknown if it is not known.
Dim op_length(Op *op, size_t input);
void op_set_length(Op *op, size_t output, Dim length);

// The input's values are indices of an axis of that size; `member` picks one of tuples of `width`. Returns
// the breach, with the index at fault.
Breach op_require_extents(Op *op, size_t input, size_t member, size_t width, Dim size, Dim *culprit);
