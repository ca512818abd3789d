// Recurrent cells, for the operators that quantise one.
#pragma once

#include "infer/op.h"

// Ends the help on an input's shape, since the fault is as often in the attributes.
#define RECURRENT_HINT "; is 'hidden_size' or 'direction' wrong?"

typedef struct {
  Dim directions, hidden;
  Dim rows; // gates times hidden
} Recurrence;

// Sets the outputs, and checks all the inputs of an LSTM but W and R. It leaves the faults UNRUNNABLE.
// `hidden_by_weights` serves where there is no hidden_size.
Recurrence recurrent_cell(Op *op, int gates, Dim hidden_by_weights);
