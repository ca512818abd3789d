// Gradient, the one operator whose attributes name values.
#pragma once

#include "check/graph.h"

static inline bool node_is_gradient(const Node *node) {
  return node->domain->length && name_is(node->domain, "ai.onnx.preview.training") &&
         name_is(node->op_type, "Gradient");
}

// Call it once all the graph's values are defined: the node may come before those that it names.
void check_gradients(Checker *checker, const OpenGraph *walk);
