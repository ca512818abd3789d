// Which operators work on quantised tensors, and which of their inputs are scales.
#pragma once

#include "ir/model.h"

// False only if no node can be one.
bool model_may_be_quantized(const Model *model);
bool node_is_quantized(const Node *node);
// For such a node. Where one list mixes scales with integer operands, it holds for all of the list.
bool input_is_scale(const Node *node, size_t input);
