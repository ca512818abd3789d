// Reading a small tensor's elements in another order: sliced, transposed, repeated or broadcast.
#pragma once

#include "infer/scalars.h"

// Along one axis of the result, index i stands for the source's index (first + i*step) % size.
typedef struct {
  int64_t first, step, size;
  int64_t stride; // how far apart the source's indices lie
} Track;

typedef struct {
  Scalars source;
  Track *tracks; // one for each of the source's axes, which line up with the result's last ones
  int rank;
} View;

// It reads the input as it is, and repeats it along axes where the result is longer.
// It has no axes and yields unknowns if the input's elements are unknown.
View view_of(Op *op, size_t input);
// The element that goes to a row-major place in a result of that shape, whose sizes are numbers.
Scalar view_at(const View *view, Shape result, size_t place);
// Fills the output from the view.
void view_copy(Op *op, const View *view, size_t output);

static inline Shape output_shape(Op *op, size_t output) {
  return type_shape(op_output_type(op, output));
}
